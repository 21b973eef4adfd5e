package golang

import (
	"context"
	"errors"

	"github.com/google/pprof/profile"

	"linecost/internal/model"
)

// countPackage gives a whole package exact hits and sampled time.
func (r *run) countPackage(ctx context.Context) (*model.Profile, error) {
	p, failed, err := r.runProbed(ctx, r.subject, false, func(int) bool { return true })
	if failure, rejected := errors.AsType[*buildFailure](err); rejected {
		return r.sampleInstead(ctx, failure)
	} else if p == nil {
		return failed, err
	}
	if r.work.isProgram() || p.failed() {
		rec := p.countedRecord(p.out.samples, nil)
		if len(rec.Stacks) > 0 {
			rec.Warn("times were sampled while counting hits, which inflates very short statements; time-flame mode has no such cost")
		}
		return rec.Profile, nil
	}

	preview := p.countedRecord(p.out.samples, nil)
	preview.Warn("times were sampled while counting hits, and a run without the counters has not refined them")
	r.job.Preview(preview.Profile)
	clean, err := p.sampleUnmodified(ctx, hasAmple)
	if clean == nil {
		return preview.Profile, err
	}
	return p.countedRecord(clean.samples, clean.scale).Profile, nil
}

func (p *probed) countedRecord(s *samples, scale func(*profile.Sample) float64) *record {
	rec := p.newRecord(p.out, append(sampledMetrics(), model.NewMetric(model.Hits, model.Measured), model.NewMetric(model.Calls, model.Measured))...)
	if len(p.sites) > 0 && !rec.probesStarted(p.out) {
		return rec
	}
	rec.scopeToSubject()
	for i, site := range p.sites {
		if hits := p.out.counts.sites[i].Hits; hits > 0 {
			rec.Counters = append(rec.Counters, rec.counter(site, hits))
		}
	}
	rec.addSamples(s, scale)
	rec.addStartup(s)
	if len(rec.Stacks) == 0 {
		rec.DefaultMetric = model.Hits
	}
	if rec.Failure == "" || len(rec.Stacks) > 0 {
		rec.warnOfFewSamples(s.count())
	}
	return rec
}
