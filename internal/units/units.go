// Package units writes numbers and names for people, the same way everywhere.
package units

import (
	"math"
	"strconv"
	"strings"
	"unicode"

	"linecost/internal/model"
)

// Value writes a number in a metric's unit, to three significant digits.
func Value(value int64, unit string) string {
	switch unit {
	case model.Nanoseconds:
		return Duration(value)
	case model.Bytes:
		return scaled(value, " B", " kB", " MB", " GB", " TB")
	case model.Count, "":
		return Count(value)
	default:
		return Count(value) + " " + unit
	}
}

// Marked is Value with ~ before a sampled number, or ? after one that its probe swamped.
func Marked(value int64, unit, basis string, swamped bool) string {
	switch text := Value(value, unit); {
	case basis == string(model.Sampled):
		return "~" + text
	case swamped:
		return text + "?"
	default:
		return text
	}
}

// Duration writes nanoseconds as "12.4 ms".
func Duration(ns int64) string { return scaled(ns, " ns", " µs", " ms", " s") }

// Count writes a count as "1.2k".
func Count(count int64) string {
	if count > -1000 && count < 1000 {
		return strconv.FormatInt(count, 10)
	}
	value, suffix := reduce(float64(count), "", "k", "M", "G", "T")
	if math.Abs(value) < 9.95 {
		return strconv.FormatFloat(value, 'f', 1, 64) + suffix
	}
	return strconv.FormatFloat(value, 'f', 0, 64) + suffix
}

// Exact writes a count in full, as "1,234,567".
func Exact(count int64) string {
	digits := strconv.FormatInt(count, 10)
	for i := len(digits) - 3; i > 0 && digits[i-1] != '-'; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// Plural writes a count with its noun, as "1 call" or "1,200 calls".
func Plural(count int64, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return Exact(count) + " " + noun + "s"
}

// Percent writes a share between 0 and 1, and never rounds a real cost to 0%.
func Percent(share float64) string {
	if share > 0 && share < 0.005 {
		return "<1%"
	}
	return strconv.FormatFloat(share*100, 'f', 0, 64) + "%"
}

// Share returns part ÷ whole between 0 and 1, or 0 if there is no whole.
func Share(part, whole int64) float64 {
	if whole <= 0 {
		return 0
	}
	return max(0, min(1, float64(part)/float64(whole)))
}

// Printable replaces the characters of users' text that a terminal or editor
// would act on: controls other than tab, and those that reorder text.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// PrintableLines is Printable for a message that may have several lines.
func PrintableLines(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = Printable(strings.TrimSuffix(line, "\r"))
	}
	return strings.Join(lines, "\n")
}

func scaled(number int64, suffixes ...string) string {
	value, suffix := reduce(float64(number), suffixes...)
	decimals := 0
	switch size := math.Abs(value); {
	case suffix == suffixes[0]:
	case size < 9.995:
		decimals = 2
	case size < 99.95:
		decimals = 1
	}
	return strconv.FormatFloat(value, 'f', decimals, 64) + suffix
}

func reduce(value float64, suffixes ...string) (float64, string) {
	for len(suffixes) > 1 && math.Abs(value) >= 999.5 {
		value, suffixes = value/1000, suffixes[1:]
	}
	return value, suffixes[0]
}
