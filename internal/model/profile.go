// Package model defines what a profiling session holds. It imports nothing of
// linecost's, and knows no language, file format or editor.
//
// Parts refer to each other by index, and every list of values has one entry
// for each of the header's metrics. A profile is not changed once it is shared.
package model

// None is the index of a file or function that is not known.
const None = -1

// Profile is everything that one run or import recorded. Every part is optional.
type Profile struct {
	Header

	Files     []File
	Functions []Function
	// Focus, when set, limits results to one function: what it calls counts as
	// the calling line's own cost.
	Focus *Site

	Locations  []Location
	Stacks     []Stack
	Calls      []Call
	Counters   []Counter
	Blocks     []Block
	Branches   []Branch
	Timeline   *Timeline
	Operations []Operation
	Facts      []Fact
	Repeats    []Repeat
}

// File is a source file that the profile touches.
type File struct {
	// Path has forward slashes, and is relative to the workspace when inside it.
	Path string `json:"path"`
	// Own is true for the user's code, and false for libraries.
	Own bool `json:"own,omitempty"`
	// Text returns the file as it was profiled. It is nil if that is not known.
	Text func() (string, error) `json:"-"`
}

// Function is a named function. Its literals and closures count as part of it.
type Function struct {
	Name    string `json:"name"`
	Package string `json:"package,omitempty"`
	File    int    `json:"file"`
	Line    int    `json:"line,omitempty"`
}

// Span is a stretch of source. Lines and byte columns start at 1, and the end
// column is exclusive. Zero means unknown.
type Span struct {
	Line      int `json:"line,omitempty"`
	Column    int `json:"column,omitempty"`
	EndLine   int `json:"end_line,omitempty"`
	EndColumn int `json:"end_column,omitempty"`
}

// LastLine returns the line on which the span ends.
func (s Span) LastLine() int { return max(s.Line, s.EndLine) }

// HasLine reports whether the span touches a line.
func (s Span) HasLine(line int) bool { return s.Line <= line && line <= s.LastLine() }

// Site is a place in the source, and the function that it belongs to.
type Site struct {
	File     int `json:"file"`
	Function int `json:"function"`
	Span
}

// Located reports whether the site has a source line.
func (s Site) Located() bool { return s.File != None && s.Line > 0 }

// Location is one point of execution. Inlining gives it several sites,
// innermost first.
type Location struct {
	Sites []Site `json:"sites"`
}

// Stack is a weighted call stack, innermost location first.
type Stack struct {
	Locations []int             `json:"locations"`
	Values    []int64           `json:"values"`
	Labels    map[string]string `json:"labels,omitempty"`
}

// Call is an edge of a call graph with its inclusive cost, for profilers that
// record no stacks.
type Call struct {
	From   Site    `json:"from"`
	Callee int     `json:"callee"`
	Count  int64   `json:"count"`
	Values []int64 `json:"values"`
}

// Counter is the cost of one statement or, if Entry is set, of entering a function.
type Counter struct {
	Site
	Entry bool    `json:"entry,omitempty"`
	Self  []int64 `json:"self"`
	// Total includes Self. It is nil where the two are equal.
	Total []int64 `json:"total,omitempty"`
	// Basis, when set, replaces that of the default metric for this counter.
	Basis Basis `json:"basis,omitempty"`
	// Swamped marks a time that is small beside the cost of measuring it.
	Swamped bool `json:"swamped,omitempty"`
}

// Block is a stretch of code that runs as a whole, and how often it did.
type Block struct {
	Site
	Statements int   `json:"statements"`
	Count      int64 `json:"count"`
}

// Branch is a decision, and how often each way was taken.
type Branch struct {
	Site
	Taken []int64 `json:"taken"`
}

// Fact is something that a runner saw at a place, such as a compile error.
type Fact struct {
	Site
	Kind    FactKind `json:"kind"`
	Message string   `json:"message"`
}

// FactKind names a sort of fact.
type FactKind string

// The facts that explain a failed run.
const (
	BuildError  FactKind = "build-error"
	TestFailure FactKind = "test-failure"
	Crash       FactKind = "crash"
	NotReached  FactKind = "not-reached"
)
