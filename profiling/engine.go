package profiling

import (
	"context"
	"fmt"
	"os"

	"linecost/internal/model"
	"linecost/internal/source"
	"linecost/profiling/internal/runner"
	"linecost/profiling/internal/runner/golang"
	"linecost/profiling/internal/store"
)

// Options say where an engine works.
type Options struct {
	// Root is the workspace's folder.
	Root string
	// Home is where sessions are kept. It defaults to $LINECOST_HOME, and then
	// to the user's state folder.
	Home string
}

// Engine runs and stores the sessions of one workspace. It is safe for
// concurrent use, also beside other processes with the same Home.
type Engine struct {
	root, home string
	store      *store.Store
	runners    []runner.Runner
}

// New returns an engine. It starts nothing and creates no file.
func New(options Options) (*Engine, error) {
	e := &Engine{root: source.Canonical(options.Root), home: options.Home, runners: []runner.Runner{golang.Runner{}}}
	if e.home == "" {
		var err error
		if e.home, err = store.DefaultHome(); err != nil {
			return nil, err
		}
	}
	e.store = store.Open(e.home, e.root)
	return e, nil
}

// Modes lists the modes that can run on a file or folder. It is empty if no
// runner takes it.
func (e *Engine) Modes(target string) []Mode {
	if r := e.runnerFor(source.Canonical(target)); r != nil {
		return r.Modes()
	}
	return nil
}

func (e *Engine) runnerFor(target string) runner.Runner {
	for _, r := range e.runners {
		if len(r.SourceFiles(target)) > 0 {
			return r
		}
	}
	return nil
}

// Check is the state of one thing that linecost needs.
type Check struct {
	Name   string `json:"name"`
	OK     bool   `json:"ok"`
	Detail string `json:"detail"`
	// Remedy says what to do if the check failed.
	Remedy string `json:"remedy,omitempty"`
}

// Doctor checks the store and each language's tools. It runs none of the user's code.
func (e *Engine) Doctor(ctx context.Context) []Check {
	checks := []Check{e.checkStore()}
	for _, r := range e.runners {
		for _, check := range r.Doctor(ctx) {
			if check.OK {
				check.Detail += fmt.Sprintf(" (%s: %s)", r.Language(), model.JoinModes(r.Modes()))
			}
			checks = append(checks, Check(check))
		}
	}
	return checks
}

func (e *Engine) checkStore() Check {
	err := os.MkdirAll(e.store.Dir(), 0o700)
	if err == nil {
		var trial string
		if trial, err = os.MkdirTemp(e.store.Dir(), "doctor"); err == nil {
			err = os.Remove(trial)
		}
	}
	if err != nil {
		return Check{Name: "sessions", Detail: err.Error(), Remedy: "set LINECOST_HOME to a folder that you can write to"}
	}
	return Check{Name: "sessions", OK: true, Detail: e.store.Dir()}
}
