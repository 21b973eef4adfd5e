package golang

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"linecost/internal/source"
	"linecost/profiling/internal/process"
	"linecost/profiling/internal/runner/golang/agent/layout"
)

// rateComplaint is what the runtime prints each time the sampler starts.
const rateComplaint = "runtime: cannot set cpu profile rate until previous profile has finished.\n"

// flushPatience is how long a program that is being stopped has to save its samples.
const flushPatience = 2 * time.Second

// execution says how to run a binary once.
type execution struct {
	// sites is how many probes the binary has, and timed whether they have clocks.
	sites   int
	timed   bool
	sampled bool
	// quiet runs are linecost's own extra ones, whose output is not shown.
	quiet     bool
	repeats   int
	benchtime string
}

// outcome is what one execution gave.
type outcome struct {
	process.Result
	transcript *transcript
	counts     *counts
	samples    *samples
}

// execute runs a binary. A test that looks for leaked goroutines finds the one
// that the runtime samples with, so such a test is judged by a run without samples.
func (r *run) execute(ctx context.Context, binary string, how execution) (*outcome, error) {
	out, err := r.executeOnce(ctx, binary, how)
	if err != nil || !how.sampled || r.work.isProgram() || out.Interrupted || out.Err == nil || !out.transcript.blamesSampler() {
		return out, err
	}
	if !how.quiet {
		_, _ = io.WriteString(r.job.Output, "linecost: that goroutine is the CPU sampler's; running again without it\n")
	}
	how.sampled = false
	again, err := r.executeOnce(ctx, binary, how)
	if err == nil {
		again.samples, again.Duration = out.samples, max(out.Duration, again.Duration)
	}
	return again, err
}

type writerFunc func(data []byte)

func (f writerFunc) Write(data []byte) (int, error) {
	f(data)
	return len(data), nil
}

func (r *run) executeOnce(ctx context.Context, binary string, how execution) (*outcome, error) {
	out := &outcome{transcript: newTranscript(r.work.Name), samples: &samples{}}
	shown := io.Discard
	if !how.quiet {
		r.job.Progress("running " + r.work.Name)
		shown = r.job.Output
	}
	lines := process.NewLines(out.transcript.read)
	command := r.command(binary, how)
	command.Stdout = writerFunc(func(data []byte) {
		if data = bytes.ReplaceAll(data, []byte(rateComplaint), nil); len(data) == 0 {
			return
		}
		// What fails once a run is being ended is not the test's fault.
		if ctx.Err() == nil {
			_, _ = lines.Write(data)
		}
		_, _ = shown.Write(data)
	})

	countersPath, samplesDir := r.scratchPath("counters"), r.scratchPath("samples")
	if how.sites > 0 {
		if err := createCounters(countersPath, how.sites, how.timed); err != nil {
			return nil, err
		}
		command.Env = append(command.Env, layout.CountersVariable+"="+countersPath)
	}
	if how.sampled {
		if err := os.Mkdir(samplesDir, 0o700); err != nil {
			return nil, err
		}
		command.Env = append(command.Env, layout.SamplesVariable+"="+samplesDir)
		command.BeforeInterrupt = func(exited <-chan struct{}) { requestFlush(samplesDir, exited) }
	}

	var err error
	if out.Result, err = process.Run(ctx, command); err != nil {
		return nil, fmt.Errorf("cannot start %s: %w; if the temporary folder forbids running programs, set TMPDIR to another", r.work.Name, err)
	}
	ended := monotonicNow()
	lines.Flush()
	if how.sites > 0 {
		if out.counts, err = readCounters(countersPath, ended); err != nil {
			return nil, err
		}
	}
	if how.sampled {
		if out.samples, err = readSamples(samplesDir); err != nil {
			return nil, err
		}
	}
	return out, nil
}

func (r *run) command(binary string, how execution) process.Command {
	command := process.Command{Path: binary, Dir: r.dir, Env: slices.Clone(r.job.Env)}
	if r.work.isProgram() {
		command.Args, command.Stdin = r.job.Args, r.job.Stdin
		if r.job.Dir != "" {
			command.Dir = r.job.Dir
		}
		return command
	}
	command.Args = r.work.testArgs(r.flags.test, r.job.Config.ExcludeTests, how)
	// As under go test, a test that runs go gets this toolchain. The temporary
	// files of a test that is cut short go when the scratch folder does.
	command.Env = slices.Concat(
		[]string{"PATH=" + filepath.Join(r.goEnv.GOROOT, "bin") + string(filepath.ListSeparator) + os.Getenv("PATH")},
		temporaryFolder(r.job.Scratch), command.Env)
	return command
}

// requestFlush asks the sampler to save, since a signal would end the program first.
func requestFlush(dir string, exited <-chan struct{}) {
	if os.WriteFile(filepath.Join(dir, layout.FlushRequest), nil, 0o600) != nil {
		return
	}
	deadline := time.After(flushPatience)
	for {
		select {
		case <-exited:
			return
		case <-deadline:
			return
		case <-time.After(10 * time.Millisecond):
			if _, err := os.Stat(filepath.Join(dir, layout.FlushDone)); err == nil {
				return
			}
		}
	}
}

// calibrationTime is how long a benchmark runs under probes, unless -benchtime says.
const calibrationTime = "200ms"

// fixIterations makes a benchmark run a set number of iterations, so that hits
// leave out Go's own calibration rounds, and further runs do the same work.
func (r *run) fixIterations(ctx context.Context, binary string, how execution) (execution, error) {
	if r.work.Kind != source.Benchmark {
		return how, nil
	}
	how.benchtime = lastValue(r.flags.test, "benchtime")
	if strings.HasSuffix(how.benchtime, "x") {
		return how, nil
	}
	r.job.Progress("calibrating " + r.work.Name)
	trial := how
	trial.quiet, trial.sampled = true, false
	if trial.benchtime == "" {
		trial.benchtime = calibrationTime
	}
	out, err := r.execute(ctx, binary, trial)
	if err != nil {
		return how, err
	}
	how.benchtime = fmt.Sprintf("%dx", max(out.transcript.fewestIterations, 1))
	return how, nil
}

// maxGrowth bounds each step up in repeats: a first run is mostly start-up.
const maxGrowth = 200

// repeatForSamples reruns a workload with more and more repeats, until enough
// accepts its samples or one run fills the budget. It returns the last run that
// succeeded, and how many repeats that made.
func (r *run) repeatForSamples(ctx context.Context, binary string, how execution, last *outcome, enough func(*samples) bool) (*outcome, int, error) {
	repeats := 1
	for r.work.repeatable() && last.OK() && !enough(last.samples) {
		growth := min(int(samplingBudget/max(last.Duration, 1)), maxGrowth)
		if growth < 2 || repeats > maxRepeats/growth {
			break
		}
		how.quiet, how.repeats = true, repeats*growth
		r.job.Progress(fmt.Sprintf("sampling %s, repeated %d times", r.work.Name, how.repeats))
		// Repeats can be slower than the first run led one to expect.
		bounded, cancel := context.WithTimeout(ctx, 10*samplingBudget)
		next, err := r.execute(bounded, binary, how)
		cancel()
		if err != nil {
			return nil, 0, err
		}
		if !next.OK() {
			break
		}
		last, repeats = next, how.repeats
	}
	return last, repeats, nil
}

// maxRepeats ends the growth for a workload that repeating does not lengthen.
const maxRepeats = 10_000_000
