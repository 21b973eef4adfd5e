package golang

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"linecost/internal/source"
	"linecost/profiling/internal/process"
	"linecost/profiling/internal/runner"
)

// tool runs the go command for one job, in ways that cannot write in the user's tree.
type tool struct {
	job   *runner.Job
	path  string
	dir   string
	env   []string
	flags flags
	goEnv struct{ GOROOT, GOMOD, GOWORK, GOFLAGS, GOMODCACHE, GOVERSION string }
	// modules are the folders of the main modules.
	modules []string
	// invented holds files that exist only in overlays, such as a go.mod for loose files.
	invented map[string]string
	// spellings maps a canonical path to the go command's, where links make them differ.
	spellings map[string]string
	// standIns maps each file that an overlay was given to the path that it replaces.
	standIns map[string]string
	// embedsAtRoot is true if go:embed could pick up files at the module's root.
	embedsAtRoot bool
	scratchFiles int
}

// findGo looks for the go command on the PATH that the run will have.
func findGo(env []string) (string, error) {
	for _, variable := range env {
		if dirs, isPath := strings.CutPrefix(variable, "PATH="); isPath {
			for _, dir := range filepath.SplitList(dirs) {
				if path, err := exec.LookPath(filepath.Join(dir, "go")); err == nil && filepath.IsAbs(path) {
					return path, nil
				}
			}
		}
	}
	path, err := exec.LookPath("go")
	if err != nil {
		return "", errors.New("the go command was not found; " + installGo)
	}
	return path, nil
}

// newTool prepares to run go in dir. testArgs are further test flags.
func newTool(ctx context.Context, job *runner.Job, dir string, testArgs []string) (*tool, error) {
	t := &tool{job: job, dir: dir, invented: map[string]string{}, spellings: map[string]string{}, standIns: map[string]string{}}
	var err error
	if t.path, err = findGo(job.Env); err != nil {
		return nil, err
	}
	if t.flags, err = parseFlags(job.Config.BuildFlags, slices.Concat(job.Config.TestFlags, testArgs)); err != nil {
		return nil, err
	}
	// A build that is killed leaves its work folder, so that must be inside ours.
	t.env = append(slices.Clone(job.Env), temporaryFolder(job.Scratch)...)

	out, err := t.output(ctx, "env", "-json", "GOROOT", "GOMOD", "GOWORK", "GOFLAGS", "GOMODCACHE", "GOVERSION")
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(out, &t.goEnv); err != nil {
		return nil, fmt.Errorf("cannot read the output of go env: %w", err)
	}
	return t, errors.Join(t.adoptGoFlags(), t.findModules())
}

func temporaryFolder(dir string) []string {
	return []string{"GOTMPDIR=" + dir, "TMPDIR=" + dir, "TMP=" + dir}
}

// output runs go and returns what it printed.
func (t *tool) output(ctx context.Context, args ...string) ([]byte, error) {
	var stdout, stderr bytes.Buffer
	result, err := t.invoke(ctx, args, &stdout, &stderr)
	switch {
	case err != nil:
		return nil, err
	case result.Interrupted:
		return nil, context.Cause(ctx)
	case result.Err != nil:
		return nil, fmt.Errorf("go %s failed: %s", args[0], strings.TrimSpace(stderr.String()))
	}
	return stdout.Bytes(), nil
}

func (t *tool) invoke(ctx context.Context, args []string, stdout, stderr io.Writer) (process.Result, error) {
	return process.Run(ctx, process.Command{Path: t.path, Args: args, Dir: t.dir, Env: t.env, Stdout: stdout, Stderr: stderr})
}

func (t *tool) goFlags() []string {
	var args []string
	for _, match := range goFlagsField.FindAllStringSubmatch(t.goEnv.GOFLAGS, -1) {
		args = append(args, match[1]+match[2]+match[3])
	}
	return args
}

// adoptGoFlags passes on the test flags in GOFLAGS, as go test would.
func (t *tool) adoptGoFlags() error {
	if lastValue(t.goFlags(), "overlay") != "" {
		return errors.New("GOFLAGS has -overlay, and a build can have only linecost's; take it out, for instance with the env setting")
	}
	forTests, err := parseFlags(nil, slices.DeleteFunc(t.goFlags(), func(arg string) bool {
		name, _, _ := splitFlag(arg)
		_, isTestFlag := testBinaryFlags[name]
		return !isTestFlag
	}))
	t.flags.test = append(forTests.test, t.flags.test...)
	return err
}

// buildFlag returns the value that a build flag has from the settings or GOFLAGS.
func (t *tool) buildFlag(name string) string {
	return lastValue(append(t.goFlags(), t.flags.build...), name)
}

// buildArgs returns the flags for a list or build that sees the noted sources,
// with the given files replaced or added.
func (t *tool) buildArgs(replaced map[string]string) ([]string, error) {
	overlay, err := t.writeOverlay(t.invented, t.job.Sources.Unsaved(), replaced)
	if err != nil {
		return nil, err
	}
	// Stamping runs git status, which rewrites the index. Trimmed paths cannot be
	// located, and -cover ignores overlays.
	args := append(slices.Clone(t.flags.build), "-overlay="+overlay, "-buildvcs=false", "-trimpath=false", "-cover=false")
	if t.buildFlag("mod") == "mod" && t.goEnv.GOMOD != "" {
		private, err := t.privateModFile()
		if err != nil {
			return nil, err
		}
		args = append(args, "-modfile="+private)
	}
	return args, nil
}

// writeOverlay writes an overlay file. Later sets of files win.
func (t *tool) writeOverlay(sets ...map[string]string) (string, error) {
	replace := map[string]string{}
	for _, files := range sets {
		for path, text := range files {
			if t.inModuleCache(path) {
				continue
			}
			standIn, err := t.writeScratch(filepath.Base(path), text)
			if err != nil {
				return "", err
			}
			t.standIns[standIn], replace[path] = path, standIn
			if spelling, differs := t.spellings[path]; differs {
				replace[spelling] = standIn
			}
		}
	}
	encoded, err := json.Marshal(struct{ Replace map[string]string }{replace})
	if err != nil {
		return "", err
	}
	return t.writeScratch("overlay.json", string(encoded))
}

func (t *tool) inModuleCache(path string) bool {
	return t.goEnv.GOMODCACHE != "" && source.Within(t.goEnv.GOMODCACHE, path)
}

// scratchPath returns an unused path in the job's scratch folder.
func (t *tool) scratchPath(name string) string {
	t.scratchFiles++
	return filepath.Join(t.job.Scratch, strconv.Itoa(t.scratchFiles)+"-"+name)
}

func (t *tool) writeScratch(name, text string) (string, error) {
	path := t.scratchPath(name)
	return path, os.WriteFile(path, []byte(text), 0o600)
}
