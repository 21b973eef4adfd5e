// Package analysis turns a session into plain data: what each line and function
// cost, and what is worth acting on. It starts no process and reads no file.
package analysis

import (
	"cmp"
	"slices"

	"linecost/internal/model"
)

// Table is a session by line and by function. Every list of values has one
// entry for each of Metrics. Lines and Functions are costliest first.
type Table struct {
	Metrics []Metric
	// DefaultMetric is an index into Metrics, or -1 if there are none.
	DefaultMetric int
	Lines         []Line
	Functions     []Function
	// Coverage is nil unless the session recorded it.
	Coverage *Coverage
	Findings []Finding
}

// Metric is one kind of cost, and how much of it the session has.
type Metric struct {
	Name string `json:"name"`
	Unit string `json:"unit"`
	// Basis is "measured", "sampled", "simulated" or "modelled".
	Basis string `json:"basis"`
	// Canonical is linecost's name for an imported metric that means the same.
	Canonical string `json:"canonical,omitempty"`
	Total     int64  `json:"total"`
	// Unattributed is the part of Total that has no source line.
	Unattributed int64 `json:"unattributed"`
	// SelfOnly is true for a count of executions, to which callees add nothing.
	SelfOnly bool `json:"-"`
}

// Cost is what a line or function cost itself, and with all that it called. A
// recursive stack counts once, so Total never passes the metric's total.
type Cost struct {
	Self, Total []int64
}

// Line is one line of the source as it was profiled.
type Line struct {
	// File has forward slashes, and is relative to the workspace when inside it.
	File string
	// Line starts at 1.
	Line     int
	Function string
	Cost
	// Basis is set where the default metric was got another way than its Basis says.
	Basis string
	// Swamped marks a time that is small beside the cost of measuring it.
	Swamped bool
	// Coverage is "hit", "partial" or "missed" in a coverage session.
	Coverage string
}

// Function is a function with its literals and closures.
type Function struct {
	Name, Package string
	// File is "" and Line is 0 if they are not known.
	File string
	Line int
	Cost
	// Coverage is nil unless the session recorded it.
	Coverage *Coverage
}

// Tabulate sums a session.
func Tabulate(session *model.Session) *Table {
	p := model.Unseal(session)
	s := newSums(p)
	s.addStacks()
	s.addCounters()
	s.addBlocks()
	s.settle()

	table := &Table{Metrics: s.metrics, Coverage: s.coverage, Findings: findings(s)}
	table.DefaultMetric, _ = model.FindMetric(p.Metrics, p.DefaultMetric)
	for _, row := range s.lines {
		table.Lines = append(table.Lines, row.Line)
	}
	for _, row := range s.functions {
		if row != nil {
			table.Functions = append(table.Functions, row.Function)
		}
	}
	table.Sort(table.DefaultMetric)
	return table
}

// Sort orders lines and functions by their own cost in a metric, highest first.
func (t *Table) Sort(metric int) {
	costlier := func(a, b Cost) int {
		if metric < 0 {
			return 0
		}
		return cmp.Or(cmp.Compare(b.Self[metric], a.Self[metric]), cmp.Compare(b.Total[metric], a.Total[metric]))
	}
	slices.SortFunc(t.Lines, func(a, b Line) int {
		return cmp.Or(costlier(a.Cost, b.Cost), cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
	})
	slices.SortFunc(t.Functions, func(a, b Function) int {
		return cmp.Or(costlier(a.Cost, b.Cost), cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Name, b.Name))
	})
}
