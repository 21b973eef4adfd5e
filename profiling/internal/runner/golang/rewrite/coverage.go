package rewrite

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"linecost/internal/model"
)

// CoverVariable is the name to give `go tool cover -mode=count -var`.
const CoverVariable = "_linecostCover"

var (
	coverIncrement  = regexp.MustCompile(CoverVariable + `\.Count\[(\d+)\]\+\+`)
	coverPosition   = regexp.MustCompile(`(?m)^\s*(\d+), (\d+), 0x([0-9a-f]+), // \[\d+\]$`)
	coverStatements = regexp.MustCompile(`(?m)^\s*(\d+), // \d+$`)

	errCoverOutput = errors.New("this Go version's cover tool writes what linecost cannot read; upgrade linecost")
)

// Blocks takes a file as `go tool cover` rewrote it, and points its counters at
// the probe package. The blocks are then exactly those of this toolchain's
// `go test -cover`, which itself ignores overlays and loses counts in a crash.
func (r *Rewriter) Blocks(path, covered string) (string, error) {
	at := strings.LastIndex(covered, "\nvar "+CoverVariable+" = struct {")
	if at < 0 {
		return "", errCoverOutput
	}
	code, table := covered[:at], covered[at:]
	if strings.HasPrefix(code, "//line ") {
		_, code, _ = strings.Cut(code, "\n")
	}
	positions := coverPosition.FindAllStringSubmatch(table, -1)
	statements := coverStatements.FindAllStringSubmatch(table, -1)
	if len(positions) != len(statements) || len(positions) != len(coverIncrement.FindAllStringIndex(code, -1)) {
		return "", errCoverOutput
	}
	if len(positions) == 0 {
		return code, nil
	}

	first := len(r.Sites)
	for i, position := range positions {
		columns := number(position[3], 16)
		r.Sites = append(r.Sites, Site{Path: path, Statements: number(statements[i][1], 10), Span: model.Span{
			Line: number(position[1], 10), Column: columns & 0xffff,
			EndLine: number(position[2], 10), EndColumn: columns >> 16,
		}})
	}
	f, err := r.parse(path, coverIncrement.ReplaceAllStringFunc(code, func(increment string) string {
		return fmt.Sprintf("%s.Count(%d)", probeName, first+number(coverIncrement.FindStringSubmatch(increment)[1], 10))
	}))
	if err != nil {
		return "", err
	}
	return f.finish(), nil
}

// number parses digits that a pattern has already matched.
func number(digits string, base int) int {
	n, _ := strconv.ParseInt(digits, base, 64)
	return int(n)
}
