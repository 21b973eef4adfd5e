package profiling_test

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"linecost/internal/testenv"
	"linecost/profiling"
)

const sumSource = `
func Sum(n int) (sum int) {
	for i := 0; i < n; i++ {
		sum += i
	}
	time.Sleep(20 * time.Millisecond)
	return sum
}
`

const (
	sumFile = "package p\n\nimport \"time\"\n" + sumSource
	sumTest = "package p\n\nimport \"testing\"\n\nfunc TestSum(t *testing.T) { Sum(7) }\n"
	sumPkg  = goMod + "-- p.go --\n" + sumFile + "-- p_test.go --\n" + sumTest
)

// TestProjectLayouts profiles Sum, whose loop runs seven times, in each of the
// ways that projects are put together.
func TestProjectLayouts(t *testing.T) {
	t.Parallel()
	external := "package p_test\n\nimport (\n\t\"testing\"\n\n\t\"example.com/p\"\n)\n\nfunc TestSum(t *testing.T) { p.Sum(7) }\n"
	for _, c := range []struct {
		name, archive, file, via, needs string
		config                          func(*profiling.Config)
	}{
		{name: "external test package", archive: goMod + "-- p.go --\n" + sumFile + "-- p_test.go --\n" + external},
		{name: "test in another package", archive: goMod + "-- p.go --\n" + sumFile + "-- e2e/e_test.go --\n" + external},
		{name: "old language version", archive: strings.Replace(sumPkg, "go 1.23", "go 1.12", 1)},
		{name: "no module", archive: strings.TrimPrefix(sumPkg, goMod)},
		{name: "awkward folder", file: "-é #1 %20/p.go", archive: strings.ReplaceAll("\n"+sumPkg, "\n-- ", "\n-- -é #1 %20/")},
		{name: "TestMain", archive: sumPkg + `-- main_test.go --
package p

import (
	"os"
	"testing"
)

func TestMain(m *testing.M) {
	if _, err := os.Stat("p.go"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}
`},
		{name: "example", via: "ExampleSum", archive: goMod + "-- p.go --\n" + sumFile + `-- p_test.go --
package p

import "fmt"

func ExampleSum_uncheckedNeverRuns() { Sum(1) }

func ExampleSum() {
	fmt.Println(Sum(7))
	// Output: 21
}
`},
		{name: "settings", config: func(c *profiling.Config) {
			c.BuildFlags, c.TestFlags = []string{"-tags", "slow", "-trimpath", "-ldflags=-X example.com/p.stamp=x"}, []string{"-short", "-n=7"}
			c.Env = map[string]string{"GREETING": "a b"}
		}, archive: goMod + "-- p.go --\n" + sumFile + `var stamp string
-- p_test.go --
//go:build slow

package p

import (
	"flag"
	"os"
	"testing"
)

var n = flag.Int("n", 0, "")

func TestSum(t *testing.T) {
	if !testing.Short() || os.Getenv("GREETING") != "a b" || stamp != "x" {
		t.Fatal("a setting was lost")
	}
	Sum(*n)
}
`},
		{name: "cgo", needs: "gcc", archive: goMod + `-- p.go --
package p

// static int twice(int n) { return 2 * n; }
import "C"

import "time"

var two = int(C.twice(1))
` + sumSource + "-- p_test.go --\n" + sumTest},
		{name: "embed", archive: goMod + `-- p.go --
package p

import (
	_ "embed"
	"time"
)

//go:embed data/seven.txt
var seven string
` + sumSource + "-- data/seven.txt --\n123456\n-- p_test.go --\n" + strings.Replace(sumTest, "Sum(7)", "Sum(len(seven))", 1)},
		{name: "embedding everything", archive: goMod + `-- p.go --
package p

import (
	"embed"
	"time"
)

//go:embed *
var files embed.FS

func init() {
	if entries, _ := files.ReadDir("."); len(entries) != 3 {
		panic(entries[1].Name())
	}
}
` + sumSource + "-- p_test.go --\n" + sumTest},
		{name: "a check for leaked goroutines", archive: sumPkg + `-- main_test.go --
package p

import (
	"os"
	"runtime"
	"runtime/pprof"
	"testing"
	"time"
)

func TestMain(m *testing.M) {
	m.Run()
	for i := 0; runtime.NumGoroutine() > 1; i++ {
		if time.Sleep(10 * time.Millisecond); i > 100 {
			pprof.Lookup("goroutine").WriteTo(os.Stderr, 2)
			os.Exit(1)
		}
	}
}
`},
		{name: "GOFLAGS", archive: strings.Replace(sumPkg, "{ Sum(7) }", "{\n\tif testing.Short() {\n\t\tSum(7)\n\t}\n}", 1), config: func(c *profiling.Config) {
			c.Env, c.TestFlags = map[string]string{"GOFLAGS": "-cover -short"}, []string{"-v=false"}
		}},
		{name: "vendoring", file: "vendor/example.com/p/p.go", archive: `-- go.mod --
module example.com/user

go 1.23

require example.com/p v1.0.0
-- vendor/modules.txt --
# example.com/p v1.0.0
## explicit; go 1.23
example.com/p
-- vendor/example.com/p/p.go --
` + sumFile + "-- user_test.go --\n" + external},
		{name: "go.work", file: "lib/p.go", archive: `-- go.work --
go 1.23

use (
	./app
	"./lib"
)

replace example.com/extra => ./extra
-- extra/go.mod --
module example.com/extra
-- extra/extra.go --
package extra
-- lib/go.mod --
module example.com/p

go 1.23
-- lib/p.go --
` + sumFile + `-- app/go.mod --
module example.com/app

go 1.23

require example.com/extra v1.0.0
-- app/app.go --
package p

import _ "example.com/extra"
-- app/app_test.go --
` + external},
		{name: "nested module", file: "inner/p.go", archive: "-- go.mod --\nmodule example.com/outer\n" + strings.ReplaceAll("\n"+sumPkg, "\n-- ", "\n-- inner/")},
		{name: "-mod=mod would edit go.mod", archive: strings.Replace(sumPkg, "\ngo 1.23\n", "", 1), config: func(c *profiling.Config) {
			c.Env = map[string]string{"GOFLAGS": "-mod=mod"}
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			if c.needs != "" {
				testenv.Need(t, c.needs)
			}
			p := newProject(t, c.archive)
			request := profiling.Request{Target: cmp.Or(c.file, "p.go"), Function: "Sum"}
			if c.config != nil {
				request.Config = configWith(c.config)
			}
			r := p.run("ok", request)
			r.wantHits(request.Target, "sum += i", 7)
			if r.Via() != cmp.Or(c.via, "TestSum") {
				t.Errorf("via %s", r.Via())
			}
			request.Mode = profiling.ModeCoverage
			p.run("ok", request).wantHits(request.Target, "sum += i", 7)
		})
	}
}

