package model

import (
	"slices"
	"strings"
	"testing"
)

func TestModesParseAsTheyPrint(t *testing.T) {
	var frozen []Mode
	for _, mode := range Modes() {
		if parsed, err := ParseMode(strings.ToUpper(mode.String())); parsed != mode || err != nil {
			t.Errorf("%s parsed as %q, %v", mode, parsed, err)
		}
		if mode.RequiresFrozenModule() {
			frozen = append(frozen, mode)
		}
	}
	if want := []Mode{"heap-summary-retained", "heap-flame-retained", "heap-retained"}; !slices.Equal(frozen, want) || len(Modes()) != 18 {
		t.Errorf("%v of %d modes need a frozen module", frozen, len(Modes()))
	}
	if _, err := ParseMode("flame"); err == nil || !strings.Contains(err.Error(), "time-flame") {
		t.Errorf("an unknown mode should list the known ones: %v", err)
	}
}

func TestFindMetricPrefersAnExactMatch(t *testing.T) {
	metrics := []Metric{{Name: "dr"}, {Name: "Dr"}, {Name: "wall", Canonical: Time}}
	for name, want := range map[string]int{"Dr": 1, "dr": 0, "DR": 0, "TIME": 2, "cpu": -1} {
		if got, err := FindMetric(metrics, name); got != want || (err != nil) != (want < 0) {
			t.Errorf("%s is %d, %v; want %d", name, got, err, want)
		}
	}
}

func TestValidateCatchesWhatReadersWouldTripOn(t *testing.T) {
	for name, damage := range map[string]func(*Profile){
		"file":     func(p *Profile) { p.Blocks = []Block{{Site: Site{File: 1}}} },
		"function": func(p *Profile) { p.Focus = &Site{Function: -2} },
		"location": func(p *Profile) { p.Stacks = []Stack{{Locations: []int{0}, Values: []int64{1}}} },
		"values":   func(p *Profile) { p.Counters = []Counter{{Self: []int64{1, 2}}} },
		"line":     func(p *Profile) { p.Facts = []Fact{{Site: Site{Span: Span{Line: -1}}}} },
		"event":    func(p *Profile) { p.Timeline = &Timeline{Events: []Event{{}}} },
	} {
		b := NewBuilder(NewMetric(Time, Measured))
		b.AddFunction(Function{Name: "f", File: b.AddFile(File{Path: "a.go"})})
		if err := b.Validate(); err != nil {
			t.Fatal(err)
		}
		if damage(b.Profile); b.Validate() == nil {
			t.Errorf("a bad %s was accepted", name)
		}
	}
}
