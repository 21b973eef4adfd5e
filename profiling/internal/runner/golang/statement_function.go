package golang

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/google/pprof/profile"

	"linecost/internal/model"
	"linecost/internal/source"
	"linecost/internal/units"
	"linecost/profiling/internal/runner/golang/agent/layout"
)

// fewestToRefine is the number of samples below which they are no better than probes.
const fewestToRefine = 20

// timeFunction measures each statement of one function.
func (r *run) timeFunction(ctx context.Context) (*model.Profile, error) {
	function := r.job.Function
	p, failed, err := r.runProbed(ctx, []string{function.File}, true, func(line int) bool { return line == function.Line })
	if failure, rejected := errors.AsType[*buildFailure](err); rejected {
		return r.sampleInstead(ctx, failure)
	} else if p == nil {
		return failed, err
	}
	if !slices.ContainsFunc(p.out.counts.sites, func(timer layout.Timer) bool { return timer.Hits > 0 }) {
		rec := r.newRecord(p.out)
		if rec.probesStarted(p.out) {
			rec.neverEntered(p.out)
		}
		return rec.Profile, nil
	}

	t, beside := newTiming(p), unscaled(p.out.samples)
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
	if t.hasStalls() {
		if second := p.twice(ctx); second != nil {
			t.confirmStalls(second)
		}
	}
	return t.record(clean, true).Profile, nil
}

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

	var refining *cleanSamples
	if refine && t.canRefine(from.samples) {
		refining = from
	}
	for i, spent := range t.times(refining) {
		hits := t.out.counts.sites[i].Hits
		if hits == 0 {
			continue
		}
		counter := rec.counter(t.sites[i], hits)
		counter.Self[0], counter.Basis, counter.Swamped = spent.self, spent.basis, spent.swamped
		if spent.total > spent.self {
			counter.Total = slices.Clone(counter.Self)
			counter.Total[0] = spent.total
		}
		rec.Counters = append(rec.Counters, counter)
	}
	t.warn(rec, from.samples, refine, refining != nil)
	return rec
}

func (t *timing) warn(rec *record, s *samples, attempted, refined bool) {
	inside := t.samplesInside(s)
	swamped := fmt.Sprintf("lines marked ? take under %d ns a hit, too little for a probe that costs %d ns", shortestTimed, t.out.counts.probeCost)
	remedy := "a benchmark as the driver gives more"
	if t.work.Kind == source.Benchmark {
		remedy = "an idle machine, or a benchmark that spends more of its time here, gives more"
	}
	switch {
	case refined && inside < fewSamples:
		rec.Warn(fmt.Sprintf("lines marked ~ rest on only %s; %s", units.Plural(inside, "sample"), remedy))
	case !refined && attempted:
		rec.Warn(swamped + ", and too few samples fell in the function to do better; " + remedy)
	case !refined && t.needsSamples():
		rec.Warn(swamped + ", and sampling has not refined them")
	}
	if refined && t.noise() > int64(t.out.Duration)/3 {
		rec.Warn("the machine was busy, so measured times are inflated, and a rare wait on a line marked ~ may have been missed")
	}
	if untimed := t.out.counts.untimedCalls; untimed > 0 {
		rec.Warn(fmt.Sprintf("%s were counted but not timed, because too many goroutines were in the function at once", units.Plural(untimed, "call")))
	}
}
