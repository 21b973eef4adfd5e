package golang

import (
	"strings"
	"testing"
)

func TestFlagsAreSortedAsGoTestWould(t *testing.T) {
	for _, c := range []struct{ build, test, wantBuild, wantTest string }{
		{"-tags|a,b|-x", "-short|-run|A|-count=2", "-tags=a,b -x", "-test.short=true -test.run=A -test.count=2"},
		{"-tags a", "--race|-vet=off|-test.v|-update|file", "-tags=a -race=true", "-test.v=true -update file"},
		{"-v", "-args|-short", "-v", "-short"},
	} {
		got, err := parseFlags(strings.Split(c.build, "|"), strings.Split(c.test, "|"))
		if err != nil || strings.Join(got.build, " ") != c.wantBuild || strings.Join(got.test, " ") != c.wantTest {
			t.Errorf("%+v gave %+v, %v", c, got, err)
		}
	}
}

func TestSplitSymbol(t *testing.T) {
	for symbol, want := range map[string]string{
		"runtime.mallocgc":                        "runtime mallocgc",
		"example.com/a.b/c.(*T).M.func1":          "example.com/a.b/c T.M.func1",
		"gopkg.in/yaml%2ev3.Marshal":              "gopkg.in/yaml.v3 Marshal",
		"slices.Sort[go.shape.[]example.com/x.T]": "slices Sort",
		"aeshashbody":                             " aeshashbody",
	} {
		if pkg, name := splitSymbol(symbol); pkg+" "+name != want {
			t.Errorf("%s is %q %q", symbol, pkg, name)
		}
	}
}

func TestABuildFailuresReason(t *testing.T) {
	for output, want := range map[string]string{
		"go: downloading a v1\n# p\np.go:3:1: undefined: x\np.go:4:1: undefined: y\n":              "p.go:3:1: undefined: x",
		"# a\npackage a\n\timports b from a.go\n\timports a from b.go: import cycle not allowed\n": "imports a from b.go: import cycle not allowed",
	} {
		if got := (&buildFailure{output}).reason(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
