package editortest

import (
	"fmt"
	"net/url"
	"path/filepath"
	"strings"
	"testing"

	"linecost/internal/testenv"
)

// plugin returns the init.lua lines that load a copy of the plug-in, and run setup(options).
func (nv neovim) plugin(options string) string {
	dir := testenv.Copy(nv.t, inRepository("editors/nvim"))
	return fmt.Sprintf("vim.opt.runtimepath:append(%q)\nrequire('linecost').setup(%s)\n", dir, options) + snippet(nv.t, "vim.o.statusline")
}

// profileTop opens wordfreq.go with the plug-in, and waits for Top's timings.
func (nv neovim) profileTop() *embedded {
	nv.t.Helper()
	e := nv.start(nv.plugin(""), "wordfreq.go")
	e.goTo("counts :=")
	e.ex("Linecost run")
	e.see(compileRow)
	e.awaitIdle()
	return e
}

// awaitIdle waits for a session to be shown and no run to be under way. A run
// goes on refining its result after the first is drawn.
func (e *embedded) awaitIdle() {
	e.t.Helper()
	e.until(`require("linecost").status()`, " · via ")
}

// groupsOn is a Lua expression for the highlight groups that the plug-in has put on a line.
func groupsOn(line int) string {
	return fmt.Sprintf(`Person.groups(%d)`, line)
}

// goplsHint is drawn inside a line that linecost also writes on.
const goplsHint = `pattern ?\*regexp\.Regexp :=`

func TestNeovimFromLensToFlameGraph(t *testing.T) {
	eachNeovim(t, func(t *testing.T, nv neovim) {
		defer testenv.Unchanged(t, nv.project)()
		e := nv.start(nv.plugin(""), "wordfreq.go")
		e.see(`Profile this function │ more…\n +19 func Top`, goplsHint, "!"+timing)

		e.goTo("func Top")
		e.ex("Linecost")
		e.pick("Profile this function")
		e.see(` 25 +`+compileRow, ` 28 +`+countRow, ` 21 +return nil, errors.New\(.*\)$`, goplsHint,
			`Profile this function │ [\d.]+ m?s · 1 call · via TestTop · rerun.*\n +19 func Top`)
		e.until(groupsOn(25), "^Linecost(Hot|Warm)$")
		e.awaitIdle()

		e.keys("ggO// One.<CR>// Two.<Esc>")
		e.see(` 27 +`+compileRow, ` 30 +`+countRow, ` 25 +counts.*\{\}( .*×1)?$`, `via TestTop.*\n +21 func Top`, goplsHint)
		e.ex(`30s/ToLower/ToLower /`)
		e.see(` 30 .*ToLower \(word.*\(outdated\)$`, ` 27 +`+compileRow)
		e.until(groupsOn(30), "^LinecostOutdated$")
		e.ex("undo")

		e.ex("Linecost run coverage")
		e.see(`^◐ +22 +if n < 1`, `^▎ +27 +`+compileRow, `^✗ +23 +return nil`, `^▎ +30 +`+countRow, `^ +20 // Top returns`, goplsHint,
			`\d+% covered.*\n(.*more…\n)?.* 21 func Top`, `^wordfreq.go .* \d+% covered \(\d+ of \d+ lines\)`, "!not covered")
		e.until(groupsOn(22), "LinecostPartial")
		e.until(groupsOn(25), "LinecostCovered")
		e.until(groupsOn(23), "^LinecostMissed$")

		e.ex("Linecost lens")
		e.pick("flame graph")
		e.until(`Person.opened[1]`, `^file://.*\.html$`)
		page, err := url.Parse(e.lua(`return Person.opened[1]`))
		if err != nil || !strings.Contains(testenv.ReadFile(t, page.Path), "MustCompile") {
			t.Errorf("the page %v does not hold the profiled source: %v", page, err)
		}
		e.ex("Linecost report")
		e.until(`#Person.opened`, "^2$")

		e.ex("Linecost clear")
		e.see("!"+timing, "!^[▎✗]", "!via TestTop", "Profile this function", goplsHint)
	})
}

func TestNeovimKeepsNumbersOnTheirLines(t *testing.T) {
	eachNeovim(t, func(t *testing.T, nv neovim) {
		e := nv.profileTop()

		// Nothing can arrive from the server within one call.
		if screen := e.lua(`vim.cmd("28delete"); return Person.screen()`); strings.Contains(screen, "×8.4k") {
			t.Errorf("a deleted line's number stayed:\n%s", screen)
		}
		e.ex("undo")
		e.see(` 28 +` + countRow)

		// The answer is for the text before the edit. Edits are held back from the
		// server, so that no later answer hides what is done with this one.
		e.lua(`vim.o.eventignore = "LspNotify"
			require("linecost.view").redraw(1)
			vim.fn.append(0, "// Late.")
			vim.wait(60000, function() return not next(vim.lsp.get_clients({ name = "linecost" })[1].requests) end)`)
		e.see(` 26 +`+compileRow, ` 29 +`+countRow, `via TestTop.*\n +20 func Top`)
		e.ex("set eventignore=")

		e.ex("edit!")
		e.see(` 25 +`+compileRow, ` 28 +`+countRow)
	})
}

