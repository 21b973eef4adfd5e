package golang

import (
	"fmt"
	"go/build"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"linecost/internal/model"
	"linecost/internal/source"
	"linecost/profiling/internal/runner"
)

// workload is what runs: a program, one test or benchmark, or a group of tests.
type workload struct {
	runner.Driver
	// members names a group's tests. It is nil for all of a package's.
	members []string
}

func (w workload) dir() string { return filepath.Dir(w.File) }

func (w workload) isProgram() bool { return w.Kind == source.Program }

// repeatable is false for a program, which runs once, and for an example, which
// go test runs once whatever the count.
func (w workload) repeatable() bool { return w.Kind == source.Test || w.Kind == source.Benchmark }

// chooseWorkload returns the job's driver, or else the target's usual way to run.
func chooseWorkload(job *runner.Job) (workload, error) {
	if job.Driver != nil {
		if job.Driver.Group {
			return testGroup(job, *job.Driver, nil), nil
		}
		return workload{Driver: *job.Driver}, nil
	}
	inTarget := driversIn(job, Runner{}.SourceFiles(job.Target))
	inPackage := driversIn(job, Runner{}.SourceFiles(targetDir(job)))
	programs, tests := ofKind(inTarget, source.Program), ofKind(inPackage, source.Test, source.Example)
	if strings.HasSuffix(job.Target, "_test.go") {
		inPackage, tests = inTarget, ofKind(inTarget, source.Test, source.Example)
	} else if job.Target == targetDir(job) {
		// A generator with //go:build ignore is not its folder's program.
		programs = slices.DeleteFunc(programs, func(d runner.Driver) bool { return isIgnored(job, d.File) })
	}
	benchmarks := ofKind(inPackage, source.Benchmark)
	wantsTests := job.Mode == model.ModeCoverage && len(tests) > 0 && job.Target == targetDir(job)

	switch {
	case job.MayRunProgram && len(programs) > 0 && !wantsTests:
		return workload{Driver: programs[0]}, nil
	case len(tests) > 0 && strings.HasSuffix(job.Target, "_test.go"):
		return testGroup(job, tests[0], tests), nil
	case len(tests) > 0:
		return testGroup(job, tests[0], nil), nil
	case len(benchmarks) == 1:
		return workload{Driver: benchmarks[0]}, nil
	}
	target := source.Portable(job.Root, job.Target)
	if others := slices.Concat(benchmarks, ofKind(inPackage, source.Program)); len(others) > 0 {
		return workload{}, fmt.Errorf("%s has no tests; name what to run, such as %s (--via, or its own lens in the editor)", target, others[0].Name)
	}
	return workload{}, fmt.Errorf("%s has no test, benchmark or main to run; write one, "+
		"or name a function (--func) to look for a test in other packages", target)
}

func ofKind(drivers []runner.Driver, kinds ...source.Kind) []runner.Driver {
	return slices.DeleteFunc(slices.Clone(drivers), func(d runner.Driver) bool {
		return d.Excluded || !slices.Contains(kinds, d.Kind)
	})
}

func testGroup(job *runner.Job, first runner.Driver, members []runner.Driver) workload {
	w := workload{Driver: runner.Driver{Kind: source.Test, File: first.File, Group: true, Name: "the package's tests"}}
	if w.dir() != targetDir(job) {
		w.Name = "the tests of " + source.Portable(job.Root, w.dir())
	}
	for _, member := range members {
		w.Name = "the tests of " + filepath.Base(w.File)
		w.members = append(w.members, member.Name)
	}
	return w
}

var ignoreConstraint = regexp.MustCompile(`(?m)^//go:build ignore\s*$`)

func isIgnored(job *runner.Job, file string) bool {
	text, _ := job.Sources.Read(file)
	return ignoreConstraint.MatchString(text)
}

// isStandalone reports whether a file is a whole program, to be built as
// `go run FILE` would: its package ignores it, or has another main.
func isStandalone(job *runner.Job, file string) bool {
	if len(ofKind(driversIn(job, []string{file}), source.Program)) == 0 {
		return false
	}
	mains := ofKind(driversIn(job, Runner{}.SourceFiles(filepath.Dir(file))), source.Program)
	return isIgnored(job, file) || slices.ContainsFunc(mains, func(other runner.Driver) bool {
		return other.File != file && alwaysBuilt(job, other.File) && alwaysBuilt(job, file)
	})
}

// alwaysBuilt is false for a file that only some platforms or tags include.
func alwaysBuilt(job *runner.Job, file string) bool {
	text, _ := job.Sources.Read(file)
	nowhere := build.Context{GOOS: "none", GOARCH: "none", OpenFile: func(string) (io.ReadCloser, error) {
		return io.NopCloser(strings.NewReader(text)), nil
	}}
	matches, _ := nowhere.MatchFile(filepath.Split(file))
	return matches && !strings.Contains(text, "//go:build ")
}

// testArgs returns the arguments for a test binary. Later flags win, so the
// user's can narrow a group but not replace the test that was chosen.
func (w workload) testArgs(user, excluded []string, how execution) []string {
	args := []string{"-test.paniconexit0", "-test.fullpath"}
	var chosen []string
	switch {
	case w.members != nil:
		args = append(args, "-test.run=^("+strings.Join(w.members, "|")+")$")
	case w.Kind == source.Benchmark:
		chosen = []string{"-test.run=^$", "-test.bench=" + exactPattern(w.Name)}
		// More iterations repeat a benchmark without repeating its set-up.
		if iterations, err := strconv.Atoi(strings.TrimSuffix(how.benchtime, "x")); err == nil && how.repeats > 1 {
			how.benchtime, how.repeats = strconv.Itoa(iterations*how.repeats)+"x", 1
		}
		if how.benchtime != "" {
			chosen = append(chosen, "-test.benchtime="+how.benchtime)
		}
	case !w.Group:
		chosen = []string{"-test.run=" + exactPattern(w.Name), "-test.bench="}
	}
	if !w.Group && !how.quiet {
		chosen = append(chosen, "-test.v") // Only then is a skip reported.
	}
	if how.repeats > 1 {
		count, _ := strconv.Atoi(lastValue(user, "count"))
		chosen = append(chosen, "-test.count="+strconv.Itoa(max(count, 1)*how.repeats))
	}
	skipped := slices.DeleteFunc(append(slices.Clone(excluded), lastValue(user, "skip")), func(pattern string) bool {
		return pattern == "" || (!w.Group && excludes(pattern, w.Name))
	})
	chosen = append(chosen, "-test.skip="+strings.Join(skipped, "|"))

	// Flag parsing stops at the first argument that is not a flag, so ours go
	// before anything that is not a known test flag.
	known := slices.DeleteFunc(slices.Clone(user), func(arg string) bool { return !strings.HasPrefix(arg, "-test.") })
	other := slices.DeleteFunc(slices.Clone(user), func(arg string) bool { return strings.HasPrefix(arg, "-test.") })
	return slices.Concat(args, known, chosen, other)
}

func exactPattern(name string) string {
	parts := strings.Split(strings.ReplaceAll(name, " ", "_"), "/")
	for i, part := range parts {
		parts[i] = "^" + regexp.QuoteMeta(part) + "$"
	}
	return strings.Join(parts, "/")
}
