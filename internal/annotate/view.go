package annotate

import (
	"cmp"
	"maps"
	"slices"

	"linecost/analysis"
	"linecost/internal/follow"
	"linecost/internal/model"
	"linecost/internal/source"
	"linecost/internal/units"
)

// Options say how to show results.
type Options struct {
	// Metric is shown by the sessions that have it. Others show their default.
	Metric string
	// Threshold is the share of its function, in percent, below which a line is not Notable.
	Threshold float64
	// Latest is the only result whose errors are shown: those of earlier runs
	// may have been mended since.
	Latest *Result
}

// View is what to show on one version of a file. Lines are those of that version.
type View struct {
	// Lines are in order.
	Lines []*Line
	// Summaries holds what to say above a function, by its first line.
	Summaries map[int]*Summary
	// Whole holds the runs that speak for the whole file, newest first.
	Whole    []*Result
	Findings []analysis.Finding
}

// Line is one line's results. Cost and Coverage come from different sessions,
// and either may be nil.
type Line struct {
	Line           int
	Cost, Coverage *Cell
}

// Cell is a line in one session.
type Cell struct {
	Result *Result
	Row    *analysis.Line
	Metric int
	// Share is of the line's function. Heat is relative to the session's costliest line.
	Share, Heat float64
	// Notable is false for a line too cheap to deserve a hint.
	Notable bool
	// Outdated is true if the line was edited after it was profiled.
	Outdated bool
}

// Summary is a function's results.
type Summary struct {
	// Result is the newest run that was for this function or reached it.
	Result *Result
	// Row is nil if that run has no numbers for it.
	Row    *analysis.Function
	Metric int
	// Edited is true if the function changed after that run.
	Edited bool
	// Coverage, and the run that it is from, are nil without a coverage layer.
	Coverage  *analysis.Coverage
	CoveredBy *Result
}

// At returns a line's results, or nil.
func (v *View) At(line int) *Line {
	if i, found := slices.BinarySearchFunc(v.Lines, line, func(l *Line, line int) int { return l.Line - line }); found {
		return v.Lines[i]
	}
	return nil
}

// File lays results, newest first, over a file. Each function shows the newest
// run that has numbers for it, so one run never wipes another function's or
// package's. Coverage is a layer of its own.
func File(results []*Result, file string, now follow.Version, options Options) *View {
	b := &builder{view: &View{Summaries: map[int]*Summary{}}, file: file, now: now, options: options, lines: map[int]*Line{}}
	layers := map[bool]*layer{false: {claimed: map[int]*Result{}}, true: {claimed: map[int]*Result{}}}
	for _, result := range results {
		l := layers[result.IsCoverage()]
		if l.closed && !SurvivesWholeRuns(result.Mode, result.Provenance.Function) {
			continue
		}
		b.add(result, l)
		if result.Spans(file) && !l.closed {
			l.closed, b.view.Whole = true, append(b.view.Whole, result)
		}
	}
	b.view.Lines = slices.SortedFunc(maps.Values(b.lines), func(a, b *Line) int { return cmp.Compare(a.Line, b.Line) })
	return b.view
}

// SurvivesWholeRuns reports whether a session still shows where a newer run of
// its whole package has no numbers. Only a function's own timings do.
func SurvivesWholeRuns(mode model.Mode, function string) bool {
	return mode == model.ModeStatement && function != ""
}

type layer struct {
	// claimed gives the result shown in each function, by the function's first
	// line. Code outside functions is 0.
	claimed map[int]*Result
	closed  bool
}

type builder struct {
	view    *View
	file    string
	now     follow.Version
	options Options
	lines   map[int]*Line
}

