package editortest

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"linecost/internal/testenv"
)

func TestHelixCodeActionsShowTimings(t *testing.T) {
	helix := testenv.Need(t, "hx")
	s := newSandbox(t)
	configure := func(name, before, after string) {
		pasted := testenv.ReadFile(t, inRepository("editors/helix/"+name))
		testenv.WriteFile(t, filepath.Join(s.home, "config", "helix", name), before+pasted+after)
	}
	configure("config.toml", "theme = \"base16_default\"\n", "display-inlay-hints = true\n")
	configure("languages.toml", "", "[language-server.linecost.config]\nhint_threshold = 0\n")
	s.write("linecost.toml", "hint_threshold = 100\n")
	term := s.inTerminal(screenWidth, screenHeight, helix, "wordfreq.go")
	term.see("package wordfreq")
	// Helix asks for hints only when it falls idle after a key.
	await(t, func() string {
		term.press("h")
		time.Sleep(500 * time.Millisecond)
		return term.mismatch(goplsHint)
	})

	term.enter(":23")
	chooseAction(term, "Profile this function")
	// These lines have timings only if Helix's setting overrides linecost.toml.
	term.see(` 25 +`+compileRow, ` 28 +`+countRow, ` 20 +if n < 1 .*×1$`, ` 21 +return nil, errors.New\(.*\)$`, goplsHint)

	term.enter(":1")
	term.press("[", "Space")
	term.see(` 26 +`+compileRow, ` 29 +`+countRow)

	term.enter(":26")
	term.press("Space", "k")
	term.see(`hits: 1,201`)
	term.press("Escape")
	term.see("!hits: 1,201")

	chooseAction(term, "Show coverage")
	term.see(` 22 +return nil.*not covered`, compileRow)

	chooseAction(term, "Clear results")
	term.see("!"+timing, "!not covered", goplsHint)

	term.enter(":lsp-workspace-command linecost.rerun")
	term.see(` 22 +return nil.*not covered`)
}

// selectedAction matches the menu's row that the theme draws in reverse, up to the scroll bar.
var selectedAction = regexp.MustCompile(`\x1b\[7m(?:\x1b\[[\d;]*m)* ([^\x1b\n▐]*[^\x1b\s▐])`)

// chooseAction steps through the menu of code actions, which has no filter. It
// goes up, because linecost's are at the end.
func chooseAction(term *terminal, title string) {
	term.t.Helper()
	var selected string
	pressAndAwaitMove := func(keys ...string) {
		term.press(keys...)
		await(term.t, func() string {
			match := selectedAction.FindStringSubmatch(term.tmux("capture-pane", "-p", "-e"))
			if match == nil || match[1] == selected {
				return "the selection does not move:\n" + strings.Join(term.rows(), "\n")
			}
			selected = match[1]
			return ""
		})
	}
	pressAndAwaitMove("Space", "a")
	for first := selected; selected != title; {
		if pressAndAwaitMove("Up"); selected == first {
			term.t.Fatalf("there is no code action %q:\n%s", title, strings.Join(term.rows(), "\n"))
		}
	}
	term.press("Enter")
}
