package follow

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"linecost/internal/source"
	"linecost/internal/testenv/property"
)

func version(text string) Version { return NewVersion("a.go", source.NewText(text)) }

const (
	header = "package p\n\n"
	first  = "func First() error {\n\tprepare(a)\n\twork()\n\twork()\n\tfinish(a, b)\n\treturn nil\n}\n"
	second = "func Second() error {\n\tother()\n\treturn nil\n}\n"
)

func TestLines(t *testing.T) {
	old := header + first + second
	edit := func(from, to string) string { return strings.Replace(old, from, to, 1) }
	// want gives the places of First's five statements, and then of Second's return.
	for name, c := range map[string]struct{ now, want string }{
		"unchanged":           {old, "4 5 6 7 8 12"},
		"comment above":       {edit("func First", "// One.\n// Two.\nfunc First"), "6 7 8 9 10 14"},
		"Windows spelling":    {source.BOM + strings.ReplaceAll(old, "\n", "\r\n"), "4 5 6 7 8 12"},
		"edited line":         {edit("finish(a, b)", "finish(a, c)"), "4 5 6 7* 8 12"},
		"replaced line":       {edit("finish(a, b)", "x := []int{1, 2}"), "4 5 6 0 8 12"},
		"deleted line":        {edit("\tprepare(a)\n", ""), "0 4 5 6 7 11"},
		"one twin deleted":    {edit("\twork()\n", ""), "4 0 0 6 7 11"},
		"one twin edited":     {edit("\twork()\n", "\twork(1)\n"), "4 5* 6 7 8 12"},
		"functions swapped":   {header + second + first, "8 9 10 11 12 5"},
		"function renamed":    {edit("First", "Premier"), "4 5 6 7 8 12"},
		"function deleted":    {header + second, "0 0 0 0 0 5"},
		"function replaced":   {header + "func Third() error {\n\tunrelated()\n\treturn nil\n}\n" + second, "0 0 0 0 0 9"},
		"copy pasted above":   {header + strings.Replace(first, "First", "Copy", 1) + first + second, "11 12 13 14 15 19"},
		"half-typed brace":    {edit("\tfinish", "\tif a {\n\tfinish"), "4 5 6 8 9 13"},
		"half-typed function": {edit("func First", "fun First"), "4 5 6 7 8 12"},
		"lines swapped":       {edit("\tfinish(a, b)\n\treturn nil\n", "\treturn nil\n\tfinish(a, b)\n"), "4 5 6 8 7 12"},
		"wrapped in an if":    {edit("\tfinish(a, b)\n", "\tif ok {\n\t\tfinish(a, b)\n\t}\n"), "4 5 6 8 10 14"},
		"commented out":       {edit("\tfinish(a, b)\n", "/*\n\tfinish(a, b)\n*/\n"), "4 5 6 0 10 14"},
		"emptied":             {"", "0 0 0 0 0 0"},
	} {
		m := Lines(version(old), version(c.now))
		var got []string
		for _, line := range []int{4, 5, 6, 7, 8, 12} {
			got = append(got, fmt.Sprint(m.Of(line).Line)+map[bool]string{true: "*"}[m.Of(line).Edited])
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %v, want %s", name, got, c.want)
		}
	}
}

func TestSimilarLinesThatSwapKeepTheirOwnNumbers(t *testing.T) {
	m := Lines(version("package p\nfunc F() {\n\tsleep(10)\n\tsleep(30)\n}\n"), version("package p\nfunc F() {\n\tsleep(30)\n\tsleep(10)\n}\n"))
	if m.Of(3) != (Place{Line: 4}) || m.Of(4) != (Place{Line: 3}) {
		t.Error(m)
	}
}

// However a file is edited, a line that is followed has the same text in the same
// function, and no two share a place. Lines that are unlike all others are never lost.
func TestRandomEditsNeverMisplaceALine(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		serial := 0
		statement := rapid.Custom(func(t *rapid.T) string {
			serial++
			return rapid.SampledFrom([]string{"\twork()", "\ti++", "", fmt.Sprintf("\tunique%d()", serial)}).Draw(t, "statement")
		})
		bodies := rapid.SliceOfN(rapid.SliceOfN(statement, 0, 12), 1, 4).Draw(t, "bodies")
		render := func(order []int) Version {
			text := header
			for _, i := range order {
				text += strings.Join(slices.Concat([]string{fmt.Sprintf("func F%d() {", i)}, bodies[i], []string{"}\n"}), "\n")
			}
			return version(text)
		}
		order := []int{0, 1, 2, 3}[:len(bodies)]
		old := render(order)
		for i := range bodies {
			// One stretch of each function is replaced.
			from := rapid.IntRange(0, len(bodies[i])).Draw(t, "from")
			to := rapid.IntRange(from, len(bodies[i])).Draw(t, "to")
			bodies[i] = slices.Replace(slices.Clone(bodies[i]), from, to, rapid.SliceOfN(statement, 0, 3).Draw(t, "typed")...)
		}
		now := render(rapid.Permutation(order).Draw(t, "order"))

		taken := map[int]bool{}
		for line, place := range Lines(old, now) {
			text := old.Text.Line(line)
			if place.Line == 0 {
				if strings.Contains(text, "unique") && strings.Contains(now.Text.String(), text) {
					t.Fatalf("%s was lost", text)
				}
				continue
			}
			before, _ := old.Outline.At(line)
			after, _ := now.Outline.At(place.Line)
			if taken[place.Line] || before.Name != after.Name || place.Edited == (text == now.Text.Line(place.Line)) {
				t.Fatalf("line %d went to %+v\n%s\n%s", line, place, old.Text, now.Text)
			}
			taken[place.Line] = true
		}
	})
}
