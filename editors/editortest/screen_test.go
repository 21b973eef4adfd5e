package editortest

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const screenWidth, screenHeight = 160, 70

// timing matches a cost and its share, such as "31.3 ms 89%".
const timing = `~?[\d.]+ (?:ns|µs|ms|s)\?? <?\d+%`

// The rows of wordfreq.go after Top was profiled. The counts tell the lines apart.
const (
	compileRow = `pattern.*regexp\.MustCompile.*` + timing + ` ×1\.2k`
	countRow   = `counts\[strings\.ToLower.*×8\.4k`
)

// display is an editor's screen, read as text.
type display struct {
	t    *testing.T
	rows func() []string
}

// see waits for one screen that matches every pattern. A pattern that starts
// with ! must match nowhere; ^ and $ are the ends of a row.
func (d display) see(patterns ...string) {
	d.t.Helper()
	await(d.t, func() string { return d.mismatch(patterns...) })
}

// mismatch says how the screen differs now from what see would wait for, or returns "".
func (d display) mismatch(patterns ...string) string {
	d.t.Helper()
	screen := strings.Join(d.rows(), "\n")
	unmet := slices.DeleteFunc(slices.Clone(patterns), func(pattern string) bool {
		pattern, absent := strings.CutPrefix(pattern, "!")
		return regexp.MustCompile("(?m)"+pattern).MatchString(screen) != absent
	})
	if len(unmet) == 0 {
		return ""
	}
	return fmt.Sprintf("the screen does not match %q:\n%s", unmet, screen)
}
