// Package testenv gives tests their outside tools and scratch projects.
package testenv

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"linecost/internal/source"
)

// Missing skips a test that lacks something, or fails it under LINECOST_TEST_ALL=1.
func Missing(t testing.TB, reason string) {
	t.Helper()
	if os.Getenv("LINECOST_TEST_ALL") == "1" {
		t.Fatal(reason + " (and LINECOST_TEST_ALL=1 forbids skipping)")
	}
	t.Skip(reason)
}

// Need returns the path of a program, and otherwise calls Missing.
func Need(t testing.TB, program string) string {
	t.Helper()
	path, err := exec.LookPath(program)
	if err != nil {
		Missing(t, program+" is not on PATH")
	}
	return path
}

// Root returns the folder of linecost's own module.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..")
}

// Binary builds the linecost command, and returns its path.
func Binary(t testing.TB) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "linecost")
	Output(t, Root(), "go", "build", "-o", path, "./cmd/linecost")
	return path
}

// Output runs a program that must succeed, and returns what it printed.
func Output(t testing.TB, dir, program string, args ...string) string {
	t.Helper()
	cmd := exec.Command(program, args...)
	cmd.Dir = dir
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s %v: %v\n%s%s", program, args, err, out, &stderr)
	}
	return string(out)
}

// Project writes a txtar archive to a new folder, and returns its canonical path.
func Project(t testing.TB, archive string) string {
	t.Helper()
	dir := source.Canonical(t.TempDir())
	for _, file := range txtar.Parse([]byte(archive)).Files {
		WriteFile(t, filepath.Join(dir, file.Name), string(file.Data))
	}
	return dir
}

// Copy copies a folder to a new, writable one, and returns its canonical path.
func Copy(t testing.TB, from string) string {
	t.Helper()
	dir := filepath.Join(source.Canonical(t.TempDir()), "project")
	if err := os.CopyFS(dir, os.DirFS(from)); err != nil {
		t.Fatal(err)
	}
	return dir
}

// CopyModule copies one of linecost's dependencies, as code that nobody here wrote.
func CopyModule(t testing.TB, module string) string {
	t.Helper()
	return Copy(t, strings.TrimSpace(Output(t, Root(), "go", "list", "-m", "-f", "{{.Dir}}", module)))
}

// WriteFile writes a file and the folders above it.
func WriteFile(t testing.TB, path, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

// ReadFile returns a file's content.
func ReadFile(t testing.TB, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// LineOf returns the number of the one line of a text that contains a fragment.
func LineOf(t testing.TB, text, fragment string) int {
	t.Helper()
	if count := strings.Count(text, fragment); count != 1 {
		t.Fatalf("%q occurs %d times", fragment, count)
	}
	before, _, _ := strings.Cut(text, fragment)
	return strings.Count(before, "\n") + 1
}

// Unchanged returns a check that a folder is still byte for byte as it is now.
func Unchanged(t testing.TB, dir string) func() {
	t.Helper()
	before := fingerprint(t, dir)
	return func() {
		t.Helper()
		if diff := cmp.Diff(before, fingerprint(t, dir)); diff != "" {
			t.Errorf("the tree changed (-before +after):\n%s", diff)
		}
	}
}

func fingerprint(t testing.TB, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		files[path] = entry.Type().String()
		if entry.Type().IsRegular() {
			files[path] = fmt.Sprintf("%x", sha256.Sum256([]byte(ReadFile(t, path))))
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// Patience is how long a test waits for something that should happen. It is not
// a measure of speed.
const Patience = 3 * time.Minute

// Eventually waits until done is true.
func Eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(Patience); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// Gone waits until a process has ended. One that only awaits its parent counts.
func Gone(t testing.TB, pid int) {
	t.Helper()
	ps := Need(t, "ps")
	Eventually(t, fmt.Sprintf("process %d to end", pid), func() bool {
		state, err := exec.Command(ps, "-o", "stat=", "-p", strconv.Itoa(pid)).Output()
		return err != nil || strings.HasPrefix(strings.TrimSpace(string(state)), "Z")
	})
}
