// Package annotate lays sessions over a file as it is now. The editor and the
// terminal draw the same View, so they cannot disagree.
package annotate

import (
	"path"
	"regexp"
	"sync"

	"linecost/analysis"
	"linecost/internal/follow"
	"linecost/internal/model"
	"linecost/internal/source"
)

// Result is a session, indexed by file. It is safe for concurrent use.
type Result struct {
	Session *model.Session
	*model.Header
	Table *analysis.Table

	files map[string]*resultFile
	// peaks holds each metric's highest total on a line of the user's code.
	peaks []int64
}

type resultFile struct {
	own       bool
	lines     []*analysis.Line
	functions []*analysis.Function
	findings  []analysis.Finding
	// version returns the file as it was profiled, or nil if that is not known.
	version func() *follow.Version
}

// NewResult sums and indexes a session.
func NewResult(session *model.Session) *Result {
	p := model.Unseal(session)
	r := &Result{Session: session, Header: &p.Header, Table: analysis.Tabulate(session), files: map[string]*resultFile{}}
	r.peaks = make([]int64, len(r.Table.Metrics))
	for _, file := range p.Files {
		r.files[file.Path] = &resultFile{own: file.Own, version: sync.OnceValue(func() *follow.Version { return profiled(file) })}
	}
	for i := range r.Table.Lines {
		line := &r.Table.Lines[i]
		file := r.files[line.File]
		file.lines = append(file.lines, line)
		for m, total := range line.Total {
			if file.own {
				r.peaks[m] = max(r.peaks[m], total)
			}
		}
	}
	for i := range r.Table.Functions {
		if file := r.files[r.Table.Functions[i].File]; file != nil {
			file.functions = append(file.functions, &r.Table.Functions[i])
		}
	}
	for _, finding := range r.Table.Findings {
		r.files[finding.File].findings = append(r.files[finding.File].findings, finding)
	}
	return r
}

func profiled(file model.File) *follow.Version {
	if file.Text == nil {
		return nil
	}
	text, err := file.Text()
	if err != nil {
		return nil
	}
	version := follow.NewVersion(file.Path, source.NewText(text))
	return &version
}

// Profiled returns one of the session's files as it was, or nil if that is not known.
func (r *Result) Profiled(file string) *follow.Version {
	if f := r.files[file]; f != nil {
		return f.version()
	}
	return nil
}

// Owns reports whether a file of the session is the user's own code.
func (r *Result) Owns(file string) bool { return r.files[file] != nil && r.files[file].own }

// IsCoverage says which of the two layers the result belongs to.
func (r *Result) IsCoverage() bool { return r.Mode == model.ModeCoverage }

// Spans reports whether the result speaks for all of a file, even where it has no numbers.
func (r *Result) Spans(file string) bool { return InScope(r.Scope, file) }

// InScope reports whether a file lies directly in a session's scope.
func InScope(scope, file string) bool { return scope != "" && scope == path.Dir(file) }

// Metric returns the index of the named metric, or else of the default one. It
// is -1 if the session has none.
func (r *Result) Metric(name string) int {
	if index, err := model.FindMetric(r.Metrics, name); name != "" && err == nil {
		return index
	}
	return r.Table.DefaultMetric
}

// Value returns a cost's own value in the named metric, or 0.
func (r *Result) Value(cost analysis.Cost, name string) int64 {
	if index, err := model.FindMetric(r.Metrics, name); err == nil {
		return cost.Self[index]
	}
	return 0
}

var majorVersion = regexp.MustCompile(`/v\d+$`)

// FunctionName qualifies a library's function with its package, as "sort.Slice".
func (r *Result) FunctionName(pkg, name, file string) string {
	if pkg == "" || r.Owns(file) {
		return name
	}
	return path.Base(majorVersion.ReplaceAllString(pkg, "")) + "." + name
}
