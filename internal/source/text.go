// Package source reads source text: its lines, positions and outline. It runs
// nothing, and gives a useful answer for half-typed code.
package source

import (
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// BOM is the UTF-8 byte order mark, which editors leave out of their buffers.
const BOM = "\uFEFF"

// Encoding is the unit in which an editor counts columns.
type Encoding int

// The encodings.
const (
	UTF16 Encoding = iota
	UTF8
)

// Text is an immutable file, and the one place that converts positions.
//
// Lines start at 1 and end at a line feed. An "offset" counts bytes from the
// start of the file. A "column" counts bytes from 1. A "character" is an
// editor's column: it counts units of an Encoding from 0.
type Text struct {
	content string
	starts  []int
}

// NewText indexes content, without its byte order mark.
func NewText(content string) *Text {
	content = strings.TrimPrefix(content, BOM)
	starts := make([]int, 1, strings.Count(content, "\n")+1)
	for i := range len(content) {
		if content[i] == '\n' {
			starts = append(starts, i+1)
		}
	}
	return &Text{content, starts}
}

// String returns the whole text.
func (t *Text) String() string { return t.content }

// LineCount returns the number of lines. A final line feed starts no new one.
func (t *Text) LineCount() int {
	if t.starts[len(t.starts)-1] == len(t.content) {
		return len(t.starts) - 1
	}
	return len(t.starts)
}

// Line returns a line without its ending, or "" if there is no such line.
func (t *Text) Line(line int) string {
	if line < 1 || line > len(t.starts) {
		return ""
	}
	end := len(t.content)
	if line < len(t.starts) {
		end = t.starts[line] - 1
	}
	return strings.TrimSuffix(t.content[t.starts[line-1]:end], "\r")
}

// CodeColumns returns the columns between which a line has anything but white space.
func (t *Text) CodeColumns(line int) (start, end int) {
	text := strings.TrimRight(t.Line(line), " \t")
	return len(text) - len(strings.TrimLeft(text, " \t")) + 1, len(text) + 1
}

// Character converts a column to an editor's, clamped to the line.
func (t *Text) Character(line, column int, encoding Encoding) int {
	text := t.Line(line)
	end := max(0, min(column-1, len(text)))
	for end > 0 && end < len(text) && !utf8.RuneStart(text[end]) {
		end--
	}
	if encoding == UTF8 {
		return end
	}
	units := 0
	for _, r := range text[:end] {
		units += utf16.RuneLen(r)
	}
	return units
}

// Offset converts an editor's position, clamped to its line and to the text.
func (t *Text) Offset(line, character int, encoding Encoding) int {
	if line > len(t.starts) {
		return len(t.content)
	}
	line = max(line, 1)
	text, units := t.Line(line), 0
	for i, r := range text {
		if encoding == UTF8 {
			units = i
		}
		if units >= character {
			return t.starts[line-1] + i
		}
		units += utf16.RuneLen(r)
	}
	return t.starts[line-1] + len(text)
}

// Replace returns the text with the bytes between two offsets replaced.
func (t *Text) Replace(start, end int, replacement string) *Text {
	return NewText(t.content[:start] + replacement + t.content[max(start, end):])
}
