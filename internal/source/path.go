package source

import (
	"os"
	"path/filepath"
)

// Canonical returns the absolute path without symbolic links, so that a file
// has one name however it was reached. The file need not exist.
func Canonical(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	parent := filepath.Dir(path)
	if parent == path {
		return path
	}
	return filepath.Join(Canonical(parent), filepath.Base(path))
}

// Within reports whether path is dir or lies below it.
func Within(dir, path string) bool {
	relative, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(relative)
}

// Portable spells a canonical path as sessions do: with forward slashes, and
// relative to root when inside it.
func Portable(root, path string) string {
	if relative, err := filepath.Rel(root, path); err == nil && filepath.IsLocal(relative) {
		path = relative
	}
	return filepath.ToSlash(path)
}

// Resolve is the inverse of Portable.
func Resolve(root, portable string) string {
	path := filepath.FromSlash(portable)
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(root, path)
}

// FolderOf returns path if it is a folder, and otherwise the folder around it.
func FolderOf(path string) string {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return path
	}
	return filepath.Dir(path)
}