func TestNeovimGoesToHotLines(t *testing.T) {
	eachNeovim(t, func(_ *testing.T, nv neovim) {
		e := nv.profileTop()
		e.lua(`vim.fn.append(0, { "// One.", "// Two." })`)
		e.see(` 27 +` + compileRow)

		e.ex("1")
		e.ex("Linecost next")
		e.until(`vim.fn.line(".")`, "^27$")
		e.ex("Linecost details")
		e.see(`1,201 \(measured`)
		e.ex("$")
		e.ex("Linecost next")
		e.until(`vim.fn.line(".")`, "^27$")
		e.ex("28")
		e.ex("Linecost prev")
		e.until(`vim.fn.line(".")`, "^27$")

		e.ex("1")
		e.ex("Linecost hot")
		e.see(`wordfreq.go\|27\| `+timing+` in Top$`, `wordfreq.go\|28\| `+timing+` in Top$`)
		e.ex("cfirst")
		e.until(`vim.fn.getline(".")`, "MustCompile|FindAllString")
	})
}

func TestNeovimSwitchesSessionsAndMetrics(t *testing.T) {
	eachNeovim(t, func(_ *testing.T, nv neovim) {
		e := nv.profileTop()
		e.until(completion("Linecost re"), "^report rerun$")
		e.until(completion("silent Linec run c"), "^coverage")
		e.until(completion("Linecost metric h"), "^hits$")
		e.until(completion("Linecost sessions "), `^\d{8}-\S+$`)
		first := e.lua("return " + completion("Linecost sessions "))

		e.ex("Linecost metric")
		e.pick("hits")
		e.see(`\[hits\]`, "!"+compileRow, countRow)
		e.ex("Linecost metric time")
		e.see(`\[time\]`, compileRow)
		e.ex("Linecost metric speed")
		e.told(`speed`)

		e.ex("Linecost clear")
		e.see("!" + countRow)
		e.ex("Linecost sessions")
		e.pick(first + "  Top · statement · via TestTop")
		e.see(compileRow)

		exported := filepath.Join(nv.home, "100% of a session.linecost")
		nv.run(serverPath(), "export", "--format", "session", "-o", exported)

		e.ex("edit wordfreq_test.go")
		e.ex(`%s/600/300/ | %s/1800/900/ | %s/1200/600/`)
		e.ex("hide edit wordfreq.go")
		e.ex("Linecost rerun")
		e.see(`MustCompile.*×601`)
		e.awaitIdle()

		typed := e.lua("return " + completion("Linecost import "+nv.home+"/100"))
		e.ex("Linecost import " + typed)
		e.see(compileRow)
	})
}

func completion(line string) string {
	return fmt.Sprintf(`table.concat(vim.fn.getcompletion(%q, "cmdline"), " ")`, line)
}

func TestNeovimShowsTerminalRunsInAnyFile(t *testing.T) {
	eachNeovim(t, func(_ *testing.T, nv neovim) {
		nv.write("sign.go", "package wordfreq\n\nfunc sign(n int) int {\n\tif n < 0 { return -1 }\n\treturn 1\n}\n")
		nv.write("sign_test.go", "package wordfreq\n\nimport \"testing\"\n\nfunc TestSign(*testing.T) { sign(1) }\n")
		nv.write("linecost.toml", "lenses = \"off\"\n")
		e := nv.start(nv.plugin(`{ signs = { covered = "ok" } }`), "wordfreq.go")
		e.until(`#vim.lsp.get_clients({ bufnr = 0 })`, "^2$")

		nv.run(serverPath(), "run", "--mode", "coverage", ".")
		e.see(`^✗ +21 `, "!Profile this function")

		// A file of no known language is attached only if the server has something for it.
		nv.write("notes.txt", "Nothing to see.\n")
		e.lua(`vim.filetype.add({ filename = { ["sign.go"] = "unheard_of" } })`)
		e.ex("edit notes.txt | split sign.go")
		e.see(`^◐ +4 +if n < 0`, `^ok +5 +return 1`)
		e.until(`#vim.lsp.get_clients({ bufnr = vim.fn.bufnr("notes.txt") })`, "^0$")

		e.ex("only | edit wordfreq.go")
		e.lua(`require("linecost").setup({ cmd = ..., settings = { lenses = "all" } })`, serverPath())
		e.see(`^▎ +23 `, "Profile this function")
	})
}

func TestNeovimAttachesToEachLanguage(t *testing.T) {
	eachNeovim(t, func(_ *testing.T, nv neovim) {
		const attached = `#vim.lsp.get_clients({ bufnr = 0, name = "linecost" })`
		e := nv.start(nv.plugin(""), "wordfreq_test.go")
		e.see(`Profile this function`, `run test`)

		for name := range strings.FieldsSeq("a.star a.bzl BUILD BUCK Tiltfile a.rs a.c a.h a.cc a.py a.js a.mjs a.jsx a.ts a.tsx") {
			nv.write(name, "\n")
			e.ex("edit " + name)
			e.until(attached, "^1$")
		}
		e.ex("edit unsaved.py")
		e.until(attached, "^0$")
		e.ex("write")
		e.until(attached, "^1$")
	})
}
