// Package editortest drives real editors, with the real server and gopls, and
// asserts on what they draw.
package editortest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"linecost/internal/testenv"
)

// sharedDir holds what is too slow to make for each test: the server and gopls's cache.
var sharedDir string

func TestMain(m *testing.M) {
	var err error
	if sharedDir, err = os.MkdirTemp("", "editortest"); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	defer func() { _ = os.RemoveAll(sharedDir) }()
	m.Run()
}

var buildServer = sync.OnceValues(func() ([]byte, error) {
	cmd := exec.Command("go", "build", "-o", serverPath(), "./cmd/linecost")
	cmd.Dir = testenv.Root()
	return cmd.CombinedOutput()
})

func serverPath() string { return filepath.Join(sharedDir, "bin", "linecost") }

// sandbox is a copy of testdata/wordfreq, and an environment that keeps an
// editor and its servers away from the user's own files.
type sandbox struct {
	t       *testing.T
	project string
	home    string
	env     []string
}

func newSandbox(t *testing.T) *sandbox {
	t.Helper()
	testenv.Need(t, "gopls")
	if output, err := buildServer(); err != nil {
		t.Fatalf("building the server: %v\n%s", err, output)
	}
	s := &sandbox{t: t, home: t.TempDir(), project: testenv.Copy(t, inRepository("testdata/wordfreq"))}
	// Otherwise the machine's speed decides which cheap lines have a hint.
	s.write("linecost.toml", "hint_threshold = 0\n")
	s.env = append(os.Environ(),
		"PATH="+filepath.Dir(serverPath())+string(os.PathListSeparator)+os.Getenv("PATH"),
		"LINECOST_HOME="+filepath.Join(s.home, "linecost"),
		"GOPLSCACHE="+filepath.Join(sharedDir, "gopls"),
		"LC_ALL=C.UTF-8",
	)
	// Go finds these through the XDG folders, which are about to move.
	for _, name := range []string{"GOCACHE", "GOENV"} {
		s.env = append(s.env, name+"="+strings.TrimSpace(testenv.Output(t, s.home, "go", "env", name)))
	}
	for _, kind := range []string{"CONFIG", "DATA", "STATE", "CACHE"} {
		s.env = append(s.env, "XDG_"+kind+"_HOME="+filepath.Join(s.home, strings.ToLower(kind)))
	}
	// Otherwise go and gopls each leave a telemetry process behind.
	testenv.WriteFile(t, filepath.Join(s.home, "config", "go", "telemetry", "mode"), "off")
	return s
}

func inRepository(path string) string { return filepath.Join(testenv.Root(), path) }

func (s *sandbox) path(name string) string { return filepath.Join(s.project, name) }

func (s *sandbox) write(name, content string) { testenv.WriteFile(s.t, s.path(name), content) }

func (s *sandbox) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = s.project, s.env
	return cmd
}

// run runs a program that must succeed, and returns what it printed.
func (s *sandbox) run(program string, args ...string) string {
	s.t.Helper()
	var stderr strings.Builder
	cmd := s.command(program, args...)
	cmd.Stderr = &stderr
	output, err := cmd.Output()
	if err != nil {
		s.t.Fatalf("%s %q: %v\n%s%s", program, args, err, output, &stderr)
	}
	return string(output)
}

// snippet returns the one block of Lua in docs/neovim.md that holds a fragment,
// so that what is tested is what users paste.
func snippet(t *testing.T, fragment string) string {
	t.Helper()
	var found []string
	for _, rest := range strings.Split(testenv.ReadFile(t, inRepository("docs/neovim.md")), "```lua\n")[1:] {
		if block, _, _ := strings.Cut(rest, "```"); strings.Contains(block, fragment) {
			found = append(found, block)
		}
	}
	if len(found) != 1 {
		t.Fatalf("docs/neovim.md has %d blocks of Lua with %q", len(found), fragment)
	}
	return found[0]
}

// await polls until problem returns "", and otherwise fails with what it last said.
func await(t *testing.T, problem func() string) {
	t.Helper()
	for deadline := time.Now().Add(testenv.Patience); ; time.Sleep(100 * time.Millisecond) {
		text := problem()
		if text == "" {
			return
		}
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting: " + text)
		}
	}
}
