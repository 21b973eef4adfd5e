package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

const (
	// maxUnnamed bounds the time that listing takes, however small sessions are.
	maxUnnamed = 200
	// abandonedAfter is the age at which a temporary file has no live writer, and
	// an attachment no reader.
	abandonedAfter = 24 * time.Hour
)

// Prune removes the oldest unnamed sessions until the rest fit in limit bytes.
// It keeps the newest of them whatever its size. It also keeps files that it
// cannot read, since they may be named, or from a newer linecost.
func (s *Store) Prune(limit int64) error {
	entries, err := s.List()
	if err != nil {
		return err
	}
	var doomed []string
	var size, count int64
	for _, entry := range entries {
		if entry.Err != nil || entry.Name != "" {
			continue
		}
		size, count = size+entry.Size, count+1
		if count > 1 && (size > limit || count > maxUnnamed) {
			doomed = append(doomed, entry.Path)
		}
	}
	var failures []error
	for _, path := range append(doomed, s.abandoned()...) {
		if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
			failures = append(failures, err)
		}
	}
	return errors.Join(failures...)
}

func (s *Store) abandoned() []string {
	var paths []string
	files, _ := os.ReadDir(s.dir)
	for _, file := range files {
		info, err := file.Info()
		passing := strings.HasPrefix(file.Name(), tempPrefix) || strings.HasPrefix(file.Name(), attachmentPrefix)
		if err == nil && passing && time.Since(info.ModTime()) > abandonedAfter {
			paths = append(paths, filepath.Join(s.dir, file.Name()))
		}
	}
	return paths
}
