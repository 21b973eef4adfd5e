package golang

import (
	"context"

	"github.com/google/pprof/profile"

	"linecost/internal/model"
	"linecost/internal/source"
	"linecost/profiling/internal/runner/golang/rewrite"
)

// probed is a finished execution of a build with statement probes.
type probed struct {
	*run
	binary string
	how    execution
	sites  []rewrite.Site
	out    *outcome
	// owners maps a file's lines to the site that each line's samples belong to.
	owners map[string]map[int]int
	// second holds the counts of two repeats, once that has been tried.
	second     *counts
	triedTwice bool
}

// runProbed builds and runs with probes. It returns as buildOrExplain does.
func (r *run) runProbed(ctx context.Context, files []string, timed bool, selected func(line int) bool) (*probed, *model.Profile, error) {
	with, sites, err := r.instrumentStatements(files, timed, selected)
	if err != nil {
		return nil, nil, err
	}
	binary, failed, err := r.buildOrExplain(ctx, with)
	if binary == "" {
		return nil, failed, err
	}
	if timed && len(sites) == 0 {
		return nil, nil, &buildFailure{r.job.Function.Name + " is marked go:nosplit"}
	}
	p := &probed{run: r, binary: binary, sites: sites, owners: lineOwners(sites)}
	if p.how, err = r.fixIterations(ctx, binary, execution{sites: len(sites), timed: timed, sampled: true}); err != nil {
		return nil, nil, err
	}
	if p.out, err = r.execute(ctx, binary, p.how); err != nil {
		return nil, nil, err
	}
	return p, nil, nil
}

func (p *probed) failed() bool { return !p.out.OK() || p.newRecord(p.out).Failure != "" }

// counter describes a site with its hits. A literal's entry is part of its line.
func (rec *record) counter(site rewrite.Site, hits int64) model.Counter {
	counter := model.Counter{Site: rec.probeSite(site), Entry: site.Entry && !site.Literal}
	metric := model.Hits
	if counter.Entry {
		metric = model.Calls
	}
	counter.Self = rec.Values(map[string]int64{metric: hits})
	return counter
}

// lineOwners gives each line to the first site that starts on it, or else to the
// innermost site around it. Sites come outer before inner.
func lineOwners(sites []rewrite.Site) map[string]map[int]int {
	owners := map[string]map[int]int{}
	for i, site := range sites {
		if owners[site.Path] == nil {
			owners[site.Path] = map[int]int{}
		}
		lines := owners[site.Path]
		for line := site.Span.Line; line <= site.LastLine; line++ {
			if owner, owned := lines[line]; !owned || sites[owner].Span.Line != line {
				lines[line] = i
			}
		}
	}
	return owners
}

// sitesIn returns the sites that a sample passes through, innermost first.
func (p *probed) sitesIn(sample *profile.Sample) []int {
	var sites []int
	for _, location := range sample.Location {
		for _, line := range location.Line {
			name := line.Function.Filename
			if _, seen := p.owners[name]; !seen {
				p.owners[name] = p.owners[source.Canonical(name)]
			}
			if site, owned := p.owners[name][int(line.Line)]; owned {
				sites = append(sites, site)
			}
		}
	}
	return sites
}
