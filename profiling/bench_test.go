package profiling_test

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/pprof/profile"

	"linecost/analysis"
	"linecost/internal/testenv"
	"linecost/profiling"
)

// Each function's three lines do the same work 1, 3 and 6 times over.
const split = goMod + `-- p.go --
package p

import "time"

//go:noinline
func churn(x uint64, n int) uint64 {
	for range n {
		x = x*6364136223846793005 + 1442695040888963407
		x ^= x >> 29
	}
	return x
}

func Computing(x uint64) uint64 {
	for range 1000 {
		x = churn(x, 20_000) // Computing 10
		x = churn(x, 60_000) // Computing 30
		x = churn(x, 120_000) // Computing 60
	}
	return x
}

func Waiting(x uint64) uint64 {
	time.Sleep(50 * time.Millisecond) // Waiting 10
	time.Sleep(150 * time.Millisecond) // Waiting 30
	time.Sleep(300 * time.Millisecond) // Waiting 60
	return x
}

func Fast(x uint64) uint64 {
	for range 200_000 {
		x = churn(x, 7) // Fast 10
		x = churn(x, 21) // Fast 30
		x = churn(x, 42) // Fast 60
	}
	return x
}
-- p_test.go --
package p

import "testing"

func TestComputing(*testing.T) { Computing(1) }
func TestWaiting(*testing.T)   { Waiting(1) }
func TestFast(*testing.T)      { Fast(1) }
`

// BenchmarkKnownSplit reports the worst line's distance from a true 10/30/60
// split, in points, as the median of the runs. The peer is go test -cpuprofile.
func BenchmarkKnownSplit(b *testing.B) {
	root := testenv.Project(b, split)
	engine, err := profiling.New(profiling.Options{Root: root, Home: b.TempDir()})
	if err != nil {
		b.Fatal(err)
	}
	text := testenv.ReadFile(b, filepath.Join(root, "p.go"))
	for _, function := range []string{"Computing", "Waiting", "Fast"} {
		b.Run(function, func(b *testing.B) {
			first := testenv.LineOf(b, text, function+" 10")
			var ours, theirs []float64
			for b.Loop() {
				session, err := engine.Run(b.Context(), profiling.Request{Target: root, Function: function})
				if err != nil {
					b.Fatal(err)
				}
				table, byLine := analysis.Tabulate(session), map[int]int64{}
				for _, line := range table.Lines {
					byLine[line.Line] = line.Total[table.DefaultMetric]
				}
				ours, theirs = append(ours, worstError(byLine, first)), append(theirs, worstError(pprofLines(b, root, function), first))
			}
			slices.Sort(ours)
			slices.Sort(theirs)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(ours[len(ours)/2], "linecost-points")
			b.ReportMetric(ours[len(ours)-1], "linecost-worst-run")
			b.ReportMetric(theirs[len(theirs)/2], "pprof-points")
		})
	}
}

func worstError(byLine map[int]int64, first int) (worst float64) {
	sum := max(1, byLine[first]+byLine[first+1]+byLine[first+2])
	for i, want := range []float64{10, 30, 60} {
		worst = max(worst, math.Abs(100*float64(byLine[first+i])/float64(sum)-want))
	}
	return worst
}

func pprofLines(b *testing.B, root, function string) map[int]int64 {
	b.Helper()
	file := filepath.Join(b.TempDir(), "cpu")
	testenv.Output(b, root, "go", "test", "-run=Test"+function, "-cpuprofile="+file, "-o="+file+".test")
	data, _ := os.ReadFile(file)
	parsed, err := profile.ParseData(data)
	if err != nil {
		b.Fatal(err)
	}
	byLine := map[int]int64{}
	for _, sample := range parsed.Sample {
		for _, location := range sample.Location {
			for _, line := range location.Line {
				if strings.HasSuffix(line.Function.Name, "/p."+function) {
					byLine[int(line.Line)] += sample.Value[1]
				}
			}
		}
	}
	return byLine
}
