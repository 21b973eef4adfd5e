package golang

import (
	"math"
	"slices"

	"linecost/internal/model"
	"linecost/profiling/internal/runner/golang/agent/layout"
)

const (
	// shortestTimed is the mean time between probes, in ns, below which a probe's
	// own cost and jitter outweigh the line's.
	shortestTimed = 200
	// tolerableOverhead is the share of the function's time that probes on such
	// lines may cost before sampling is worth another run.
	tolerableOverhead = 0.01
)

// timing decides, line by line, between the probes' times and samples.
//
// A line that is usually fast may still stall: it waits now and then, or fills a
// cache once. Probes time those laps well and samples miss them, so such a line
// gets whichever is larger, its stalls or its samples. Their sum would count a
// stall that computes twice.
type timing struct {
	*probed
	// fast holds the lines whose usual lap is too short for a probe.
	fast map[int]bool
	// stalls holds, for each site on such a line, the long laps that are its own doing.
	stalls []int64
}

func newTiming(p *probed) *timing {
	t := &timing{probed: p, fast: map[int]bool{}}
	for line, sum := range t.byLine(p.out.counts) {
		short := sum.Laps - sum.LongLaps
		t.fast[line] = short > sum.LongLaps && sum.Self-sum.Long < shortestTimed*short
	}
	t.stalls = t.stallsIn(p.out.counts)
	return t
}

func (t *timing) byLine(c *counts) map[int]layout.Timer {
	lines := map[int]layout.Timer{}
	for i, timer := range c.sites {
		sum := lines[t.sites[i].Span.Line]
		addTimer(&sum, timer)
		lines[t.sites[i].Span.Line] = sum
	}
	return lines
}

func (t *timing) isFast(site int) bool { return t.fast[t.sites[site].Span.Line] }

func (t *timing) isEntry(site int) bool { return t.sites[site].Entry && !t.sites[site].Literal }

// stallsIn leaves out what a busy machine explains. Losing the processor strikes
// all lines in proportion to their time under probes, so the other fast lines
// show how much of it to expect.
func (t *timing) stallsIn(c *counts) []int64 {
	exposure := func(timer layout.Timer) float64 { return float64(max(1, timer.Self-timer.Long+timer.Laps*c.probeCost)) }
	stalls := make([]int64, len(c.sites))
	for i, timer := range c.sites {
		if !t.isFast(i) || timer.Long == 0 {
			continue
		}
		var rates []float64
		for j, other := range c.sites {
			if j != i && t.isFast(j) && other.Laps > 0 && 4*exposure(other) >= exposure(timer) {
				rates = append(rates, float64(other.Long)/exposure(other))
			}
		}
		var expected int64
		if slices.Sort(rates); len(rates) > 0 {
			expected = int64(rates[(len(rates)-1)/2] * exposure(timer))
		}
		if timer.Long > 2*expected {
			stalls[i] = timer.Long - expected
		}
	}
	return stalls
}

func (t *timing) hasStalls() bool { return slices.Max(t.stalls) > 0 }

// noise returns the time in fast lines' long laps that was put down to the machine.
func (t *timing) noise() (noise int64) {
	for i, timer := range t.out.counts.sites {
		if t.isFast(i) {
			noise += timer.Long - t.stalls[i]
		}
	}
	return noise
}

// confirmStalls keeps what a second run shows too: chance seldom strikes twice.
func (t *timing) confirmStalls(second *counts) {
	for i, stall := range t.stallsIn(second) {
		t.stalls[i] = min(t.stalls[i], stall)
	}
}

func (t *timing) needsSamples() bool {
	var fastLaps, measured int64
	for i, timer := range t.out.counts.sites {
		measured += max(0, timer.Self)
		if t.isFast(i) && !t.isEntry(i) {
			fastLaps += timer.Laps
		}
	}
	// Such a line is wrong by about a probe's cost on each lap.
	return float64(fastLaps*t.out.counts.probeCost) > tolerableOverhead*float64(measured)
}

// siteTime is what one site is shown to have cost.
type siteTime struct {
	self, total int64
	basis       model.Basis
	swamped     bool
}

// times returns each site's time. from is nil if there are no samples to use.
func (t *timing) times(from *cleanSamples) []siteTime {
	// trusted is the time that probes measured well.
	var trusted int64
	for i, timer := range t.out.counts.sites {
		if trusted += t.stalls[i]; !t.isFast(i) {
			trusted += max(0, timer.Self)
		}
	}
	sampled := t.sampledTimes(from)
	times := make([]siteTime, len(t.sites))
	for i, timer := range t.out.counts.sites {
		measured := siteTime{self: max(0, timer.Self), total: max(0, timer.Self, timer.Total)}
		switch {
		case t.isEntry(i) && (from == nil || !t.isFast(i)):
			// None of the user's code runs between this probe and the next.
		case !t.isFast(i):
			times[i] = measured
		case from == nil:
			chance := min(measured.self, timer.Long-t.stalls[i])
			measured.self, measured.total = measured.self-chance, measured.total-chance
			measured.swamped = 2*min(trusted, t.stalls[i]+measured.total-measured.self) <= measured.total
			times[i] = measured
		default:
			times[i] = sampled[i]
			stalled := min(trusted, t.stalls[i]+timer.LongTotal-timer.Long)
			if times[i].self = max(times[i].self, t.stalls[i]); stalled > times[i].total {
				times[i].total, times[i].basis = stalled, ""
			}
		}
	}
	return times
}

func (t *timing) sampledTimes(from *cleanSamples) []siteTime {
	if from == nil {
		return nil
	}
	times := slices.Repeat([]siteTime{{basis: model.Sampled}}, len(t.sites))
	for _, sample := range from.samples.stacks {
		sites := t.sitesIn(sample)
		if len(sites) == 0 {
			continue
		}
		cost := int64(math.Round(float64(sample.Value[0]) * from.samples.weight * from.scale(sample)))
		times[sites[0]].self += cost
		slices.Sort(sites)
		for _, site := range slices.Compact(sites) {
			times[site].total += cost
		}
	}
	return times
}
