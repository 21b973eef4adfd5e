// Package workspace holds what the command line and the server share: which
// sessions are shown, and how to repeat one. It knows no LSP.
package workspace

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"linecost/internal/annotate"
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
