//go:build unix

package process

import (
	"context"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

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

func TestASlowReaderMissesNothing(t *testing.T) {
	t.Parallel()
	var got []string
	_, err := Run(t.Context(), Command{Path: testenv.Need(t, "sh"), Args: []string{"-c", "echo first; sleep 0.1; echo last >&2"}, Stdout: NewLines(func(line string) {
		if got = append(got, line); len(got) == 1 {
			time.Sleep(2 * drainSilence)
		}
	})})
	if err != nil || strings.Join(got, "") != "first\nlast\n" {
		t.Error(got, err)
	}
}

func TestAProcessThatLeftTheGroupIsNotAwaited(t *testing.T) {
	t.Parallel()
	var out strings.Builder
	stray := []string{"-c", `"$0" sh -c 'echo $$; exec sleep 3600' & sleep 1`, testenv.Need(t, "setsid")}
	if result, err := Run(t.Context(), Command{Path: "sh", Args: stray, Stdout: &out}); err != nil || !result.OK() {
		t.Error(result, err)
	}
	if pid, err := strconv.Atoi(strings.TrimSpace(out.String())); err == nil {
		_ = syscall.Kill(pid, syscall.SIGKILL)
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
