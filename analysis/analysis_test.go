package analysis

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"linecost/internal/model"
	"linecost/internal/testenv/property"
)

// fixture has two functions of the user's in a.go, and one of a library's.
type fixture struct{ *model.Builder }

func newFixture(metrics ...model.Metric) fixture {
	f := fixture{model.NewBuilder(metrics...)}
	own := f.AddFile(model.File{Path: "a.go", Own: true, Text: model.KnownText(strings.Repeat("\tcode()\n", 20))})
	f.AddFunction(model.Function{Name: "Outer", File: own, Line: 1})
	f.AddFunction(model.Function{Name: "Inner", File: own, Line: 10})
	f.AddFunction(model.Function{Name: "Sort", Package: "sort", File: f.AddFile(model.File{Path: "/lib/sort.go"}), Line: 20})
	return f
}

// site gives lines 1 to 9 to Outer, 10 to 19 to Inner and the rest to Sort. Line 0 has no source.
func (f fixture) site(line int) model.Site {
	if line == 0 {
		return model.Site{File: model.None, Function: model.None}
	}
	return model.Site{File: f.Functions[line/10].File, Function: line / 10, Span: model.Span{Line: line}}
}

func (f fixture) stack(value int64, lines ...int) {
	stack := model.Stack{Values: slices.Repeat([]int64{value}, len(f.Metrics))}
	for _, line := range lines {
		stack.Locations = append(stack.Locations, f.AddLocation(f.site(line)))
	}
	f.Stacks = append(f.Stacks, stack)
}

func (f fixture) table() *Table { return Tabulate(model.Seal(f.Profile)) }

func row(table *Table, line int) Line {
	if i := slices.IndexFunc(table.Lines, func(l Line) bool { return l.Line == line }); i >= 0 {
		return table.Lines[i]
	}
	return Line{}
}

var sampled = []model.Metric{model.NewMetric(model.CPU, model.Sampled), model.NewMetric(model.Samples, model.Sampled)}

func TestStacksAddUp(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		f := newFixture(sampled...)
		if rapid.Bool().Draw(t, "focus") {
			f.Focus = &model.Site{Span: model.Span{Line: 1, EndLine: 9}}
		}
		for _, lines := range rapid.SliceOf(rapid.SliceOfN(rapid.SampledFrom([]int{0, 2, 3, 12, 21}), 0, 6)).Draw(t, "stacks") {
			f.stack(rapid.Int64Range(1, 100).Draw(t, "value"), lines...)
		}
		table := f.table()
		whole, sum := table.Metrics[0], int64(0)
		for i, line := range table.Lines {
			sum += line.Self[0]
			if line.Self[0] > line.Total[0] || line.Total[0] > whole.Total || (i > 0 && line.Self[0] > table.Lines[i-1].Self[0]) {
				t.Fatalf("%+v of %+v", line, whole)
			}
		}
		if sum+whole.Unattributed != whole.Total || slices.ContainsFunc(table.Functions, func(f Function) bool { return f.Total[0] > whole.Total }) {
			t.Fatalf("%+v", table)
		}
	})
}

func TestHotLinesAreTheUsersAndRestOnEnoughSamples(t *testing.T) {
	for scale, want := range map[int64]int{1: 0, 10: 1} {
		f := newFixture(sampled...)
		f.stack(6*scale, 21, 12, 2)
		f.stack(2*scale, 21, 21, 12, 2)
		f.stack(2*scale, 3)
		table := f.table()
		if len(table.Findings) != want {
			t.Fatalf("%d samples gave %+v", 10*scale, table.Findings)
		}
		if want := (Finding{"hot-line", "hint", "a.go", 12, 2, 12, 8, "This line takes 80% of the run's cpu (80 ns, sampled)"}); scale > 1 && table.Findings[0] != want {
			t.Errorf("%+v", table.Findings[0])
		}
		if callees := Callees(model.Seal(f.Profile), "a.go", 12); len(callees) != 1 || callees[0].Name != "Sort" || callees[0].Total[0] != 8*scale {
			t.Errorf("%+v", callees)
		}
	}
}

func TestAFocusChargesCalleesToTheCallingLine(t *testing.T) {
	f := newFixture(sampled...)
	f.Focus = &model.Site{File: 0, Function: 1, Span: model.Span{Line: 10, EndLine: 19}}
	f.stack(5, 21, 12, 2)
	if table := f.table(); len(table.Lines) != 1 || len(table.Functions) != 1 || row(table, 12).Self[0] != 5 {
		t.Errorf("%+v", table)
	}
}

func TestStatementsOnOneLineShareARow(t *testing.T) {
	f := newFixture(model.NewMetric(model.Time, model.Measured), model.NewMetric(model.Hits, model.Measured))
	at := func(line, column int) model.Site {
		site := f.site(line)
		site.Column = column
		return site
	}
	f.Counters = []model.Counter{
		{Site: at(2, 30), Self: []int64{70, 500}},
		{Site: at(2, 2), Self: []int64{10, 1}, Total: []int64{80, 1}},
		{Site: at(3, 2), Self: []int64{5, 2}},
		{Site: at(3, 9), Self: []int64{15, 2}},
	}
	table := f.table()
	for line, want := range map[int][]int64{2: {80, 80, 1}, 3: {20, 20, 2}} {
		if r := row(table, line); !slices.Equal([]int64{r.Self[0], r.Total[0], r.Self[1]}, want) {
			t.Errorf("line %d: %+v", line, r)
		}
	}
}

func TestPeaksTakeAMaximum(t *testing.T) {
	f := newFixture(model.NewMetric("peak_bytes", model.Measured))
	f.stack(5, 12, 2)
	f.stack(7, 12, 2)
	if table := f.table(); table.Metrics[0].Total != 7 || row(table, 2).Total[0] != 7 {
		t.Errorf("%+v", table)
	}
}
