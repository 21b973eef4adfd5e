package page

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"linecost/internal/annotate"
	"linecost/internal/model"
	"linecost/internal/units"
)

// summary is the part of the page that needs no script.
type summary struct {
	Subject, Mode, Label string
	Notes                []note
	Details              []detail
	Totals               []total
}

// note is a failure, warning or finding. Only a finding has a Place.
type note struct {
	Severity, Kind, Message string
	Place                   string
	File, Line              int
}

type detail struct{ Name, Value string }

type total struct{ Name, Basis, Value, Unattributed string }

func newSummary(result *annotate.Result) summary {
	s := summary{
		Subject: printable(subject(result)),
		Mode:    printable(result.Mode.String()),
		Label:   printable(result.Label()),
		Notes:   notes(result),
		Details: details(result),
	}
	for _, metric := range result.Table.Metrics {
		value := func(n int64) string {
			switch {
			case n == 0:
				return "none recorded" // A failed run did not cost nothing.
			case metric.Basis == string(model.Sampled):
				return "~" + printable(units.Value(n, metric.Unit))
			}
			return printable(units.Value(n, metric.Unit))
		}
		s.Totals = append(s.Totals, total{printable(metric.Name), printable(metric.Basis), value(metric.Total), value(metric.Unattributed)})
	}
	return s
}

// subject names a workspace's top folder by its package, since "." makes a poor heading.
func subject(result *annotate.Result) string {
	p := result.Provenance
	if p.Function != "" || p.Target != "." {
		return cmp.Or(p.Function, p.Target, result.Name, result.ID, "Profile")
	}
	for _, f := range result.Table.Functions {
		if f.Package != "" && f.File != "" && path.Dir(f.File) == "." && !strings.HasSuffix(f.Package, "_test") {
			return f.Package
		}
	}
	return "Workspace"
}

func notes(result *annotate.Result) []note {
	var all []note
	if result.Status != model.StatusOK {
		message := cmp.Or(result.Failure, "the figures are those recorded until then")
		all = append(all, note{Severity: "error", Kind: printable(string(result.Status)), Message: printableLines(message)})
	}
	for _, warning := range result.Warnings {
		all = append(all, note{Severity: "warning", Kind: "warning", Message: printableLines(warning)})
	}
	files := fileIndexes(model.Unseal(result.Session))
	for _, f := range result.Table.Findings {
		all = append(all, note{
			Severity: f.Severity, Kind: printable(f.Code), Message: printableLines(f.Message),
			Place: shortPlace(f.File, f.Line), File: files[f.File], Line: f.Line,
		})
	}
	return all
}

func details(result *annotate.Result) []detail {
	p := result.Provenance
	var all []detail
	add := func(name, value string) {
		if value != "" {
			all = append(all, detail{printable(name), printable(value)})
		}
	}
	add("Status", string(result.Status))
	if result.Duration > 0 {
		add("Ran for", units.Duration(int64(result.Duration))+" (measured)")
	}
	if coverage := result.Table.Coverage; coverage != nil {
		add("Coverage", annotate.CoverageLabel(*coverage))
	}
	add("Mode", result.Mode.String())
	add("Target", p.Target)
	add("Function", p.Function)
	add("Driver", p.Via)
	add("Arguments", strings.Join(p.Args, " "))
	if p.Iterations > 0 {
		add("Iterations", units.Exact(p.Iterations))
	}
	if !result.Created.IsZero() {
		add("Recorded", result.Created.Format("2006-01-02 15:04:05 -07:00"))
	}
	add("Session", result.ID)
	add("Name", result.Name)
	add("Revision", p.Revision)
	add("Machine", p.Machine)
	for _, tool := range slices.Sorted(maps.Keys(p.Tools)) {
		add(tool, p.Tools[tool])
	}
	for _, cache := range p.Caches {
		add(cache.Level+" cache", fmt.Sprintf("%s bytes, %d ways, lines of %d bytes", units.Exact(cache.Bytes), cache.Ways, cache.LineBytes))
	}
	return all
}
