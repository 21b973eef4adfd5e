package golang

import (
	"fmt"
	"slices"
	"strings"
)

// The flags of `go test` that its binary takes, and those that its build takes,
// with whether each has a value.
var (
	testBinaryFlags = map[string]bool{
		"artifacts": false, "bench": true, "benchmem": false, "benchtime": true, "blockprofile": true,
		"blockprofilerate": true, "count": true, "cpu": true, "failfast": false, "fullpath": false,
		"memprofile": true, "memprofilerate": true, "mutexprofile": true, "mutexprofilefraction": true,
		"outputdir": true, "parallel": true, "run": true, "short": false, "shuffle": true, "skip": true,
		"timeout": true, "trace": true, "v": false,
	}
	buildOnlyFlags = map[string]bool{
		"asan": false, "asmflags": true, "buildvcs": false, "gcflags": true, "ldflags": true, "mod": true,
		"modfile": true, "msan": false, "p": true, "pgo": true, "race": false, "tags": true,
		"trimpath": false, "vet": true,
	}
	// reservedFlags do something that linecost does itself.
	reservedFlags = []string{
		"c", "cover", "covermode", "coverpkg", "coverprofile", "cpuprofile", "fuzz", "json", "o", "overlay",
	}
)

// flags are the user's flags, sorted by who takes them and written -name=value.
type flags struct {
	build []string
	test  []string
}

// parseFlags accepts flags as people write them for `go test`, where build
// flags may stand among the test flags.
func parseFlags(buildFlags, testFlags []string) (flags, error) {
	var parsed flags
	for _, list := range []struct {
		args  []string
		other *[]string
	}{{buildFlags, &parsed.build}, {testFlags, &parsed.test}} {
		for args := list.args; len(args) > 0; {
			arg := args[0]
			args = args[1:]
			if arg == "-args" {
				parsed.test = append(parsed.test, args...)
				break
			}
			name, value, hasValue := splitFlag(arg)
			if slices.Contains(reservedFlags, name) {
				return flags{}, fmt.Errorf("the flag -%s would get in the way of profiling; take it out of build_flags, test_flags and the arguments", name)
			}
			wantsValue, forBuild := buildOnlyFlags[name]
			into, prefix := &parsed.build, "-"
			if !forBuild {
				var forTest bool
				if wantsValue, forTest = testBinaryFlags[name]; !forTest || list.other == &parsed.build {
					*list.other = append(*list.other, arg)
					continue
				}
				into, prefix = &parsed.test, "-test."
			}
			if wantsValue && !hasValue && len(args) > 0 {
				value, hasValue, args = args[0], true, args[1:]
			}
			if !hasValue {
				value = "true"
			}
			if name != "vet" {
				*into = append(*into, prefix+name+"="+value)
			}
		}
	}
	return parsed, nil
}

// splitFlag returns no name for an argument that is not a flag.
func splitFlag(arg string) (name, value string, hasValue bool) {
	if !strings.HasPrefix(arg, "-") {
		return "", "", false
	}
	name, value, hasValue = strings.Cut(strings.TrimLeft(arg, "-"), "=")
	if !hasValue {
		// A list setting invites "-tags integration" as one item.
		name, value, hasValue = strings.Cut(name, " ")
	}
	return strings.TrimPrefix(name, "test."), value, hasValue
}

// lastValue returns the value of the flag that wins, or "".
func lastValue(args []string, name string) string {
	for _, arg := range slices.Backward(args) {
		if found, value, _ := splitFlag(arg); found == name {
			return value
		}
	}
	return ""
}
