package profiling

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"linecost/internal/model"
	"linecost/internal/source"
	"linecost/profiling/internal/process"
	"linecost/profiling/internal/runner"
	"linecost/profiling/internal/store"
)

// ErrStopped is a cause to cancel a run's context with, so that what the run
// recorded counts as a success. It suits a server, which never ends by itself.
var ErrStopped = errors.New("stopped")

var errTimedOut = errors.New("timed out")

// maxOutput is how much of a program's output is passed on, besides its end.
const maxOutput = 4 << 20

// Run profiles a request and stores the session. It waits for any other run
// with the same Home, since two at once would slow each other.
//
// A program that fails, times out or is cancelled through ctx still gives a
// session, whose status says so. An error means that the program did not start.
func (e *Engine) Run(ctx context.Context, request Request) (*Session, error) {
	r, job, err := e.prepare(request)
	if err != nil {
		return nil, err
	}
	if !job.Config.Enabled {
		return nil, errors.New("profiling is switched off here; set enabled = true in linecost.toml or the editor's settings")
	}
	if err := store.CheckName(request.Name); err != nil {
		return nil, err
	}
	cleanUp, err := makeScratch(job)
	if err != nil {
		return nil, err
	}
	defer cleanUp()
	if err := e.chooseDriver(ctx, r, job, request); err != nil {
		return nil, err
	}
	unlock, err := e.waitForTurn(ctx, job)
	if err != nil {
		return nil, err
	}
	defer unlock()

	ctx, cancel := context.WithTimeoutCause(ctx, job.Config.Timeout, errTimedOut)
	defer cancel()
	if request.Output != nil {
		output := process.NewBounded(request.Output, maxOutput)
		defer output.Close()
		job.Output = output
	}
	return e.run(ctx, r, job, request)
}

func (e *Engine) run(ctx context.Context, r runner.Runner, job *runner.Job, request Request) (*Session, error) {
	now := time.Now()
	identity := model.Header{ID: store.NewID(now), Name: request.Name, Created: now, Mode: job.Mode}
	revision := e.revision(ctx)
	finish := func(recorded *model.Profile) *Session {
		p := *recorded
		p.ID, p.Name, p.Created, p.Mode = identity.ID, identity.Name, identity.Created, identity.Mode
		e.addProvenance(&p.Provenance, r, job, revision)
		if !job.Config.CaptureStackTraces && !job.Mode.NeedsStacks() {
			keepInnermostFrames(&p)
		}
		e.save(&p, job.Config)
		return model.Seal(&p)
	}
	previewed := false
	job.Preview = func(p *model.Profile) {
		previewed = true
		if session := finish(p); request.Preview != nil {
			request.Preview(session)
		}
	}

	p, err := r.Run(ctx, job)
	cause := context.Cause(ctx)
	if err != nil && errors.Is(cause, errTimedOut) {
		p, err = model.NewBuilder().Profile, nil
	}
	if err != nil {
		return nil, err
	}
	// A result that was previewed is whole; only its refinement was cut short.
	if !previewed {
		applyEnding(p, cause, job.Config.Timeout)
	}
	if request.Via == "" && job.Function != nil && slices.ContainsFunc(p.Facts, func(f model.Fact) bool { return f.Kind == model.NotReached }) {
		_ = e.store.SetNote(e.choiceKey(job.Function), "") // At worst the same driver is tried again.
	}
	return finish(p), nil
}

func applyEnding(p *model.Profile, cause error, timeout time.Duration) {
	switch {
	case cause == nil || errors.Is(cause, ErrStopped):
	case errors.Is(cause, errTimedOut):
		reason := fmt.Sprintf("timed out after %v; raise the timeout setting if it needs longer", timeout)
		if p.Failure != "" {
			reason += "; before that, " + p.Failure
		}
		p.Status, p.Failure = model.StatusFailed, reason
	case p.Failure == "":
		p.Status, p.Failure = model.StatusCancelled, "cancelled before the end, so the figures cover only part of the run"
	}
}

func (e *Engine) addProvenance(p *model.Provenance, r runner.Runner, job *runner.Job, revision string) {
	p.Language, p.Target, p.Args, p.Revision = r.Language(), source.Portable(e.root, job.Target), job.Args, revision
	host, _ := os.Hostname()
	p.Machine = fmt.Sprintf("%s %s/%s, %d CPUs", host, runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	if f := job.Function; f != nil {
		p.Function, p.FunctionFile, p.FunctionLine = f.Name, source.Portable(e.root, f.File), f.Line
	}
}

// revision returns the commit that is checked out, or "".
func (e *Engine) revision(ctx context.Context) string {
	var out strings.Builder
	result, err := process.Run(ctx, process.Command{Path: "git", Args: []string{"rev-parse", "--verify", "HEAD"}, Dir: e.root, Stdout: &out, Stderr: io.Discard})
	if err != nil || !result.OK() {
		return ""
	}
	return strings.TrimSpace(out.String())
}

// keepInnermostFrames cuts each stack to its innermost location. Under a focus
// that is the function's own, where what it called is charged anyway.
func keepInnermostFrames(p *model.Profile) {
	inFocus := func(location int) bool {
		return p.Focus == nil || slices.ContainsFunc(p.Locations[location].Sites, func(s model.Site) bool { return s.Function == p.Focus.Function })
	}
	p.Stacks = slices.Clone(p.Stacks)
	for i, stack := range p.Stacks {
		if at := slices.IndexFunc(stack.Locations, inFocus); at >= 0 {
			p.Stacks[i].Locations = stack.Locations[at : at+1]
		}
	}
}

// save stores a session. If it cannot, the result is still worth showing.
func (e *Engine) save(p *model.Profile, settings Config) {
	p.Warnings = slices.Clone(p.Warnings)
	if err := e.store.Save(p); err != nil {
		p.Warn(fmt.Sprintf("this session was not saved: %v; free some space, or set LINECOST_HOME to a folder that you can write to", err))
	} else if err := e.store.Prune(settings.MaxStoreMB << 20); err != nil {
		p.Warn(fmt.Sprintf("old sessions could not be removed: %v", err))
	}
}

// waitForTurn takes a lock that all processes with this Home share. The system
// releases it if the process dies.
func (e *Engine) waitForTurn(ctx context.Context, job *runner.Job) (unlock func(), err error) {
	lock := flock.New(filepath.Join(e.home, "run.lock"))
	_ = os.MkdirAll(e.home, 0o700)
	taken, err := lock.TryLock()
	if err != nil {
		// The state folder is read-only. Runs of this user can still take turns.
		lock = flock.New(filepath.Join(os.TempDir(), fmt.Sprintf("linecost-%d.lock", os.Getuid())))
		taken, err = lock.TryLock()
	}
	if err == nil && !taken {
		job.Progress("waiting for another run to finish")
		_, err = lock.TryLockContext(ctx, 25*time.Millisecond)
	}
	if ctx.Err() != nil {
		_ = lock.Close()
		return nil, context.Cause(ctx)
	} else if err != nil {
		return nil, fmt.Errorf("cannot take the lock that keeps runs apart: %w; set LINECOST_HOME to a folder that you can write to", err)
	}
	return func() { _ = lock.Close() }, nil
}
