package golang

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"linecost/internal/model"
	"linecost/internal/source"
	"linecost/profiling/internal/runner"
)

// run is one job in progress.
type run struct {
	*tool
	work workload
	// patterns name the workload's package or file to the go command.
	patterns []string
	// packageName is that of the workload's package.
	packageName string
	// entryFile is a file of the workload that is certain to be built.
	entryFile string
	// subject holds the files of the target's package, without its tests.
	subject []string
	// noted holds the files whose text was fixed before the build, with whether
	// each is the user's own.
	noted map[string]bool
	// importPaths gives the package of each noted file.
	importPaths map[string]string
}

func newRun(ctx context.Context, job *runner.Job) (*run, error) {
	work, err := chooseWorkload(job)
	if err != nil {
		return nil, err
	}
	var testArgs []string
	if !work.isProgram() {
		testArgs = job.Args
	}
	t, err := newTool(ctx, job, work.dir(), testArgs)
	if err != nil {
		return nil, err
	}
	r := &run{tool: t, work: work, patterns: []string{"."}, noted: map[string]bool{}, importPaths: map[string]string{}}
	if work.isProgram() && isStandalone(job, work.File) {
		r.patterns = []string{work.File}
	}
	return r, r.noteSources(ctx)
}

// noteSources fixes the text of every file in the build that the user can edit.
func (r *run) noteSources(ctx context.Context) error {
	args := []string{"-deps"}
	if !r.work.isProgram() {
		args = append(args, "-test")
	}
	packages, err := r.list(ctx, append(args, r.patterns...)...)
	if err != nil {
		return err
	}
	for _, p := range packages {
		// A test's variants repeat the files of the packages that they vary.
		if p.Dir == "" || p.ForTest != "" || (p.Name == "main" && strings.HasSuffix(p.ImportPath, ".test")) {
			continue
		}
		if err := r.notePackage(p); err != nil {
			return err
		}
	}
	if r.subject == nil && r.job.Function == nil && targetDir(r.job) != r.dir {
		return fmt.Errorf("%s does not import %s, so it cannot run any of its code; choose another test",
			r.work.Name, source.Portable(r.job.Root, targetDir(r.job)))
	}
	return nil
}

func (r *run) notePackage(p *listed) error {
	dir := source.Canonical(p.Dir)
	isDriver, isSubject := dir == r.dir, dir == targetDir(r.job)
	if !isDriver && !isSubject && (r.inModuleCache(dir) || source.Within(r.goEnv.GOROOT, dir)) {
		return nil
	}
	if dir == source.Canonical(filepath.Dir(r.goEnv.GOMOD)) {
		r.embedsAtRoot = len(p.EmbedPatterns)+len(p.TestEmbedPatterns)+len(p.XTestEmbedPatterns) > 0
	}
	files := r.paths(p, p.GoFiles, p.CgoFiles)
	if isSubject {
		r.subject = files
		if r.job.Function != nil {
			if err := r.checkBuilt(p, r.job.Function.File); err != nil {
				return err
			}
		}
	}
	files = slices.Concat(files, r.paths(p, p.SFiles))
	if isDriver {
		r.packageName = p.Name
		files = append(files, r.paths(p, p.TestGoFiles, p.XTestGoFiles)...)
		if r.entryFile = r.work.File; r.work.Group && len(p.TestGoFiles)+len(p.XTestGoFiles) > 0 {
			r.entryFile = r.paths(p, p.TestGoFiles, p.XTestGoFiles)[0]
		}
		// A group runs if any of its files is built.
		if !r.work.Group || r.work.members != nil || len(p.TestGoFiles)+len(p.XTestGoFiles) == 0 {
			if err := r.checkBuilt(p, r.work.File); err != nil {
				return err
			}
		}
	}
	vendored := strings.Contains(filepath.ToSlash(dir), "/vendor/"+p.ImportPath)
	for _, file := range files {
		if _, err := r.job.Sources.Read(file); err == nil {
			r.noted[file], r.importPaths[file] = isSubject || !vendored, p.ImportPath
		}
	}
	return nil
}

// runPlain runs the workload as it is, for its duration alone.
func (r *run) runPlain(ctx context.Context) (*model.Profile, error) {
	binary, failed, err := r.buildOrExplain(ctx, nil)
	if binary == "" {
		return failed, err
	}
	result, err := r.execute(ctx, binary, execution{})
	if err != nil {
		return nil, err
	}
	return r.newRecord(result).Profile, nil
}