func (b *builder) add(result *Result, l *layer) {
	old := result.Profiled(b.file)
	if old == nil {
		return
	}
	places, recorded, metric := follow.Lines(*old, b.now), result.files[b.file], result.Metric(b.options.Metric)
	rows := map[int]*analysis.Function{}
	for _, row := range recorded.functions {
		if function, found := old.Outline.At(row.Line); found && (rows[function.Line] == nil || row.Name == function.Name) {
			rows[function.Line] = row
		}
	}

	for _, row := range recorded.lines {
		place := places.Of(row.Line)
		function, _ := b.now.Outline.At(place.Line)
		if place.Line == 0 || cmp.Or(l.claimed[function.Line], result) != result {
			continue
		}
		l.claimed[function.Line] = result
		before, _ := old.Outline.At(row.Line)
		b.addCell(place, b.cell(result, row, rows[before.Line], metric))
	}
	for _, before := range old.Outline.Functions {
		asked := result.Provenance.FunctionFile == b.file && result.Provenance.FunctionLine == before.Line
		if function, found := b.successor(before, places); found && (asked || rows[before.Line] != nil) {
			b.summarise(function, &Summary{Result: result, Row: rows[before.Line], Metric: metric, Edited: b.edited(*old, before, function)}, asked)
		}
	}
	b.addFindings(result, *old, places)
}

func (b *builder) cell(result *Result, row *analysis.Line, function *analysis.Function, metric int) *Cell {
	cell := &Cell{Result: result, Row: row, Metric: metric}
	if metric < 0 {
		return cell
	}
	whole := result.Table.Metrics[metric].Total
	if function != nil {
		whole = function.Total[metric]
	}
	cell.Share = units.Share(row.Total[metric], whole)
	// A swamped time is mostly noise, which must not be drawn as a hot spot.
	if !row.Swamped || metric != result.Table.DefaultMetric {
		cell.Heat = units.Share(row.Total[metric], cmp.Or(result.peaks[metric], whole))
	}
	cell.Notable = cell.Share*100 >= b.options.Threshold
	return cell
}

func (b *builder) addCell(place follow.Place, cell *Cell) {
	cell.Outdated = place.Edited
	if b.lines[place.Line] == nil {
		b.lines[place.Line] = &Line{Line: place.Line}
	}
	if cell.Result.IsCoverage() {
		b.lines[place.Line].Coverage = cell
	} else {
		b.lines[place.Line].Cost = cell
	}
}

// successor finds a function again by any line of it that survives, or else by name.
func (b *builder) successor(before source.Function, places follow.Map) (source.Function, bool) {
	for line := before.Line; line <= before.EndLine; line++ {
		if function, found := b.now.Outline.At(places.Of(line).Line); found {
			return function, true
		}
	}
	return b.now.Outline.Named(before.Name, before.Line)
}

func (b *builder) edited(old follow.Version, before, now source.Function) bool {
	if before.EndLine-before.Line != now.EndLine-now.Line {
		return true
	}
	for line := before.Line; line <= before.EndLine; line++ {
		if old.Text.Line(line) != b.now.Text.Line(line-before.Line+now.Line) {
			return true
		}
	}
	return false
}

// summarise keeps the newest run of each layer. A coverage run leads the summary
// only if it has no coverage to show, which means that it failed.
func (b *builder) summarise(function source.Function, summary *Summary, asked bool) {
	shown := b.view.Summaries[function.Line]
	if shown == nil {
		shown = &Summary{}
		b.view.Summaries[function.Line] = shown
	}
	if summary.Result.IsCoverage() && summary.Row != nil {
		if shown.Coverage == nil {
			shown.Coverage, shown.CoveredBy = summary.Row.Coverage, summary.Result
		}
	} else if shown.Result == nil && (!summary.Result.IsCoverage() || (asked && shown.Coverage == nil)) {
		summary.Coverage, summary.CoveredBy = shown.Coverage, shown.CoveredBy
		*shown = *summary
	}
}

// addFindings keeps the findings whose lines are unchanged, and whose numbers are the ones shown.
func (b *builder) addFindings(result *Result, old follow.Version, places follow.Map) {
	for _, finding := range result.files[b.file].findings {
		place := places.Of(min(finding.Line, old.Text.LineCount()))
		current := result == b.options.Latest
		if finding.Severity == "hint" {
			line := b.lines[place.Line]
			current = line != nil && line.Cost != nil && line.Cost.Result == result
		}
		if current && place.Line != 0 && !place.Edited {
			finding.Line, finding.EndLine = place.Line, place.Line
			b.view.Findings = append(b.view.Findings, finding)
		}
	}
}
