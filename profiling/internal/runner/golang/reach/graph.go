package reach

import (
	"go/ast"
	"go/doc"
	"go/token"
	"go/types"
	"slices"

	"linecost/internal/source"
)

// builder turns checked packages into a graph. A node is known by where its
// name is declared, which is the same in every variant of a package.
type builder struct {
	graph
	fset  *token.FileSet
	goal  Target
	nodes map[token.Pos]*node
	// startup gathers the start-up code of the package that is being added.
	startup []*node
}

func (b *builder) node(pos token.Pos) *node {
	if b.nodes[pos] == nil {
		b.nodes[pos] = &node{}
	}
	return b.nodes[pos]
}

func (b *builder) addPackage(units ...unit) {
	b.startup = nil
	firstDriver := len(b.drivers)
	for _, u := range units {
		for _, file := range u.files {
			for _, decl := range file.Decls {
				switch decl := decl.(type) {
				case *ast.FuncDecl:
					b.addFunction(u, file, decl)
				case *ast.GenDecl:
					b.addSpecs(u, decl.Specs)
				}
			}
		}
	}
	for _, d := range b.drivers[firstDriver:] {
		d.startup = b.startup
	}
}

func (b *builder) addSpecs(u unit, specs []ast.Spec) {
	for _, spec := range specs {
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			b.addReferences(u, b.node(spec.Name.Pos()), spec.Type)
		case *ast.ValueSpec:
			for _, name := range spec.Names {
				b.addReferences(u, b.node(name.Pos()), spec)
				b.startup = append(b.startup, b.node(name.Pos()))
			}
		}
	}
}

func (b *builder) addFunction(u unit, file *ast.File, fn *ast.FuncDecl) {
	n := b.node(fn.Name.Pos())
	variables := b.addReferences(u, n, fn)
	at := b.fset.PositionFor(fn.Pos(), false)
	if at.Filename == b.goal.File && at.Line == b.goal.Line {
		b.target = n
	}
	switch kind := source.GoFuncKind(at.Filename, file.Name.Name, fn); {
	case fn.Recv != nil:
		b.addMethod(u, fn, n)
	case fn.Name.Name == "init" || fn.Name.Name == "TestMain":
		b.startup = append(b.startup, n)
		// They fill tables of functions, so whoever uses such a table may reach them.
		for _, variable := range variables {
			variable.refs = append(variable.refs, n)
		}
	case kind != source.Ordinary && (kind != source.Example || exampleRuns(file, fn)):
		b.drivers = append(b.drivers, &driver{node: n, Caller: Caller{Name: fn.Name.Name, Kind: kind, File: at.Filename, Line: at.Line}})
	}
}

// exampleRuns is false for an example without an Output comment, which go test only compiles.
func exampleRuns(file *ast.File, fn *ast.FuncDecl) bool {
	return slices.ContainsFunc(doc.Examples(file), func(example *doc.Example) bool {
		return "Example"+example.Name == fn.Name.Name && (example.Output != "" || example.EmptyOutput)
	})
}

func (b *builder) addMethod(u unit, fn *ast.FuncDecl, method *node) {
	for part := range ast.Preorder(fn.Recv) {
		name, _ := part.(*ast.Ident)
		if receiver, isType := u.info.Uses[name].(*types.TypeName); isType {
			owner := b.node(receiver.Pos())
			if owner.methods == nil {
				owner.methods = map[string]*node{}
			}
			owner.methods[fn.Name.Name] = method
			return
		}
	}
}

// addReferences links n to what syntax names, and returns the variables among them.
func (b *builder) addReferences(u unit, n *node, syntax ast.Node) (variables []*node) {
	selected := map[*ast.Ident]bool{}
	for part := range ast.Preorder(syntax) {
		if selector, isSelector := part.(*ast.SelectorExpr); isSelector {
			qualifier, _ := selector.X.(*ast.Ident)
			_, isPackage := u.info.Uses[qualifier].(*types.PkgName)
			selected[selector.Sel] = !isPackage
		}
		name, isName := part.(*ast.Ident)
		if !isName {
			continue
		}
		object := u.info.Uses[name]
		onValue, isSelected := selected[name]
		if _, declares := u.info.Defs[name]; object == nil && !declares && !isSelected {
			// The checker gave up on the expression around this name.
			object = u.pkg.Scope().Lookup(name.Name)
		}
		switch {
		case (object == nil && onValue) || isAbstractMethod(object):
			n.dynamic = append(n.dynamic, name.Name)
		case isPackageLevel(object):
			n.refs = append(n.refs, b.node(object.Pos()))
			if _, isVariable := object.(*types.Var); isVariable {
				variables = append(variables, b.node(object.Pos()))
			}
		}
	}
	return variables
}

func isAbstractMethod(object types.Object) bool {
	fn, isFunc := object.(*types.Func)
	return isFunc && fn.Signature().Recv() != nil && types.IsInterface(fn.Signature().Recv().Type())
}

func isPackageLevel(object types.Object) bool {
	if object == nil || object.Pkg() == nil {
		return false
	}
	_, isFunc := object.(*types.Func)
	return isFunc || object.Parent() == object.Pkg().Scope()
}
