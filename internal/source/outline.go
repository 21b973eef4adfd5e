package source

import (
	"path/filepath"
	"sort"
	"strings"
)

// Kind says whether a function can be run by itself.
type Kind string

// The kinds of function.
const (
	Ordinary  Kind = "function"
	Test      Kind = "test"
	Benchmark Kind = "benchmark"
	Example   Kind = "example"
	Program   Kind = "program"
)

// Function is a named function in an outline.
type Function struct {
	// Name is "Type.Method" for a method.
	Name          string
	Kind          Kind
	Line, EndLine int
	Statements    int
}

// Outline lists a file's functions in order.
type Outline struct {
	Functions []Function
	// HeaderLine is the line that stands for the whole file, such as Go's
	// package clause, or 0.
	HeaderLine int
}

type language struct {
	outline   func(path string, text *Text) Outline
	codeLines func(text *Text) []bool
}

func languageOf(path string) (language, bool) {
	if filepath.Ext(path) == ".go" {
		return language{goOutline, goCodeLines}, true
	}
	return language{}, false
}

// Parse outlines a file. The outline is empty for an unknown language.
func Parse(path string, text *Text) Outline {
	if lang, known := languageOf(path); known {
		return lang.outline(path, text)
	}
	return Outline{}
}

// CodeLines says, by line number, which lines hold more than blanks and comments.
func CodeLines(path string, text *Text) []bool {
	if lang, known := languageOf(path); known {
		return lang.codeLines(text)
	}
	code := make([]bool, text.LineCount()+1)
	for line := range code {
		code[line] = strings.TrimSpace(text.Line(line)) != ""
	}
	return code
}

// At returns the function that contains a line.
func (o Outline) At(line int) (Function, bool) {
	i := sort.Search(len(o.Functions), func(i int) bool { return o.Functions[i].EndLine >= line })
	if i < len(o.Functions) && o.Functions[i].Line <= line {
		return o.Functions[i], true
	}
	return Function{}, false
}

// Around is At for a cursor, which is also in a function when it is in the
// comment directly above it.
func (o Outline) Around(path string, text *Text, line int) (Function, bool) {
	if function, found := o.At(line); found {
		return function, true
	}
	code := CodeLines(path, text)
	for line > 0 && line < len(code) && !code[line] && strings.TrimSpace(text.Line(line)) != "" {
		line++
	}
	return o.At(line)
}

// Named returns the function of that name. Where there are several, as Go
// allows for init, it prefers the one that contains line.
func (o Outline) Named(name string, line int) (Function, bool) {
	if function, found := o.At(line); found && function.Name == name {
		return function, true
	}
	for _, function := range o.Functions {
		if function.Name == name {
			return function, true
		}
	}
	return Function{}, false
}
