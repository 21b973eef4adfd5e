package report

import (
	"bufio"
	"io"
	"strings"

	"github.com/fatih/color"
	"github.com/mattn/go-runewidth"

	"linecost/internal/units"
)

// Printer writes text for a terminal or a pipe.
type Printer struct {
	out    *bufio.Writer
	colour bool
}

// NewPrinter returns a printer. Flush it when done.
func NewPrinter(out io.Writer, colour bool) *Printer { return &Printer{bufio.NewWriter(out), colour} }

// Flush writes what is buffered, and returns the first error of any write.
func (p *Printer) Flush() error { return p.out.Flush() }

// piece is text in one style. A plain piece has color.Reset.
type piece struct {
	text  string
	style color.Attribute
}

func plain(text string) piece { return piece{text, color.Reset} }
func faint(text string) piece { return piece{text, color.Faint} }
func bold(text string) piece  { return piece{text, color.Bold} }

// heated colours text by a share of the whole.
func heated(text string, share float64) piece {
	switch {
	case share >= 0.5:
		return piece{text, color.FgRed}
	case share >= 0.2:
		return piece{text, color.FgYellow}
	}
	return plain(text)
}

// line is the only way out, so that nothing unprintable gets through.
func (p *Printer) line(pieces ...piece) {
	var text strings.Builder
	for _, piece := range pieces {
		printable := units.Printable(piece.text)
		if p.colour && piece.style != color.Reset && strings.TrimSpace(printable) != "" {
			style := color.New(piece.style)
			style.EnableColor()
			printable = style.Sprint(printable)
		}
		text.WriteString(printable)
	}
	_, _ = p.out.WriteString(strings.TrimRight(text.String(), " ") + "\n") // Flush reports it.
}

// table prints rows in columns, without those that are empty. The first
// rightAligned columns hold numbers.
func (p *Printer) table(rows [][]piece, rightAligned int) {
	var widths []int
	for _, row := range rows {
		widths = append(widths, make([]int, max(0, len(row)-len(widths)))...)
		for i, cell := range row {
			widths[i] = max(widths[i], width(cell))
		}
	}
	for _, row := range rows {
		var pieces []piece
		for i, cell := range row {
			padding := plain(strings.Repeat(" ", widths[i]-width(cell)))
			switch {
			case widths[i] == 0:
			case i < rightAligned:
				pieces = append(pieces, padding, cell, plain("  "))
			default:
				pieces = append(pieces, cell, padding, plain("  "))
			}
		}
		p.line(pieces...)
	}
}

func width(cell piece) int { return runewidth.StringWidth(units.Printable(cell.text)) }
