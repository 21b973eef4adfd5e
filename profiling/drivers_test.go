package profiling_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"linecost/internal/testenv"
	"linecost/profiling"
)

const shapes = goMod + `-- p.go --
package p

import "sort"

type Shape interface{ Area() int }

type Square struct{}

func (Square) Area() int { return helper() }

type Circle struct{}

func (*Circle) Area() int { return 3 }

func helper() int { return 1 }

func Total(shapes ...Shape) (sum int) {
	for _, shape := range shapes {
		sum += shape.Area()
	}
	return sum
}

type byLength []string

func (b byLength) Len() int           { return len(b) }
func (b byLength) Swap(i, j int)      { b[i], b[j] = b[j], b[i] }
func (b byLength) Less(i, j int) bool { return len(b[i]) < len(b[j]) }

func Order(words []string) { sort.Sort(byLength(words)) }

var handlers = map[string]func(){}

func init() { handlers["a"] = handle }

func handle() {}

func Dispatch(name string) { handlers[name]() }

func Map[T any](items []T, f func(T)) {
	for _, item := range items {
		f(item)
	}
}

func onlyFromMain() {}

func Start() { onlyFromMain() }
-- p_test.go --
package p

import (
	"os"
	"testing"
)

func TestMain(m *testing.M) {
	os.WriteFile(os.Getenv("WITNESS"), nil, 0o600)
	m.Run()
}

func TestSquares(t *testing.T)  { Total(Square{}) }
func TestCircles(t *testing.T)  { Total(&Circle{}) }
func TestOrder(t *testing.T)    { Order([]string{"bb", "a"}) }
func TestDispatch(t *testing.T) { Dispatch("a") }
func TestGeneric(t *testing.T)  { t.Run("", func(*testing.T) { Map([]int{1}, func(int) {}) }) }
-- app/app.go --
package app

import "example.com/p"

func Sorted(words ...string) { p.Order(words) }
-- app/app_test.go --
package app

import "testing"

func BenchmarkSorted(b *testing.B) { Sorted("bb", "a") }
-- bench/bench_test.go --
package bench

import (
	"testing"

	"example.com/p"
)

func BenchmarkWords(b *testing.B) { p.Order(nil) }
-- cmd/main.go --
package main

import "example.com/p"

func main() { p.Start() }
`

func TestDriversAreFoundByReadingAlone(t *testing.T) {
	t.Parallel()
	p, witness := newProject(t, shapes), filepath.Join(t.TempDir(), "witness")
	defer testenv.Unchanged(t, p.root)()
	impostor := filepath.Join(t.TempDir(), "go")
	if err := os.WriteFile(impostor, []byte("#!/bin/sh\n: > \"$WITNESS\"\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	config := configWith(func(c *profiling.Config) {
		c.Env = map[string]string{"WITNESS": witness, "PATH": filepath.Dir(impostor)}
	})
	for function, want := range map[string][]string{
		"helper":        {"TestSquares"},
		"Circle.Area":   {"TestCircles"},
		"Total":         {"TestSquares", "TestCircles"},
		"Order":         {"./bench:BenchmarkWords", "TestOrder", "./app:BenchmarkSorted"},
		"byLength.Less": {"./bench:BenchmarkWords", "./app:BenchmarkSorted", "TestOrder"},
		"handle":        {"TestDispatch"},
		"Map":           {"TestGeneric"},
		"onlyFromMain":  {"./cmd:main"},
		"TestOrder":     {"TestOrder"},
	} {
		drivers, err := p.engine.Drivers(t.Context(), profiling.Request{Target: p.path("p.go"), Function: function, Config: config})
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, driver := range drivers {
			got = append(got, driver.Via)
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", function, diff)
		}
	}
	if _, err := os.Stat(witness); err == nil {
		t.Error("the search ran the user's code")
	}
}

func TestTheUserIsAskedOnceAndOnlyWhenItIsClose(t *testing.T) {
	t.Parallel()
	p, asked := newProject(t, shapes), 0
	request := profiling.Request{Target: "p.go", Mode: profiling.ModeNone, Choose: func(_ context.Context, drivers []profiling.Driver) (profiling.Driver, error) {
		asked++
		return drivers[len(drivers)-1], nil
	}}
	check := func(function, via string, wantAsked int) {
		t.Helper()
		request.Function = function
		if r := p.run("ok", request); r.Via() != via || asked != wantAsked {
			t.Errorf("%s ran via %s after %d questions, want %s after %d", function, r.Via(), asked, via, wantAsked)
		}
	}
	check("helper", "TestSquares", 0)
	check("Order", "BenchmarkWords", 0)
	check("Total", "TestCircles", 1)
	p.engine, _ = profiling.New(profiling.Options{Root: p.root, Home: p.home})
	check("Total", "TestCircles", 1)

	// A program is never started unasked, not even a second time.
	check("onlyFromMain", "main", 2)
	check("onlyFromMain", "main", 3)

	request.ChooseAgain = true
	check("Order", "BenchmarkSorted", 4)
	request.ChooseAgain = false
	check("Order", "BenchmarkSorted", 4)

	testenv.WriteFile(t, p.path("p_test.go"), strings.Replace(testenv.ReadFile(t, p.path("p_test.go")), "TestCircles", "notATest", 1))
	check("Total", "TestSquares", 4)
}

func TestAProgramElsewhereMustBeNamed(t *testing.T) {
	t.Parallel()
	p := newProject(t, shapes)
	p.refuses(profiling.Request{Target: "p.go", Function: "onlyFromMain"}, "--via ./cmd:main")
	p.run("ok", profiling.Request{Target: "p.go", Function: "Start", Via: "./cmd:main"}).wantHits("p.go", "func Start", 1)
}
