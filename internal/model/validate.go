package model

import "fmt"

// Validate checks every index and value list, so that readers of a profile
// need not.
func (p *Profile) Validate() error {
	v := &validator{profile: p}
	for _, function := range p.Functions {
		v.optional("file", function.File, len(p.Files))
	}
	if p.Focus != nil {
		v.site(*p.Focus)
	}
	v.stacks()
	v.spans()
	v.series()
	return v.err
}

type validator struct {
	profile *Profile
	err     error
}

func (v *validator) stacks() {
	p := v.profile
	for _, location := range p.Locations {
		for _, site := range location.Sites {
			v.site(site)
		}
	}
	for _, stack := range p.Stacks {
		v.values(stack.Values)
		for _, location := range stack.Locations {
			v.index("location", location, len(p.Locations))
		}
	}
	for _, call := range p.Calls {
		v.site(call.From)
		v.index("function", call.Callee, len(p.Functions))
		v.values(call.Values)
	}
}

func (v *validator) spans() {
	p := v.profile
	for _, counter := range p.Counters {
		v.site(counter.Site)
		v.values(counter.Self)
		if counter.Total != nil {
			v.values(counter.Total)
		}
	}
	for _, block := range p.Blocks {
		v.site(block.Site)
	}
	for _, branch := range p.Branches {
		v.site(branch.Site)
	}
	for _, fact := range p.Facts {
		v.site(fact.Site)
	}
}

func (v *validator) series() {
	p := v.profile
	if p.Timeline != nil {
		for _, slice := range p.Timeline.Slices {
			for _, value := range slice {
				v.timed(value)
			}
		}
		for _, event := range p.Timeline.Events {
			v.timed(event.TimedValue)
		}
	}
	for _, operation := range p.Operations {
		v.optional("function", operation.Function, len(p.Functions))
	}
	for _, repeat := range p.Repeats {
		v.values(repeat.Totals)
		for _, values := range repeat.Counters {
			v.values(values)
		}
	}
}

func (v *validator) timed(value TimedValue) {
	v.optional("location", value.Location, len(v.profile.Locations))
	v.values(value.Values)
}

func (v *validator) site(site Site) {
	v.optional("file", site.File, len(v.profile.Files))
	v.optional("function", site.Function, len(v.profile.Functions))
	if min(site.Line, site.Column, site.EndLine, site.EndColumn) < 0 {
		v.fail("a position is negative: %+v", site.Span)
	}
}

func (v *validator) values(values []int64) {
	if len(values) != len(v.profile.Metrics) {
		v.fail("a list has %d values for %d metrics", len(values), len(v.profile.Metrics))
	}
}

func (v *validator) optional(what string, i, count int) {
	if i != None {
		v.index(what, i, count)
	}
}

func (v *validator) index(what string, i, count int) {
	if i < 0 || i >= count {
		v.fail("%s %d is referred to, but there are %d", what, i, count)
	}
}

func (v *validator) fail(format string, args ...any) {
	if v.err == nil {
		v.err = fmt.Errorf(format, args...)
	}
}
