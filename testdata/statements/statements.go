// Package statements has a function for each kind of statement that is easy to
// time wrongly. A comment gives a line's hits, and how many naps it must be
// charged for: as its own ("self"), or with what it called ("total").
package statements

import (
	"sort"
	"sync"
	"time"
)

func nap() bool {
	time.Sleep(20 * time.Millisecond)
	return true
}

func napThen(n int) int {
	nap()
	return n
}

func slowly(yield func(int) bool) {
	for i := range 3 {
		nap()
		if !yield(i) {
			return
		}
	}
}

func Blocking() {
	nap()    // hits 1 self 1
	select { // hits 1 self 1
	case <-time.After(20 * time.Millisecond):
	case <-make(chan bool):
		nap() // hits 0
	}
}

func Deferred() (n int) {
	defer nap() // hits 1 self 1
	for range 2 {
		defer napThen(0) // hits 2 self 2
	}
	defer func() { // hits 1 total 1
		nap() // hits 1 self 1
	}()
	return 1 // hits 1
}

func Recovered() (caught any) {
	defer func() {
		caught = recover() // hits 1
		nap()              // hits 1 self 1
	}()
	panic(napThen(7)) // hits 1 self 1
}

func Labels() int {
	tries := 0 // hits 1
again:
	tries += napThen(1) // hits 2 self 2
	if tries < 2 {      // hits 2
		goto again // hits 1
	}
both:
	for i := 0; i < 3; i++ { // hits 2
		for range 2 { // hits 3
			switch {
			case tries == 2: // hits 3
				tries++   // hits 1
				goto both // hits 1
			case i == 0: // hits 2
				continue both // hits 1
			}
			break both // hits 1
		}
	}
	goto end // hits 1
end:
	return tries // hits 1
}

func Recursive(depth int) {
	nap()          // hits 4 self 4
	if depth > 0 { // hits 4
		Recursive(depth - 1) // hits 3 total 3
	}
}

func Closure() []int {
	numbers := []int{2, 1}
	sort.Slice(numbers, func(i, j int) bool { // hits 1 total 1
		nap()                          // hits 1 self 1
		return numbers[i] < numbers[j] // hits 1
	})
	return numbers
}

func Goroutines() {
	var group sync.WaitGroup
	for range 5 {
		group.Add(1) // hits 5
		go func() {
			defer group.Done() // hits 5
			nap()              // hits 5 self 5
		}()
	}
	group.Wait() // hits 1
}

func RangeOverFunc() (sum int) {
	for i := range slowly { // hits 1 self 3
		if i == 1 { // hits 3
			continue // hits 1
		}
		sum += i // hits 2
	}
	for range slowly { // hits 1 self 1
		return sum // hits 1
	}
	return 0 // hits 0
}

func tidy(yield func(int) bool) {
	defer nap()
	yield(0)
}

func LeavingAnIterator() (n int) {
	for range tidy { // hits 1 self 1
		break // hits 1
	}
	for range tidy { // hits 1 self 1
		goto last // hits 1
	}
last:
	for range tidy { // hits 1 self 1
		return n // hits 1
	}
	return -1
}

func Headers(value any) (n int) {
	for i := 0; nap() && i < 2; i += napThen(1) { // hits 1 self 5
		n++ // hits 2
	}
	if n == 0 { // hits 1
		n = -1 // hits 0
	} else if !nap() { // hits 1 self 1
		n = -2 // hits 0
	} else {
		n++ // hits 1
	}
	switch { // hits 1
	case n == 0: // hits 1
	case nap(): // hits 1 self 1
		n++         // hits 1
		fallthrough // hits 1
	default:
		n++ // hits 1
	}
	switch value.(type) { // hits 1
	case string:
		n += napThen( // hits 1 self 1
			1,
		)
	}
	return n // hits 1
}

type Stack[T any] struct{ items []T }

func (s *Stack[T]) Push(item T) {
	nap()                           // hits 2 self 2
	s.items = append(s.items, item) // hits 2
}

func Contended() {
	var group sync.WaitGroup
	results := make([]int, 64)
	for worker := range results {
		group.Add(1) // hits 64
		go func() {
			defer group.Done()
			for i := range 5000 { // hits 64
				results[worker] += i // hits 320000
			}
		}()
	}
	group.Wait()
}
