// Package reach finds the tests, benchmarks and programs that can reach a Go
// function. It only reads source: it builds and runs nothing, and works on code
// that does not compile.
//
// It follows references rather than calls, so a function that is passed as a
// value counts. A call through an interface reaches the methods of that name on
// the types that the same driver mentions.
package reach

import (
	"context"
	"go/ast"

	"linecost/internal/source"
)

// Package is what the search needs of `go list`. Files are full paths.
type Package struct {
	ImportPath                      string
	Files, TestFiles, ExternalFiles []string
	Imports, TestImports            []string
}

// Target is the function to reach.
type Target struct {
	File string
	Line int
}

// Caller is a test, benchmark, example or program that reaches the target.
type Caller struct {
	Name string
	Kind source.Kind
	File string
	Line int
	// Distance is 1 for a direct reference.
	Distance int
	// Possible marks a caller that can reach the target only through start-up
	// code or a library's callback. Those are listed only if no test is surer.
	Possible bool
}

// Find searches the packages that import the target's. read supplies file text.
func Find(ctx context.Context, packages []Package, read func(string) (string, error), target Target) ([]Caller, error) {
	g, err := load(ctx, packages, read, target)
	if err != nil || g.target == nil {
		return nil, err
	}
	var callers []Caller
	for _, loose := range []bool{false, true} {
		foundTest := false
		for _, d := range g.drivers {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			if d.Distance > 0 {
				continue
			}
			if d.Distance = g.distance(d, loose); d.Distance > 0 {
				d.Possible = loose
				callers = append(callers, d.Caller)
				foundTest = foundTest || d.Kind != source.Program
			}
		}
		if foundTest {
			break
		}
	}
	return callers, nil
}

// node is a package-level function, method, variable or type.
type node struct {
	refs []*node
	// dynamic holds the names of methods that it calls on an unknown type.
	dynamic []string
	// methods are a type's, by name.
	methods map[string]*node
	// visited is the number of the last search that came here.
	visited int
}

type driver struct {
	Caller
	node *node
	// startup is what runs before it: init functions, initialisers and TestMain.
	startup []*node
}

type graph struct {
	target   *node
	drivers  []*driver
	searches int
}

// distance returns the number of steps from a driver to the target, or 0.
func (g *graph) distance(from *driver, loose bool) int {
	g.searches++
	s := search{id: g.searches, loose: loose, called: map[string]bool{}, waiting: map[string][]*node{}}
	s.visit(from.node)
	if loose {
		s.visit(from.startup...)
	}
	for steps := 1; len(s.next) > 0; steps++ {
		level := s.next
		s.next = nil
		for _, n := range level {
			s.expand(n)
		}
		if g.target.visited == s.id {
			return steps
		}
	}
	return 0
}

type search struct {
	id    int
	loose bool
	next  []*node
	// A method is reached once its type has been seen and its name called.
	called  map[string]bool
	waiting map[string][]*node
}

func (s *search) visit(nodes ...*node) {
	for _, n := range nodes {
		if n.visited != s.id {
			n.visited = s.id
			s.next = append(s.next, n)
		}
	}
}

func (s *search) expand(n *node) {
	s.visit(n.refs...)
	for _, name := range n.dynamic {
		s.called[name] = true
		s.visit(s.waiting[name]...)
		delete(s.waiting, name)
	}
	for name, method := range n.methods {
		// Code that was not read, such as package sort, may call any exported method.
		if s.called[name] || (s.loose && ast.IsExported(name)) {
			s.visit(method)
		} else {
			s.waiting[name] = append(s.waiting[name], method)
		}
	}
}
