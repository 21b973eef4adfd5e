package profiling

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"linecost/internal/config"
	"linecost/internal/model"
	"linecost/internal/source"
	"linecost/profiling/internal/runner"
)

// Request says what to profile. Only Target is required.
type Request struct {
	// Target is a source file or a package's folder.
	Target string
	// Mode defaults to [ModeStatement].
	Mode Mode
	// Function is the function to profile, as "Type.Method" for a method. Line
	// tells apart functions of the same name.
	Function string
	Line     int
	// Via names the test, benchmark or program that drives the function.
	Via string
	// Args go to the program or test binary. Dir and Stdin are a program's.
	Args  []string
	Dir   string
	Stdin *os.File
	// Name keeps the session from being pruned, and can be used to open it.
	Name string
	// Config defaults to [DefaultConfig].
	Config *Config
	// Buffers holds unsaved text by path. It is profiled in place of the files.
	Buffers map[string]string

	// Choose, if set, asks the user which driver to use when none is clearly
	// best, and its answer is remembered. The target's program then runs only
	// if it is chosen or named. Without Choose, the target's program runs if it
	// reaches the function, and otherwise the best test or benchmark.
	Choose func(ctx context.Context, drivers []Driver) (Driver, error)
	// ChooseAgain asks even if a driver is remembered or clearly best.
	ChooseAgain bool

	// Output takes what the program prints.
	Output io.Writer
	// Progress is told of each step.
	Progress func(step string)
	// Preview receives a stored first result, if the run goes on to refine it.
	Preview func(*Session)
}

// prepare checks a request and resolves its names. The caller supplies Scratch.
func (e *Engine) prepare(request Request) (runner.Runner, *runner.Job, error) {
	job := &runner.Job{
		Root: e.root, Target: source.Canonical(request.Target), Mode: request.Mode,
		Args: request.Args, Dir: request.Dir, Stdin: request.Stdin, MayRunProgram: request.Choose == nil,
		Config: config.Default(), Output: io.Discard, Progress: func(string) {},
	}
	if request.Config != nil {
		job.Config = *request.Config
	}
	if request.Progress != nil {
		job.Progress = request.Progress
	}
	if job.Mode == "" {
		job.Mode = ModeStatement
	}
	buffers := map[string]string{}
	for path, text := range request.Buffers {
		buffers[source.Canonical(path)] = text
	}
	job.Sources = runner.NewSources(e.root, buffers)

	if _, unsaved := buffers[job.Target]; !unsaved {
		if _, err := os.Stat(job.Target); err != nil {
			return nil, nil, fmt.Errorf("there is no file or folder %s; name a source file or a package's folder", request.Target)
		}
	}
	if _, err := os.Stat(source.FolderOf(job.Target)); err != nil {
		return nil, nil, fmt.Errorf("the folder of %s does not exist yet; save the file first", request.Target)
	}
	r := e.runnerFor(job.Target)
	if r == nil {
		return nil, nil, fmt.Errorf("%s is not source code that linecost can run; name a %s file, or a folder that holds one", request.Target, e.languages())
	}
	if !slices.Contains(r.Modes(), job.Mode) {
		return nil, nil, fmt.Errorf("%s has no %s mode here; its modes are %s", r.Language(), job.Mode, model.JoinModes(r.Modes()))
	}
	var err error
	if job.Env, err = config.Environment(job.Config); err != nil {
		return nil, nil, err
	}
	if request.Function != "" {
		job.Function, err = findFunction(r, job, request.Function, request.Line)
	}
	return r, job, err
}

func (e *Engine) languages() string {
	names := make([]string, len(e.runners))
	for i, r := range e.runners {
		names[i] = r.Language()
	}
	return strings.Join(names, " or ")
}

// findFunction looks in the target, and then beside it. A method may be named
// without its type if only one type has it.
func findFunction(r runner.Runner, job *runner.Job, name string, line int) (*runner.Function, error) {
	name = strings.NewReplacer("(", "", "*", "", ")", "").Replace(name)
	files := r.SourceFiles(job.Target)
	if slices.Equal(files, []string{job.Target}) {
		files = append(files, slices.DeleteFunc(r.SourceFiles(filepath.Dir(job.Target)), func(f string) bool { return f == job.Target })...)
	}
	var names, methods []string
	var method *runner.Function
	for _, file := range files {
		outline, err := job.Sources.Outline(file)
		if err != nil {
			return nil, err
		}
		if function, found := outline.Named(name, line); found {
			return &runner.Function{Function: function, File: file}, nil
		}
		for _, function := range outline.Functions {
			names = append(names, function.Name)
			if strings.HasSuffix(function.Name, "."+name) {
				methods, method = append(methods, function.Name), &runner.Function{Function: function, File: file}
			}
		}
	}
	target := source.Portable(job.Root, job.Target)
	switch {
	case len(methods) == 1:
		return method, nil
	case len(methods) > 1:
		return nil, fmt.Errorf("several types have a method %s; name one of %s", name, strings.Join(methods, ", "))
	case len(names) == 0:
		return nil, fmt.Errorf("%s has no functions", target)
	}
	return nil, fmt.Errorf("%s has no function %s; the nearest is %s", target, name, config.Nearest(name, names))
}
