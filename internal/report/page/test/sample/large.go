package sample

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"linecost/internal/model"
)

const (
	largeFunctions   = 10_000
	linesInFunction  = 10
	functionsInFile  = 20
	shortestStack    = 10
	longestStack     = 40
	longestBranching = 10
)

// Large has that many stacks, no two through the same functions, each of 10 to
// 40 frames. Each branches off an earlier one within its last ten frames. There
// are 10,000 functions of ten lines.
func Large(stacks int) *model.Profile {
	b := model.NewBuilder(sampled(model.CPU), sampled(model.Samples))
	b.Mode, b.Provenance.Target = model.ModeTimeFlame, "large"
	for i := range largeFunctions {
		file := b.AddFile(model.File{Path: fmt.Sprintf("part%d/part%[1]d.go", i/functionsInFile), Own: i < largeFunctions/2})
		first := 1 + i%functionsInFile*linesInFunction
		function := b.AddFunction(model.Function{Name: fmt.Sprintf("function%04d", i), File: file, Line: first})
		for line := range linesInFunction {
			b.AddLocation(model.Site{File: file, Function: function, Span: model.Span{Line: first + line}})
		}
	}
	random := rand.New(rand.NewPCG(1, 2))
	paths, seen := [][]int{{0}}, map[string]bool{}
	for len(b.Stacks) < stacks {
		base := paths[random.IntN(len(paths))]
		path := slices.Clone(base[:max(1, len(base)-random.IntN(longestBranching))])
		for length := max(shortestStack, len(path)+1+random.IntN(longestBranching)); len(path) < length; {
			path = append(path, random.IntN(largeFunctions))
		}
		if len(path) > longestStack || seen[fmt.Sprint(path)] {
			continue
		}
		paths, seen[fmt.Sprint(path)] = append(paths, path), true
		samples := 1 + int64(random.ExpFloat64()*3)
		stack := model.Stack{Values: []int64{samples * 10 * ms, samples}}
		for _, function := range slices.Backward(path) {
			stack.Locations = append(stack.Locations, function*linesInFunction+random.IntN(linesInFunction))
		}
		b.Stacks = append(b.Stacks, stack)
	}
	return b.Profile
}
