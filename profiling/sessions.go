package profiling

import (
	"context"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/fsnotify/fsnotify"

	"linecost/internal/model"
)

// Info describes a stored session without loading it.
type Info struct {
	ID      string    `json:"id"`
	Name    string    `json:"name,omitempty"`
	Created time.Time `json:"created,omitzero"`
	Mode    Mode      `json:"mode"`
	// Status is "ok", "failed" or "cancelled", or "unreadable" for a damaged
	// file. Failure says why it is not "ok".
	Status   string `json:"status"`
	Failure  string `json:"failure,omitempty"`
	Target   string `json:"target"`
	Function string `json:"function,omitempty"`
	Via      string `json:"via"`
	// Duration is the wall time of the profiled program.
	Duration time.Duration `json:"duration_ns"`
	// Path is the session's file, and Bytes its size.
	Path  string `json:"path"`
	Bytes int64  `json:"bytes"`
	// Modified changes when a first result is replaced by a refined one.
	Modified time.Time `json:"-"`
	// Sources are the files that the session touches. Scope, if set, is a folder
	// that it speaks for in full. Both are relative to the workspace when inside it.
	Sources []string `json:"-"`
	Scope   string   `json:"-"`
}

// Sessions lists the workspace's stored sessions, newest first.
func (e *Engine) Sessions() ([]Info, error) {
	entries, err := e.store.List()
	infos := make([]Info, len(entries))
	for i, entry := range entries {
		infos[i] = Info{
			ID: entry.ID, Name: entry.Name, Created: entry.Created, Mode: entry.Mode,
			Status: string(entry.Status), Failure: entry.Failure,
			Target: entry.Provenance.Target, Function: entry.Provenance.Function, Via: entry.Provenance.Via,
			Duration: entry.Duration, Path: entry.Path, Bytes: entry.Size, Modified: entry.Modified,
			Sources: entry.Paths, Scope: entry.Scope,
		}
		if entry.Err != nil {
			infos[i].Status, infos[i].Failure = "unreadable", entry.Err.Error()
		}
	}
	return infos, err
}

// Open loads a session by its ID or name. "last" and "" mean the newest.
func (e *Engine) Open(session string) (*Session, error) {
	entry, err := e.store.Find(session)
	if err != nil {
		return nil, err
	}
	p, err := entry.Load()
	if err != nil {
		return nil, err
	}
	return model.Seal(p), nil
}

// Attach stores a file that was made from a session, such as its report, and
// returns its path. It is removed by the first run a day or more later.
func (e *Engine) Attach(session *Session, extension string, write func(io.Writer) error) (string, error) {
	return e.store.Attach(session.ID()+extension, write)
}

const clearedNote = "cleared"

// Clear marks every session so far as no longer to be shown. None is deleted.
func (e *Engine) Clear() error {
	return e.store.SetNote(clearedNote, time.Now().Format(time.RFC3339Nano))
}

// Cleared returns when Clear was last called by any process, or the zero time.
func (e *Engine) Cleared() time.Time {
	cleared, _ := time.Parse(time.RFC3339Nano, e.store.Note(clearedNote))
	return cleared
}

// settleTime gathers the several file events of one save into one notice.
const settleTime = 20 * time.Millisecond

// Watch calls changed, from another goroutine, whenever any process changes the
// workspace's store, until ctx ends.
func (e *Engine) Watch(ctx context.Context, changed func()) error {
	if err := os.MkdirAll(e.store.Dir(), 0o700); err != nil {
		return fmt.Errorf("cannot watch for sessions: %w", err)
	}
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return fmt.Errorf("cannot watch for sessions: %w", err)
	}
	if err := watcher.Add(e.store.Dir()); err != nil {
		_ = watcher.Close()
		return fmt.Errorf("cannot watch for sessions: %w", err)
	}
	go func() {
		defer watcher.Close()
		var settled <-chan time.Time
		for {
			select {
			case <-ctx.Done():
				return
			case <-watcher.Events:
				settled = time.After(settleTime)
			case <-watcher.Errors: // Events were lost, so anything may have changed.
				settled = time.After(settleTime)
			case <-settled:
				changed()
			}
		}
	}()
	return nil
}
