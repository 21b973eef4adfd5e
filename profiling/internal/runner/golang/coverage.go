package golang

import (
	"context"
	"errors"
	"slices"

	"linecost/internal/model"
	"linecost/internal/source"
	"linecost/profiling/internal/runner/golang/rewrite"
)

// cover counts the blocks of the target's package.
func (r *run) cover(ctx context.Context) (*model.Profile, error) {
	r.job.Progress("finding blocks")
	with, sites, unreadable := r.instrumentBlocks(ctx)
	if unreadable != nil {
		// The compiler explains a syntax error better than the cover tool does.
		if binary, failed, err := r.buildOrExplain(ctx, nil); binary == "" {
			return failed, err
		}
		return nil, unreadable
	}
	binary, failed, err := r.buildOrExplain(ctx, with)
	if failure, rejected := errors.AsType[*buildFailure](err); rejected {
		return nil, unsupportedToolchain(failure)
	} else if binary == "" {
		return failed, err
	}
	how := execution{sites: len(sites)}
	if lastValue(r.flags.test, "benchtime") == "" {
		how.benchtime = "1x"
	}
	out, err := r.execute(ctx, binary, how)
	if err != nil {
		return nil, err
	}

	rec := r.newRecord(out, model.NewMetric(model.Hits, model.Measured))
	if len(sites) == 0 {
		rec.Warn("the package has no statements to cover")
		return rec.Profile, nil
	}
	if !rec.probesStarted(out) {
		return rec.Profile, nil
	}
	rec.scopeToSubject()
	for i, site := range sites {
		rec.Blocks = append(rec.Blocks, model.Block{Site: rec.probeSite(site), Statements: site.Statements, Count: out.counts.sites[i].Hits})
	}
	if f := r.job.Function; f != nil && f.Kind == source.Ordinary && slices.Contains(r.subject, f.File) && rec.Failure == "" {
		file := rec.file(f.File).index
		if !slices.ContainsFunc(rec.Blocks, func(b model.Block) bool {
			return b.Count > 0 && b.File == file && f.Line <= b.Line && b.Line <= f.EndLine
		}) {
			if r.work.Group {
				rec.Warn(r.work.Name + " never called " + f.Name) // That is a finding of coverage, not a failure.
			} else {
				rec.neverEntered(out)
			}
		}
	}
	return rec.Profile, nil
}

func (r *run) instrumentBlocks(ctx context.Context) (*instrumentation, []rewrite.Site, error) {
	rewriter, err := r.newRewriter()
	if err != nil {
		return nil, nil, err
	}
	with := &instrumentation{rewritten: map[string]string{}}
	for _, file := range r.subject {
		text, err := r.job.Sources.Read(file)
		if err != nil {
			return nil, nil, err
		}
		input, err := r.writeScratch("cover.go", rewrite.WithoutLineDirectives(source.NewText(text).String()))
		if err != nil {
			return nil, nil, err
		}
		covered, err := r.output(ctx, "tool", "cover", "-mode=count", "-var="+rewrite.CoverVariable, input)
		if err != nil {
			return nil, nil, err
		}
		if with.rewritten[file], err = rewriter.Blocks(file, string(covered)); err != nil {
			return nil, nil, err
		}
	}
	return with, rewriter.Sites, nil
}

// probesStarted is false if the counters are empty because nothing could count,
// which must never be shown as code that did not run.
func (rec *record) probesStarted(out *outcome) bool {
	if out.counts != nil && out.counts.probeCost > 0 {
		return true
	}
	if !out.Interrupted {
		rec.notReached(rec.run.work.Name + " ran without the probes: it does not import that package, " +
			"or files in the temporary folder cannot be mapped into memory; choose another driver, or set TMPDIR")
	}
	return false
}
