package page

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"linecost/internal/annotate"
	"linecost/internal/model"
	"linecost/internal/report/page/test/sample"
)

func resultOf(t testing.TB, p *model.Profile) *annotate.Result {
	t.Helper()
	if err := p.Validate(); err != nil {
		t.Fatal(err)
	}
	return annotate.NewResult(model.Seal(p))
}

func pageOf(t *testing.T, p *model.Profile) string {
	t.Helper()
	var html strings.Builder
	if err := Write(&html, resultOf(t, p)); err != nil {
		t.Fatal(err)
	}
	return html.String()
}

func between(html, start, end string) string {
	_, rest, _ := strings.Cut(html, start)
	inside, _, _ := strings.Cut(rest, end)
	return inside
}

func TestPolicyAdmitsOnlyThePagesOwnScriptAndStyle(t *testing.T) {
	html := pageOf(t, sample.Stacks())
	want := fmt.Sprintf("default-src 'none'; script-src %s; style-src %s; base-uri 'none'; form-action 'none'",
		hash(between(html, `<script type="module">`, "</script>")), hash(between(html, "<style>", "</style>")))
	if got := between(html, `"Content-Security-Policy" content="`, `"`); got != want {
		t.Errorf("the policy is\n%s\nwant\n%s", got, want)
	}
	if found := regexp.MustCompile(`(?m)https?:|\s(src|href|style)=|^import |^export `).FindString(html); found != "" {
		t.Errorf("the page has %q", found)
	}
}

func TestEveryModuleIsInTheScript(t *testing.T) {
	entries, err := assets.ReadDir("assets")
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range entries {
		if name := entry.Name(); !strings.HasSuffix(name, ".html") && !strings.Contains(script+style, moduleSyntax.ReplaceAllString(join(name), "")) {
			t.Errorf("%s is not in the page", name)
		}
	}
}

func TestHostileTextStaysText(t *testing.T) {
	html := pageOf(t, sample.Unsafe())
	for text, want := range map[string]int{"<script": 2, "</script": 2, "<!--": 0, "<img": 0, "\u2028": 0, "\x1b": 0} {
		if got := strings.Count(html, text); got != want {
			t.Errorf("%q occurs %d times, want %d", text, got, want)
		}
	}
	if !utf8.ValidString(html) {
		t.Error("the page is not UTF-8")
	}
	var got struct{ Files []file }
	if err := json.Unmarshal([]byte(between(html, `id="data">`, "</script>")), &got); err != nil {
		t.Fatal(err)
	}
	if f := got.Files[0]; f.Path != strings.ToValidUTF8(sample.Hostile, "\uFFFD") || strings.Contains(f.Label, "\u202e") {
		t.Errorf("want the path as spelled and a label without controls, got %q and %q", f.Path, f.Label)
	}
}

func TestHeading(t *testing.T) {
	p := sample.Stacks()
	p.Provenance.Target = "."
	if got := between(pageOf(t, p), "<h1>", "</h1>"); got != "Workspace" {
		t.Errorf("with no package, the heading is %q", got)
	}
	p.Files[0].Path, p.Functions[0].Package = "main.go", "example.com/app"
	if got := between(pageOf(t, p), "<h1>", "</h1>"); got != "example.com/app" {
		t.Errorf("with a package, the heading is %q", got)
	}
}

func TestLinesFindTheirFunctionAmongNamesakes(t *testing.T) {
	p := sample.Stacks()
	p.Functions[1].Name, p.Functions[2].Name = "init", "init"
	d := newData(resultOf(t, p))
	got := map[int]int{}
	for row, line := range d.Lines.Line {
		got[line] = d.Functions.Line[d.Lines.Function[row]]
	}
	if diff := cmp.Diff(map[int]int{4: 3, 5: 3, 9: 8, 10: 8, 16: 15, 17: 15, 104: 100}, got); diff != "" {
		t.Error(diff)
	}
}

func TestEmbeddedSource(t *testing.T) {
	huge := strings.Repeat(strings.Repeat("x", 99)+"\n", sourceBudget/100+1)
	for name, test := range map[string]struct {
		change func(*model.Profile)
		want   []string
	}{
		"own files whole, and libraries where they ran": {func(*model.Profile) {}, []string{"1-18", "94-110"}},
		"no text": {
			func(p *model.Profile) {
				p.Files[0].Text = nil
				p.Files[1].Text = func() (string, error) { return "", errors.New("damaged") }
			},
			[]string{"The session does not hold this file's text.", "The session does not hold this file's text."},
		},
		"a huge own file is cut to where it ran": {func(p *model.Profile) { p.Files[0].Text = model.KnownText(huge) }, []string{"1-23", "94-110"}},
		"lines past the end":                     {func(p *model.Profile) { p.Files[1].Text = model.KnownText("short\n") }, []string{"1-18", "No line of this file has results."}},
		"over the budget": {
			func(p *model.Profile) {
				p.Files[1].Text = model.KnownText(huge)
				for line := 1; line < sourceBudget/100; line += contextLines {
					p.Locations = append(p.Locations, model.Location{Sites: []model.Site{{File: 1, Function: model.None, Span: model.Span{Line: line}}}})
				}
			},
			[]string{"1-18", "This file's text is left out to keep the page small; linecost annotate shows it."},
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := sample.Stacks()
			test.change(p)
			var got []string
			for _, f := range newFiles(resultOf(t, p)) {
				held := f.Absence
				for _, e := range f.Excerpts {
					held += fmt.Sprintf("%d-%d", e.First, e.First+len(e.Lines)-1)
				}
				got = append(got, held)
			}
			if diff := cmp.Diff(test.want, got); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestLongLinesAreCutBetweenCharacters(t *testing.T) {
	if got := shorten("aéé", 4); got != "aé…" {
		t.Errorf("got %q", got)
	}
}

func BenchmarkWrite(b *testing.B) {
	result := resultOf(b, sample.Large(100_000))
	for b.Loop() {
		if err := Write(io.Discard, result); err != nil {
			b.Fatal(err)
		}
	}
}
