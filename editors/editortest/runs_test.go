package editortest

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"
)

// endless prints its process ID and arguments, and then runs until it is ended.
const endless = `package main

import (
	"fmt"
	"os"
	"time"
)

func main() {
	fmt.Printf("100%% pid %d %q\n", os.Getpid(), os.Args[1:])
	for range 36000 {
		time.Sleep(10 * time.Millisecond)
	}
}
`

// runEndless starts that program, and returns its process ID.
func runEndless(e *embedded, argument string) int {
	e.t.Helper()
	e.ex("1")
	e.ex("Linecost run -- " + argument)
	e.ex("Linecost output")
	e.see(`100% pid \d+ \["`+argument+`"\]`, `Profiling main.go`, `package main +Profiling… cancel`)
	pid, err := strconv.Atoi(e.lua(`return vim.fn.matchstr(vim.fn.join(vim.fn.getline(1, "$")), [[pid \zs\d\+]])`))
	if err != nil {
		e.t.Fatal(err)
	}
	return pid
}

func TestNeovimEndsRuns(t *testing.T) {
	eachNeovim(t, func(t *testing.T, nv neovim) {
		nv.write("endless/main.go", endless)
		e := nv.start(nv.plugin(""), "endless/main.go")

		program := runEndless(e, "first")
		e.ex("Linecost cancel")
		e.see(`\[cancelled\]`, "!Profiling")
		awaitGone(t, []int{program})

		e.ex("bdelete")
		program = runEndless(e, "second")
		e.ex("Linecost stop")
		e.see(`\[ok\]`, "!first", `for range 36000.*×1`)
		awaitGone(t, []int{program})

		e.ex("close")
		program = runEndless(e, "third")
		family := descendants(t, e.pid)
		if !slices.Contains(family, program) {
			t.Fatalf("the program, %d, is not among Neovim's processes %v", program, family)
		}
		e.keys(":quitall<CR>")
		awaitGone(t, family)
	})
}

func TestNeovimAsksAndExplains(t *testing.T) {
	eachNeovim(t, func(_ *testing.T, nv neovim) {
		nv.write("broken_test.go", "package wordfreq\n\nimport \"testing\"\n\nfunc TestBroken(t *testing.T) {\n\tTop(\"a\", 1)\n\tt.Fatal(\"100%s wrong\")\n}\n")
		e := nv.start(nv.plugin(`{ settings = { test_flags = { "-vet=off" } } }`), "wordfreq.go")
		e.goTo("func Top")
		e.ex("Linecost run via=TestTop")
		e.see(compileRow, "via TestTop")
		e.awaitIdle()

		e.ex("Linecost lens")
		e.pick("another driver…")
		e.pick("TestBroken")
		e.told(`linecost: .*TestBroken`)
		e.ex("Linecost output")
		e.see(`100%s wrong`, `\[failed\]`, `failed · .*via TestBroken.*\n +19 func Top`)

		e.ex("Linecost run")
		e.told("this buffer is not a saved file")
		e.ex("close")
		for command, answer := range map[string]string{
			"run sideways":       `unknown mode "sideways"; the modes are statement`,
			"run coverage again": `usage: :Linecost run \[mode\]`,
			"clear everything":   `(?m)usage: :Linecost clear$`,
			"import":             `usage: :Linecost import FILE`,
			"import absent.file": `absent\.file`,
			"dance":              `there is no command dance; there are baseline, `,
		} {
			e.ex("Linecost " + command)
			e.told(answer)
		}
	})
}

func TestNeovimSetsABaselineOnlyIfTheServerCan(t *testing.T) {
	eachNeovim(t, func(_ *testing.T, nv neovim) {
		e := nv.start(nv.plugin(""), "wordfreq.go")
		e.see("Profile this function")
		e.lua(`Server = vim.lsp.get_clients({ name = "linecost" })[1]
			Server.server_capabilities.executeCommandProvider.commands = {}
			Server.rpc.request = function(_, params) Sent = params.command .. " " .. params.arguments[1].session end`)
		e.ex("Linecost baseline before")
		e.told("this server cannot compare runs")

		e.lua(`Server.server_capabilities.executeCommandProvider.commands = { "linecost.setBaseline" }`)
		e.ex("Linecost baseline after")
		e.until("Sent", "^linecost.setBaseline after$")
	})
}

func TestNeovimOutlivesItsServer(t *testing.T) {
	eachNeovim(t, func(t *testing.T, nv neovim) {
		e := nv.profileTop()
		for _, pid := range descendants(t, e.pid) {
			name, _ := nv.command("ps", "-o", "comm=", "-p", strconv.Itoa(pid)).Output() // It may have ended since.
			if filepath.Base(string(name)) == "linecost\n" {
				process, _ := os.FindProcess(pid) // It never fails on Unix.
				_ = process.Kill()
			}
		}
		e.see("!"+timing, "!Profile this function", goplsHint)

		e.ex("Linecost metric time")
		e.see(compileRow, goplsHint)
	})
}

func TestNeovimStatusLineShowsNamesAsText(t *testing.T) {
	eachNeovim(t, func(_ *testing.T, nv neovim) {
		const file = "endless/%l%{1+1}.go"
		nv.write(file, endless)
		e := nv.start(nv.plugin(""), file)
		e.ex("Linecost run")
		e.see(`Profiling %l%\{1\+1\}\.go.* 1:1$`)
		e.lua(`vim.o.statusline = "%!v:lua.require'linecost'.statusline()"`)
		e.see(`^Profiling %l%\{1\+1\}\.go`)
	})
}
