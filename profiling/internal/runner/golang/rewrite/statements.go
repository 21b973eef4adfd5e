package rewrite

import (
	"fmt"
	"go/ast"
	"go/token"
	"slices"
)

// gotoSuffix makes a second label for a statement that both goto and break name.
const gotoSuffix = "_linecostGoto"

// body is the rewriting of one function or literal. Each has its own labels and
// its own frame, since a literal may run on another goroutine.
type body struct {
	*file
	gotoLabels, loopLabels map[string]bool
	loops                  []loop
}

type loop struct {
	label string
	site  int
	// ranges is true for a range loop, whose iterator may clean up when it is left.
	ranges bool
}

func (f *file) function(start token.Pos, block *ast.BlockStmt, literal bool) {
	site := f.addSite(Site{Entry: true, Literal: literal}, start, block.End())
	if f.Timed {
		f.insert(block.Lbrace+1, "%[1]s := %[2]s.Enter(%[3]d); defer %[1]s.Exit();", frameName, probeName, site)
	} else {
		f.insert(block.Lbrace+1, "%s;", f.hit(site))
	}
	b := &body{file: f, gotoLabels: map[string]bool{}, loopLabels: map[string]bool{}}
	b.findLabelUses(block)
	b.list(block.List)
}

// literals rewrites the function literals in the parts of a statement.
func (f *file) literals(nodes ...ast.Node) {
	for _, node := range nodes {
		if node == nil {
			continue
		}
		ast.Inspect(node, func(inner ast.Node) bool {
			literal, isLiteral := inner.(*ast.FuncLit)
			if isLiteral {
				f.function(literal.Pos(), literal.Body, true)
			}
			return !isLiteral
		})
	}
}

func (f *file) hit(site int) string {
	if f.Timed {
		return fmt.Sprintf("%s.Step(%d)", frameName, site)
	}
	return fmt.Sprintf("%s.Count(%d)", probeName, site)
}

// resume inserts a probe that charges an earlier statement again.
func (f *file) resume(pos token.Pos, format string, site int) {
	if f.Timed {
		f.insert(pos, format, fmt.Sprintf("%s.Resume(%d)", frameName, site))
	}
}

func (b *body) findLabelUses(block *ast.BlockStmt) {
	ast.Inspect(block, func(node ast.Node) bool {
		if branch, isBranch := node.(*ast.BranchStmt); isBranch && branch.Label != nil {
			if branch.Tok == token.GOTO {
				b.gotoLabels[branch.Label.Name] = true
			} else {
				b.loopLabels[branch.Label.Name] = true
			}
		}
		_, isLiteral := node.(*ast.FuncLit)
		return !isLiteral
	})
}

func (b *body) list(statements []ast.Stmt) {
	for _, statement := range statements {
		b.statement(statement, statement.Pos(), "")
	}
}

// statement puts a statement's probe at probeAt, and rewrites what it contains.
func (b *body) statement(statement ast.Stmt, probeAt token.Pos, label string) {
	probe := func(end token.Pos) int {
		site := b.addSite(Site{LastLine: b.position(statement.End()).Line}, statement.Pos(), end)
		b.insert(probeAt, "%s; ", b.hit(site))
		return site
	}
	switch s := statement.(type) {
	case *ast.EmptyStmt:
	case *ast.BlockStmt:
		b.list(s.List)
	case *ast.LabeledStmt:
		b.labelled(s)
	case *ast.IfStmt:
		probe(s.Body.Lbrace)
		b.literals(s.Init, s.Cond)
		b.list(s.Body.List)
		b.alternative(s.Else)
	case *ast.ForStmt:
		site := probe(s.Body.Lbrace)
		b.literals(s.Init, s.Cond, s.Post)
		b.loop(loop{label, site, false}, s.Body)
	case *ast.RangeStmt:
		site := probe(s.Body.Lbrace)
		b.literals(s.Key, s.Value, s.X)
		b.loop(loop{label, site, true}, s.Body)
	case *ast.SwitchStmt:
		probe(s.Body.Lbrace)
		b.literals(s.Init, s.Tag)
		b.clauses(s.Body, s.Tag == nil)
	case *ast.TypeSwitchStmt:
		probe(s.Body.Lbrace)
		b.literals(s.Init, s.Assign)
		b.clauses(s.Body, false)
	case *ast.SelectStmt:
		probe(s.Body.Lbrace)
		b.clauses(s.Body, false)
	case *ast.DeferStmt:
		site := probe(s.End())
		b.literals(s.Call)
		// Deferred calls run last first, so this one starts the clock for the user's.
		b.resume(s.End(), "; defer %s", site)
	case *ast.BranchStmt:
		probe(s.End())
		b.branch(s)
	case *ast.ReturnStmt:
		probe(b.end(s))
		// There is no place for a probe after results that take time to work out.
		if !slices.ContainsFunc(s.Results, takesTime) {
			b.leaveLoop(s.Pos())
		}
		b.literals(s)
	default:
		if !declaresOnlyNames(s) {
			probe(b.end(s))
			b.literals(s)
		}
	}
}

