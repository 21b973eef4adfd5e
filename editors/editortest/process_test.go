package editortest

import (
	"fmt"
	"os"
	"os/exec"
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

func kill(pid int) {
	if process, err := os.FindProcess(pid); err == nil {
		_ = process.Kill()
	}
}

// awaitGone waits for processes to end by themselves, and kills any that do not.
func awaitGone(t *testing.T, pids []int) {
	t.Helper()
	// gopls can outlive an editor that ends while it is starting, which is not linecost's doing.
	for _, pid := range pids {
		if name, _ := exec.Command("ps", "-o", "comm=", "-p", strconv.Itoa(pid)).Output(); strings.Contains(string(name), "gopls") {
			kill(pid)
		}
	}
	left := slices.Clone(pids)
	defer func() {
		for _, pid := range left {
			kill(pid)
		}
	}()
	await(t, func() string {
		alive := parents(t)
		if left = slices.DeleteFunc(left, func(pid int) bool { _, found := alive[pid]; return !found }); len(left) > 0 {
			command, _ := exec.Command("ps", "-o", "pid,ppid,stat,args", "-p", strconv.Itoa(left[0])).Output()
			return fmt.Sprintf("processes %v are still running:\n%s", left, command)
		}
		return ""
	})
}
