// Package wordfreq finds the commonest words of a text. It is slower than it
// need be, so that there is something to find.
package wordfreq

import (
	"errors"
	"regexp"
	"sort"
	"strings"
)

// Entry is a word and how often it occurs.
type Entry struct {
	Word  string
	Count int
}

// Top returns the n commonest words, commonest first.
func Top(text string, n int) ([]Entry, error) {
	if n < 1 {
		return nil, errors.New("n must be positive")
	}
	counts := map[string]int{}
	for _, line := range strings.Split(text, "\n") {
		pattern := regexp.MustCompile(`[\p{L}']+`)
		words := pattern.FindAllString(line, -1)
		for _, word := range words {
			counts[strings.ToLower(word)]++
		}
	}
	entries := sorted(counts)
	return entries[:min(n, len(entries))], nil
}

func sorted(counts map[string]int) []Entry {
	var entries []Entry
	for word, count := range counts {
		entries = append(entries, Entry{word, count})
	}
	// Ties go by the alphabet, so that the order is always the same.
	sort.Slice(entries, func(i, j int) bool {
		if entries[i].Count != entries[j].Count {
			return entries[i].Count > entries[j].Count
		}
		return entries[i].Word < entries[j].Word
	})
	return entries
}
