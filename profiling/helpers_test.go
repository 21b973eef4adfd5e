package profiling_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"linecost/analysis"
	"linecost/internal/testenv"
	"linecost/profiling"
)

const goMod = "-- go.mod --\nmodule example.com/p\n\ngo 1.23\n"

// project is a scratch workspace with an engine and a store of its own.
type project struct {
	t      *testing.T
	root   string
	home   string
	engine *profiling.Engine
}

func newProject(t *testing.T, archive string) *project {
	t.Helper()
	return projectAt(t, testenv.Project(t, archive))
}

func projectAt(t *testing.T, root string) *project {
	t.Helper()
	p := &project{t: t, root: root, home: t.TempDir()}
	var err error
	if p.engine, err = profiling.New(profiling.Options{Root: root, Home: p.home}); err != nil {
		t.Fatal(err)
	}
	return p
}

func (p *project) path(name string) string { return filepath.Join(p.root, name) }

// try runs a request, whose Target is relative, and checks that the tree is as it was.
func (p *project) try(request profiling.Request) (*result, error) {
	p.t.Helper()
	defer testenv.Unchanged(p.t, p.root)()
	var output strings.Builder
	request.Target, request.Output = p.path(request.Target), &output
	session, err := p.engine.Run(p.t.Context(), request)
	if err != nil {
		return nil, err
	}
	return p.resultOf(session, output.String()), nil
}

func (p *project) resultOf(session *profiling.Session, output string) *result {
	return &result{project: p, Session: session, Table: analysis.Tabulate(session), output: output}
}

// run is try for a request that must give a session with the given status.
func (p *project) run(status string, request profiling.Request) *result {
	p.t.Helper()
	r, err := p.try(request)
	if err != nil {
		p.t.Fatal(err)
	}
	if r.Status() != status {
		p.t.Fatalf("status %s (%s), want %s\n%s", r.Status(), r.Failure(), status, r.output)
	}
	return r
}

func (p *project) refuses(request profiling.Request, fragments ...string) {
	p.t.Helper()
	_, err := p.try(request)
	if err == nil {
		p.t.Fatalf("%+v was not refused", request)
	}
	mustContain(p.t, err.Error(), fragments...)
}

func mustContain(t *testing.T, text string, fragments ...string) {
	t.Helper()
	for _, fragment := range fragments {
		if !strings.Contains(text, fragment) {
			t.Errorf("%q lacks %q", text, fragment)
		}
	}
}

func configWith(change func(*profiling.Config)) *profiling.Config {
	config := profiling.DefaultConfig()
	change(&config)
	return &config
}

type result struct {
	*project
	*profiling.Session
	*analysis.Table
	output string
}

func (r *result) metric(name string) int {
	r.t.Helper()
	i := slices.IndexFunc(r.Metrics, func(m analysis.Metric) bool { return m.Name == name })
	if i < 0 {
		r.t.Fatalf("no metric %s in %v (%v)", name, r.Metrics, r.Warnings())
	}
	return i
}

func (r *result) lineNumber(file, fragment string) int {
	r.t.Helper()
	return testenv.LineOf(r.t, testenv.ReadFile(r.t, r.path(file)), fragment)
}

// at returns the row of a line, which is all zeros if there is none.
func (r *result) at(file string, line int) analysis.Line {
	for _, row := range r.Lines {
		if row.File == file && row.Line == line {
			return row
		}
	}
	zeros := make([]int64, len(r.Metrics))
	return analysis.Line{Cost: analysis.Cost{Self: zeros, Total: zeros}}
}

func (r *result) line(file, fragment string) analysis.Line {
	r.t.Helper()
	return r.at(file, r.lineNumber(file, fragment))
}

func (r *result) wantHits(file, fragment string, want int64) {
	r.t.Helper()
	if got := r.line(file, fragment).Self[r.metric("hits")]; got != want {
		r.t.Errorf("%s has %d hits, want %d (%v)", fragment, got, want, r.Warnings())
	}
}

func (r *result) wantFinding(code, file, fragment, message string) {
	r.t.Helper()
	line := r.lineNumber(file, fragment)
	if !slices.ContainsFunc(r.Findings, func(f analysis.Finding) bool {
		return f.Code == code && f.File == file && f.Line == line && strings.Contains(f.Message, message)
	}) {
		r.t.Errorf("no %s finding with %q on %s:%d in %+v", code, message, file, line, r.Findings)
	}
}
