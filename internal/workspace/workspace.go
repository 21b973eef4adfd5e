// Package workspace holds what the command line and the server share: which
// sessions are shown, and how to repeat one. It knows no LSP.
package workspace

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"linecost/internal/annotate"
	"linecost/internal/follow"
	"linecost/internal/model"
	"linecost/internal/source"
	"linecost/profiling"
)

// Workspace is one project's engine and shown results. It is safe for concurrent use.
type Workspace struct {
	Root   string
	Engine *profiling.Engine

	// reloading keeps an older listing from replacing a newer one.
	reloading sync.Mutex
	mu        sync.Mutex
	state     *state
}

// state is what is shown. It is replaced, never changed.
type state struct {
	// sessions are newest first.
	sessions []*entry
	cleared  time.Time
	// selected, if set, is shown alone in its layer.
	selected *entry
	metric   string
}

type entry struct {
	profiling.Info
	// result loads the session on first use. It returns nil if that fails.
	result func() *annotate.Result
	// unlisted is true for a run of this process that the store has not shown
	// yet, and may never show if it cannot be written.
	unlisted bool
}

// Open returns the workspace at a canonical root, with its stored sessions shown.
func Open(root string) (*Workspace, error) {
	engine, err := profiling.New(profiling.Options{Root: root})
	if err != nil {
		return nil, err
	}
	w := &Workspace{Root: root, Engine: engine, state: &state{}}
	w.Reload()
	return w, nil
}

func (w *Workspace) current() *state {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.state
}

// update applies a change to a copy of the state, and reports whether it differs.
func (w *Workspace) update(change func(*state)) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	old, next := w.state, *w.state
	change(&next)
	if slices.Equal(old.sessions, next.sessions) && old.cleared.Equal(next.cleared) && old.selected == next.selected && old.metric == next.metric {
		return false
	}
	w.state = &next
	return true
}

// Generation returns a value that differs whenever what is shown does.
func (w *Workspace) Generation() any { return w.current() }

// Reload takes in what other processes stored, and reports whether anything changed.
func (w *Workspace) Reload() bool {
	w.reloading.Lock()
	defer w.reloading.Unlock()
	// An unreadable store shows as empty here; `sessions` and `doctor` say why.
	infos, _ := w.Engine.Sessions()
	cleared := w.Engine.Cleared()
	return w.update(func(s *state) {
		known := map[string]*entry{}
		for _, e := range s.sessions {
			known[e.ID] = e
		}
		var sessions []*entry
		for _, info := range infos {
			if info.Status != "unreadable" {
				sessions = append(sessions, w.refreshed(known[info.ID], info))
				delete(known, info.ID)
			}
		}
		for _, e := range known {
			if e.unlisted {
				sessions = append(sessions, e)
			}
		}
		s.setSessions(sessions)
		if cleared.After(s.cleared) {
			s.cleared = cleared
		}
	})
}

func (w *Workspace) refreshed(known *entry, info profiling.Info) *entry {
	if known != nil && known.Modified.Equal(info.Modified) && known.Bytes == info.Bytes {
		return known
	}
	return &entry{Info: info, result: sync.OnceValue(func() *annotate.Result {
		session, err := w.Engine.Open(info.ID)
		if err != nil {
			return nil
		}
		return annotate.NewResult(session)
	})}
}

// setSessions drops a selection when a new run arrives, since that is what the
// user now wants to see.
func (s *state) setSessions(sessions []*entry) {
	slices.SortFunc(sessions, func(a, b *entry) int { return cmp.Or(b.Created.Compare(a.Created), cmp.Compare(b.ID, a.ID)) })
	if len(sessions) > 0 && (len(s.sessions) == 0 || sessions[0].Created.After(s.sessions[0].Created)) {
		s.selected = nil
	} else if s.selected != nil {
		s.selected = find(sessions, s.selected.ID)
	}
	s.sessions = sessions
}

func find(sessions []*entry, id string) *entry {
	if i := slices.IndexFunc(sessions, func(e *entry) bool { return e.ID == id }); i >= 0 {
		return sessions[i]
	}
	return nil
}

// Add shows a session that this process has just made.
func (w *Workspace) Add(session *profiling.Session) *annotate.Result {
	result := annotate.NewResult(session)
	added := &entry{
		Info: profiling.Info{
			ID: result.ID, Created: result.Created, Mode: result.Mode, Status: string(result.Status),
			Target: result.Provenance.Target, Function: result.Provenance.Function, Via: result.Provenance.Via,
			Sources: result.Paths, Scope: result.Scope,
		},
		result:   func() *annotate.Result { return result },
		unlisted: true,
	}
	w.reloading.Lock()
	defer w.reloading.Unlock()
	infos, _ := w.Engine.Sessions()
	if i := slices.IndexFunc(infos, func(info profiling.Info) bool { return info.ID == result.ID }); i >= 0 {
		added.Info, added.unlisted = infos[i], false
	}
	w.update(func(s *state) {
		others := slices.DeleteFunc(slices.Clone(s.sessions), func(e *entry) bool { return e.ID == added.ID })
		s.setSessions(append(others, added))
	})
	return result
}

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
	if metric != "" {
		if _, err := model.FindMetric(result.Metrics, metric); err != nil && !w.anyShownHas(metric, session) {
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

// anyShownHas lets a metric be chosen for the timings under a newer coverage run.
func (w *Workspace) anyShownHas(metric, session string) bool {
	shown := w.current().shown()
	i := slices.IndexFunc(shown, func(e *entry) bool { return e.Mode != model.ModeCoverage })
	if session != "" || i < 0 || shown[i].result() == nil {
		return false
	}
	_, err := model.FindMetric(shown[i].result().Metrics, metric)
	return err == nil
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

// Front returns the session in front and the chosen metric, or nil if nothing is shown.
func (w *Workspace) Front() (result *annotate.Result, metric string) {
	s := w.current()
	if shown := s.shown(); len(shown) > 0 {
		return shown[0].result(), s.metric
	}
	return nil, ""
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
