package analysis

import (
	"cmp"
	"fmt"
	"slices"

	"linecost/internal/model"
	"linecost/internal/units"
)

// Finding is something that a person can act on. Positions start at 1, columns
// count bytes, and the end column is exclusive.
type Finding struct {
	Code string `json:"code"`
	// Severity is "error", "warning" or "hint".
	Severity  string `json:"severity"`
	File      string `json:"file"`
	Line      int    `json:"line"`
	Column    int    `json:"column"`
	EndLine   int    `json:"end_line"`
	EndColumn int    `json:"end_column"`
	Message   string `json:"message"`
}

const (
	hotShare    = 0.25
	maxHotLines = 3
	// fewestHotSamples keeps chance from making a line look hot.
	fewestHotSamples = 10
)

func findings(s *sums) []Finding {
	var found []Finding
	for _, fact := range s.profile.Facts {
		severity := "error"
		if fact.Kind == model.NotReached {
			severity = "warning"
		}
		if fact.Located() {
			found = append(found, s.finding(string(fact.Kind), severity, fact.Site, fact.Message))
		}
	}
	return append(found, hotLines(s)...)
}

// finding reaches from the site's column, or the line's code, to the line's end.
func (s *sums) finding(code, severity string, site model.Site, message string) Finding {
	start, end := 1, 1
	if text := s.text(site.File); text != nil {
		start, end = text.CodeColumns(site.Line)
	}
	if site.Column > 0 && site.Column < end {
		start = site.Column
	}
	return Finding{code, severity, s.profile.Files[site.File].Path, site.Line, start, site.Line, end, message}
}

// hotLines finds the user's lines that cost much of the whole, counting what
// libraries did for them.
func hotLines(s *sums) []Finding {
	m, err := model.FindMetric(s.profile.Metrics, s.profile.DefaultMetric)
	// The only line of a function is no discovery.
	if err != nil || s.metrics[m].SelfOnly || len(s.lines) < 2 {
		return nil
	}
	metric := s.metrics[m]
	samples, _ := model.FindMetric(s.profile.Metrics, model.Samples)
	hot := slices.DeleteFunc(slices.Clone(s.lines), func(row *lineRow) bool {
		sampled := cmp.Or(row.Basis, metric.Basis) == string(model.Sampled)
		unsure := row.Swamped || (sampled && samples >= 0 && row.own[samples] < fewestHotSamples)
		return unsure || units.Share(row.own[m], metric.Total) < hotShare
	})
	slices.SortStableFunc(hot, func(a, b *lineRow) int { return cmp.Compare(b.own[m], a.own[m]) })

	whole := "the run's"
	if focus := s.profile.Focus; focus != nil && focus.Function != model.None {
		whole = s.profile.Functions[focus.Function].Name + "'s"
	}
	var found []Finding
	for _, row := range hot[:min(len(hot), maxHotLines)] {
		subject := "This line"
		if units.Percent(units.Share(row.own[m], row.Total[m])) != "100%" {
			subject += ", apart from your lines that it calls," // The hint beside it has the total.
		}
		message := fmt.Sprintf("%s takes %s of %s %s (%s, %s)", subject, units.Percent(units.Share(row.own[m], metric.Total)),
			whole, metric.Name, units.Value(row.own[m], metric.Unit), cmp.Or(row.Basis, metric.Basis))
		site := model.Site{File: row.file, Span: model.Span{Line: row.Line.Line}}
		found = append(found, s.finding("hot-line", "hint", site, message))
	}
	return found
}
