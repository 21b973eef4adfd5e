package process

import (
	"bytes"
	"fmt"
	"io"
)

const (
	maxLineBytes = 64 << 10
	tailBytes    = 16 << 10
)

// Lines is a writer that hands on whole lines, with their endings. A very long
// line is handed on in pieces, so memory stays bounded.
type Lines struct {
	each    func(line string)
	pending []byte
}

// NewLines returns a writer that calls each for every line.
func NewLines(each func(line string)) *Lines { return &Lines{each: each} }

func (l *Lines) Write(data []byte) (int, error) {
	for piece := range bytes.Lines(data) {
		l.pending = append(l.pending, piece...)
		if piece[len(piece)-1] == '\n' || len(l.pending) >= maxLineBytes {
			l.Flush()
		}
	}
	return len(data), nil
}

// Flush hands on a last line that has no ending.
func (l *Lines) Flush() {
	if len(l.pending) > 0 {
		l.each(string(l.pending))
		l.pending = l.pending[:0]
	}
}

// Bounded is a writer that passes on the start of a stream and, when closed,
// its end, which is where failures are reported.
type Bounded struct {
	out     io.Writer
	room    int
	tail    []byte
	dropped int
}

// NewBounded passes the first limit bytes to out.
func NewBounded(out io.Writer, limit int) *Bounded { return &Bounded{out: out, room: limit} }

// Write never fails: a closed terminal must not change how the program runs.
func (b *Bounded) Write(data []byte) (int, error) {
	passed := min(b.room, len(data))
	if passed > 0 {
		b.room -= passed
		_, _ = b.out.Write(data[:passed])
	}
	b.tail = append(b.tail, data[passed:]...)
	if len(b.tail) > 2*tailBytes {
		b.trim()
	}
	return len(data), nil
}

// Close writes the end of the stream, and says how much was left out.
func (b *Bounded) Close() {
	b.trim()
	if b.dropped > 0 {
		_, _ = fmt.Fprintf(b.out, "\n[linecost left out %d bytes of output]\n", b.dropped)
	}
	if len(b.tail) > 0 {
		_, _ = b.out.Write(b.tail)
	}
	b.tail, b.dropped = nil, 0
}

func (b *Bounded) trim() {
	if excess := len(b.tail) - tailBytes; excess > 0 {
		b.dropped += excess
		b.tail = b.tail[:copy(b.tail, b.tail[excess:])]
	}
}
