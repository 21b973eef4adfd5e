package report

import (
	"cmp"
	"strings"

	"github.com/mattn/go-runewidth"

	"linecost/analysis"
	"linecost/internal/annotate"
	"linecost/internal/units"
)

// rowLabels is a row's cost in one metric, in words, so that plug-ins need no
// formatting of their own.
type rowLabels struct {
	// Self and Total read as "~35.0 ms 88%", with the share of the whole session.
	// Self is "" if it is zero, and Total if it adds nothing to Self.
	Self  string `json:"self"`
	Total string `json:"total"`
	Basis string `json:"basis"`
	// Code names a line in a way that edits above it do not outdate.
	Code string `json:"code,omitempty"`
}

// accuracy returns how a line's value in a metric was got.
func accuracy(table *analysis.Table, metric int, line analysis.Line) (basis string, swamped bool) {
	if metric != table.DefaultMetric {
		return table.Metrics[metric].Basis, false
	}
	return cmp.Or(line.Basis, table.Metrics[metric].Basis), line.Swamped
}

// longestCode keeps a minified file's one line out of a list.
const longestCode = 120

func codeOf(result *annotate.Result, line analysis.Line) string {
	version := result.Profiled(line.File)
	if version == nil {
		return ""
	}
	return runewidth.Truncate(units.Printable(strings.TrimSpace(version.Text.Line(line.Line))), longestCode, "…")
}

// newLabels returns nil for a row that has no cost in the metric.
func newLabels(table *analysis.Table, metric int, line analysis.Line) *rowLabels {
	if metric < 0 || (line.Self[metric] == 0 && line.Total[metric] == 0) {
		return nil
	}
	m := table.Metrics[metric]
	basis, swamped := accuracy(table, metric, line)
	label := func(value int64) string {
		return units.Printable(units.Marked(value, m.Unit, basis, swamped)) + " " + units.Percent(units.Share(value, m.Total))
	}
	labels := &rowLabels{Basis: basis}
	if line.Self[metric] != 0 {
		labels.Self = label(line.Self[metric])
	}
	if total := label(line.Total[metric]); total != labels.Self {
		labels.Total = total
	}
	return labels
}
