package source

import (
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"strings"
	"unicode"
	"unicode/utf8"
)

func goOutline(path string, text *Text) Outline {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, path, text.String(), parser.SkipObjectResolution)
	outline := Outline{HeaderLine: fset.PositionFor(file.Package, false).Line}
	if err == nil {
		outline.Functions = goFunctions(fset, file, path)
	} else {
		outline.Functions = brokenGoFunctions(path, file.Name.Name, text)
	}
	return outline
}

// brokenGoFunctions parses each function by itself, because one unclosed brace or
// quote makes the parser lose all those that follow.
func brokenGoFunctions(path, pkg string, text *Text) []Function {
	if !token.IsIdentifier(pkg) {
		pkg = "p"
	}
	var found []Function
	for first := 1; first <= text.LineCount(); first++ {
		if !strings.HasPrefix(text.Line(first), "func ") {
			continue
		}
		last, chunk := first, []string{"package " + pkg + ";" + text.Line(first)}
		for last < text.LineCount() && text.Line(last) != "}" && !strings.HasPrefix(text.Line(last+1), "func ") {
			last++
			chunk = append(chunk, text.Line(last))
		}
		fset := token.NewFileSet()
		file, err := parser.ParseFile(fset, path, strings.Join(chunk, "\n"), parser.SkipObjectResolution|parser.AllErrors)
		functions := goFunctions(fset, file, path)
		if len(functions) == 0 || functions[0].Name == "_" {
			continue
		}
		function := functions[0]
		function.Line, function.EndLine = first, first+function.EndLine-1
		if err != nil {
			function.EndLine, function.Statements = last, max(function.Statements, last-first-1)
		}
		found = append(found, function)
	}
	return found
}

func goFunctions(fset *token.FileSet, file *ast.File, path string) []Function {
	var functions []Function
	for _, decl := range file.Decls {
		fn, isFunc := decl.(*ast.FuncDecl)
		if !isFunc || fn.Body == nil {
			continue
		}
		functions = append(functions, Function{
			Name: GoFuncName(fn),
			Kind: GoFuncKind(path, file.Name.Name, fn),
			// Positions are physical: //line directives do not move what an editor shows.
			Line:       fset.PositionFor(fn.Pos(), false).Line,
			EndLine:    fset.PositionFor(fn.Body.Rbrace, false).Line,
			Statements: countStatements(fn.Body),
		})
	}
	return functions
}

func countStatements(body *ast.BlockStmt) int {
	count := 0
	ast.Inspect(body, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.BlockStmt:
			count += len(node.List)
		case *ast.CaseClause:
			count += len(node.Body)
		case *ast.CommClause:
			count += len(node.Body)
		}
		return true
	})
	return count
}

// GoFuncName returns a declaration's name, as "Type.Method" for a method.
func GoFuncName(fn *ast.FuncDecl) string {
	if fn.Recv == nil || len(fn.Recv.List) == 0 {
		return fn.Name.Name
	}
	// The first identifier is the type, whatever stars and type parameters surround it.
	for node := range ast.Preorder(fn.Recv.List[0].Type) {
		if name, isIdent := node.(*ast.Ident); isIdent {
			return name.Name + "." + fn.Name.Name
		}
	}
	return fn.Name.Name
}

// GoFuncKind classifies a declaration as the go tool does. A fuzz target counts
// as a test, since running it runs its seeds.
func GoFuncKind(path, pkg string, fn *ast.FuncDecl) Kind {
	name, params := fn.Name.Name, fn.Type.Params.NumFields()
	switch {
	case fn.Recv != nil:
		return Ordinary
	case !strings.HasSuffix(path, "_test.go"):
		if pkg == "main" && name == "main" {
			return Program
		}
	case params == 1 && name != "TestMain" && (hasTestPrefix(name, "Test") || hasTestPrefix(name, "Fuzz")):
		return Test
	case params == 1 && hasTestPrefix(name, "Benchmark"):
		return Benchmark
	case params == 0 && hasTestPrefix(name, "Example"):
		return Example
	}
	return Ordinary
}

func hasTestPrefix(name, prefix string) bool {
	rest, found := strings.CutPrefix(name, prefix)
	next, _ := utf8.DecodeRuneInString(rest)
	return found && !unicode.IsLower(next)
}

func goCodeLines(text *Text) []bool {
	code := make([]bool, text.LineCount()+1)
	file := token.NewFileSet().AddFile("", -1, len(text.String()))
	var tokens scanner.Scanner
	tokens.Init(file, []byte(text.String()), nil, 0)
	for {
		pos, tok, literal := tokens.Scan()
		if tok == token.EOF {
			return code
		}
		if tok == token.SEMICOLON && literal == "\n" {
			continue
		}
		first := file.PositionFor(pos, false).Line
		for line := first; line <= first+strings.Count(literal, "\n") && line < len(code); line++ {
			code[line] = strings.TrimSpace(text.Line(line)) != ""
		}
	}
}
