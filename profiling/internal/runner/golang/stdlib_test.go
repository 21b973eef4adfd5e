package golang

import (
	"path/filepath"
	"strings"
	"testing"

	"linecost/internal/config"
	"linecost/internal/model"
	"linecost/internal/source"
	"linecost/internal/testenv"
	"linecost/profiling/internal/runner"
)

// TestStandardLibrarySurvivesRewriting puts timing probes in every function of
// a package, which no command does, and runs the package's own tests.
func TestStandardLibrarySurvivesRewriting(t *testing.T) {
	t.Parallel()
	goroot := source.Canonical(strings.TrimSpace(testenv.Output(t, ".", "go", "env", "GOROOT")))
	for _, name := range []string{"encoding/json", "text/template", "go/parser", "strings", "log/slog"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := filepath.Join(goroot, "src", name)
			defer testenv.Unchanged(t, dir)()
			var output strings.Builder
			r, err := newRun(t.Context(), &runner.Job{
				Root: dir, Target: dir, Mode: model.ModeStatement, Args: []string{"-short"}, Config: config.Default(),
				Sources: runner.NewSources(dir, nil), Scratch: t.TempDir(), Output: &output, Progress: func(string) {},
			})
			if err != nil {
				t.Fatal(err)
			}
			p, _, err := r.runProbed(t.Context(), r.subject, true, func(int) bool { return true })
			if err != nil || p == nil || !p.out.OK() {
				t.Fatalf("%v\n%s", err, &output)
			}
			hit := 0
			for i, timer := range p.out.counts.sites {
				if timer.Hits > 0 {
					hit++
				} else if timer.Laps > 0 {
					t.Errorf("time without a hit at %+v", p.sites[i])
				}
			}
			t.Logf("%d of %d sites were hit", hit, len(p.sites))
			if hit < len(p.sites)*3/4 || p.out.counts.untimedCalls > 0 {
				t.Errorf("too few; %d calls went untimed", p.out.counts.untimedCalls)
			}
		})
	}
}
