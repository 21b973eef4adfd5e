package golang

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"

	"linecost/internal/source"
)

// listed is a package as `go list` describes it.
type listed struct {
	ImportPath, Name, Dir, ForTest                                       string
	GoFiles, CgoFiles, SFiles                                            []string
	TestGoFiles, XTestGoFiles                                            []string
	IgnoredGoFiles, EmbedPatterns, TestEmbedPatterns, XTestEmbedPatterns []string
	Imports, TestImports, XTestImports                                   []string
	Error                                                                *struct{ Err string }
}

const listedFields = "ImportPath,Name,Dir,ForTest,GoFiles,CgoFiles,SFiles,TestGoFiles,XTestGoFiles," +
	"IgnoredGoFiles,EmbedPatterns,TestEmbedPatterns,XTestEmbedPatterns,Imports,TestImports,XTestImports,Error"

// list describes packages, broken ones too: the build reports their errors better.
func (t *tool) list(ctx context.Context, args ...string) ([]*listed, error) {
	common, err := t.buildArgs(nil)
	if err != nil {
		return nil, err
	}
	out, err := t.output(ctx, slices.Concat([]string{"list", "-e", "-json=" + listedFields}, common, args)...)
	if err != nil {
		return nil, err
	}
	var packages []*listed
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
		p := &listed{}
		if err := decoder.Decode(p); err != nil {
			return nil, fmt.Errorf("cannot read the output of go list: %w", err)
		}
		packages = append(packages, p)
	}
	return packages, nil
}

// paths returns the canonical paths of some of a package's files.
func (t *tool) paths(p *listed, names ...[]string) []string {
	var paths []string
	for _, name := range slices.Concat(names...) {
		spelling := filepath.Join(p.Dir, name)
		path := source.Canonical(spelling)
		if path != spelling {
			t.spellings[path] = spelling
		}
		paths = append(paths, path)
	}
	return paths
}
