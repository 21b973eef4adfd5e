package profiling

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/gofrs/flock"

	"linecost/internal/testenv"
)

func TestOnlyAbandonedScratchFoldersAreSwept(t *testing.T) {
	parent := t.TempDir()
	stays := map[string]bool{"lc1/" + scratchLock: false, "lc2/" + scratchLock: true, "lc3/theirs": true}
	for name := range stays {
		testenv.WriteFile(t, filepath.Join(parent, name), "")
		if err := os.Chtimes(filepath.Join(parent, name), time.Time{}, time.Now().Add(-time.Hour)); err != nil {
			t.Fatal(err)
		}
	}
	inUse := flock.New(filepath.Join(parent, "lc2", scratchLock))
	if err := inUse.Lock(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = inUse.Close() })
	sweepScratch(parent)
	for name, want := range stays {
		if _, err := os.Stat(filepath.Join(parent, name)); (err == nil) != want {
			t.Errorf("%s: %v", name, err)
		}
	}
}
