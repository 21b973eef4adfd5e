package report

import (
	"strings"
	"testing"

	"linecost/internal/annotate"
	"linecost/internal/model"
	"linecost/internal/units"
)

const hostile = "evil\x1b]0;title\a\u202e"

func newResult() *annotate.Result {
	b := model.NewBuilder(model.NewMetric(model.Time, model.Measured), model.NewMetric(model.Hits, model.Measured))
	b.Provenance = model.Provenance{Function: hostile, Via: hostile}
	b.Warn(hostile)
	file := b.AddFile(model.File{Path: hostile + ".go", Own: true, Text: model.KnownText("package p\nfunc F() {\n\ta()\n\tb()\n\tc() // " + hostile + "\n}\n")})
	function := b.AddFunction(model.Function{Name: "F", File: file, Line: 2})
	at := func(line int) model.Site {
		return model.Site{File: file, Function: function, Span: model.Span{Line: line}}
	}
	b.Counters = []model.Counter{
		{Site: at(3), Self: []int64{880, 1}, Total: []int64{990, 1}},
		{Site: at(4), Self: []int64{119, 2000}, Basis: model.Sampled},
		{Site: at(5), Self: []int64{1, 1}, Swamped: true},
	}
	return annotate.NewResult(model.Seal(b.Profile))
}

func TestLabelsSayHowEachNumberWasGot(t *testing.T) {
	for sort, want := range map[string][]rowLabels{
		"":     {{"880 ns 88%", "990 ns 99%", "measured", "a()"}, {"~119 ns 12%", "", "sampled", "b()"}, {"1 ns? <1%", "", "measured", "c() // " + units.Printable(hostile)}},
		"hits": {{"2.0k 100%", "", "measured", "b()"}},
	} {
		document, err := NewDocument(newResult(), Selection{Sort: sort, Labels: true})
		if err != nil {
			t.Fatal(err)
		}
		for i, labels := range want {
			if got := *document.Lines[i].Labels; got != labels {
				t.Errorf("got %+v, want %+v", got, labels)
			}
		}
	}
}

func TestUsersTextNeverControlsTheTerminal(t *testing.T) {
	var out strings.Builder
	p := NewPrinter(&out, false)
	p.Run(newResult())
	if err := p.Table(newResult(), false, Selection{}); err != nil || p.Flush() != nil {
		t.Fatal(err)
	}
	if strings.ContainsAny(out.String(), "\x1b\a\u202e") || !strings.Contains(out.String(), "c() // evil") {
		t.Errorf("%q", &out)
	}
}
