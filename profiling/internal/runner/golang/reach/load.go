package reach

import (
	"context"
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"
)

// loader type-checks only the packages that could reach the target. All other
// imports stay unresolved, which the checker tolerates, and which spares both a
// build and any dependence on the toolchain's export format.
type loader struct {
	fset     *token.FileSet
	syntax   map[string]*ast.File
	packages map[string]Package
	// exported holds packages as their importers see them, without tests or bodies.
	exported map[string]*types.Package
}

func load(ctx context.Context, all []Package, read func(string) (string, error), target Target) (*graph, error) {
	packages := affected(all, target.File)
	l := &loader{
		fset:     token.NewFileSet(),
		syntax:   map[string]*ast.File{},
		packages: map[string]Package{},
		exported: map[string]*types.Package{},
	}
	for _, p := range packages {
		l.packages[p.ImportPath] = p
	}
	if err := l.parse(ctx, packages, read); err != nil {
		return nil, err
	}
	b := &builder{fset: l.fset, goal: target, nodes: map[token.Pos]*node{}}
	for _, p := range packages {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		internal := l.check(p.ImportPath, slices.Concat(p.Files, p.TestFiles), nil)
		external := l.check(p.ImportPath+"_test", p.ExternalFiles, internal.pkg)
		b.addPackage(internal, external)
	}
	return &b.graph, nil
}

// affected returns the file's package, those that import it at any depth, and
// those whose tests import one of these.
func affected(all []Package, file string) []Package {
	importers := map[string][]string{}
	var queue []string
	for _, p := range all {
		for _, imported := range p.Imports {
			importers[imported] = append(importers[imported], p.ImportPath)
		}
		if slices.Contains(p.Files, file) {
			queue = append(queue, p.ImportPath)
		} else if slices.Contains(p.TestFiles, file) || slices.Contains(p.ExternalFiles, file) {
			return []Package{p}
		}
	}
	reaches := map[string]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		if !reaches[queue[0]] {
			reaches[queue[0]] = true
			queue = append(queue, importers[queue[0]]...)
		}
	}
	return slices.DeleteFunc(slices.Clone(all), func(p Package) bool {
		return !reaches[p.ImportPath] && !slices.ContainsFunc(p.TestImports, func(path string) bool { return reaches[path] })
	})
}

func (l *loader) parse(ctx context.Context, packages []Package, read func(string) (string, error)) error {
	var mu sync.Mutex
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, p := range packages {
		for _, path := range slices.Concat(p.Files, p.TestFiles, p.ExternalFiles) {
			group.Go(func() error {
				if text, err := read(path); err == nil && ctx.Err() == nil {
					mode := parser.SkipObjectResolution
					if strings.HasSuffix(path, "_test.go") {
						mode |= parser.ParseComments // They say which examples run.
					}
					// A file with syntax errors still gives what could be read.
					file, _ := parser.ParseFile(l.fset, path, text, mode)
					mu.Lock()
					defer mu.Unlock()
					l.syntax[path] = file
				}
				return ctx.Err()
			})
		}
	}
	return group.Wait()
}

// unit is a type-checked set of files.
type unit struct {
	pkg   *types.Package
	files []*ast.File
	info  *types.Info
}

// check checks files with their bodies. underTest stands in for the import of
// its own path, so that an external test sees what export_test.go declares.
func (l *loader) check(path string, names []string, underTest *types.Package) unit {
	u := unit{files: l.files(names), info: &types.Info{Uses: map[*ast.Ident]types.Object{}, Defs: map[*ast.Ident]types.Object{}}}
	config := l.config(underTest)
	u.pkg, _ = config.Check(path, l.fset, u.files, u.info)
	return u
}

func (l *loader) config(underTest *types.Package) *types.Config {
	return &types.Config{
		FakeImportC: true,
		Error:       func(error) {},
		Importer: importerFunc(func(path string) (*types.Package, error) {
			if underTest != nil && path == underTest.Path() {
				return underTest, nil
			}
			return l.importPackage(path)
		}),
	}
}

var errNotLoaded = errors.New("not loaded")

func (l *loader) importPackage(path string) (*types.Package, error) {
	p, loaded := l.packages[path]
	if _, begun := l.exported[path]; loaded && !begun {
		l.exported[path] = nil // An import cycle ends here.
		config := l.config(nil)
		config.IgnoreFuncBodies = true
		l.exported[path], _ = config.Check(path, l.fset, l.files(p.Files), nil)
	}
	if l.exported[path] == nil {
		return nil, errNotLoaded
	}
	return l.exported[path], nil
}

func (l *loader) files(names []string) []*ast.File {
	var files []*ast.File
	for _, name := range names {
		if file := l.syntax[name]; file != nil && file.Name.Name != "" {
			files = append(files, file)
		}
	}
	return files
}

type importerFunc func(path string) (*types.Package, error)

func (f importerFunc) Import(path string) (*types.Package, error) { return f(path) }
