package page

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"linecost/internal/model"
	"linecost/internal/report/page/test/sample"
)

// folded returns a graph's own costs, by the path of names below the whole.
func folded(f *flame, metric int) map[string]int64 {
	costs := map[string]int64{}
	for leaf, value := range f.Graphs[metric].Values {
		path := ""
		for node := f.Leaves[leaf]; node != 0; node -= f.Up[node] {
			name, _, _ := strings.Cut(f.Frames[f.Frame[node]].Name, ": ")
			path = strings.TrimSuffix(name+";"+path, ";")
		}
		if value != 0 {
			costs[path] = value
		}
	}
	return costs
}

func changed(p *model.Profile, change func(*model.Profile)) *model.Profile {
	change(p)
	return p
}

func TestFlame(t *testing.T) {
	const ms = 1_000_000
	for name, test := range map[string]struct {
		profile *model.Profile
		metric  int
		want    map[string]int64
		note    string
	}{
		"stacks merge by function": {sample.Stacks(), 0, map[string]int64{
			"main;parse;sort.Strings": 40 * ms, "main;parse": 20 * ms, "main;render;sort.Strings": 25 * ms, "main;render": 5 * ms,
			"(no source line)": 10 * ms,
		}, ""},
		"inlined calls are frames": {changed(sample.Stacks(), func(p *model.Profile) {
			p.Locations[0].Sites = append(p.Locations[0].Sites, p.Locations[1].Sites...)
			p.Stacks = []model.Stack{{Locations: []int{0}, Values: []int64{1, 0}}}
		}), 0, map[string]int64{"parse;sort.Strings": 1}, ""},
		"counters are lines of their function": {sample.Counters(), 0, map[string]int64{
			"parse;9": 20 * ms, "parse;10": 40 * ms, "parse;11": 20 * ms, "parse;12": 20 * ms,
		}, "no call stacks"},
		"a line's hits are its first statement's": {changed(sample.Counters(), func(p *model.Profile) {
			second := p.Counters[1]
			second.Column, second.Self = 20, []int64{0, 99, 0, 0}
			p.Focus, p.Counters = nil, []model.Counter{second, p.Counters[1]}
		}), 1, map[string]int64{"parse;9": 3}, "no call stacks"},
		"calls are the function's": {sample.Focused(), 2, map[string]int64{"parse": 3}, "calls has no call stacks"},
		"samples start at the focus": {sample.Focused(), 3, map[string]int64{
			"parse;10;sort.Strings": 30 * ms, "parse;9;render": 30 * ms, "parse;9": 10 * ms,
		}, ""},
		"samples shrink to fit a line, and never grow": {sample.Focused(), 0, map[string]int64{
			"parse;9;render": 15 * ms, "parse;9": 5 * ms, "parse;10;sort.Strings": 30 * ms, "parse;10": 10 * ms,
			"parse;11": 20 * ms, "parse;12": 20 * ms,
		}, "fitted"},
		"recursion falls to the innermost line": {changed(sample.Focused(), func(p *model.Profile) {
			p.Stacks = []model.Stack{{Locations: append(p.Stacks[0].Locations, p.Stacks[1].Locations...), Values: []int64{0, 0, 0, 1}}}
		}), 3, map[string]int64{"parse;10;sort.Strings": 1}, ""},
		"a stack outside the focus has no line": {changed(sample.Focused(), func(p *model.Profile) {
			p.Stacks = []model.Stack{{Locations: p.Stacks[0].Locations[:1], Values: []int64{0, 0, 0, 1}}}
		}), 3, map[string]int64{"parse;(no source line)": 1}, ""},
		"negative costs are noted": {changed(sample.Stacks(), func(p *model.Profile) { p.Stacks[1].Values[1] = -1 }), 1,
			map[string]int64{"main;parse": -1, "main;render;sort.Strings": 3000}, "Negative costs"},
		"peaks are not summed": {changed(sample.Stacks(), func(p *model.Profile) { p.Metrics[1].Peak = true }), 1, map[string]int64{}, "do not add up"},
		"an empty metric":      {sample.Counters(), 3, map[string]int64{}, "Choose another metric"},
		"coverage":             {sample.Coverage(), 0, map[string]int64{}, "linecost run --mode time-flame"},
		"a failed run":         {sample.Failed(), 0, map[string]int64{}, "ended before"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFlame(resultOf(t, test.profile))
			if diff := cmp.Diff(test.want, folded(f, test.metric)); diff != "" {
				t.Error(diff)
			}
			if note := f.Graphs[test.metric].Note; !strings.Contains(note, test.note) || (test.note == "") != (note == "") {
				t.Errorf("the note is %q, want %q in it", note, test.note)
			}
		})
	}
}

func TestFlameAddsUpToTheTables(t *testing.T) {
	for _, p := range []*model.Profile{sample.Stacks(), sample.Focused(), sample.Deep(), sample.Large(2000)} {
		result := resultOf(t, p)
		for m, g := range newFlame(result).Graphs {
			var sum int64
			for _, value := range g.Values {
				sum += value
			}
			if metric := result.Table.Metrics[m]; sum != metric.Total {
				t.Errorf("%s: the graph has %d, and the table %d", metric.Name, sum, metric.Total)
			}
		}
	}
}

func TestCallsThatRestOnFewSamplesSaySo(t *testing.T) {
	p := sample.Focused()
	p.Metrics[2] = model.NewMetric(model.Samples, model.Sampled)
	p.Stacks[0].Values[2] = 3
	if note := newFlame(resultOf(t, p)).Graphs[0].Note; !strings.Contains(note, "only 3 CPU samples") {
		t.Errorf("the note is %q", note)
	}
}

func TestAFunctionWithNoFirstLineOpensWhereItRan(t *testing.T) {
	p := sample.Deep()
	p.Functions[3].Line = 0
	for _, f := range newFlame(resultOf(t, p)).Frames {
		if f.Name == "sort.Strings" && f.place == (place{1, 104}) {
			return
		}
	}
	t.Error("no frame opens sort.Strings at line 104")
}
