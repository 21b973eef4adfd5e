package follow

import (
	"slices"

	"linecost/internal/source"
)

type pair struct{ old, now source.Function }

// pairFunctions matches functions by name, and the rest, which were renamed or
// share a name, by their bodies.
func pairFunctions(old, now Version) []pair {
	oldByName, nowByName := byName(old), byName(now)
	unique := func(f source.Function) bool { return len(oldByName[f.Name]) == 1 && len(nowByName[f.Name]) == 1 }
	var pairs []pair
	for _, function := range old.Outline.Functions {
		if unique(function) {
			pairs = append(pairs, pair{function, nowByName[function.Name][0]})
		}
	}
	oldRest := slices.DeleteFunc(slices.Clone(old.Outline.Functions), unique)
	nowRest := slices.DeleteFunc(slices.Clone(now.Outline.Functions), unique)
	if len(oldRest)*len(nowRest) > maxComparisons {
		return pairs
	}
	for _, function := range oldRest {
		// Each must be the other's only likeness.
		if twin, found := onlyLikeness(old, function, now, nowRest); found {
			if _, mutual := onlyLikeness(now, twin, old, oldRest); mutual {
				pairs = append(pairs, pair{function, twin})
			}
		}
	}
	return pairs
}

// maxComparisons keeps a wholly different file from costing quadratic time.
const maxComparisons = 2500

func byName(v Version) map[string][]source.Function {
	functions := map[string][]source.Function{}
	for _, function := range v.Outline.Functions {
		functions[function.Name] = append(functions[function.Name], function)
	}
	return functions
}

func onlyLikeness(v Version, function source.Function, other Version, candidates []source.Function) (source.Function, bool) {
	texts := inner(body(v, function).texts)
	alike := slices.DeleteFunc(slices.Clone(candidates), func(candidate source.Function) bool {
		otherTexts := inner(body(other, candidate).texts)
		shared := len(slices.DeleteFunc(align(texts, otherTexts), func(index int) bool { return index < 0 }))
		return shared == 0 || 4*shared < 3*max(len(texts), len(otherTexts))
	})
	if len(alike) != 1 {
		return source.Function{}, false
	}
	return alike[0], true
}

// inner leaves out a function's header and closing line, which say nothing of its body.
func inner(texts []string) []string {
	if len(texts) < 3 {
		return nil
	}
	return texts[1 : len(texts)-1]
}
