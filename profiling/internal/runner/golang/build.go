package golang

import (
	"context"
	"errors"
	"io"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"linecost/internal/model"
	"linecost/internal/source"
	"linecost/profiling/internal/process"
	"linecost/profiling/internal/runner/golang/agent"
	"linecost/profiling/internal/runner/golang/rewrite"
)

const (
	maxBuildOutput = 256 << 10
	maxBuildErrors = 50
)

// instrumentation is what a build adds to the user's code.
type instrumentation struct {
	// rewritten holds new text by path.
	rewritten map[string]string
	sampler   bool
}

// buildFailure is a build that the compiler or linker rejected.
type buildFailure struct{ output string }

func (f *buildFailure) Error() string { return f.output }

// preamble matches lines that only lead up to an error, such as the chain of an import cycle.
var preamble = regexp.MustCompile(`^(#|go: downloading|package \S+\n|\timports [^:]*\n)`)

// reason returns the first line that says what went wrong.
func (f *buildFailure) reason() string {
	for line := range strings.Lines(f.output) {
		if !preamble.MatchString(line) {
			return strings.TrimSpace(line)
		}
	}
	return "the go command gave no reason"
}

// build compiles the workload, and returns the path of the binary.
func (r *run) build(ctx context.Context, with *instrumentation) (string, error) {
	files, flags, err := r.additions(with)
	if err != nil {
		return "", err
	}
	binary := r.scratchPath(filepath.Base(r.dir) + r.binarySuffix())
	command := []string{"test", "-c", "-vet=off", "-o", binary}
	if r.work.isProgram() {
		command = []string{"build", "-o", binary}
	}
	for {
		unsaved := r.job.Sources.Unsaved()
		common, err := r.buildArgs(files)
		if err != nil {
			return "", err
		}
		var output strings.Builder
		bounded := process.NewBounded(&output, maxBuildOutput)
		result, err := r.invoke(ctx, slices.Concat(command, common, flags, r.patterns), bounded, nil)
		bounded.Close()
		switch {
		case err != nil:
			return "", err
		case result.Interrupted:
			return "", context.Cause(ctx)
		case r.savedSince(unsaved):
			continue // The compiler may have read the new text; the next overlay pins the old.
		case result.Err != nil:
			return "", &buildFailure{r.withUserPaths(output.String())}
		}
		return binary, nil
	}
}

func (r *run) savedSince(unsaved map[string]string) bool {
	for path := range r.job.Sources.Unsaved() {
		if _, pinned := unsaved[path]; !pinned {
			return true
		}
	}
	return false
}

func (r *run) binarySuffix() string {
	suffix := ".test"
	if r.work.isProgram() {
		suffix = ""
	}
	if filepath.Separator == '\\' {
		suffix += ".exe"
	}
	return suffix
}

// additions returns the overlay files and flags of an instrumented build.
func (r *run) additions(with *instrumentation) (files map[string]string, flags []string, err error) {
	if with == nil {
		return nil, nil, nil
	}
	home, importPath, err := r.agentHome()
	if err != nil {
		return nil, nil, err
	}
	agentFiles, err := agent.Files(importPath)
	if err != nil {
		return nil, nil, err
	}
	files = map[string]string{}
	for name, text := range agentFiles {
		files[filepath.Join(home, name)] = text
	}
	maps.Copy(files, with.rewritten)
	if with.sampler {
		r.usePhysicalLines(files)
		r.importSampler(files, importPath+"/sampler")
	}
	return files, []string{"-ldflags=" + strings.TrimSpace(r.buildFlag("ldflags")+" -checklinkname=0")}, nil
}

