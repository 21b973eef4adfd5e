package store

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Notes are small remembered values, such as the driver chosen for a function.
// Each has a file of its own, so that writers need no lock.

func noteName(key string) string {
	sum := sha256.Sum256([]byte(key))
	return hex.EncodeToString(sum[:12]) + ".note"
}

// Note returns the value remembered under key, or "".
func (s *Store) Note(key string) string {
	value, _ := os.ReadFile(filepath.Join(s.dir, noteName(key)))
	return string(value)
}

// SetNote remembers a value. The empty value forgets the key.
func (s *Store) SetNote(key, value string) error {
	if value == "" {
		if err := os.Remove(filepath.Join(s.dir, noteName(key))); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	}
	return s.replace(noteName(key), func(w io.Writer) error {
		_, err := io.WriteString(w, value)
		return err
	})
}
