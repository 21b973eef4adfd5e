package analysis

import (
	"cmp"
	"slices"

	"linecost/internal/model"
)

// Callee is a function that a line called, and what those calls cost in all.
type Callee struct {
	Name, Package string
	// File is "" if it is not known.
	File string
	// Total has one entry for each of the table's metrics.
	Total []int64
}

// Callees returns what a line called, as far as the session's stacks show,
// costliest first. file is spelled as in [Line].
func Callees(session *model.Session, file string, line int) []Callee {
	p := model.Unseal(session)
	index := slices.IndexFunc(p.Files, func(f model.File) bool { return f.Path == file })
	totals := map[int][]int64{}
	for _, stack := range p.Stacks {
		for _, callee := range calledFrom(p, stack, index, line) {
			if totals[callee] == nil {
				totals[callee] = make([]int64, len(p.Metrics))
			}
			for i, metric := range p.Metrics {
				totals[callee][i] = metric.Combine(totals[callee][i], stack.Values[i])
			}
		}
	}
	var callees []Callee
	for function, total := range totals {
		f := p.Functions[function]
		callee := Callee{Name: f.Name, Package: f.Package, Total: total}
		if f.File != model.None {
			callee.File = p.Files[f.File].Path
		}
		callees = append(callees, callee)
	}
	// Every callee has zero in the metrics that stacks lack.
	slices.SortFunc(callees, func(a, b Callee) int { return cmp.Or(slices.Compare(b.Total, a.Total), cmp.Compare(a.Name, b.Name)) })
	return callees
}

// calledFrom returns each function that a stack shows the line calling, once.
func calledFrom(p *model.Profile, stack model.Stack, file, line int) []int {
	var callees []int
	inner := model.None
	for _, location := range stack.Locations {
		for _, site := range p.Locations[location].Sites {
			if site.Located() && site.File == file && site.Line == line && inner != model.None && !slices.Contains(callees, inner) {
				callees = append(callees, inner)
			}
			inner = site.Function
		}
	}
	return callees
}
