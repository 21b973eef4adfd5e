// Package follow says where the lines of a profiled text are in a later version.
//
// It compares texts and needs no record of edits, so a reload or a branch switch
// is like any other change. Where it cannot be sure, it gives no answer.
package follow

import (
	"slices"
	"strings"
	"sync"

	"github.com/agnivade/levenshtein"
	"github.com/aymanbagabas/go-udiff/lcs"

	"linecost/internal/source"
)

// Version is a text with its outline.
type Version struct {
	Text    *source.Text
	Outline source.Outline
	// code says which lines are more than comments.
	code func() []bool
}

// NewVersion outlines a file's content.
func NewVersion(path string, text *source.Text) Version {
	return Version{text, source.Parse(path, text), sync.OnceValue(func() []bool { return source.CodeLines(path, text) })}
}

// Place is where a line is now.
type Place struct {
	// Line is 0 if the line is gone, or could be one of several.
	Line int
	// Edited is true if it is recognisably the same line, with other text.
	Edited bool
}

// Map gives the place of each old line.
type Map []Place

// Of returns the place of an old line, which may be any number.
func (m Map) Of(line int) Place {
	if line < 1 || line >= len(m) {
		return Place{}
	}
	return m[line]
}

// Near returns the place of an old line or, if that is gone, of the nearest one
// above it that is not. That will do for a cursor, but never for a number.
func (m Map) Near(line int) (near int, exact bool) {
	for above := min(line, len(m)-1); above >= 1; above-- {
		if m[above].Line != 0 {
			return m[above].Line, above == line
		}
	}
	return 1, false
}

// Lines matches each function with its namesake and compares only those, so a
// moved function keeps its lines and one function's `return nil` never becomes
// another's.
func Lines(old, now Version) Map {
	m := make(Map, old.Text.LineCount()+1)
	if old.Text.String() == now.Text.String() {
		for line := range m {
			m[line].Line = line
		}
		return m
	}
	var paired []source.Function
	for _, pair := range pairFunctions(old, now) {
		paired = append(paired, pair.old)
		m.match(body(old, pair.old), body(now, pair.now))
	}
	// A function whose header is half typed is in no outline, so unpaired ones
	// are looked for among the lines outside functions.
	m.match(outside(old, paired), outside(now, now.Outline.Functions))
	for line, place := range m {
		if old.code()[line] && !now.code()[place.Line] {
			m[line] = Place{} // It has been commented out.
		}
	}
	return m
}

// lines is a sequence of lines to compare, and their numbers.
type lines struct {
	numbers []int
	texts   []string
}

func (l *lines) add(v Version, line int) {
	l.numbers = append(l.numbers, line)
	l.texts = append(l.texts, strings.TrimRight(v.Text.Line(line), " \t"))
}

func body(v Version, function source.Function) lines {
	var l lines
	for line := function.Line; line <= min(function.EndLine, v.Text.LineCount()); line++ {
		l.add(v, line)
	}
	return l
}

func outside(v Version, functions []source.Function) lines {
	inside := make([]bool, v.Text.LineCount()+1)
	for _, function := range functions {
		for line := function.Line; line <= function.EndLine && line < len(inside); line++ {
			inside[line] = true
		}
	}
	var l lines
	for line := 1; line < len(inside); line++ {
		if !inside[line] {
			l.add(v, line)
		}
	}
	return l
}

// match records the lines on which a diff from the top and one from the bottom
// agree. They differ where a line was added or removed among identical ones.
func (m Map) match(old, now lines) {
	places := align(old.texts, now.texts)
	backward := align(reversed(old.texts), reversed(now.texts))
	for i, j := range places {
		if j >= 0 && backward[len(places)-1-i] != len(now.texts)-1-j {
			places[i] = -1
		}
	}
	oldIndex, nowIndex := onlyIndexes(old.texts), onlyIndexes(now.texts)
	lastOld, lastNow := -1, -1
	for i, j := range append(places, len(now.texts)) {
		if j < 0 {
			// A line unlike any other is the same line if it was only moved or indented.
			text := strings.TrimSpace(old.texts[i])
			if at, exists := nowIndex[text]; exists && at >= 0 && oldIndex[text] == i {
				m[old.numbers[i]] = Place{Line: now.numbers[at]}
			}
			continue
		}
		if i < len(old.texts) {
			m[old.numbers[i]] = Place{Line: now.numbers[j]}
		}
		// Where as many lines were replaced as removed, each may be an edit.
		for k := 1; i-lastOld == j-lastNow && lastOld+k < i; k++ {
			before, after := strings.TrimSpace(old.texts[lastOld+k]), strings.TrimSpace(now.texts[lastNow+k])
			_, wasThere := oldIndex[after]
			if m[old.numbers[lastOld+k]].Line == 0 && !wasThere && similar(before, after) {
				m[old.numbers[lastOld+k]] = Place{now.numbers[lastNow+k], true}
			}
		}
		lastOld, lastNow = i, j
	}
}

// onlyIndexes gives the index of each text without its indentation, or -1 if it occurs twice.
func onlyIndexes(texts []string) map[string]int {
	indexes := make(map[string]int, len(texts))
	for i, text := range texts {
		text = strings.TrimSpace(text)
		if _, seen := indexes[text]; seen {
			i = -1
		}
		indexes[text] = i
	}
	return indexes
}

// align returns, for each of a's lines, its index in b, or -1.
func align(a, b []string) []int {
	indexes := slices.Repeat([]int{-1}, len(a))
	start, endA, endB := 0, len(a), len(b)
	for ; start < endA && start < endB && a[start] == b[start]; start++ {
		indexes[start] = start
	}
	for ; start < endA && start < endB && a[endA-1] == b[endB-1]; endA, endB = endA-1, endB-1 {
		indexes[endA-1] = endB - 1
	}
	i, j := start, start
	for _, change := range append(lcs.DiffLines(a[start:endA], b[start:endB]), lcs.Diff{Start: endA - start}) {
		for ; i < start+change.Start; i, j = i+1, j+1 {
			indexes[i] = j
		}
		i, j = start+change.End, start+change.ReplEnd
	}
	return indexes
}

func reversed(texts []string) []string {
	texts = slices.Clone(texts)
	slices.Reverse(texts)
	return texts
}

// longestCompared bounds the quadratic comparison of two lines.
const longestCompared = 400

// similar is true if at least half of the longer line is unchanged.
func similar(a, b string) bool {
	longer := max(len(a), len(b))
	return longer <= longestCompared && 2*levenshtein.ComputeDistance(a, b) <= longer
}
