package golang

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/google/pprof/profile"

	"linecost/profiling/internal/runner/golang/agent/layout"
)

// samples are the CPU samples of one execution, without linecost's own.
type samples struct {
	stacks []*profile.Sample
	// weight is the CPU time, in ns, that one sample stands for. It comes from
	// the time that the process really used, since kernels drop samples silently.
	weight float64
	// startup is the CPU time that the process had used when sampling began.
	startup int64
}

func readSamples(dir string) (*samples, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	var chunks []*profile.Profile
	var cpu int64
	for _, entry := range entries {
		name, isChunk := strings.CutSuffix(entry.Name(), layout.ChunkSuffix)
		if !isChunk {
			continue
		}
		data, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		if err != nil {
			return nil, err
		}
		chunk, err := profile.ParseData(data)
		if err != nil {
			return nil, fmt.Errorf("cannot read the program's CPU samples: %w", err)
		}
		_, digits, _ := strings.Cut(name, "-")
		used, _ := strconv.ParseInt(digits, 10, 64)
		chunks, cpu = append(chunks, chunk), cpu+used
	}
	if len(chunks) == 0 {
		return &samples{}, nil
	}
	merged, err := profile.Merge(chunks)
	if err != nil {
		return nil, fmt.Errorf("cannot merge the program's CPU samples: %w", err)
	}
	startup, _ := os.ReadFile(filepath.Join(dir, layout.Startup))
	s := &samples{stacks: merged.Sample}
	s.startup, _ = strconv.ParseInt(string(startup), 10, 64)
	s.weight = float64(cpu) / float64(max(s.count(), 1))
	s.stacks = slices.DeleteFunc(s.stacks, isOverhead)
	return s, nil
}

const samplerGoroutine = "runtime/pprof.profileWriter"

func isOverhead(sample *profile.Sample) bool {
	for _, location := range sample.Location {
		for _, line := range location.Line {
			if name := line.Function.Name; strings.Contains(name, agentFolder+"/") || name == samplerGoroutine {
				return true
			}
		}
	}
	return false
}

func (s *samples) count() int64 {
	var count int64
	for _, stack := range s.stacks {
		count += stack.Value[0]
	}
	return count
}

// splitSymbol turns "example.com/m/pkg.(*T[...]).M.func1" into its package and "T.M.func1".
func splitSymbol(symbol string) (pkg, name string) {
	var plain strings.Builder
	depth := 0
	for _, r := range symbol {
		switch {
		case r == '[':
			depth++
		case r == ']':
			depth--
		case depth == 0 && !strings.ContainsRune("(*)", r):
			plain.WriteRune(r)
		}
	}
	symbol = plain.String()
	start := strings.LastIndex(symbol, "/") + 1
	dot := strings.Index(symbol[start:], ".")
	if dot < 0 {
		return "", symbol
	}
	return strings.ReplaceAll(symbol[:start+dot], "%2e", "."), symbol[start+dot+1:]
}
