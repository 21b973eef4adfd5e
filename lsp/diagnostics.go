package lsp

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"linecost/analysis"
	"linecost/internal/annotate"
	"linecost/internal/config"
	"linecost/internal/source"
	"linecost/internal/units"
)

// diagnostics remembers what the client has. Only announceChanges uses it.
type diagnostics struct {
	published map[uri.URI]*protocol.PublishDiagnosticsParams
	// mentioned holds the faults in the editor's settings that were last shown.
	mentioned map[string]bool
}

var severities = map[string]protocol.DiagnosticSeverity{
	"error":   protocol.DiagnosticSeverityError,
	"warning": protocol.DiagnosticSeverityWarning,
	"hint":    protocol.DiagnosticSeverityHint,
}

// publishDiagnostics sends what differs from last time, for open files, files
// with errors from the last run, and settings files.
func (s *server) publishDiagnostics() (err error) {
	defer s.recoverInto(&err, "diagnostics")
	next := map[uri.URI]*protocol.PublishDiagnosticsParams{}
	var problems []config.Problem
	for _, doc := range s.documentsToDiagnose() {
		snap, err := s.snapshotOf(doc)
		if err != nil {
			continue
		}
		problems = append(problems, snap.problems...)
		if found := s.diagnose(snap); len(found) > 0 {
			next[doc.uri] = &protocol.PublishDiagnosticsParams{URI: doc.uri, Diagnostics: found}
			if doc.version != notOpen {
				next[doc.uri].Version = protocol.NewOptional(doc.version)
			}
		}
	}
	s.diagnoseSettings(problems, next)

	for u := range s.diagnostics.published {
		if next[u] == nil {
			s.notify(protocol.MethodTextDocumentPublishDiagnostics, &protocol.PublishDiagnosticsParams{URI: u, Diagnostics: []protocol.Diagnostic{}})
		}
	}
	for u, params := range next {
		if !reflect.DeepEqual(params, s.diagnostics.published[u]) {
			s.notify(protocol.MethodTextDocumentPublishDiagnostics, params)
		}
	}
	s.diagnostics.published = next
	return nil
}

func (s *server) documentsToDiagnose() []*document {
	docs := s.documents.all()
	for _, w := range s.folders.inUse() {
		failed := w.FrontIfFailed()
		if failed == nil {
			continue
		}
		for _, finding := range failed.Table.Findings {
			path := source.Resolve(w.Root, finding.File)
			if finding.Severity != "hint" && !slices.ContainsFunc(docs, func(d *document) bool { return d.path == path }) {
				if doc := s.documentAt(path); doc != nil {
					docs = append(docs, doc)
				}
			}
		}
	}
	return docs
}

func newDiagnostic(at protocol.Range, severity protocol.DiagnosticSeverity, code, message string) protocol.Diagnostic {
	return protocol.Diagnostic{
		Range: at, Severity: severity, Code: protocol.String(code),
		Source: protocol.NewOptional("linecost"), Message: protocol.String(units.PrintableLines(message)),
	}
}

func (s *server) diagnose(snap *snapshot) []protocol.Diagnostic {
	// Some editors never ask for hints again, so there they would be stale or absent.
	setting := snap.settings.HintDiagnostics
	asHints := setting == config.On || (setting == config.Auto && !s.client.refreshHints && !s.client.drawsHints)
	var found []protocol.Diagnostic
	hot := map[int]bool{}
	for _, f := range snap.view.Findings {
		at := protocol.Range{Start: s.position(snap.text, f.Line, f.Column), End: s.position(snap.text, f.EndLine, f.EndColumn)}
		if f.Code == "hot-line" && asHints {
			// An editor shows one diagnostic at the end of a line, so this one is the hint too.
			hot[f.Line] = true
			f.Message = strings.TrimSpace(snap.view.At(f.Line).Cost.Label() + "  " + f.Message)
		}
		found = append(found, newDiagnostic(at, severities[f.Severity], f.Code, f.Message))
	}
	if asHints {
		found = slices.Concat(found, s.costDiagnostics(snap, hot), s.coverageDiagnostics(snap))
	}
	return found
}

// maxCostDiagnostics keeps the list of problems usable.
const maxCostDiagnostics = 20

func (s *server) costDiagnostics(snap *snapshot, except map[int]bool) []protocol.Diagnostic {
	lines := slices.DeleteFunc(slices.Clone(snap.view.Lines), func(l *annotate.Line) bool { return l.Cost.Label() == "" || except[l.Line] })
	slices.SortStableFunc(lines, func(a, b *annotate.Line) int { return cmp.Compare(b.Cost.Heat, a.Cost.Heat) })
	var found []protocol.Diagnostic
	for _, line := range lines[:min(len(lines), maxCostDiagnostics)] {
		found = append(found, newDiagnostic(s.codeRange(snap.text, line.Line), protocol.DiagnosticSeverityHint, "cost", line.Cost.Label()))
	}
	return found
}

// coverageDiagnostics marks the first line of each stretch that never ran.
func (s *server) coverageDiagnostics(snap *snapshot) []protocol.Diagnostic {
	var found []protocol.Diagnostic
	previous := ""
	for _, line := range snap.view.Lines {
		state := line.Coverage.State()
		if state == analysis.Missed && previous != state && !s.client.drawsGutters {
			found = append(found, newDiagnostic(s.codeRange(snap.text, line.Line), protocol.DiagnosticSeverityHint, "not-covered", gapLabels[state]))
		}
		previous = state
	}
	return found
}

// diagnoseSettings puts faults in linecost.toml on their keys, and mentions
// those in the editor's settings once.
func (s *server) diagnoseSettings(problems []config.Problem, into map[uri.URI]*protocol.PublishDiagnosticsParams) {
	seen := map[string]bool{}
	for _, problem := range problems {
		text := problem.Error()
		if seen[text] {
			continue
		}
		seen[text] = true
		if problem.Line == 0 {
			if !s.diagnostics.mentioned[text] {
				s.showMessage(protocol.MessageTypeWarning, text)
			}
			continue
		}
		doc := s.documentAt(problem.Origin)
		if doc == nil {
			continue
		}
		at, severity := s.codeRange(doc.text, problem.Line), protocol.DiagnosticSeverityError
		if start := s.position(doc.text, problem.Line, problem.Column); start.Character < at.End.Character {
			at.Start = start
		}
		if problem.Harmless {
			severity = protocol.DiagnosticSeverityInformation
		}
		if into[doc.uri] == nil {
			into[doc.uri] = &protocol.PublishDiagnosticsParams{URI: doc.uri}
		}
		into[doc.uri].Diagnostics = append(into[doc.uri].Diagnostics, newDiagnostic(at, severity, "setting", problem.Message))
	}
	s.diagnostics.mentioned = seen
}
