package lsp

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"time"

	"linecost/internal/workspace"
	"linecost/profiling"
)

// run is a request that is waiting or running.
type run struct {
	id        string
	workspace *workspace.Workspace
	// request holds only what the user asked for; the rest is added as it starts.
	request      profiling.Request
	namesProgram bool
	started      time.Time
	cancel       context.CancelCauseFunc
	// done is closed when the run has ended and cleaned up.
	done chan struct{}

	// These are guarded by runs.mu. A refining run has shown its first result.
	refining, ending bool
}

func (r *run) sameAs(other *run) bool {
	a, b := r.request, other.request
	return a.Target == b.Target && a.Function == b.Function && a.Mode == b.Mode && a.Via == b.Via &&
		a.ChooseAgain == b.ChooseAgain && slices.Equal(a.Args, b.Args) && maps.Equal(a.Buffers, b.Buffers)
}

// runs holds the active runs, oldest first.
type runs struct {
	mu     sync.Mutex
	active []*run
	count  int
	// last is the newest run of each workspace, while it has given no session.
	last map[*workspace.Workspace]*run
}

// admit adds a run, unless the same one is already under way, which it then
// returns: a second click is impatience. Otherwise the new run queues, and an
// earlier one that is only refining its result makes way.
func (rs *runs) admit(r *run) *run {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	for _, other := range rs.active {
		if other.sameAs(r) && !other.refining && !other.ending {
			return other
		}
	}
	for _, other := range rs.active {
		if other.refining {
			other.ending = true
			other.cancel(profiling.ErrStopped)
		}
	}
	rs.count++
	r.id = "run-" + strconv.Itoa(rs.count)
	if rs.last == nil {
		rs.last = map[*workspace.Workspace]*run{}
	}
	rs.active, rs.last[r.workspace] = append(rs.active, r), r
	return r
}

func (rs *runs) beginRefining(r *run) {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	r.refining = true
}

func (rs *runs) remove(r *run, gaveSession bool) {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	rs.active = slices.DeleteFunc(rs.active, func(other *run) bool { return other == r })
	if gaveSession && rs.last[r.workspace] == r {
		delete(rs.last, r.workspace)
	}
}

// cancel ends the runs that match, and returns them.
func (rs *runs) cancel(matches func(*run) bool, cause error) []*run {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	var ended []*run
	for _, r := range rs.active {
		if matches(r) {
			r.ending, ended = true, append(ended, r)
			r.cancel(cause)
		}
	}
	return ended
}

// running returns the run that has yet to give a result for a function, or for
// the whole file if function is "".
func (rs *runs) running(path, function string) *run {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	for _, r := range rs.active {
		target := r.request.Target
		if !r.refining && r.request.Function == function && (target == path || target == filepath.Dir(path)) {
			return r
		}
	}
	return nil
}

func (rs *runs) unfinishedIn(w *workspace.Workspace) *run {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	return rs.last[w]
}
