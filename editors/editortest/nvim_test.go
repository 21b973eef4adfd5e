package editortest

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/vmihailenco/msgpack/v5"

	"linecost/internal/testenv"
)

// neovim is one of the binaries under test.
type neovim struct {
	*sandbox
	program string
	// version is such as "0.12".
	version string
}

// eachNeovim runs a test for each binary in LINECOST_TEST_NVIM, or else the one on PATH.
func eachNeovim(t *testing.T, test func(t *testing.T, nv neovim)) {
	programs := filepath.SplitList(os.Getenv("LINECOST_TEST_NVIM"))
	if len(programs) == 0 {
		programs = []string{"nvim"}
	}
	for _, program := range programs {
		program = testenv.Need(t, program)
		version := regexp.MustCompile(`\d+\.\d+`).FindString(testenv.Output(t, "", program, "--version"))
		t.Run(version, func(t *testing.T) {
			if regexp.MustCompile(`^0\.\d$`).MatchString(version) {
				testenv.Missing(t, program+" is older than Neovim 0.10")
			}
			test(t, neovim{newSandbox(t), program, version})
		})
	}
}

// configure writes init.lua: a user's set-up with gopls, and then more.
func (nv neovim) configure(more string) {
	base := testenv.ReadFile(nv.t, "testdata/init.lua")
	testenv.WriteFile(nv.t, filepath.Join(nv.home, "config", "nvim", "init.lua"), base+more)
}

// embedded is a running Neovim, driven over its RPC channel.
type embedded struct {
	display
	encoder *msgpack.Encoder
	decoder *msgpack.Decoder
	pid     int
	kill    func()
	// exited is closed when the process has ended.
	exited chan struct{}
}

// start runs Neovim on a file, with testdata/headless.lua in place of a person.
func (nv neovim) start(config, file string) *embedded {
	t := nv.t
	t.Helper()
	nv.configure(testenv.ReadFile(t, "testdata/headless.lua") + config)
	size := fmt.Sprintf("set columns=%d lines=%d", screenWidth, screenHeight)
	cmd := nv.command(nv.program, "--embed", "--headless", "--cmd", size, file)
	stdin, err := cmd.StdinPipe()
	if err != nil {
		t.Fatal(err)
	}
	stdout, sink := io.Pipe()
	cmd.Stdout = sink
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	e := &embedded{encoder: msgpack.NewEncoder(stdin), decoder: msgpack.NewDecoder(stdout), pid: cmd.Process.Pid, exited: make(chan struct{})}
	e.display, e.kill = display{t, e.screen}, func() { _ = cmd.Process.Kill() }
	go func() {
		defer close(e.exited)
		_ = sink.CloseWithError(cmd.Wait())
	}()
	t.Cleanup(func() {
		servers := descendants(t, e.pid)
		e.kill()
		_ = stdout.Close()
		<-e.exited
		awaitGone(t, servers)
	})
	await(t, func() string {
		if e.lua(`return vim.v.vim_did_enter`) != "1" {
			return "Neovim has not started"
		}
		return ""
	})
	return e
}

func (e *embedded) call(method string, args ...any) any {
	e.t.Helper()
	// A prompt that nobody answers would block the call for ever.
	watchdog := time.AfterFunc(testenv.Patience, e.kill)
	defer watchdog.Stop()
	const request, response = 0, 1
	if err := e.encoder.Encode([]any{request, 0, method, args}); err != nil {
		e.t.Fatalf("%s%v: %v", method, args, err)
	}
	for {
		message, err := e.decoder.DecodeSlice()
		switch {
		case err != nil:
			e.t.Fatalf("%s%v: %v", method, args, err)
		case fmt.Sprint(message[0]) != fmt.Sprint(response):
		case message[2] != nil:
			e.t.Fatalf("%s%v: %v", method, args, message[2])
		default:
			return message[3]
		}
	}
}

// lua runs a chunk, which gets args as `...`, and returns its result as text.
func (e *embedded) lua(chunk string, args ...any) string {
	e.t.Helper()
	return fmt.Sprint(e.call("nvim_exec_lua", chunk, append([]any{}, args...)))
}

// ex runs a command line.
func (e *embedded) ex(command string) {
	e.t.Helper()
	e.call("nvim_command", command)
}

// keys types, in Vim's notation.
func (e *embedded) keys(keys string) {
	e.t.Helper()
	e.call("nvim_input", keys)
}

// goTo puts the cursor on the first line that holds some text.
func (e *embedded) goTo(text string) {
	e.t.Helper()
	e.lua(`vim.fn.cursor(1, 1); assert(vim.fn.search("\\V" .. ..., "c") > 0, "no such text")`, text)
}

// until waits for a Lua expression to match a pattern.
func (e *embedded) until(expression, pattern string) {
	e.t.Helper()
	await(e.t, func() string {
		if got := e.lua("return " + expression); !regexp.MustCompile(pattern).MatchString(got) {
			return fmt.Sprintf("%s is %q, not %q\n%s", expression, got, pattern, strings.Join(e.screen(), "\n"))
		}
		return ""
	})
}

// pick waits for vim.ui.select to offer an item that holds some text, and chooses it.
func (e *embedded) pick(text string) {
	e.t.Helper()
	e.until("Person.choices()", regexp.QuoteMeta(text))
	e.lua(`Person.pick(...)`, text)
}

// told waits for a notification.
func (e *embedded) told(pattern string) {
	e.t.Helper()
	e.until(`table.concat(Person.notifications, "\n")`, pattern)
}

// screen also fails the test if Neovim has reported an error, as a callback's would be.
func (e *embedded) screen() []string {
	e.t.Helper()
	if message := e.lua(`return vim.v.errmsg`); message != "" {
		e.t.Fatalf("Neovim reported an error: %s", e.lua(`return vim.fn.execute("messages")`))
	}
	return strings.Split(e.lua(`return Person.screen()`), "\n")
}
