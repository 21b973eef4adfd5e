// Package store keeps a workspace's sessions in the user's state folder.
//
// Any number of processes may share a store. Each file is replaced by a rename,
// so a reader sees all of it or none, and a kill leaves at worst a temporary
// file that a later prune removes.
package store

import (
	"bufio"
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"linecost/internal/format/session"
	"linecost/internal/model"
)

const (
	extension        = ".linecost"
	tempPrefix       = ".writing-"
	attachmentPrefix = "view-"
	// Last refers to the newest session.
	Last = "last"
)

// Store is the sessions and remembered state of one workspace.
type Store struct{ dir string }

// Entry is a stored session that has not been loaded.
type Entry struct {
	model.Header
	Path     string
	Size     int64
	Modified time.Time
	// Err is set if the file cannot be read; only its ID is then known.
	Err error
}

// DefaultHome returns $LINECOST_HOME, or else linecost's part of the user's state folder.
func DefaultHome() (string, error) {
	if home := os.Getenv("LINECOST_HOME"); home != "" {
		return filepath.Abs(home)
	}
	state, err := stateFolder()
	if err != nil {
		return "", fmt.Errorf("cannot find a folder for sessions: %w; set LINECOST_HOME", err)
	}
	return filepath.Join(state, "linecost"), nil
}

func stateFolder() (string, error) {
	if state := os.Getenv("XDG_STATE_HOME"); filepath.IsAbs(state) {
		return state, nil
	}
	switch runtime.GOOS {
	case "windows":
		return os.UserCacheDir()
	case "darwin":
		return os.UserConfigDir()
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".local", "state"), err
}

// Open returns the store of the workspace at root. It creates nothing.
func Open(home, root string) *Store {
	sum := sha256.Sum256([]byte(root))
	name := strings.Trim(filepath.Base(root), `/\:.`) + "-" + hex.EncodeToString(sum[:6])
	return &Store{filepath.Join(home, "workspaces", name)}
}

// Dir returns the folder that holds the store's files.
func (s *Store) Dir() string { return s.dir }

// NewID returns an identifier that sorts by time and is unique across processes.
func NewID(now time.Time) string {
	return now.UTC().Format("20060102-150405-") + strings.ToLower(rand.Text()[:6])
}

// CheckName refuses a session name that could not be used to refer to it.
func CheckName(name string) error {
	if name == Last {
		return fmt.Errorf("a session cannot be named %q, which always means the newest; choose another name", Last)
	}
	return nil
}

// Save writes a session, replacing an earlier version with the same ID.
func (s *Store) Save(p *model.Profile) error {
	return s.replace(p.ID+extension, func(w io.Writer) error { return session.Write(w, p) })
}

// Attach writes a file that can be made again, and returns its path.
func (s *Store) Attach(name string, write func(io.Writer) error) (string, error) {
	name = attachmentPrefix + filepath.Base(name)
	return filepath.Join(s.dir, name), s.replace(name, write)
}

func (s *Store) replace(name string, write func(io.Writer) error) error {
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(s.dir, tempPrefix)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriter(file)
	err = errors.Join(write(buffered), buffered.Flush(), file.Sync(), file.Close())
	if err == nil {
		err = os.Rename(file.Name(), filepath.Join(s.dir, name))
	}
	if err != nil {
		_ = os.Remove(file.Name())
	}
	return err
}

// List returns the sessions, newest first, and then those that cannot be read.
func (s *Store) List() ([]Entry, error) {
	files, err := os.ReadDir(s.dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("cannot list sessions: %w", err)
	}
	var entries []Entry
	for _, file := range files {
		id, isSession := strings.CutSuffix(file.Name(), extension)
		if !isSession {
			continue
		}
		entry := Entry{Path: filepath.Join(s.dir, file.Name())}
		if err := entry.readHeader(); errors.Is(err, fs.ErrNotExist) && entry.Modified.IsZero() {
			continue // Another process has just pruned it.
		} else if err != nil {
			entry.Err = fmt.Errorf("%s: %w", entry.Path, err)
		}
		entry.ID = id
		entries = append(entries, entry)
	}
	slices.SortFunc(entries, func(a, b Entry) int {
		return cmp.Or(b.Created.Compare(a.Created), cmp.Compare(b.ID, a.ID))
	})
	return entries, nil
}

func (e *Entry) readHeader() error {
	file, err := os.Open(e.Path)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	e.Size, e.Modified = info.Size(), info.ModTime()
	e.Header, err = session.ReadHeader(file, e.Size)
	return err
}

// Load reads the whole session.
func (e Entry) Load() (*model.Profile, error) {
	data, err := os.ReadFile(e.Path)
	if err != nil {
		return nil, err
	}
	p, err := session.Read(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", e.Path, err)
	}
	p.ID = e.ID
	return p, nil
}

// Find returns the session with this ID, the newest with this name, or for ""
// and "last" the newest that can be read.
func (s *Store) Find(ref string) (Entry, error) {
	entries, err := s.List()
	if err != nil {
		return Entry{}, err
	}
	if ref == "" || ref == Last {
		if len(entries) == 0 {
			return Entry{}, errors.New("this workspace has no sessions yet; profile something first")
		}
		return entries[0], entries[0].Err
	}
	for _, entry := range entries {
		if entry.ID == ref || entry.Name == ref {
			return entry, entry.Err
		}
	}
	return Entry{}, fmt.Errorf("this workspace has no session %q; `linecost sessions` lists them", ref)
}
