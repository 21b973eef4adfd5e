// Package rewrite adds probes to Go source. It only inserts text within lines,
// so every line keeps its number and stack traces stay true.
package rewrite

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strings"

	"linecost/internal/model"
	"linecost/internal/source"
)

// These names are unlikely to meet one of the user's. If they do, the build
// fails and the run falls back to sampling.
const (
	probeName = "_linecost"
	frameName = "_linecostFrame"
)

// Site is a place that has a probe.
type Site struct {
	Path string
	// Span is that of a statement, or only of its header if it has a body.
	Span model.Span
	// LastLine is where the statement ends, with its body.
	LastLine int
	// Entry marks the site that counts the calls of a function or literal.
	Entry, Literal bool
	// Statements is the size of a coverage block.
	Statements int
}

// Rewriter rewrites files, and numbers their sites in one sequence.
type Rewriter struct {
	// ProbePath is the import path of the probe package.
	ProbePath string
	// Timed asks for clocks as well as hit counts.
	Timed bool
	// Sites holds every site so far; a site's number is its index.
	Sites []Site
}

// Statements adds a probe to each statement of the declarations that start on a
// line that selected accepts. It returns text unchanged if there is none.
func (r *Rewriter) Statements(path, text string, selected func(line int) bool) (string, error) {
	f, err := r.parse(path, text)
	if err != nil {
		return "", err
	}
	for _, decl := range f.syntax.Decls {
		if !selected(f.position(decl.Pos()).Line) {
			continue
		}
		if fn, isFunc := decl.(*ast.FuncDecl); !isFunc {
			f.literals(decl)
		} else if canProbe(fn) {
			f.function(fn.Pos(), fn.Body, false)
		}
	}
	if len(f.insertions) == 0 {
		return text, nil
	}
	return f.finish(), nil
}

// canProbe leaves out functions without a Go body, and those whose stack may not grow.
func canProbe(fn *ast.FuncDecl) bool {
	return fn.Body != nil && (fn.Doc == nil || !slices.ContainsFunc(fn.Doc.List, func(c *ast.Comment) bool {
		return strings.HasPrefix(c.Text, "//go:nosplit")
	}))
}

// file is one file that is being rewritten.
type file struct {
	*Rewriter
	path, text string
	fset       *token.FileSet
	syntax     *ast.File
	insertions []insertion
}

type insertion struct {
	offset int
	text   string
}

func (r *Rewriter) parse(path, text string) (*file, error) {
	f := &file{Rewriter: r, path: path, text: strings.TrimPrefix(text, source.BOM), fset: token.NewFileSet()}
	var err error
	f.syntax, err = parser.ParseFile(f.fset, path, f.text, parser.ParseComments|parser.SkipObjectResolution)
	return f, err
}

func (f *file) position(pos token.Pos) token.Position { return f.fset.PositionFor(pos, false) }

// insert adds text at pos, after anything that was inserted there before.
func (f *file) insert(pos token.Pos, format string, args ...any) {
	f.insertions = append(f.insertions, insertion{f.position(pos).Offset, fmt.Sprintf(format, args...)})
}

// end returns where a node ends. The parser's answer is short by the carriage
// returns that it dropped from a raw string, if the node ends with one.
func (f *file) end(node ast.Node) token.Pos {
	end := node.End()
	ast.Inspect(node, func(inner ast.Node) bool {
		if raw, isLiteral := inner.(*ast.BasicLit); isLiteral && raw.End() == node.End() && raw.Value[0] == '`' {
			end = raw.Pos() + token.Pos(strings.IndexByte(f.text[f.position(raw.Pos()).Offset+1:], '`')+2)
		}
		return inner != nil && inner.End() == node.End()
	})
	return end
}

func (f *file) addSite(site Site, start, end token.Pos) int {
	from, to := f.position(start), f.position(end)
	site.Path = f.path
	site.LastLine = max(site.LastLine, to.Line)
	site.Span = model.Span{Line: from.Line, Column: from.Column, EndLine: to.Line, EndColumn: to.Column}
	f.Sites = append(f.Sites, site)
	return len(f.Sites) - 1
}

// finish applies the insertions and imports the probe package.
func (f *file) finish() string {
	f.insert(f.syntax.Name.End(), "; import %s %q", probeName, f.ProbePath)
	slices.SortStableFunc(f.insertions, func(a, b insertion) int { return cmp.Compare(a.offset, b.offset) })
	var out strings.Builder
	copied := 0
	for _, insertion := range f.insertions {
		out.WriteString(f.text[copied:insertion.offset])
		out.WriteString(insertion.text)
		copied = insertion.offset
	}
	out.WriteString(f.text[copied:])
	return out.String()
}

// WithImport adds a blank import on the line of the package clause.
func WithImport(text, importPath string) string {
	fset := token.NewFileSet()
	syntax, err := parser.ParseFile(fset, "", text, parser.PackageClauseOnly)
	if err != nil {
		return text // The compiler will say what is wrong.
	}
	at := fset.PositionFor(syntax.Name.End(), false).Offset
	return fmt.Sprintf("%s; import _ %q%s", text[:at], importPath, text[at:])
}

// WithoutLineDirectives disables //line comments, so that the toolchain reports
// the lines that an editor shows. Every byte keeps its place.
func WithoutLineDirectives(text string) string {
	if !strings.Contains(text, "//line ") && !strings.Contains(text, "/*line ") {
		return text
	}
	fset := token.NewFileSet()
	syntax, _ := parser.ParseFile(fset, "", text, parser.ParseComments|parser.SkipObjectResolution)
	edited := []byte(text)
	for _, group := range syntax.Comments {
		for _, comment := range group.List {
			if strings.HasPrefix(comment.Text[2:], "line ") {
				edited[fset.PositionFor(comment.Pos(), false).Offset+2] = 'L'
			}
		}
	}
	return string(edited)
}
