package editortest

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"linecost/internal/testenv"
)

// terminal is an editor in a tmux server of its own. Unlike a headless Neovim,
// it is redrawn only when the editor chooses.
type terminal struct {
	display
	tmux func(args ...string) string
}

// inTerminal starts a program. It needs an argument, or tmux would use a shell.
func (s *sandbox) inTerminal(width, height int, program, argument string) *terminal {
	t := s.t
	t.Helper()
	tmux := testenv.Need(t, "tmux")
	// The path of a socket must be short, and a test's own folder may not be.
	dir, err := os.MkdirTemp(sharedDir, "")
	if err != nil {
		t.Fatal(err)
	}
	private := []string{"-u", "-f", os.DevNull, "-S", filepath.Join(dir, "tmux")}
	term := &terminal{tmux: func(args ...string) string { return s.run(tmux, append(private, args...)...) }}
	term.display = display{t, func() []string { return strings.Split(term.tmux("capture-pane", "-p"), "\n") }}
	server := term.tmux("new-session", "-d", "-P", "-F", "#{pid}", "-x", strconv.Itoa(width), "-y", strconv.Itoa(height), program, argument)
	pid, err := strconv.Atoi(strings.TrimSpace(server))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		family := descendants(t, pid)
		_ = s.command(tmux, append(private, "kill-server")...).Run() // It has gone already if the editor has.
		awaitGone(t, family)
	})
	return term
}

// enter types text and then Enter.
func (term *terminal) enter(text string) {
	term.tmux("send-keys", "-l", text)
	term.press("Enter")
}

// press sends keys by tmux's names for them.
func (term *terminal) press(keys ...string) { term.tmux(append([]string{"send-keys"}, keys...)...) }
