package golang

import (
	"errors"
	"fmt"
	"go/version"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"golang.org/x/mod/modfile"

	"linecost/internal/source"
)

// goFlagsField matches one field of GOFLAGS, which may be quoted as a whole.
var goFlagsField = regexp.MustCompile(`'([^']*)'|"([^"]*)"|(\S+)`)

const agentFolder = "linecost_agent"

// findModules works out the main modules, and invents one for loose files.
func (t *tool) findModules() error {
	if t.goEnv.GOMODCACHE != "" {
		t.goEnv.GOMODCACHE = source.Canonical(t.goEnv.GOMODCACHE)
	}
	t.goEnv.GOROOT = source.Canonical(t.goEnv.GOROOT)
	if t.inModuleCache(t.dir) {
		return fmt.Errorf("%s is in the module cache, where Go lets no tool change what is built; "+
			"profile a copy of the module, or point a replace directive at one", t.dir)
	}
	switch t.goEnv.GOMOD {
	case "":
		return errors.New("Go modules are switched off; unset GO111MODULE") //nolint:staticcheck // Go is a name.
	case os.DevNull:
		t.goEnv.GOMOD, t.goEnv.GOWORK = filepath.Join(t.dir, "go.mod"), ""
		t.invented[t.goEnv.GOMOD] = "module program\n\ngo " + strings.TrimPrefix(version.Lang(t.goEnv.GOVERSION), "go") + "\n"
		t.env = append(t.env, "GOWORK=off")
	}
	if t.goEnv.GOWORK == "" || t.goEnv.GOWORK == "off" || source.Within(t.goEnv.GOROOT, t.dir) {
		t.modules = []string{filepath.Dir(t.goEnv.GOMOD)}
		return nil
	}
	return t.useWorkspace()
}

// useWorkspace points go at a copy of go.work, because any go command may
// write go.work.sum beside it.
func (t *tool) useWorkspace() error {
	content, err := os.ReadFile(t.goEnv.GOWORK)
	if err != nil {
		return err
	}
	work, err := modfile.ParseWork(t.goEnv.GOWORK, content, nil)
	if err != nil {
		return err
	}
	dir := filepath.Dir(t.goEnv.GOWORK)
	// A path is the last token of both use and replace lines.
	anchor := func(line *modfile.Line, relative string) string {
		absolute := source.Resolve(dir, relative)
		line.Token[len(line.Token)-1] = modfile.AutoQuote(absolute)
		return absolute
	}
	for _, use := range work.Use {
		t.modules = append(t.modules, anchor(use.Syntax, use.Path))
	}
	for _, replace := range work.Replace {
		if replace.New.Version == "" {
			anchor(replace.Syntax, replace.New.Path)
		}
	}
	// A vendored workspace needs no sums, and its vendor folder must stay beside it.
	if _, err := os.Stat(filepath.Join(dir, "vendor", "modules.txt")); err == nil {
		return nil
	}
	private, err := t.writeScratch("go.work", string(modfile.Format(work.Syntax)))
	if err != nil {
		return err
	}
	t.env = append(t.env, "GOWORK="+private)
	return copyIfPresent(t.goEnv.GOWORK+".sum", private+".sum")
}

// privateModFile copies go.mod and go.sum, for a build that may update them.
func (t *tool) privateModFile() (string, error) {
	original := t.goEnv.GOMOD
	if named := t.buildFlag("modfile"); named != "" {
		original = source.Resolve(t.dir, named)
	}
	text, err := t.moduleFile(original)
	if err != nil {
		return "", err
	}
	private, err := t.writeScratch("go.mod", text)
	if err != nil {
		return "", err
	}
	sum := func(mod string) string { return strings.TrimSuffix(mod, ".mod") + ".sum" }
	return private, copyIfPresent(sum(original), sum(private))
}

func (t *tool) moduleFile(path string) (string, error) {
	if text, invented := t.invented[path]; invented {
		return text, nil
	}
	return t.job.Sources.Read(path)
}

func copyIfPresent(from, to string) error {
	content, err := os.ReadFile(from)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	return os.WriteFile(to, content, 0o600)
}

// agentHome returns the folder and import path that the agent has in overlays.
// It is in the user's module, because a downloaded toolchain lives in the module
// cache, which cannot be overlaid. GOROOT serves where go:embed might find it.
func (t *tool) agentHome() (dir, importPath string, err error) {
	if t.embedsAtRoot && !t.inModuleCache(t.goEnv.GOROOT) {
		return filepath.Join(t.goEnv.GOROOT, "src", agentFolder), agentFolder, nil
	}
	text, err := t.moduleFile(t.goEnv.GOMOD)
	if err != nil {
		return "", "", err
	}
	module := modfile.ModulePath([]byte(text))
	if module == "std" {
		module = ""
	}
	return filepath.Join(filepath.Dir(t.goEnv.GOMOD), agentFolder), path.Join(module, agentFolder), nil
}
