// Package property runs property tests that give the same result every time.
package property

import (
	"flag"
	"testing"

	"pgregory.net/rapid"
)

// These are defaults: -rapid.seed and -rapid.checks on the command line explore further.
func init() {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "500", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
}

// Check is rapid.Check with a fixed seed.
func Check(t *testing.T, holds func(*rapid.T)) {
	t.Helper()
	rapid.Check(t, holds)
}
