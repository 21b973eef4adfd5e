package wordfreq

import (
	"strings"
	"testing"
)

func TestTop(t *testing.T) {
	text := strings.Repeat("The quick brown fox jumps over the lazy dog,\nand the dog sleeps on.\n", 600)
	top, err := Top(text, 2)
	if err != nil {
		t.Fatal(err)
	}
	if top[0] != (Entry{"the", 1800}) || top[1] != (Entry{"dog", 1200}) {
		t.Errorf("got %v", top)
	}
}
