package editortest

import (
	"testing"

	"linecost/internal/testenv"
)

// Neovim's own hints and lenses go wrong with two servers in ways that show only
// when nothing forces a redraw: one server's vanish, or stay as they were.
func TestNeovimInATerminalBesideGopls(t *testing.T) {
	eachNeovim(t, func(t *testing.T, nv neovim) {
		nv.write("wordfreq.go", testenv.ReadFile(t, nv.path("wordfreq.go"))+"\n//go:generate go version\n")
		nv.configure(nv.plugin(""))
		term := nv.inTerminal(screenWidth, screenHeight, nv.program, "wordfreq.go")
		seeBesideGopls := func(patterns ...string) {
			t.Helper()
			term.see(append(patterns, goplsHint, "run go generate", "!Press ENTER", "![Ee]rror[ :]")...)
		}
		seeBesideGopls(`Profile this function.*\n +19 func Top`)

		term.enter(":19")
		term.enter(":Linecost")
		term.see("1: Profile this function")
		term.enter("1")
		seeBesideGopls(` 25 +`+compileRow, `via TestTop.*\n +19 func Top`, `^wordfreq.go .*via TestTop \[time\]`)

		term.enter(":1copy 0")
		term.see(` 26 +`+compileRow, ` 29 +`+countRow, `via TestTop.*\n +20 func Top`, goplsHint, "![Ee]rror[ :]")

		// A second result must replace the first, without a key being pressed.
		nv.write("wordfreq_test.go", "package wordfreq\n\nimport \"testing\"\n\nfunc TestTop(*testing.T) { Top(\"a\\nb\\nc\", 1) }\n")
		term.enter(":Linecost rerun")
		seeBesideGopls(` 26 .*MustCompile.*×3\b`, "!×1.2k")

		term.tmux("resize-window", "-x", "60")
		term.see(`^ +Profile this function\n +[\d.]+ .*via TestTop · rerun`, `more…\n +20 func Top`)
	})
}
