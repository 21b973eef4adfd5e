package lsp

import (
	"cmp"
	"path/filepath"
	"slices"

	"go.lsp.dev/uri"

	"linecost/internal/annotate"
	"linecost/internal/source"
	"linecost/profiling"
)

// offer is something that the user can do, as a lens, a code action or a choice.
type offer struct {
	title   string
	command string
	args    arguments
}

const profileTitle = "Profile this function"

// modes returns what can run on the file. It is empty if linecost is switched off.
func (snap *snapshot) modes() []profiling.Mode {
	if !snap.settings.Enabled {
		return nil
	}
	return snap.workspace.Engine.Modes(snap.path)
}

// about names a function both ways: the name survives edits above it, and the
// position tells namesakes apart.
func (snap *snapshot) about(function source.Function) arguments {
	return arguments{URI: snap.uri, Function: function.Name, Position: &position{Line: function.Line - 1}}
}

// rowOffers returns a function's row of lenses, without its closing "more…".
func (s *server) rowOffers(snap *snapshot, function source.Function) []offer {
	if r := s.runs.running(snap.path, function.Name); r != nil {
		return whileRunning(r)
	}
	about := snap.about(function)
	offers := []offer{{profileTitle, commandRun, about}}
	summary := snap.view.Summaries[function.Line]
	if summary == nil {
		return offers
	}
	if result := summary.Result; result != nil {
		offers = append(offers, snap.summaryOffer(summary.Label(), result))
		if len(result.Table.Lines) > 0 && result.Provenance.Function == function.Name {
			offers = append(offers, snap.reportOffer(result))
		}
		if function.Kind == source.Ordinary && result.Provenance.Function == function.Name {
			about.Mode, about.Choose = result.Mode.String(), true
			offers = append(offers, offer{"another driver…", commandRun, about})
		}
	}
	if summary.Coverage != nil {
		// The row at the top of the file has the rerun, so that this one stays short.
		offers = append(offers, offer{annotate.CoveredShare(*summary.Coverage), commandReport, arguments{URI: snap.uri, Session: summary.CoveredBy.ID}})
	}
	return offers
}

// fileOffers returns the row at the top of a file, for runs of its whole package.
func (s *server) fileOffers(snap *snapshot) []offer {
	if r := s.runs.running(snap.path, ""); r != nil {
		return whileRunning(r)
	}
	var offers []offer
	for _, result := range snap.view.Whole {
		offers = append(offers, snap.summaryOffer("Package: "+result.Label(), result), snap.reportOffer(result))
	}
	return offers
}

// summaryOffer shows a result, and repeats it if it was run here.
func (snap *snapshot) summaryOffer(label string, result *annotate.Result) offer {
	args := arguments{URI: snap.uri, Session: result.ID}
	if result.Provenance.ImportedFrom != "" {
		return offer{label + " · imported", commandSelect, args}
	}
	return offer{label + " · rerun", commandRerun, args}
}

func (snap *snapshot) reportOffer(result *annotate.Result) offer {
	title := "flame graph"
	if result.IsCoverage() {
		title = "report"
	}
	return offer{title, commandReport, arguments{URI: snap.uri, Session: result.ID}}
}

func whileRunning(r *run) []offer {
	return []offer{
		{"Profiling… cancel", commandCancel, arguments{RunID: r.id}},
		{"Stop and show", commandStop, arguments{RunID: r.id}},
	}
}

var modeTitles = map[profiling.Mode]string{
	profiling.ModeTimeFlame: "Sample CPU time",
	profiling.ModeCoverage:  "Show coverage",
	profiling.ModeNone:      "Time the run only",
}

// furtherOffers returns what "more…" leads to. function is zero outside any.
func (snap *snapshot) furtherOffers(function source.Function) []offer {
	modes := snap.modes()
	whole := arguments{URI: uri.File(filepath.Dir(snap.uri.FsPath()))}
	about := whole
	if function.Name != "" {
		about = snap.about(function)
	}
	var offers []offer
	for _, mode := range modes {
		if mode != profiling.ModeStatement {
			about.Mode = mode.String()
			offers = append(offers, offer{cmp.Or(modeTitles[mode], "Profile in "+about.Mode+" mode"), commandRun, about})
		}
	}
	if slices.Contains(modes, profiling.ModeStatement) {
		if function.Name != "" && function.Kind != source.Ordinary {
			whole = arguments{URI: snap.uri, Via: function.Name}
		}
		offers = append(offers, offer{"Profile the whole package", commandRun, whole})
	}
	if len(snap.view.Lines)+len(snap.view.Summaries)+len(snap.view.Findings) > 0 {
		offers = append(offers, offer{"Clear results", commandClear, arguments{URI: snap.uri}})
	}
	return offers
}
