package golang

import (
	"math"
	"testing"

	"github.com/google/pprof/profile"

	"linecost/internal/model"
	"linecost/profiling/internal/runner/golang/agent/layout"
	"linecost/profiling/internal/runner/golang/rewrite"
)

const ms = 1_000_000

// recorded stands for a run in which site i, on line i+1, had these timers.
func recorded(timers ...layout.Timer) *probed {
	p := &probed{out: &outcome{counts: &counts{sites: timers, probeCost: 30}}}
	for i := range timers {
		p.sites = append(p.sites, rewrite.Site{Path: "/p.go", Span: model.Span{Line: i + 1}, LastLine: i + 1})
	}
	p.owners = lineOwners(p.sites)
	return p
}

// fastLine is hit ten million times at 2 ns, and has this much time in long laps.
func fastLine(long int64) layout.Timer {
	return layout.Timer{Hits: 10e6, Laps: 10e6, Self: 20*ms + long, Total: 20*ms + long, LongLaps: 10, Long: long, LongTotal: long}
}

// samplesOf gives site i this many samples, of 1 ms each.
func samplesOf(counts ...int64) *samples {
	s := &samples{weight: ms}
	for i, count := range counts {
		line := profile.Line{Function: &profile.Function{Filename: "/p.go"}, Line: int64(i + 1)}
		s.stacks = append(s.stacks, &profile.Sample{Value: []int64{count}, Location: []*profile.Location{{Line: []profile.Line{line}}}})
	}
	return s
}

func TestWhichTimeALineGets(t *testing.T) {
	sampled := siteTime{25 * ms, 25 * ms, model.Sampled, false}
	recursive := layout.Timer{Hits: 1e6, Laps: 2e6, Self: 150 * ms, Total: 450 * ms, LongLaps: 30, Long: 120 * ms, LongTotal: 240 * ms}
	for name, c := range map[string]struct {
		line, neighbour layout.Timer
		want            siteTime
	}{
		"slow":                        {layout.Timer{Hits: 10, Laps: 10, Self: 9000, Total: 9000}, fastLine(0), siteTime{self: 9000, total: 9000}},
		"fast":                        {fastLine(0), fastLine(0), sampled},
		"fast with a rare wait":       {fastLine(200 * ms), fastLine(0), siteTime{self: 200 * ms, total: 200 * ms}},
		"a stall that samples saw":    {fastLine(10 * ms), fastLine(0), sampled},
		"on a busy machine":           {fastLine(350 * ms), fastLine(280 * ms), sampled},
		"a wait on a busy machine":    {fastLine(900 * ms), fastLine(300 * ms), siteTime{self: 600 * ms, total: 600 * ms}},
		"recursion on a busy machine": {recursive, layout.Timer{Hits: 2e6, Laps: 2e6, Self: 150 * ms, LongLaps: 30, Long: 120 * ms}, sampled},
	} {
		if got := newTiming(recorded(c.line, c.neighbour)).times(unscaled(samplesOf(25, 25)))[0]; got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}

func TestAStallThatDoesNotRecurIsChance(t *testing.T) {
	timing := newTiming(recorded(fastLine(200*ms), fastLine(0)))
	timing.confirmStalls(recorded(fastLine(0), fastLine(0)).out.counts)
	if got := timing.times(unscaled(samplesOf(25, 25)))[0]; got.self != 25*ms {
		t.Errorf("%+v", got)
	}
}

func TestOneInterruptDoesNotMakeALineHot(t *testing.T) {
	quiet := layout.Timer{Hits: 12, Laps: 12, Self: 60, Total: 60}
	timing := newTiming(recorded(layout.Timer{Hits: 12, Laps: 12, Self: 21_060, Total: 21_060, LongLaps: 1, Long: 21_000, LongTotal: 21_000}, quiet))
	timing.confirmStalls(recorded(quiet, quiet).out.counts)
	if got := timing.times(nil)[0]; got != (siteTime{self: 60, total: 60, swamped: true}) {
		t.Errorf("%+v", got)
	}
}

func TestRepeatsAreScaledToTheFirstRun(t *testing.T) {
	hits := func(counts ...int64) (timers []layout.Timer) {
		for _, count := range counts {
			timers = append(timers, layout.Timer{Hits: count})
		}
		return timers
	}
	// The first line recurs, the second runs once, and the third calls something that does.
	p := recorded(hits(5, 5, 5)...)
	p.second = &counts{sites: hits(10, 5, 10)}
	factors := p.factors(samplesOf(9, 30, 100), samplesOf(1000, 30, 200), 100)
	for site, want := range []float64{0.01, 1, 0.5} {
		if math.Abs(factors[site]-want) > 1e-9 {
			t.Errorf("site %d has the factor %v, want %v", site, factors[site], want)
		}
	}
}
