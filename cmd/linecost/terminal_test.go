//go:build unix

package main

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/creack/pty"

	"linecost/internal/testenv"
)

func linecost(t *testing.T, dir string, args ...string) *exec.Cmd {
	t.Helper()
	cmd := exec.Command("linecost", args...)
	cmd.Dir = dir
	cmd.Env = append(cmd.Environ(), "LINECOST_HOME="+t.TempDir(), "TERM=xterm", "NO_COLOR=")
	return cmd
}

func TestASignalLeavesNoProcessOrFile(t *testing.T) {
	t.Parallel()
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT} {
		t.Run(signal.String(), func(t *testing.T) {
			t.Parallel()
			dir, temporary := testenv.Project(t, `-- go.mod --
module p

go 1.23
-- p.go --
package p

import (
	"fmt"
	"os/exec"
)

func Wait() {
	child := exec.Command("sleep", "600")
	child.Start()
	fmt.Println(child.Process.Pid)
	child.Wait()
	select {}
}
-- p_test.go --
package p

import "testing"

func TestWait(t *testing.T) { t.TempDir(); Wait() }
`), t.TempDir()
			defer testenv.Unchanged(t, dir)()
			cmd := linecost(t, dir, "run", "--json", "--func", "Wait", ".")
			var stdout strings.Builder
			cmd.Env, cmd.Stdout = append(cmd.Env, "TMPDIR="+temporary), &stdout
			stderr, _ := cmd.StderrPipe()
			if err := cmd.Start(); err != nil {
				t.Fatal(err)
			}
			grandchild := 0
			for lines := bufio.NewScanner(stderr); grandchild == 0 && lines.Scan(); {
				grandchild, _ = strconv.Atoi(lines.Text())
			}
			_ = cmd.Process.Signal(signal)
			_, _ = io.Copy(io.Discard, stderr)
			if _ = cmd.Wait(); cmd.ProcessState.ExitCode() != exitCancelled || grandchild == 0 {
				t.Fatalf("%v\n%s", cmd.ProcessState, &stdout)
			}
			if !strings.Contains(stdout.String(), `"status": "cancelled"`) || !strings.Contains(stdout.String(), `"hits": 1`) {
				t.Errorf("what was recorded is missing: %s", &stdout)
			}
			if left, _ := os.ReadDir(temporary); len(left) > 0 {
				t.Errorf("left behind: %v", left)
			}
			testenv.Gone(t, grandchild)
		})
	}
}

func TestATerminalGetsProgressAndColourUnlessNoColor(t *testing.T) {
	t.Parallel()
	colour := regexp.MustCompile("\x1b\\[\\d+m")
	for _, noColor := range []string{"", "1"} {
		cmd := linecost(t, testenv.Root(), "run", "--mode", "coverage", "testdata/wordfreq")
		cmd.Env = append(cmd.Env, "NO_COLOR="+noColor)
		terminal, err := pty.Start(cmd)
		if err != nil {
			testenv.Missing(t, "no pseudo-terminal: "+err.Error())
		}
		screen, _ := io.ReadAll(terminal)
		_ = terminal.Close()
		if err := cmd.Wait(); err != nil || colour.Match(screen) != (noColor == "") || !strings.Contains(string(screen), "linecost: building…") {
			t.Errorf("NO_COLOR=%s: %v\n%q", noColor, err, screen)
		}
	}
}

func TestTheReadmesFirstCommand(t *testing.T) {
	t.Parallel()
	command := regexp.MustCompile(`(?m)^go run \./cmd/linecost (.*)$`).FindStringSubmatch(testenv.ReadFile(t, testenv.Root()+"/README.md"))
	if command == nil {
		t.Fatal("the README has no such command")
	}
	out, err := linecost(t, testenv.Root(), strings.Fields(command[1])...).Output()
	if err != nil || !regexp.MustCompile(`\d [µm]?s +\d+% +×1\.2k +\d+ +pattern := regexp`).Match(out) {
		t.Errorf("%v\n%s", err, out)
	}
}
