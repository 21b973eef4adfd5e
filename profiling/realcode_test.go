package profiling_test

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/cover"

	"linecost/analysis"
	"linecost/internal/model"
	"linecost/internal/testenv"
	"linecost/profiling"
)

const gjson = "github.com/tidwall/gjson"

func TestGetInGJSONNeedsNoConfiguration(t *testing.T) {
	t.Parallel()
	r := projectAt(t, testenv.CopyModule(t, gjson)).run("ok", profiling.Request{Target: "gjson.go", Function: "Get"})
	get := r.Functions[0]
	calls := get.Self[r.metric("calls")]
	if get.Name != "Get" || calls == 0 || get.Total[r.metric("time")] == 0 {
		t.Fatalf("via %s: %+v", r.Via(), r.Functions)
	}
	first := slices.MinFunc(r.Lines, func(a, b analysis.Line) int { return a.Line - b.Line })
	if first.Line == get.Line {
		first = r.at("gjson.go", get.Line+1)
	}
	if first.Self[r.metric("hits")] != calls {
		t.Errorf("the first statement has %+v in %d calls", first, calls)
	}
}

func TestCoverageEqualsGoTestBlockForBlock(t *testing.T) {
	t.Parallel()
	goroot := strings.TrimSpace(testenv.Output(t, ".", "go", "env", "GOROOT"))
	for name, c := range map[string]struct {
		dir string
		// Tests with random input hit other blocks each time.
		repeatable bool
	}{
		"text/template/parse": {filepath.Join(goroot, "src", "text", "template", "parse"), true},
		"go/scanner":          {filepath.Join(goroot, "src", "go", "scanner"), true},
		"statements":          {statementsProject(t).root, true},
		"gjson":               {testenv.CopyModule(t, gjson), false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			describe := func(file string, span model.Span, statements int, count int64) string {
				if !c.repeatable {
					count = 0
				}
				return fmt.Sprintf("%s %+v %d %d", path.Base(file), span, statements, count)
			}
			flags := []string{"-short"}
			if !c.repeatable {
				flags = []string{"-run=TestBasic"}
			}
			file := filepath.Join(t.TempDir(), "cover.out")
			testenv.Output(t, c.dir, "go", append([]string{"test", "-covermode=atomic", "-coverprofile=" + file}, flags...)...)
			profiles, err := cover.ParseProfiles(file)
			if err != nil {
				t.Fatal(err)
			}
			var want, got []string
			for _, profile := range profiles {
				for _, b := range profile.Blocks {
					span := model.Span{Line: b.StartLine, Column: b.StartCol, EndLine: b.EndLine, EndColumn: b.EndCol}
					want = append(want, describe(profile.FileName, span, b.NumStmt, int64(b.Count)))
				}
			}
			ours := model.Unseal(projectAt(t, c.dir).run("ok", profiling.Request{Target: ".", Mode: profiling.ModeCoverage, Args: flags}).Session)
			for _, b := range ours.Blocks {
				got = append(got, describe(ours.Files[b.File].Path, b.Span, b.Statements, b.Count))
			}
			slices.Sort(want)
			slices.Sort(got)
			if diff := cmp.Diff(want, got); diff != "" || len(want) == 0 {
				t.Errorf("%d blocks (-go test +linecost):\n%s", len(want), diff)
			}
		})
	}
}