// importSampler links the sampler in. The target's package imports it too, so
// that sampling has begun when that package is initialised.
func (r *run) importSampler(files map[string]string, sampler string) {
	if source.Within(r.goEnv.GOROOT, r.dir) && !r.work.isProgram() {
		// The sampler imports much of the standard library, so only an external test can import it.
		pkg := strings.TrimSuffix(r.packageName, "_test") + "_test"
		files[filepath.Join(r.dir, agentFolder+"_test.go")] = rewrite.WithImport("package "+pkg, sampler)
		return
	}
	importers := []string{r.entryFile}
	if len(r.subject) > 0 && !source.Within(r.goEnv.GOROOT, r.subject[0]) {
		importers = append(importers, r.subject[0])
	}
	for _, path := range importers {
		files[path] = rewrite.WithImport(r.textIn(files, path), sampler)
	}
}

// textIn returns a file as a build with these replacements would see it.
func (r *run) textIn(files map[string]string, path string) string {
	text, replaced := files[path]
	if !replaced {
		text, _ = r.job.Sources.Read(path)
	}
	return text
}

// usePhysicalLines makes samples in the user's files land on the lines that ran,
// and not where a //line directive points.
func (r *run) usePhysicalLines(files map[string]string) {
	for path, own := range r.noted {
		if text := r.textIn(files, path); own && isGoFile(path) {
			if physical := rewrite.WithoutLineDirectives(text); physical != text {
				files[path] = physical
			}
		}
	}
}

var compilerMessage = regexp.MustCompile(`(?m)^(\S.*?\.(?:go|s)):(\d+)(?::(\d+))?: (.*(?:\n\t.*)*)`)

// withUserPaths names files in compiler output as the workspace does.
func (r *run) withUserPaths(output string) string {
	return compilerMessage.ReplaceAllStringFunc(output, func(message string) string {
		name := compilerMessage.FindStringSubmatch(message)[1]
		path := source.Resolve(r.dir, name)
		if original, isStandIn := r.standIns[path]; isStandIn {
			path = original
		}
		return source.Portable(r.job.Root, source.Canonical(path)) + message[len(name):]
	})
}

// buildOrExplain builds the workload. If the user's code does not compile, it
// returns no binary and a profile that holds the errors. If only the
// instrumented code does not, the error is a *buildFailure.
func (r *run) buildOrExplain(ctx context.Context, with *instrumentation) (string, *model.Profile, error) {
	r.job.Progress("building")
	binary, err := r.build(ctx, with)
	failure, rejected := errors.AsType[*buildFailure](err)
	if !rejected {
		return binary, nil, err
	}
	if with != nil {
		// Probes shift columns, so the errors to show are those of the plain code.
		if binary, failed, err := r.buildOrExplain(ctx, nil); binary == "" {
			return "", failed, err
		}
		return "", nil, failure
	}
	_, _ = io.WriteString(r.job.Output, failure.output)
	rec := r.newRecord(nil)
	rec.Fail("the build failed: " + failure.reason())
	for _, match := range compilerMessage.FindAllStringSubmatch(failure.output, maxBuildErrors) {
		line, _ := strconv.Atoi(match[2])
		column, _ := strconv.Atoi(match[3])
		rec.addFact(model.BuildError, source.Resolve(r.job.Root, match[1]), model.Span{Line: line, Column: column}, match[4])
	}
	return "", rec.Profile, nil
}

// instrumentStatements puts probes in the declarations that selected accepts. A
// file that does not parse is left for the compiler to report.
func (r *run) instrumentStatements(files []string, timed bool, selected func(line int) bool) (*instrumentation, []rewrite.Site, error) {
	rewriter, err := r.newRewriter()
	if err != nil {
		return nil, nil, err
	}
	rewriter.Timed = timed
	with := &instrumentation{rewritten: map[string]string{}, sampler: true}
	for _, file := range files {
		text, err := r.job.Sources.Read(file)
		if err != nil {
			return nil, nil, err
		}
		if rewritten, err := rewriter.Statements(file, text, selected); err == nil {
			with.rewritten[file] = rewritten
		}
	}
	return with, rewriter.Sites, nil
}

func (r *run) newRewriter() (*rewrite.Rewriter, error) {
	_, importPath, err := r.agentHome()
	return &rewrite.Rewriter{ProbePath: importPath + "/probe"}, err
}
