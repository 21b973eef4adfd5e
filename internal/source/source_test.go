package source

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"linecost/internal/testenv/property"
)

const sample = `package main

type T[K any] struct{}

// M is a method.
func (t *T[K]) M() int {
	x := 1
	return x
}

func main() { println("}") }

func TestNot(t *T[int]) {
	if t != nil {
		t.M()
	}
}
`

func TestGoOutline(t *testing.T) {
	want := []Function{{"T.M", Ordinary, 6, 9, 2}, {"main", Program, 11, 11, 1}, {"TestNot", Ordinary, 13, 17, 2}}
	for _, text := range []string{sample, BOM + strings.ReplaceAll(sample, "\n", "\r\n"), strings.Replace(sample, "// M is a method.", "//line x.y:90", 1)} {
		if diff := cmp.Diff(want, Parse("a.go", NewText(text)).Functions); diff != "" {
			t.Error(diff)
		}
	}
}

func TestACursorInTheDocCommentIsInTheFunction(t *testing.T) {
	text := NewText(sample)
	for line, want := range map[int]string{1: "", 4: "", 5: "T.M", 8: "T.M", 10: "", 99: ""} {
		if got, _ := Parse("a.go", text).Around("a.go", text, line); got.Name != want {
			t.Errorf("line %d is in %q, want %q", line, got.Name, want)
		}
	}
}

func TestGoKinds(t *testing.T) {
	for declaration, want := range map[string]Kind{
		"TestA(t *testing.T)": Test, "Test(t *testing.T)": Test, "Testify(t *testing.T)": Ordinary, "TestMain(m *testing.M)": Ordinary,
		"FuzzA(f *testing.F)": Test, "Benchmark_a(b *testing.B)": Benchmark, "ExampleA()": Example, "TestHelper(a, b int)": Ordinary, "main()": Ordinary,
	} {
		if got := Parse("a_test.go", NewText("package main\nfunc "+declaration+" {}")).Functions[0].Kind; got != want {
			t.Errorf("%s is a %s, want %s", declaration, got, want)
		}
	}
}

func TestOutlineSurvivesHalfTypedCode(t *testing.T) {
	for _, typed := range []string{"if x {", "y := `", `y := "`, "/*", "go func(", "}}}", "for i := range", "x.", "switch { case"} {
		outline := Parse("a.go", NewText(strings.Replace(sample, "x := 1", typed, 1)))
		var got []string
		for _, function := range outline.Functions {
			got = append(got, function.Name)
		}
		if !slices.Equal(got, []string{"T.M", "main", "TestNot"}) || outline.Functions[2].Line != 13 || outline.Functions[0].Statements < 2 {
			t.Errorf("after %s: %+v", typed, outline)
		}
	}
}

func TestAnyTextHasAnOrderedOutline(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		from := rapid.IntRange(0, len(sample)).Draw(t, "from")
		to := rapid.IntRange(from, len(sample)).Draw(t, "to")
		text := NewText(sample).Replace(from, to, rapid.StringMatching("[{}()`\"\nfunc a]{0,8}").Draw(t, "typed"))
		last := 1
		for _, function := range Parse("a.go", text).Functions {
			if function.Line < last || function.EndLine < function.Line || function.EndLine > text.LineCount() {
				t.Fatalf("%+v in\n%s", function, text)
			}
			last = function.EndLine
		}
		if len(CodeLines("a.go", text)) != text.LineCount()+1 {
			t.Fatal("CodeLines has the wrong length")
		}
	})
}

func TestPositions(t *testing.T) {
	text := NewText("é😀x\r\nb")
	for _, c := range [][2]int{
		{text.Character(1, 7, UTF16), 3}, {text.Character(1, 7, UTF8), 6}, {text.Character(1, 99, UTF16), 4}, {text.Character(1, 5, UTF8), 2},
		{text.Character(9, 3, UTF16), 0}, {text.Offset(1, 3, UTF16), 6}, {text.Offset(1, 99, UTF8), 7}, {text.Offset(2, 0, UTF8), 9}, {text.Offset(5, 0, UTF8), 10},
	} {
		if c[0] != c[1] {
			t.Errorf("got %d, want %d", c[0], c[1])
		}
	}
}

func TestOffsetUndoesCharacter(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		before, after := rapid.StringMatching("[aé世😀\t]*").Draw(t, "before"), rapid.StringMatching("[aé世😀]*").Draw(t, "after")
		encoding, text := Encoding(rapid.IntRange(0, 1).Draw(t, "encoding")), NewText("top\n"+before+after+"\r\n")
		if got := text.Offset(2, text.Character(2, len(before)+1, encoding), encoding); got != len("top\n"+before) {
			t.Fatalf("offset %d", got)
		}
	})
}
