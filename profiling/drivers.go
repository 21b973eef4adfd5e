package profiling

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"linecost/internal/source"
	"linecost/profiling/internal/runner"
)

// Driver is a test, benchmark, example or program that reaches a function.
type Driver struct {
	Name string `json:"name"`
	// Via selects this driver in a [Request].
	Via string `json:"via"`
	// Kind is "test", "benchmark", "example" or "program".
	Kind string `json:"kind"`
	// File is relative to the workspace when inside it.
	File   string `json:"file"`
	Line   int    `json:"line"`
	Reason string `json:"reason"`
}

// Drivers lists what could run the request's function, best first. It reads
// code and runs none.
func (e *Engine) Drivers(ctx context.Context, request Request) ([]Driver, error) {
	request.Mode = ""
	r, job, err := e.prepare(request)
	if err != nil {
		return nil, err
	}
	if job.Function == nil {
		return nil, errors.New("name the function to find drivers for")
	}
	cleanUp, err := makeScratch(job)
	if err != nil {
		return nil, err
	}
	defer cleanUp()
	drivers, err := candidates(ctx, r, job)
	return e.describe(drivers), err
}

func (e *Engine) describe(drivers []runner.Driver) []Driver {
	described := make([]Driver, len(drivers))
	for i, d := range drivers {
		described[i] = Driver{d.Name, d.Ref, string(d.Kind), source.Portable(e.root, d.File), d.Line, d.Reason}
	}
	return described
}

// candidates returns the function itself if it can be run, and else its callers.
func candidates(ctx context.Context, r runner.Runner, job *runner.Job) ([]runner.Driver, error) {
	if f := job.Function; f.Kind != source.Ordinary {
		return []runner.Driver{{Name: f.Name, Ref: f.Name, Kind: f.Kind, File: f.File, Line: f.Line, Reason: "is the function itself"}}, nil
	}
	job.Progress("looking for a test or benchmark that reaches " + job.Function.Name)
	return r.Drivers(ctx, job)
}

func (e *Engine) choiceKey(function *runner.Function) string {
	return "driver " + source.Portable(e.root, function.File) + " " + function.Name
}

// chooseDriver sets job.Driver, unless the runner is to run the target its usual way.
func (e *Engine) chooseDriver(ctx context.Context, r runner.Runner, job *runner.Job, request Request) error {
	if request.Via != "" {
		driver, err := r.FindDriver(ctx, job, request.Via)
		job.Driver = &driver
		return err
	}
	if job.Function == nil {
		return nil
	}
	wantsGroup := job.Mode == ModeCoverage && job.Function.Kind == source.Ordinary && !request.ChooseAgain
	if ref := e.store.Note(e.choiceKey(job.Function)); ref != "" && !request.ChooseAgain && !wantsGroup && !namesProgram(job) {
		// One that has since been deleted or excluded is passed over.
		if driver, err := r.FindDriver(ctx, job, ref); err == nil && !driver.Excluded && driver.Kind != source.Program {
			job.Driver = &driver
			return nil
		}
	}
	drivers, err := candidates(ctx, r, job)
	if err != nil {
		return err
	}
	if len(drivers) == 0 {
		return fmt.Errorf("no test, benchmark or program reaches %s; write a test or benchmark that calls it. "+
			"If one does, name it with --via, or check the build_flags and exclude_tests settings", job.Function.Name)
	}
	job.Driver, err = e.pick(ctx, job, request, drivers, wantsGroup)
	return err
}

// namesProgram reports whether the user named a file or folder that is a program.
func namesProgram(job *runner.Job) bool {
	if !job.MayRunProgram {
		return false
	}
	outline, _ := job.Sources.Outline(job.Target)
	return slices.ContainsFunc(outline.Functions, func(f source.Function) bool { return f.Kind == source.Program })
}

func (e *Engine) pick(ctx context.Context, job *runner.Job, request Request, drivers []runner.Driver, wantsGroup bool) (*runner.Driver, error) {
	best := drivers[0]
	if job.Function.Kind != source.Ordinary {
		return &best, nil
	}
	if i := slices.IndexFunc(drivers, func(d runner.Driver) bool {
		inTarget := d.File == job.Target || (best.Kind == source.Program && filepath.Dir(d.File) == filepath.Dir(job.Function.File))
		return d.Kind == source.Program && job.MayRunProgram && inTarget
	}); i >= 0 {
		return &drivers[i], nil
	}
	// One test's coverage would paint the rest of the package as missed.
	if i := slices.IndexFunc(drivers, func(d runner.Driver) bool { return d.Kind == source.Test || d.Kind == source.Example }); wantsGroup && i >= 0 {
		drivers[i].Group = true
		return &drivers[i], nil
	}
	clearlyBest := best.Kind != source.Program && (len(drivers) == 1 || best.Rank > drivers[1].Rank)
	if request.Choose == nil || (clearlyBest && !request.ChooseAgain) {
		if best.Kind == source.Program {
			return nil, fmt.Errorf("only a program reaches %s, and linecost starts none unasked; name it with --via %s", job.Function.Name, best.Ref)
		}
		return &best, nil
	}

	described := e.describe(drivers)
	choice, err := request.Choose(ctx, described)
	if err != nil {
		return nil, err
	}
	i := slices.Index(described, choice)
	if i < 0 {
		return nil, fmt.Errorf("%q is not one of the drivers that were offered", choice.Via)
	}
	if drivers[i].Kind != source.Program {
		// A store that cannot be written is reported when the session is saved.
		_ = e.store.SetNote(e.choiceKey(job.Function), drivers[i].Ref)
	}
	return &drivers[i], nil
}
