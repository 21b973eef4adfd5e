package editortest

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"linecost/internal/testenv"
)

// parents gives the parent of every live process.
func parents(t *testing.T) map[int]int {
	t.Helper()
	parentOf := map[int]int{}
	for row := range strings.Lines(testenv.Output(t, "", testenv.Need(t, "ps"), "-A", "-o", "pid=", "-o", "ppid=", "-o", "stat=")) {
		if fields := strings.Fields(row); !strings.HasPrefix(fields[2], "Z") {
			pid, _ := strconv.Atoi(fields[0])
			parentOf[pid], _ = strconv.Atoi(fields[1])
		}
	}
	return parentOf
}

// descendants returns a process and all that it has started.
func descendants(t *testing.T, root int) []int {
	t.Helper()
	parentOf, family := parents(t), []int{root}
	for i := 0; i < len(family); i++ {
		for pid, parent := range parentOf {
			if parent == family[i] {
				family = append(family, pid)
			}
		}
	}
	return family
}

// awaitGone waits for processes to end by themselves, and kills any that do not.
func awaitGone(t *testing.T, pids []int) {
	t.Helper()
	left := slices.Clone(pids)
	defer func() {
		for _, pid := range left {
			if process, err := os.FindProcess(pid); err == nil {
				_ = process.Kill()
			}
		}
	}()
	await(t, func() string {
		alive := parents(t)
		if left = slices.DeleteFunc(left, func(pid int) bool { _, found := alive[pid]; return !found }); len(left) > 0 {
			return fmt.Sprintf("processes %v are still running", left)
		}
		return ""
	})
}
