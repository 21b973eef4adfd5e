// Package agent holds the code that runs inside a profiled Go program.
//
// Its packages are compiled as part of the user's module, through an overlay.
// They must not import anything outside this folder but the standard library,
// and their go:build lines lift an old module's language version.
package agent

import (
	"embed"
	"io/fs"
	"strings"
)

//go:embed layout/*.go linked/*.go probe/*.go sampler/*.go
var sources embed.FS

const ownPath = "linecost/profiling/internal/runner/golang/agent"

// Files returns the agent's source by relative path, for use under importPath.
func Files(importPath string) (map[string]string, error) {
	names, err := fs.Glob(sources, "*/*.go")
	if err != nil {
		return nil, err
	}
	files := map[string]string{}
	for _, name := range names {
		content, err := sources.ReadFile(name)
		if err != nil {
			return nil, err
		}
		files[name] = strings.ReplaceAll(string(content), ownPath, importPath)
	}
	return files, nil
}
