//go:build unix

package vm

import (
	"syscall"
	"time"
)

// processorTime returns what the process has used of the processors, or 0.
func processorTime() time.Duration {
	var usage syscall.Rusage
	if syscall.Getrusage(syscall.RUSAGE_SELF, &usage) != nil {
		return 0
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
