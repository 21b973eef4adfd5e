package profiling

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"linecost/internal/source"
	"linecost/profiling/internal/runner"
)

const (
	// scratchPrefix is short because tests put Unix sockets below the folder,
	// and their paths are limited to about 100 bytes.
	scratchPrefix = "lc"
	// scratchLock is held while a folder is in use, and marks it as linecost's.
	scratchLock = "linecost-scratch.lock"
)

// makeScratch gives a job its folder.
func makeScratch(job *runner.Job) (cleanUp func(), err error) {
	sweepScratch(os.TempDir())
	dir, err := os.MkdirTemp("", scratchPrefix)
	if err != nil {
		return nil, fmt.Errorf("cannot make a temporary folder: %w; set TMPDIR to a folder that you can write to", err)
	}
	lock := flock.New(filepath.Join(dir, scratchLock))
	_, _ = lock.TryLock() // Where locks do not work, nothing is swept either.
	job.Scratch = source.Canonical(dir)
	return func() {
		_ = lock.Close()
		removeScratch(dir)
	}, nil
}

// sweepScratch removes the folders of runs whose linecost was killed outright.
func sweepScratch(parent string) {
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		if !entry.IsDir() || !strings.HasPrefix(entry.Name(), scratchPrefix) {
			continue
		}
		path := filepath.Join(parent, entry.Name(), scratchLock)
		// A new folder's owner may not have taken the lock yet.
		if info, err := os.Lstat(path); err != nil || time.Since(info.ModTime()) < time.Minute {
			continue
		}
		lock := flock.New(path)
		abandoned, _ := lock.TryLock()
		if _ = lock.Close(); abandoned {
			removeScratch(filepath.Dir(path))
		}
	}
}

func removeScratch(dir string) {
	if os.RemoveAll(dir) == nil {
		return
	}
	// A test may have left a read-only folder.
	_ = filepath.WalkDir(dir, func(path string, entry os.DirEntry, _ error) error {
		if entry != nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	_ = os.RemoveAll(dir)
}
