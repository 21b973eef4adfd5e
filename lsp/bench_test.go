package lsp

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"linecost/internal/testenv"
)

// BenchmarkClickToFirstHints times the lens on gjson's Get, beside a bare go
// test of the same driver. "edited" changes the function before each pair, so
// that both must compile it.
func BenchmarkClickToFirstHints(b *testing.B) {
	const signature = "func Get(json, path string) Result {"
	for _, edited := range []bool{false, true} {
		b.Run(map[bool]string{false: "unchanged", true: "edited"}[edited], func(b *testing.B) {
			e := startEditor(b, testenv.CopyModule(b, "github.com/tidwall/gjson"), capable)
			e.open("gjson.go")
			e.set(func() { e.answer = func(titles []string) string { return titles[0] } })
			e.finish(e.execute("linecost.run", object{"uri": e.uri("gjson.go"), "function": "Get", "choose": true}), "ok")
			via := e.request("linecost/report", nil).Get("session.via").Str
			bare := func() { testenv.Output(b, e.root, "go", "test", "-count=1", "-vet=off", "-run=^"+via+"$") }
			bare()

			var ours, theirs []time.Duration
			for b.Loop() {
				if edited {
					e.replace("gjson.go", signature, fmt.Sprintf("%s\n\t_ = %d", signature, time.Now().UnixNano()))
					testenv.WriteFile(b, filepath.Join(e.root, "gjson.go"), e.texts["gjson.go"])
				}
				e.execute("linecost.clear")
				start := time.Now()
				bare()
				theirs = append(theirs, time.Since(start))

				start = time.Now()
				run := e.click("gjson.go", signature, "Profile this function")
				testenv.Eventually(b, "hints", func() bool { return len(e.hints("gjson.go")) > 0 })
				ours = append(ours, time.Since(start))
				e.finish(run, "ok")
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(median(ours), "linecost-ms")
			b.ReportMetric(median(theirs), "go-test-ms")
			b.ReportMetric(median(ours)-median(theirs), "extra-ms")
		})
	}
}

func median(durations []time.Duration) float64 {
	slices.Sort(durations)
	return float64(durations[len(durations)/2].Milliseconds())
}
