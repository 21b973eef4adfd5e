package statements

import "testing"

func equal[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestBlocking(*testing.T)          { Blocking() }
func TestDeferred(t *testing.T)        { equal(t, Deferred(), 1) }
func TestRecovered(t *testing.T)       { equal(t, Recovered(), any(7)) }
func TestLabels(t *testing.T)          { equal(t, Labels(), 3) }
func TestRecursive(*testing.T)         { Recursive(3) }
func TestClosure(t *testing.T)         { equal(t, Closure()[0], 1) }
func TestGoroutines(*testing.T)        { Goroutines() }
func TestRangeOverFunc(t *testing.T)   { equal(t, RangeOverFunc(), 2) }
func TestLeavingAnIterator(*testing.T) { LeavingAnIterator() }
func TestHeaders(t *testing.T)         { equal(t, Headers(""), 6) }
func TestContended(*testing.T)         { Contended() }

func TestStack_Push(*testing.T) {
	new(Stack[int]).Push(1)
	new(Stack[string]).Push("one")
}
