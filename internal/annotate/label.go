package annotate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"linecost/analysis"
	"linecost/internal/model"
	"linecost/internal/units"
)

// Basis says how the cell's value was got.
func (c *Cell) Basis(metric int) string {
	if metric == c.Result.Table.DefaultMetric && c.Row.Basis != "" {
		return c.Row.Basis
	}
	return c.Result.Table.Metrics[metric].Basis
}

// Columns returns the parts of a label: the value, marked ~ if sampled and ? if
// swamped by its probe; its share; and the hits. Any of them may be empty.
func (c *Cell) Columns() (value, share, hits string) {
	if count := c.Result.Value(c.Row.Cost, model.Hits); count > 0 {
		hits = "×" + units.Count(count)
	}
	if c.Metric < 0 || c.Result.Table.Metrics[c.Metric].SelfOnly {
		return "", "", hits
	}
	total, sampled := c.Row.Total[c.Metric], c.Basis(c.Metric) == string(model.Sampled)
	swamped := c.Row.Swamped && c.Metric == c.Result.Table.DefaultMetric
	if total == 0 && (sampled || swamped) {
		return "", "", hits // It cost something, but too little to see.
	}
	return units.Marked(total, c.Result.Table.Metrics[c.Metric].Unit, c.Basis(c.Metric), swamped), units.Percent(c.Share), hits
}

// Label returns a hint such as "12.4 ms 61% ×1.2k", or "" if there is nothing to say.
func (c *Cell) Label() string {
	if c == nil || !c.Notable {
		return ""
	}
	value, share, hits := c.Columns()
	if c.Outdated && value+hits != "" {
		return cmp.Or(value, hits) + " (outdated)"
	}
	return join(" ", value, share, hits)
}

// State returns "hit", "partial" or "missed". It is "" for a line with no
// coverage, or one that was edited since.
func (c *Cell) State() string {
	if c == nil || c.Outdated {
		return ""
	}
	return c.Row.Coverage
}

// Label returns a function's total and driver, such as "41.2 ms · 3 calls · via TestParse".
func (s *Summary) Label() string {
	r := s.Result
	var total, calls, edited string
	switch {
	case s.Row != nil && s.Metric >= 0:
		if metric := r.Table.Metrics[s.Metric]; !metric.SelfOnly && s.Row.Total[s.Metric] != 0 {
			total = units.Marked(s.Row.Total[s.Metric], metric.Unit, metric.Basis, false)
		}
		if count := r.Value(s.Row.Cost, model.Calls); count == 1 {
			calls = "1 call"
		} else if count > 1 {
			calls = units.Count(count) + " calls"
		}
	case r.Status == model.StatusOK && r.Mode == model.ModeNone:
		total = "ran in " + units.Duration(int64(r.Duration))
	case r.Status == model.StatusOK:
		total = "no samples"
	}
	if s.Edited {
		edited = "edited since"
	}
	return join(" · ", r.badStatus(), total, calls, r.via(), edited)
}

// Title names a session in a few words, such as "Parse · statement".
func (r *Result) Title() string {
	subject := cmp.Or(r.Provenance.Function, r.Provenance.Target)
	if subject == "." {
		subject = "top folder"
	}
	return join(" · ", units.Printable(subject), r.Mode.String())
}

// Label sums up a whole run, such as "95% covered (19 of 20 lines) · via the package's tests".
func (r *Result) Label() string {
	var total string
	if m := r.Table.DefaultMetric; r.Table.Coverage != nil {
		total = CoverageLabel(*r.Table.Coverage)
	} else if m >= 0 && r.Table.Metrics[m].Total != 0 {
		metric := r.Table.Metrics[m]
		total = units.Marked(metric.Total, metric.Unit, metric.Basis, false)
		if metric.Name != model.Time {
			total += " " + metric.Name
		}
	} else if r.Duration > 0 {
		total = "ran for " + units.Duration(int64(r.Duration))
	}
	return join(" · ", r.badStatus(), total, r.via())
}

// CoveredShare writes coverage as "84% covered", and never rounds up to 100%.
func CoveredShare(c analysis.Coverage) string {
	return fmt.Sprintf("%d%% covered", 100*c.LinesHit/max(c.LinesFound, 1))
}

// CoverageLabel adds the counts to CoveredShare.
func CoverageLabel(c analysis.Coverage) string {
	return fmt.Sprintf("%s (%d of %d lines)", CoveredShare(c), c.LinesHit, c.LinesFound)
}

func (r *Result) badStatus() string {
	if r.Status == model.StatusOK {
		return ""
	}
	return string(r.Status)
}

func (r *Result) via() string {
	if r.Provenance.Via == "" {
		return ""
	}
	return "via " + units.Printable(r.Provenance.Via)
}

func join(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}
