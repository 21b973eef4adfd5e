package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/fatih/color"

	"linecost/analysis"
	"linecost/internal/annotate"
	"linecost/internal/follow"
	"linecost/internal/model"
	"linecost/internal/source"
	"linecost/internal/units"
)

// sourceBudget is about how many lines of source a run prints.
const sourceBudget = 300

// Run prints a session's summary, and the source of the functions that matter most.
func (p *Printer) Run(result *annotate.Result) {
	p.heading(result)
	functions := profiledFunctions(result)
	views := map[string]*annotate.View{}
	var shown []*annotate.View
	for room := sourceBudget; len(functions) > 0 && room > 0; functions = functions[1:] {
		f := functions[0]
		version := result.Profiled(f.file)
		if views[f.file] == nil {
			views[f.file] = annotate.File([]*annotate.Result{result}, f.file, *version, annotate.Options{})
			shown = append(shown, views[f.file])
		}
		p.line()
		p.line(bold(f.Name), faint(fmt.Sprintf("  %s:%d", f.file, f.Line)))
		p.source(views[f.file], version.Text, f.Line, f.EndLine)
		room -= f.EndLine - f.Line + 3
	}
	if len(functions) > 0 {
		p.line()
		p.line(faint(units.Plural(int64(len(functions)), "more function") + "; see `linecost report` and `linecost annotate FILE`"))
	}
	p.legend(shown...)
	p.footer(result)
}

type profiledFunction struct {
	source.Function
	file string
	cost int64
}

// profiledFunctions returns the user's functions that have results, costliest
// first, or in source order for coverage.
func profiledFunctions(result *annotate.Result) []profiledFunction {
	var functions []profiledFunction
	for _, row := range result.Table.Functions {
		if !result.Owns(row.File) || result.Profiled(row.File) == nil {
			continue
		}
		function, found := result.Profiled(row.File).Outline.Named(row.Name, row.Line)
		if !found {
			continue
		}
		f := profiledFunction{Function: function, file: row.File}
		switch m := result.Table.DefaultMetric; {
		case row.File == result.Provenance.FunctionFile && function.Line == result.Provenance.FunctionLine:
			f.cost = 1 << 62
		case result.IsCoverage() && row.File == result.Provenance.Target:
			f.cost = 1
		case !result.IsCoverage() && m >= 0 && !strings.HasSuffix(row.File, "_test.go"):
			f.cost = row.Total[m]
		}
		functions = append(functions, f)
	}
	slices.SortFunc(functions, func(a, b profiledFunction) int {
		return cmp.Or(cmp.Compare(b.cost, a.cost), cmp.Compare(a.file, b.file), cmp.Compare(a.Line, b.Line))
	})
	return functions
}

// Annotated prints a whole file with its results.
func (p *Printer) Annotated(file string, now follow.Version, view *annotate.View) {
	p.line(bold(file))
	var results []*annotate.Result
	for _, line := range view.Lines {
		for _, cell := range []*annotate.Cell{line.Cost, line.Coverage} {
			if cell != nil && !slices.Contains(results, cell.Result) {
				results = append(results, cell.Result)
				p.heading(cell.Result)
			}
		}
	}
	p.line()
	p.source(view, now.Text, 1, now.Text.LineCount())
	p.legend(view)
	p.findings(view.Findings)
	for _, result := range results {
		p.warnings(result)
	}
}

var coverageMarks = map[string]piece{
	analysis.Hit:     {"+", color.FgGreen},
	analysis.Partial: {"±", color.FgYellow},
	analysis.Missed:  {"-", color.FgRed},
}

func (p *Printer) source(view *annotate.View, text *source.Text, first, last int) {
	var rows [][]piece
	for number := first; number <= last; number++ {
		var value, share, hits, note string
		var heat float64
		var mark piece
		if line := view.At(number); line != nil {
			if cell := cmp.Or(line.Cost, line.Coverage); cell.Outdated {
				note = "outdated"
			} else {
				value, share, hits = cell.Columns()
				heat = cell.Heat
			}
			if mark = coverageMarks[line.Coverage.State()]; line.Cost == nil {
				heat = 0
			}
		}
		code := strings.ReplaceAll(text.Line(number), "\t", "    ")
		rows = append(rows, []piece{
			faint(note), heated(value, heat), heated(share, heat), faint(hits), mark, faint(strconv.Itoa(number)), plain(code),
		})
	}
	p.table(rows, 6)
}

// legend explains the marks that the views use.
func (p *Printer) legend(views ...*annotate.View) {
	var covered, sampled, swamped bool
	for _, view := range views {
		for _, line := range view.Lines {
			covered = covered || line.Coverage != nil
			if cell := line.Cost; cell != nil && cell.Metric >= 0 && cell.Row.Total[cell.Metric] != 0 {
				sampled = sampled || cell.Basis(cell.Metric) == string(model.Sampled)
				swamped = swamped || cell.Row.Swamped
			}
		}
	}
	var keys []string
	if covered {
		keys = append(keys, "+ hit", "± partial", "- missed")
	}
	if sampled {
		keys = append(keys, "~ sampled CPU time")
	}
	if swamped {
		keys = append(keys, "? too fast for its probe")
	}
	if len(keys) > 0 {
		p.line()
		p.line(faint(strings.Join(keys, "   ")))
	}
}
