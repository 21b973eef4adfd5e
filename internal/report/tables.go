package report

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/fatih/color"

	"linecost/analysis"
	"linecost/internal/annotate"
	"linecost/internal/model"
	"linecost/internal/units"
	"linecost/profiling"
)

func (p *Printer) heading(result *annotate.Result) {
	p.line(bold(result.Title()), plain(" · "+result.Label()), faint("  "+cmp.Or(result.Name, result.ID)))
}

func (p *Printer) footer(result *annotate.Result) {
	p.findings(result.Table.Findings)
	p.warnings(result)
}

func (p *Printer) findings(findings []analysis.Finding) {
	if len(findings) > 0 {
		p.line()
	}
	for _, f := range findings {
		code := piece{f.Code, color.FgRed}
		if f.Severity != "error" {
			code.style = color.FgYellow
		}
		p.message(f.Message, plain(fmt.Sprintf("%s:%d:%d: ", f.File, f.Line, f.Column)), code, plain(": "))
	}
}

func (p *Printer) warnings(result *annotate.Result) {
	if m := result.Table.DefaultMetric; m >= 0 && result.Table.Metrics[m].Unattributed != 0 {
		metric := result.Table.Metrics[m]
		p.line(faint(fmt.Sprintf("%s of %s has no source line", units.Value(metric.Unattributed, metric.Unit), metric.Name)))
	}
	for _, warning := range result.Warnings {
		p.message(warning, piece{"warning", color.FgYellow}, plain(": "))
	}
	if result.Failure != "" {
		p.message(result.Failure, piece{string(result.Status), color.FgRed}, plain(": "))
	}
}

// message prints text of several lines after a prefix.
func (p *Printer) message(text string, prefix ...piece) {
	for line := range strings.SplitSeq(text, "\n") {
		p.line(append(prefix, plain(strings.TrimSpace(line)))...)
		prefix = []piece{plain("    ")}
	}
}

// Table prints a session's lines or functions, costliest first.
func (p *Printer) Table(result *annotate.Result, byFunction bool, selection Selection) error {
	table, metric, err := selection.rows(result)
	if err != nil {
		return err
	}
	p.heading(result)
	var rows [][]piece
	available := len(result.Table.Lines)
	if byFunction {
		rows, available = functionRows(result, table.Functions, metric), len(result.Table.Functions)
	} else {
		rows = lineRows(result, table.Lines, metric)
	}
	if len(rows) > 1 {
		p.line()
		p.table(rows, 4)
		if hidden := available - (len(rows) - 1); hidden > 0 {
			p.line(faint(units.Plural(int64(hidden), "more row") + "; -n 0 shows all"))
		}
	}
	p.footer(result)
	return nil
}

func header(result *annotate.Result, metric int, count string, rest ...string) []piece {
	titles := []string{"", "", "", ""}
	if metric >= 0 {
		m := result.Table.Metrics[metric]
		titles[0], titles[1] = m.Name, "share"
		if !m.SelfOnly {
			titles[0], titles[2] = fmt.Sprintf("self %s (%s)", m.Name, m.Basis), "total"
		}
		if _, err := model.FindMetric(result.Metrics, count); err == nil && m.Name != count {
			titles[3] = count
		}
	}
	var row []piece
	for _, title := range append(titles, rest...) {
		row = append(row, faint(title))
	}
	return row
}

// numbers returns the cells under header's first four titles.
func numbers(result *annotate.Result, line analysis.Line, metric int, count string) []piece {
	cells := make([]piece, 4)
	if metric < 0 {
		return cells
	}
	m, cost := result.Table.Metrics[metric], line.Cost
	basis, swamped := accuracy(result.Table, metric, line)
	share := units.Share(cost.Self[metric], m.Total)
	cells[0], cells[1] = heated(units.Marked(cost.Self[metric], m.Unit, basis, swamped), share), heated(units.Percent(share), share)
	if m.SelfOnly {
		cells[0].text = units.Exact(cost.Self[metric])
	} else {
		cells[2] = plain(units.Marked(cost.Total[metric], m.Unit, basis, swamped))
	}
	if n := result.Value(cost, count); n != 0 && m.Name != count {
		cells[3] = plain(units.Exact(n))
	}
	return cells
}

func lineRows(result *annotate.Result, lines []analysis.Line, metric int) [][]piece {
	rows := [][]piece{header(result, metric, model.Hits, "", "line", "function")}
	for _, line := range lines {
		rows = append(rows, append(numbers(result, line, metric, model.Hits),
			piece{line.Coverage, coverageMarks[line.Coverage].style}, plain(fmt.Sprintf("%s:%d", line.File, line.Line)), plain(line.Function)))
	}
	return rows
}

func functionRows(result *annotate.Result, functions []analysis.Function, metric int) [][]piece {
	rows := [][]piece{header(result, metric, model.Calls, "function", "", "")}
	for _, f := range functions {
		var coverage, place string
		if f.Coverage != nil {
			coverage = annotate.CoverageLabel(*f.Coverage)
		}
		if f.File != "" {
			place = fmt.Sprintf("%s:%d", f.File, f.Line)
		}
		rows = append(rows, append(numbers(result, analysis.Line{Cost: f.Cost}, metric, model.Calls),
			plain(result.FunctionName(f.Package, f.Name, f.File)), plain(coverage), faint(place)))
	}
	return rows
}

// Sessions prints a workspace's sessions.
func (p *Printer) Sessions(infos []profiling.Info) {
	if len(infos) == 0 {
		p.line(plain("This workspace has no sessions yet. `linecost run` makes one."))
		return
	}
	rows := [][]piece{{faint("id"), faint("name"), faint("when"), faint("mode"), faint("status"), faint("target"), faint("function"), faint("via")}}
	var problems []string
	for _, s := range infos {
		status, when := plain(s.Status), ""
		if s.Status != string(model.StatusOK) {
			status.style = color.FgRed
		}
		if s.Created.IsZero() {
			problems = append(problems, s.Failure)
		} else {
			when = s.Created.Local().Format(time.DateTime)
		}
		rows = append(rows, []piece{plain(s.ID), bold(s.Name), plain(when), plain(s.Mode.String()), status, plain(s.Target), plain(s.Function), plain(s.Via)})
	}
	p.table(rows, 0)
	for _, problem := range problems {
		p.message(problem, piece{"warning", color.FgYellow}, plain(": "))
	}
}

// Drivers prints what could run a function.
func (p *Printer) Drivers(function string, drivers []profiling.Driver) {
	if len(drivers) == 0 {
		p.line(plain("No test, benchmark or program reaches " + function + ". Write a test or benchmark that calls it, " +
			"or check the build_flags and exclude_tests settings."))
	}
	var rows [][]piece
	for _, d := range drivers {
		rows = append(rows, []piece{bold(d.Via), plain(d.Kind), plain(d.Reason), faint(fmt.Sprintf("%s:%d", d.File, d.Line))})
	}
	p.table(rows, 0)
}

// Checks prints the results of `linecost doctor`.
func (p *Printer) Checks(checks []profiling.Check) {
	var rows [][]piece
	for _, check := range checks {
		state := piece{"ok", color.FgGreen}
		if !check.OK {
			state = piece{"problem", color.FgRed}
		}
		rows = append(rows, []piece{state, bold(check.Name), plain(check.Detail)})
		if check.Remedy != "" {
			rows = append(rows, []piece{{}, {}, plain(check.Remedy)})
		}
	}
	p.table(rows, 0)
}
