// Pages prints one of the sample sessions as a report page, for the browser tests.
// Given "numbers", it prints how the terminal writes some numbers, as JSON.
package main

import (
	"encoding/json"
	"errors"
	"log"
	"os"

	"linecost/internal/annotate"
	"linecost/internal/model"
	"linecost/internal/report/page"
	"linecost/internal/report/page/test/sample"
	"linecost/internal/units"
)

var samples = map[string]func() *model.Profile{
	"stacks": sample.Stacks, "counters": sample.Counters, "focused": sample.Focused, "coverage": sample.Coverage,
	"none": sample.None, "failed": sample.Failed, "unsafe": sample.Unsafe, "deep": sample.Deep,
	"large": func() *model.Profile { return sample.Large(100_000) },
}

func main() {
	if err := run(os.Args[len(os.Args)-1]); err != nil {
		log.Fatal(err)
	}
}

func run(name string) error {
	if name == "numbers" {
		return json.NewEncoder(os.Stdout).Encode(numbers())
	}
	if samples[name] == nil {
		return errors.New("usage: pages SAMPLE")
	}
	return page.Write(os.Stdout, annotate.NewResult(model.Seal(samples[name]())))
}

// numbers returns rows of a value, a unit, and the value in that unit, in full and as a share of 2,000.
func numbers() [][]any {
	var rows [][]any
	for _, digits := range []int64{0, 1, 9, 10, 50, 125, 250, 999, 1005, 1125, 1250, 1375, 9949, 9950, 9995, 12500, 99950, 999499, 999500, -1125} {
		for _, value := range []int64{digits, digits * 1e3, digits * 1e9} {
			for _, unit := range []string{model.Nanoseconds, model.Bytes, model.Count, "cycles"} {
				rows = append(rows, []any{value, unit, units.Value(value, unit), units.Exact(value), units.Percent(units.Share(value, 2000))})
			}
		}
	}
	return rows
}
