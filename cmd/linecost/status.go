package main

import (
	"fmt"
	"os"
	"sync"

	"github.com/mattn/go-runewidth"
	"golang.org/x/term"

	"linecost/internal/units"
)

// statusLine shows the current step on a terminal's last line, and passes the
// program's output through around it. Elsewhere it shows no steps.
type statusLine struct {
	mu       sync.Mutex
	terminal bool
	step     string
	// drawn is true while the step is on screen. midLine is true after output
	// without a final newline, which drawing would overwrite.
	drawn, midLine bool
}

func newStatusLine() *statusLine { return &statusLine{terminal: isTerminal(os.Stderr)} }

// show replaces the step. The empty step clears the line.
func (s *statusLine) show(step string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.erase()
	s.step = step
	s.draw()
}

func (s *statusLine) Write(data []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.erase()
	n, err := os.Stderr.Write(data)
	if n > 0 {
		s.midLine = data[n-1] != '\n'
	}
	s.draw()
	return n, err
}

func (s *statusLine) erase() {
	if s.drawn {
		fmt.Fprint(os.Stderr, "\r\x1b[K")
		s.drawn = false
	}
}

func (s *statusLine) draw() {
	if !s.terminal || s.step == "" || s.midLine {
		return
	}
	text := "linecost: " + units.Printable(s.step) + "…"
	if width, _, err := term.GetSize(int(os.Stderr.Fd())); err == nil && width > 1 {
		text = runewidth.Truncate(text, width-1, "…")
	}
	fmt.Fprint(os.Stderr, text)
	s.drawn = true
}
