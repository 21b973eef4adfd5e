package golang

import (
	"context"
	"errors"
	"fmt"
	"time"

	"linecost/internal/model"
	"linecost/internal/units"
)

const (
	// ampleSamples puts a line with a tenth of the time within about two points.
	ampleSamples = 200
	// samplingBudget is how long the last run of a repeated test may take.
	samplingBudget = 1500 * time.Millisecond
)

func sampledMetrics() []model.Metric {
	return []model.Metric{model.NewMetric(model.CPU, model.Sampled), model.NewMetric(model.Samples, model.Sampled)}
}

func hasAmple(s *samples) bool { return s.count() >= ampleSamples }

// sample takes CPU samples of the unmodified code.
func (r *run) sample(ctx context.Context) (*model.Profile, error) {
	binary, failed, err := r.buildOrExplain(ctx, &instrumentation{sampler: true})
	if failure, rejected := errors.AsType[*buildFailure](err); rejected {
		return nil, unsupportedToolchain(failure)
	} else if binary == "" {
		return failed, err
	}
	how := execution{sampled: true}
	first, err := r.execute(ctx, binary, how)
	if err != nil {
		return nil, err
	}
	rec := r.newRecord(first, sampledMetrics()...)
	last, repeats := first, 1
	if rec.Failure == "" && first.samples.count() < fewSamples {
		if last, repeats, err = r.repeatForSamples(ctx, binary, how, first, hasAmple); err != nil {
			return nil, err
		}
	}
	if repeats > 1 {
		rec.Duration = last.Duration
		rec.Warn(fmt.Sprintf("one run was too short to sample, so %s ran %s times; the figures are for all of them",
			r.work.Name, units.Exact(int64(repeats))))
	}
	rec.addSamples(last.samples, nil)
	rec.addStartup(last.samples)
	if len(rec.Stacks) > 0 {
		rec.scopeToSubject()
	}
	if rec.Failure == "" || len(rec.Stacks) > 0 {
		rec.warnOfFewSamples(last.samples.count())
	}
	if function := r.job.Function; function != nil && rec.Failure == "" && !rec.hasFunction(function.File, function.Line) {
		rec.Warn("no sample fell in " + function.Name + ": it is cheap, waits, or was not called; statement mode tells which")
	}
	return rec.Profile, nil
}

// sampleInstead is the way out when the code compiles but its probes do not.
func (r *run) sampleInstead(ctx context.Context, cause *buildFailure) (*model.Profile, error) {
	p, err := r.sample(ctx)
	if p != nil {
		p.Warn("the probes do not build here, so times are sampled and there are no hit counts: " + cause.reason())
	}
	return p, err
}

func unsupportedToolchain(failure *buildFailure) error {
	return fmt.Errorf("the code builds, but not with linecost's additions, which need Go 1.23 or later: %s", failure.reason())
}
