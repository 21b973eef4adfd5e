//go:build go1.23 && unix

package sampler

import "syscall"

// cpuTime returns the processor time that this process has used, in ns.
func cpuTime() int64 {
	var usage syscall.Rusage
	if syscall.Getrusage(syscall.RUSAGE_SELF, &usage) != nil {
		return 0
	}
	return usage.Utime.Nano() + usage.Stime.Nano()
}
