package golang

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"linecost/internal/config"
	"linecost/internal/source"
	"linecost/profiling/internal/runner"
	"linecost/profiling/internal/runner/golang/reach"
)

// Drivers implements [runner.Runner].
func (Runner) Drivers(ctx context.Context, job *runner.Job) ([]runner.Driver, error) {
	// linecost.toml must not choose a program for a search that promises to run none.
	reading := *job
	reading.Env = slices.DeleteFunc(slices.Clone(job.Env), choosesProgram.MatchString)
	t, err := newTool(ctx, &reading, targetDir(job), nil)
	if err != nil {
		return nil, err
	}
	packages, err := t.searchSpace(ctx)
	if err != nil {
		return nil, err
	}
	callers, err := reach.Find(ctx, packages, job.Sources.Read, reach.Target{File: job.Function.File, Line: job.Function.Line})
	if err != nil {
		return nil, err
	}
	slices.SortFunc(callers, func(a, b reach.Caller) int {
		return cmp.Or(cmp.Compare(a.Distance, b.Distance), cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
	})
	var drivers []runner.Driver
	for _, caller := range callers {
		driver := newDriver(job, caller.File, source.Function{Name: caller.Name, Kind: caller.Kind, Line: caller.Line})
		driver.Rank, driver.Reason = rank(job.Function, caller)
		if !driver.Excluded {
			drivers = append(drivers, driver)
		}
	}
	slices.SortStableFunc(drivers, func(a, b runner.Driver) int { return cmp.Compare(b.Rank, a.Rank) })
	return drivers, nil
}

var choosesProgram = regexp.MustCompile(`(?i)^(PATH|GOROOT|GOCACHEPROG|GOAUTH|GOENV|LD_\w+|DYLD_\w+|GIT_\w+)=`)

// searchSpace lists the packages that could hold a driver.
func (t *tool) searchSpace(ctx context.Context) ([]reach.Package, error) {
	file := t.job.Function.File
	if isStandalone(t.job, file) {
		return []reach.Package{{ImportPath: "main", Files: []string{file}}}, nil
	}
	// "." finds a package in a folder that "..." skips, such as testdata.
	patterns := []string{"."}
	if source.Within(t.goEnv.GOROOT, t.dir) {
		patterns = append(patterns, "./...") // All of the standard library would be slow and beside the point.
	} else if len(t.invented) == 0 {
		for _, module := range t.modules {
			patterns = append(patterns, filepath.Join(module, "..."))
		}
	}
	found, err := t.list(ctx, patterns...)
	if err != nil {
		return nil, err
	}
	var packages []reach.Package
	for _, p := range found {
		if p.Dir == t.dir {
			if err := t.checkBuilt(p, file); err != nil {
				return nil, err
			}
		}
		packages = append(packages, reach.Package{
			ImportPath:    p.ImportPath,
			Files:         t.paths(p, p.GoFiles, p.CgoFiles),
			TestFiles:     t.paths(p, p.TestGoFiles),
			ExternalFiles: t.paths(p, p.XTestGoFiles),
			Imports:       p.Imports,
			TestImports:   slices.Concat(p.TestImports, p.XTestImports),
		})
	}
	return packages, nil
}

// checkBuilt refuses a file that the build would silently leave out.
func (t *tool) checkBuilt(p *listed, file string) error {
	if slices.Contains(t.paths(p, p.IgnoredGoFiles), file) {
		return fmt.Errorf(`%s is left out of the build by its build constraints; if it needs a tag, set build_flags = ["-tags=NAME"]`,
			source.Portable(t.job.Root, file))
	}
	return nil
}

// rank weighs a caller. A benchmark that is about the function beats any test;
// one that merely passes through it does not beat a test that is about it.
func rank(function *runner.Function, caller reach.Caller) (int, string) {
	if caller.Kind == source.Program {
		return 0, "a program that reaches it"
	}
	points, reasons := 1, []string{"reaches it"}
	switch {
	case caller.Possible:
		reasons[0] = "may reach it"
	case caller.Distance == 1:
		points, reasons[0] = points+16, "calls it directly"
	}
	if match := nameMatch(function.Name, caller.Name); match > 0 {
		points += 8 * match
		reasons = append(reasons, "is named after it")
	}
	if caller.Kind == source.Benchmark {
		if points > 1 {
			points += 64
		}
		points += 4
	}
	if filepath.Dir(caller.File) == filepath.Dir(function.File) {
		points += 2
	}
	// An example is as short as its author could make it, so it is a poor workload.
	if caller.Kind != source.Example {
		points++
	}
	return points, strings.Join(reasons, " and ")
}

var driverPrefix = regexp.MustCompile(`^(Test|Benchmark|Example|Fuzz)`)

// nameMatch is 3 if a driver has the function's very name, 1 if its name
// contains that, and otherwise 0.
func nameMatch(function, driver string) int {
	plain := strings.NewReplacer(".", "", "_", "")
	subject := strings.ToLower(plain.Replace(driverPrefix.ReplaceAllString(driver, "")))
	full := strings.ToLower(plain.Replace(function))
	short := strings.ToLower(plain.Replace(function[strings.LastIndex(function, ".")+1:]))
	switch {
	case subject == full || subject == short:
		return 3
	case len(short) > 2 && strings.Contains(subject, short):
		return 1
	}
	return 0
}

func newDriver(job *runner.Job, file string, function source.Function) runner.Driver {
	driver := runner.Driver{Name: function.Name, Ref: function.Name, Kind: function.Kind, File: file, Line: function.Line}
	if dir := filepath.Dir(file); dir != targetDir(job) {
		relative, _ := filepath.Rel(job.Root, dir)
		if !strings.HasPrefix(relative, ".") {
			relative = "./" + relative
		}
		driver.Ref = filepath.ToSlash(relative) + ":" + driver.Name
	}
	driver.Excluded = function.Kind != source.Program && slices.ContainsFunc(job.Config.ExcludeTests, func(pattern string) bool {
		return excludes(pattern, function.Name)
	})
	return driver
}

func excludes(pattern, name string) bool {
	matched, _ := regexp.MatchString(pattern, name) // Patterns are checked when settings are read.
	return matched
}

// FindDriver implements [runner.Runner]. A ref is NAME, or ./FOLDER:NAME from
// the workspace's root, and may end in /SUBTEST.
func (r Runner) FindDriver(ctx context.Context, job *runner.Job, ref string) (runner.Driver, error) {
	dir, name := targetDir(job), ref
	folder, rest, qualified := strings.Cut(ref, ":")
	if qualified = qualified && strings.HasPrefix(folder, "."); qualified {
		dir, name = source.Canonical(source.Resolve(job.Root, folder)), rest
	}
	top, _, _ := strings.Cut(name, "/")
	candidates := driversIn(job, r.SourceFiles(dir))
	if !qualified && isGoFile(job.Target) {
		// The file that was named comes first: a folder may hold several mains.
		candidates = append(driversIn(job, []string{job.Target}), candidates...)
	}
	named := func(d runner.Driver) bool { return d.Name == top }
	if !slices.ContainsFunc(candidates, named) && !qualified && job.Function != nil {
		elsewhere, err := r.Drivers(ctx, job)
		if err != nil {
			return runner.Driver{}, err
		}
		candidates = append(candidates, elsewhere...)
	}
	if i := slices.IndexFunc(candidates, named); i >= 0 {
		driver := candidates[i]
		driver.Name, driver.Ref = name, driver.Ref+name[len(top):]
		return driver, nil
	}
	problem := fmt.Sprintf("there is no test, benchmark, example or main named %s in %s", top, source.Portable(job.Root, dir))
	if len(candidates) == 0 {
		return runner.Driver{}, fmt.Errorf("%s; write ./FOLDER:NAME for one in another package", problem)
	}
	refs := make([]string, len(candidates))
	for i, candidate := range candidates {
		refs[i] = candidate.Ref
	}
	return runner.Driver{}, fmt.Errorf("%s; did you mean %s?", problem, config.Nearest(top, refs))
}

// driversIn lists the functions of some files that can be run by themselves.
func driversIn(job *runner.Job, files []string) []runner.Driver {
	var drivers []runner.Driver
	for _, file := range files {
		outline, _ := job.Sources.Outline(file)
		for _, function := range outline.Functions {
			if function.Kind != source.Ordinary {
				drivers = append(drivers, newDriver(job, file, function))
			}
		}
	}
	return drivers
}

func targetDir(job *runner.Job) string {
	if isGoFile(job.Target) && slices.Equal(Runner{}.SourceFiles(job.Target), []string{job.Target}) {
		return filepath.Dir(job.Target)
	}
	return job.Target
}