func TestUnsavedBuffersAreProfiled(t *testing.T) {
	t.Parallel()
	p := newProject(t, sumPkg)
	edited := strings.Replace(sumFile, "func Sum", "// One.\n// Two.\nfunc Sum", 1)
	buffers := map[string]string{
		p.path("p.go"):        edited,
		p.path("p_test.go"):   strings.Replace(sumTest, "7", "eleven", 1),
		p.path("new_test.go"): "package p\n\nconst eleven = 11\n",
	}
	for _, mode := range []profiling.Mode{profiling.ModeStatement, profiling.ModeCoverage} {
		r := p.run("ok", profiling.Request{Target: "p.go", Function: "Sum", Mode: mode, Buffers: buffers})
		if hits := r.at("p.go", testenv.LineOf(t, edited, "sum += i")).Self[r.metric("hits")]; hits != 11 {
			t.Errorf("%s: %d hits", mode, hits)
		}
	}
}

func TestASaveInMidRunMisplacesNothing(t *testing.T) {
	t.Parallel()
	p := newProject(t, sumPkg)
	session, err := p.engine.Run(t.Context(), profiling.Request{Target: p.path("p.go"), Function: "Sum", Progress: func(step string) {
		if step == "building" {
			testenv.WriteFile(t, p.path("p.go"), "\n\n\n"+sumFile)
			testenv.WriteFile(t, p.path("p_test.go"), "half typed")
		}
	}})
	if err != nil {
		t.Fatal(err)
	}
	r := p.resultOf(session, "")
	if hits := r.at("p.go", testenv.LineOf(t, sumFile, "sum += i")).Self[r.metric("hits")]; hits != 7 {
		t.Errorf("%d hits; %s", hits, r.Failure())
	}
}

func TestASymlinkGivesTheSameResults(t *testing.T) {
	t.Parallel()
	p := newProject(t, sumPkg)
	link := filepath.Join(t.TempDir(), "link")
	if err := os.Symlink(p.root, link); err != nil {
		t.Fatal(err)
	}
	linked, err := profiling.New(profiling.Options{Root: link, Home: p.home})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := linked.Run(t.Context(), profiling.Request{Target: filepath.Join(link, "p.go"), Function: "Sum"}); err != nil {
		t.Fatal(err)
	}
	session, err := p.engine.Open("last")
	if err != nil {
		t.Fatal(err)
	}
	p.resultOf(session, "").wantHits("p.go", "sum += i", 7)
}

func TestCoveragePaintsOnlyCode(t *testing.T) {
	t.Parallel()
	r := newProject(t, goMod+`-- p.go --
package p

func Sign(n int) int {
	// A comment.

	/* A longer
	   one. */
	if n < 0 {
		return -1
	}
	return 1
}
-- p_test.go --
package p

import "testing"

func TestSign(t *testing.T) { Sign(1); Sign(2) }
`).run("ok", profiling.Request{Target: ".", Mode: profiling.ModeCoverage})
	for fragment, want := range map[string]string{
		"func Sign": "hit", "A comment": "", "A longer": "", "one. */": "", "if n < 0": "partial", "return -1": "missed", "return 1": "hit",
	} {
		if got := r.line("p.go", fragment).Coverage; got != want {
			t.Errorf("%s is %q, want %q", fragment, got, want)
		}
	}
	r.wantHits("p.go", "return 1", 2)
	if r.Coverage.LinesHit != 3 || r.Coverage.LinesFound != 4 {
		t.Errorf("%+v", r.Coverage)
	}
}
