//go:build unix

package process

import (
	"context"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"linecost/internal/testenv"
	"linecost/internal/testenv/property"
)

func TestNoDescendantOutlivesARun(t *testing.T) {
	for name, c := range map[string]struct {
		script string
		cancel bool
	}{
		"normal exit":            {"sleep 600 & echo $!", false},
		"cancelled":              {"sleep 600 & echo $!; wait", true},
		"ignoring the interrupt": {"trap '' INT TERM; sleep 600 & echo $!; wait", true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			var child int
			result, err := Run(ctx, Command{Path: testenv.Need(t, "sh"), Args: []string{"-c", c.script}, Stdout: NewLines(func(line string) {
				if child, _ = strconv.Atoi(strings.TrimSpace(line)); c.cancel {
					cancel()
				}
			})})
			if err != nil || result.Interrupted != c.cancel || result.OK() == c.cancel || child == 0 {
				t.Fatalf("%+v, %v, child %d", result, err, child)
			}
			testenv.Gone(t, child)
		})
	}
}

func TestWritersKeepTextHoweverItIsCut(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		pieces := rapid.SliceOf(rapid.StringMatching("[ab\n]{0,9}")).Draw(t, "pieces")
		var out strings.Builder
		bounded := NewBounded(&out, rapid.IntRange(0, 20).Draw(t, "limit"))
		lines := NewLines(func(line string) {
			if strings.Contains(line[:len(line)-1], "\n") {
				t.Fatalf("%q is not one line", line)
			}
			_, _ = bounded.Write([]byte(line))
		})
		for _, piece := range pieces {
			_, _ = lines.Write([]byte(piece))
		}
		lines.Flush()
		bounded.Close()
		if out.String() != strings.Join(pieces, "") {
			t.Fatalf("got %q", &out)
		}
	})
}