// declaresOnlyNames is true for const and type declarations, which run nothing.
func declaresOnlyNames(statement ast.Stmt) bool {
	decl, isDecl := statement.(*ast.DeclStmt)
	return isDecl && decl.Decl.(*ast.GenDecl).Tok != token.VAR
}

// labelled keeps a label that break or continue names on its statement, and
// lets a goto pass through the probe.
func (b *body) labelled(s *ast.LabeledStmt) {
	name := s.Label.Name
	if !b.loopLabels[name] {
		b.statement(s.Stmt, s.Stmt.Pos(), name)
		return
	}
	if b.gotoLabels[name] {
		b.insert(s.Pos(), "%s: ", name+gotoSuffix)
	}
	b.statement(s.Stmt, s.Pos(), name)
}

func (b *body) branch(s *ast.BranchStmt) {
	switch s.Tok {
	case token.BREAK:
		b.leaveLoop(s.Pos())
	case token.GOTO:
		b.leaveLoop(s.Pos())
		if s.Label != nil && b.loopLabels[s.Label.Name] {
			b.insert(s.Label.End(), gotoSuffix)
		}
	case token.CONTINUE:
		for _, l := range slices.Backward(b.loops) {
			if s.Label == nil || s.Label.Name == l.label {
				b.resume(s.Pos(), "%s; ", l.site)
				return
			}
		}
	}
}

// leaveLoop lets the innermost range loop's header pay for its iterator's
// clean-up. If the jump stays in the loop, the next probe takes over at once.
func (b *body) leaveLoop(pos token.Pos) {
	for _, l := range slices.Backward(b.loops) {
		if l.ranges {
			b.resume(pos, "%s; ", l.site)
			return
		}
	}
}

func takesTime(expression ast.Expr) bool {
	for node := range ast.Preorder(expression) {
		switch node.(type) {
		case *ast.Ident, *ast.BasicLit, *ast.SelectorExpr, *ast.ParenExpr:
		default:
			return true
		}
	}
	return false
}

// loop hands the clock back to the header after each iteration, or the body's
// last line would pay for the condition or the iterator.
func (b *body) loop(l loop, block *ast.BlockStmt) {
	b.loops = append(b.loops, l)
	b.list(block.List)
	b.loops = b.loops[:len(b.loops)-1]
	b.resume(block.Rbrace, "; %s", l.site)
}

// alternative wraps an "else if" in a block, to make room for its probe.
func (b *body) alternative(alternative ast.Stmt) {
	switch s := alternative.(type) {
	case *ast.BlockStmt:
		b.list(s.List)
	case *ast.IfStmt:
		b.insert(s.Pos(), "{")
		b.statement(s, s.Pos(), "")
		b.insert(s.End(), "}")
	}
}

// clauses rewrites the cases of a switch or select. In a switch without a tag,
// each case is a condition with a cost of its own.
func (b *body) clauses(block *ast.BlockStmt, conditions bool) {
	for _, clause := range block.List {
		switch c := clause.(type) {
		case *ast.CommClause:
			b.literals(c.Comm)
			b.list(c.Body)
		case *ast.CaseClause:
			for i, expression := range c.List {
				probed := conditions && i == 0
				if probed {
					b.insert(expression.Pos(), "%s && (", b.hit(b.addSite(Site{}, c.Pos(), c.Colon)))
				}
				b.literals(expression)
				if probed {
					b.insert(b.end(expression), ")")
				}
			}
			b.list(c.Body)
		}
	}
}
