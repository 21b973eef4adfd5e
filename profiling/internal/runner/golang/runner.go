// Package golang profiles Go tests, benchmarks and programs with the user's own
// toolchain. Every change to their code is made through a build overlay.
package golang

import (
	"context"
	"go/version"
	"io"
	"os"
	"path/filepath"
	"strings"

	"linecost/internal/model"
	"linecost/profiling/internal/process"
	"linecost/profiling/internal/runner"
)

// Runner is the Go runner.
type Runner struct{}

// Language implements [runner.Runner].
func (Runner) Language() string { return "Go" }

// Modes implements [runner.Runner].
func (Runner) Modes() []model.Mode {
	return []model.Mode{model.ModeStatement, model.ModeTimeFlame, model.ModeCoverage, model.ModeNone}
}

// SourceFiles implements [runner.Runner].
func (Runner) SourceFiles(target string) []string {
	entries, err := os.ReadDir(target)
	if err != nil && isGoFile(target) {
		return []string{target}
	}
	var files []string
	for _, entry := range entries {
		if !entry.IsDir() && isGoFile(entry.Name()) {
			files = append(files, filepath.Join(target, entry.Name()))
		}
	}
	return files
}

func isGoFile(path string) bool { return strings.HasSuffix(path, ".go") }

// Run implements [runner.Runner].
func (Runner) Run(ctx context.Context, job *runner.Job) (*model.Profile, error) {
	r, err := newRun(ctx, job)
	if err != nil {
		return nil, err
	}
	switch {
	case job.Mode == model.ModeStatement && job.Function != nil:
		return r.timeFunction(ctx)
	case job.Mode == model.ModeStatement:
		return r.countPackage(ctx)
	case job.Mode == model.ModeTimeFlame:
		return r.sample(ctx)
	case job.Mode == model.ModeCoverage:
		return r.cover(ctx)
	default:
		return r.runPlain(ctx)
	}
}

// oldestGo is the first version with the runtime hooks that the agent uses.
const oldestGo = "go1.23"

const installGo = "install Go 1.23 or later from https://go.dev/dl and put it on PATH"

// Doctor implements [runner.Runner].
func (Runner) Doctor(ctx context.Context) []runner.Check {
	check := runner.Check{Name: "go", Detail: "not found on PATH", Remedy: installGo}
	if path, err := findGo(nil); err == nil {
		var out strings.Builder
		// A project's go.mod could otherwise make this download a toolchain.
		result, err := process.Run(ctx, process.Command{
			Path: path, Args: []string{"env", "GOVERSION"}, Env: []string{"GOTOOLCHAIN=local"}, Stdout: &out, Stderr: io.Discard,
		})
		found := strings.TrimSpace(out.String())
		check.Detail = found + " at " + path
		if err != nil || !result.OK() {
			check.Detail = path + " does not run"
		} else if !version.IsValid(found) || version.Compare(found, oldestGo) >= 0 {
			check.OK, check.Remedy = true, ""
		}
	}
	return []runner.Check{check}
}
