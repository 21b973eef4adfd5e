package lsp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"go.lsp.dev/protocol"
	"go.uber.org/zap"

	"linecost/internal/annotate"
	"linecost/internal/config"
	"linecost/internal/model"
	"linecost/internal/source"
	"linecost/profiling"
)

type runStarted struct {
	RunID string `json:"runId"`
}

type runFinished struct {
	RunID string `json:"runId"`
	// Status is "ok", "failed" or "cancelled". Session is "" if nothing started.
	Status  model.Status `json:"status"`
	Session string       `json:"session,omitempty"`
	Message string       `json:"message"`
}

// startRun returns at once. The buffers are taken now, as they were at the click.
func (s *server) startRun(request profiling.Request, namesProgram bool) (any, error) {
	w, err := s.workspaceAt(source.FolderOf(request.Target))
	if err != nil {
		return nil, err
	}
	request.Buffers = s.documents.buffers(request.Target)
	ctx, cancel := context.WithCancelCause(s.life)
	r := &run{workspace: w, request: request, namesProgram: namesProgram, started: time.Now(), cancel: cancel, done: make(chan struct{})}
	if admitted := s.runs.admit(r); admitted != r {
		cancel(nil)
		return plain{runStarted{admitted.id}}, nil
	}
	started := s.spawn(func() {
		defer close(r.done)
		defer cancel(nil)
		s.perform(ctx, r)
	})
	if !started {
		cancel(nil)
		close(r.done)
	}
	s.changed(true)
	return plain{runStarted{r.id}}, nil
}

func (s *server) perform(ctx context.Context, r *run) {
	progress := s.beginProgress(r.id, "Profiling "+cmp.Or(r.request.Function, r.request.Via, filepath.Base(r.request.Target)))
	output := s.forwardOutput(r.id)
	result, err := s.profile(ctx, r, progress, output)
	output.flush()
	s.runs.remove(r, result != nil)
	s.changed(true)

	finished := runFinished{RunID: r.id}
	switch {
	case result != nil:
		finished.Status, finished.Session, finished.Message = result.Status, result.ID, cmp.Or(result.Failure, result.Label())
		s.tellOf(result)
	case ctx.Err() != nil || errors.Is(err, errDeclined):
		finished.Status, finished.Message = model.StatusCancelled, "cancelled"
	default:
		finished.Status, finished.Message = model.StatusFailed, err.Error()
		s.showMessage(protocol.MessageTypeError, err.Error())
	}
	s.log.Debug("finished", zap.String("run", r.id), zap.String("status", string(finished.Status)), zap.String("message", finished.Message))
	progress.end(finished.Message)
	s.notify("linecost/didFinishRun", plain{finished})
}

func (s *server) profile(ctx context.Context, r *run, progress *progress, output *outputForwarder) (result *annotate.Result, err error) {
	defer s.recoverInto(&err, "a run")
	s.awaitSettings(ctx)
	settings, problems := s.settingsAt(r.workspace, source.FolderOf(r.request.Target))
	if err := config.Fatal(problems); err != nil {
		return nil, err
	}
	request := r.request
	request.Config, request.Output, request.Progress = &settings, output, progress.report
	request.Preview = func(session *profiling.Session) {
		r.workspace.Add(session)
		s.runs.beginRefining(r)
		s.changed(true)
	}
	if !r.namesProgram {
		request.Choose = func(ctx context.Context, drivers []profiling.Driver) (profiling.Driver, error) {
			progress.report("waiting for you to choose a driver")
			return s.chooseDriver(ctx, request.Function, drivers)
		}
	}
	session, err := r.workspace.Engine.Run(ctx, request)
	if err != nil {
		return nil, err
	}
	return r.workspace.Add(session), nil
}

// tellOf interrupts the user only if the hints alone would mislead or be missing.
func (s *server) tellOf(result *annotate.Result) {
	switch {
	case result.Status == model.StatusFailed:
		s.showMessage(protocol.MessageTypeError, result.Failure)
	case result.Status == model.StatusOK && len(result.Table.Lines) == 0:
		s.showMessage(protocol.MessageTypeInfo, strings.Join(append([]string{result.Label()}, result.Warnings...), "; "))
	}
}

var errDeclined = errors.New("no driver was chosen")

// driversAtOnce is how many choices fit in an editor's message.
const driversAtOnce = 5

// chooseDriver offers the drivers a few at a time, best first.
func (s *server) chooseDriver(ctx context.Context, function string, drivers []profiling.Driver) (profiling.Driver, error) {
	for {
		page := drivers[:min(len(drivers), driversAtOnce)]
		if s.client.longLists {
			page = drivers
		}
		var titles []string
		for _, driver := range page {
			if driver.Kind == string(source.Program) {
				titles = append(titles, "run the program "+driver.File)
			} else {
				titles = append(titles, driver.Via)
			}
		}
		if drivers = drivers[len(page):]; len(drivers) > 0 {
			titles = append(titles, fmt.Sprintf("%d more…", len(drivers)))
		}
		switch i, err := s.choose(ctx, "what should run "+function+"?", titles); {
		case err != nil && ctx.Err() == nil && page[0].Kind != string(source.Program):
			return page[0], nil // The client cannot ask.
		case err != nil:
			return profiling.Driver{}, fmt.Errorf("only a program reaches %s, and this editor cannot ask whether to start it; give via: %q", function, page[0].Via)
		case i < 0:
			return profiling.Driver{}, errDeclined
		case i < len(page):
			return page[i], nil
		}
	}
}
