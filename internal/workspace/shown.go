package workspace

import (
	"cmp"
	"slices"
	"time"

	"linecost/internal/annotate"
	"linecost/internal/follow"
	"linecost/internal/model"
	"linecost/internal/source"
)

// Clear hides every result, now and after a restart. The sessions stay stored.
func (w *Workspace) Clear() error {
	err := w.Engine.Clear()
	w.update(func(s *state) { s.cleared, s.selected, s.metric = time.Now(), nil, "" })
	return err
}

// Select shows one session alone in its layer, until the next run, and chooses
// the metric. An empty session keeps the selection, unless metric is empty too,
// which goes back to the newest results and their default metrics.
func (w *Workspace) Select(session, metric string) error {
	w.Reload()
	if session == "" && metric == "" {
		w.update(func(s *state) { s.selected, s.metric = nil, "" })
		return nil
	}
	result, err := w.Result(session)
	if err != nil {
		return err
	}
	if costs := w.Front().Costs; session == "" && costs != nil {
		result = costs
	}
	if metric != "" {
		if _, err := model.FindMetric(result.Metrics, metric); err != nil {
			return err
		}
	}
	w.update(func(s *state) {
		if s.metric = metric; session != "" {
			s.selected = find(s.sessions, result.ID)
		}
	})
	return nil
}

// Result returns a session by ID or name. "" means the one in front: the
// selected session, or else the newest.
func (w *Workspace) Result(session string) (*annotate.Result, error) {
	s := w.current()
	e := find(s.sessions, session)
	if session == "" && len(s.sessions) > 0 {
		e = cmp.Or(s.selected, s.sessions[0])
	} else if session == "last" && len(s.sessions) > 0 {
		e = s.sessions[0]
	}
	if e != nil && e.result() != nil {
		return e.result(), nil
	}
	opened, err := w.Engine.Open(session)
	if err != nil {
		return nil, err
	}
	return annotate.NewResult(opened), nil
}

// Front says which sessions lead what is shown. Both are nil if nothing is.
type Front struct {
	// Session is the selected session, or else the newest.
	Session *annotate.Result
	// Costs is the one that Metric applies to. It differs where a newer coverage
	// run lies beside timings that are still on the lines.
	Costs  *annotate.Result
	Metric string
}

// Front returns the leading sessions.
func (w *Workspace) Front() Front {
	s := w.current()
	shown := s.shown()
	if len(shown) == 0 {
		return Front{}
	}
	i := max(0, slices.IndexFunc(shown, func(e *entry) bool { return e == s.selected || e.Mode != model.ModeCoverage }))
	return Front{shown[0].result(), cmp.Or(shown[i].result(), shown[0].result()), s.metric}
}

// FrontIfFailed returns the session in front if it failed, and loads no other.
func (w *Workspace) FrontIfFailed() *annotate.Result {
	if shown := w.current().shown(); len(shown) > 0 && shown[0].Status == string(model.StatusFailed) {
		return shown[0].result()
	}
	return nil
}

func (s *state) shown() []*entry {
	shown := slices.DeleteFunc(slices.Clone(s.sessions), func(e *entry) bool {
		sameLayer := s.selected != nil && (e.Mode == model.ModeCoverage) == (s.selected.Mode == model.ModeCoverage)
		return sameLayer || !e.Created.After(s.cleared)
	})
	if s.selected != nil {
		shown = slices.Insert(shown, 0, s.selected)
	}
	return shown
}

// maxLayered bounds the sessions that one file's view loads and compares.
const maxLayered = 16

// View lays the shown sessions over the file at a canonical path.
func (w *Workspace) View(path string, now follow.Version, threshold float64) *annotate.View {
	s, file := w.current(), source.Portable(w.Root, path)
	options := annotate.Options{Metric: s.metric, Threshold: threshold}
	var results []*annotate.Result
	// Runs that an identical later one has replaced are never loaded.
	type subject struct {
		mode                  model.Mode
		target, function, via string
	}
	replaced, closed := map[subject]bool{}, map[bool]bool{}
	for i, e := range s.shown() {
		coverage, spans := e.Mode == model.ModeCoverage, annotate.InScope(e.Scope, file)
		same := subject{e.Mode, e.Target, e.Function, e.Via}
		if replaced[same] || (closed[coverage] && !annotate.SurvivesWholeRuns(e.Mode, e.Function)) {
			continue
		}
		replaced[same] = e.Status == string(model.StatusOK)
		if (!spans && !slices.Contains(e.Sources, file)) || (len(results) >= maxLayered && !coverage) || e.result() == nil {
			continue
		}
		results, closed[coverage] = append(results, e.result()), closed[coverage] || spans
		if i == 0 {
			options.Latest = e.result()
		}
	}
	return annotate.File(results, file, now, options)
}
