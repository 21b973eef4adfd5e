package golang

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/google/pprof/profile"

	"linecost/internal/model"
	"linecost/internal/units"
)

const (
	// shortestTimed is the mean time between probes, in ns, below which a probe's
	// own cost and jitter outweigh the line's.
	shortestTimed = 200
	// tolerableOverhead is the share of the function's time that probes on such
	// lines may cost before sampling is worth another run.
	tolerableOverhead = 0.01
	// fewestToRefine is the number of samples below which they are no better than probes.
	fewestToRefine = 20
)

// timeFunction measures each statement of one function.
func (r *run) timeFunction(ctx context.Context) (*model.Profile, error) {
	function := r.job.Function
	p, failed, err := r.runProbed(ctx, []string{function.File}, true, func(line int) bool { return line == function.Line })
	if failure, rejected := errors.AsType[*buildFailure](err); rejected {
		return r.sampleInstead(ctx, failure)
	} else if p == nil {
		return failed, err
	}
	if p.out.counts.sites[0].Hits == 0 {
		rec := r.newRecord(p.out)
		if rec.probesStarted(p.out) {
			rec.neverEntered(p.out)
		}
		return rec.Profile, nil
	}

	t := newTiming(p)
	beside := &cleanSamples{p.out.samples, func(*profile.Sample) float64 { return 1 }}
	if !t.needsSamples() {
		return t.record(beside, false).Profile, nil
	}
	if r.work.isProgram() || p.failed() {
		rec := t.record(beside, true)
		if t.canRefine(beside.samples) {
			rec.Warn("lines too fast for a probe were sampled with the probes in place, which inflates them; " +
				"a passing test or benchmark as the driver gives truer times")
		}
		return rec.Profile, nil
	}

	preview := t.record(beside, false).Profile
	r.job.Preview(preview)
	clean, err := p.sampleUnmodified(ctx, func(s *samples) bool { return t.samplesInside(s) >= ampleSamples })
	if clean == nil {
		return preview, err
	}
	return t.record(clean, true).Profile, nil
}

// timing combines the probes' times with samples.
type timing struct {
	*probed
	// fast holds the lines that are too fast for a probe.
	fast map[int]bool
}

func newTiming(p *probed) *timing {
	laps, longest := map[int]int64{}, map[int]int64{}
	for i, timer := range p.out.counts.sites {
		line := p.sites[i].Span.Line
		laps[line] += timer.Laps
		longest[line] = max(longest[line], timer.Self, timer.Total)
	}
	t := &timing{probed: p, fast: map[int]bool{}}
	for line := range laps {
		t.fast[line] = longest[line] < shortestTimed*laps[line]
	}
	return t
}

func (t *timing) needsSamples() bool {
	var fastLaps, measured int64
	for i, timer := range t.out.counts.sites {
		measured += max(0, timer.Self)
		if t.fast[t.sites[i].Span.Line] && !t.isEntry(i) {
			fastLaps += timer.Laps
		}
	}
	// Such a line is wrong by about a probe's cost on each lap.
	return float64(fastLaps*t.out.counts.probeCost) > tolerableOverhead*float64(measured)
}

func (t *timing) isEntry(site int) bool { return t.sites[site].Entry && !t.sites[site].Literal }

func (t *timing) samplesInside(s *samples) int64 {
	var count int64
	for _, sample := range s.stacks {
		if len(t.sitesIn(sample)) > 0 {
			count += sample.Value[0]
		}
	}
	return count
}

func (t *timing) canRefine(s *samples) bool { return t.samplesInside(s) >= fewestToRefine }

// record builds the profile. Samples always supply callees; if refine is set and
// there are enough, they also supply the time of the fast lines.
func (t *timing) record(from *cleanSamples, refine bool) *record {
	rec := t.newRecord(t.out, append([]model.Metric{
		model.NewMetric(model.Time, model.Measured),
		model.NewMetric(model.Hits, model.Measured),
		model.NewMetric(model.Calls, model.Measured),
	}, sampledMetrics()...)...)
	rec.focusOnFunction()
	rec.addSamples(from.samples, func(sample *profile.Sample) float64 {
		if len(t.sitesIn(sample)) == 0 {
			return 0
		}
		return from.scale(sample)
	})

	refined := refine && t.canRefine(from.samples)
	sampledSelf, sampledTotal := t.sampledTimes(from)
	for i, timer := range t.out.counts.sites {
		if timer.Hits == 0 {
			continue
		}
		counter := rec.counter(t.sites[i], timer.Hits)
		self, total := max(0, timer.Self), timer.Total
		switch fast := t.fast[t.sites[i].Span.Line]; {
		case fast && refined:
			self, total, counter.Basis = int64(math.Round(sampledSelf[i])), int64(math.Round(sampledTotal[i])), model.Sampled
		case t.isEntry(i):
			self, total = 0, 0 // No code of the user's runs between this probe and the next.
		case fast:
			counter.Swamped = true
		}
		counter.Self[0] = self
		if total > self {
			counter.Total = slices.Clone(counter.Self)
			counter.Total[0] = total
		}
		rec.Counters = append(rec.Counters, counter)
	}
	t.warn(rec, from.samples, refine, refined)
	return rec
}

func (t *timing) sampledTimes(from *cleanSamples) (self, total []float64) {
	self, total = make([]float64, len(t.sites)), make([]float64, len(t.sites))
	for _, sample := range from.samples.stacks {
		sites := t.sitesIn(sample)
		if len(sites) == 0 {
			continue
		}
		cost := float64(sample.Value[0]) * from.samples.weight * from.scale(sample)
		self[sites[0]] += cost
		slices.Sort(sites)
		for _, site := range slices.Compact(sites) {
			total[site] += cost
		}
	}
	return self, total
}

func (t *timing) warn(rec *record, s *samples, attempted, refined bool) {
	inside := t.samplesInside(s)
	swamped := fmt.Sprintf("lines marked ? take under %d ns a hit, too little for a probe that costs %d ns", shortestTimed, t.out.counts.probeCost)
	switch {
	case refined && inside < fewSamples:
		rec.Warn(fmt.Sprintf("lines marked ~ rest on only %s; a benchmark as the driver gives more", units.Plural(inside, "sample")))
	case !refined && attempted:
		rec.Warn(swamped + ", and too few samples fell in the function to do better; a benchmark as the driver gives more")
	case !refined && t.needsSamples():
		rec.Warn(swamped + ", and sampling has not refined them")
	}
	if untimed := t.out.counts.untimedCalls; untimed > 0 {
		rec.Warn(fmt.Sprintf("%s were counted but not timed, because too many goroutines were in the function at once", units.Plural(untimed, "call")))
	}
}
