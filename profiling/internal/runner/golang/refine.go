package golang

import (
	"context"
	"errors"
	"time"

	"github.com/google/pprof/profile"
)

// cleanSamples are samples of the unmodified code, perhaps of many repeats.
type cleanSamples struct {
	samples *samples
	// scale gives the factor that turns a sample into its share of a single run.
	scale func(*profile.Sample) float64
}

func unscaled(s *samples) *cleanSamples {
	return &cleanSamples{s, func(*profile.Sample) float64 { return 1 }}
}

// sampleUnmodified runs the same workload without probes. It returns nil if
// that fails or is cut short, since the probes' result then still stands.
func (p *probed) sampleUnmodified(ctx context.Context, enough func(*samples) bool) (*cleanSamples, error) {
	p.job.Progress("refining with samples")
	clean, err := p.sampleAndScale(ctx, enough)
	if _, rejected := errors.AsType[*buildFailure](err); rejected || ctx.Err() != nil {
		clean, err = nil, nil
	}
	return clean, err
}

func (p *probed) sampleAndScale(ctx context.Context, enough func(*samples) bool) (*cleanSamples, error) {
	binary, err := p.build(ctx, &instrumentation{sampler: true})
	if err != nil {
		return nil, err
	}
	how := execution{sampled: true, quiet: true, benchtime: p.how.benchtime}
	once, err := p.execute(ctx, binary, how)
	if err != nil || !once.OK() {
		return nil, err
	}
	if enough(once.samples) || once.Duration > samplingBudget/2 || p.twice(ctx) == nil {
		return unscaled(once.samples), nil
	}
	many, repeats, err := p.repeatForSamples(ctx, binary, how, once, enough)
	if err != nil {
		return nil, err
	}
	factors := p.factors(once.samples, many.samples, repeats)
	return &cleanSamples{many.samples, func(sample *profile.Sample) float64 { return factors[p.innermostSite(sample)] }}, nil
}

// longestRepeated is the probed run time above which a workload is not repeated.
const longestRepeated = 10 * time.Second

// twice returns the probes' counts for two repeats in one process. It is nil if
// the workload cannot be repeated.
func (p *probed) twice(ctx context.Context) *counts {
	if !p.triedTwice && p.work.repeatable() && p.out.Duration <= longestRepeated {
		how := p.how
		how.quiet, how.sampled, how.repeats = true, false, 2
		if out, err := p.execute(ctx, p.binary, how); err == nil && out.OK() {
			p.second = out.counts
		}
	}
	p.triedTwice = true
	return p.second
}

const (
	outsideSites = -1
	// fewestForOneOff is how many samples of a single run show a cost to be real.
	fewestForOneOff = 8
)

// factors says, by site, what share of many repeats' samples the first repeat
// had. Code under sync.Once or behind a cache does not run again. Where that code
// has probes, its hits show it; where it has none, a single run's samples do.
func (p *probed) factors(once, many *samples, repeats int) map[int]float64 {
	inOnce, factors := p.samplesBySite(once), map[int]float64{}
	for site, count := range p.samplesBySite(many) {
		factor := 1 / float64(repeats)
		if site != outsideSites {
			first := float64(p.out.counts.sites[site].Hits)
			again := max(0, float64(p.second.sites[site].Hits)-first)
			factor = first / max(1, first+again*float64(repeats-1))
		}
		if seen := inOnce[site] * once.weight / (count * many.weight); inOnce[site] >= fewestForOneOff && seen > 2*factor {
			factor = min(seen, 1)
		}
		factors[site] = factor
	}
	return factors
}

func (p *probed) samplesBySite(s *samples) map[int]float64 {
	counts := map[int]float64{}
	for _, sample := range s.stacks {
		counts[p.innermostSite(sample)] += float64(sample.Value[0])
	}
	return counts
}

func (p *probed) innermostSite(sample *profile.Sample) int {
	return append(p.sitesIn(sample), outsideSites)[0]
}
