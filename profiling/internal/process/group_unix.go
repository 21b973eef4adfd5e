//go:build unix

package process

import (
	"os"
	"syscall"
)

func groupAttributes() *syscall.SysProcAttr {
	// A session of its own is a group too, and reading the terminal then fails
	// where a background group would be suspended for ever.
	attributes := &syscall.SysProcAttr{Setsid: true}
	dieWithParent(attributes)
	return attributes
}

// The only error from these signals is that the group has already gone.

func interruptGroup(process *os.Process) { _ = syscall.Kill(-process.Pid, syscall.SIGINT) }

func killGroup(process *os.Process) { _ = syscall.Kill(-process.Pid, syscall.SIGKILL) }
