package vm

import "time"

const (
	// lapTime is how often the processor's time is asked for, which is a system call.
	lapTime = 10 * time.Millisecond
	// maxLap is the most that one stall of the process counts for.
	maxLap = 200 * time.Millisecond
)

// stopwatch measures how long a call has worked. Time in which the machine ran
// other processes does not count, so a busy machine fails no script.
type stopwatch struct {
	elapsed time.Duration
	lapped  time.Time
	used    time.Duration // of the processor, at the last lap; 0 if unknown
}

// lap starts the watch, or brings it up to date.
func (s *stopwatch) lap() {
	now := time.Now()
	if s.lapped.IsZero() {
		s.lapped = now
	}
	passed := now.Sub(s.lapped)
	if passed < lapTime {
		return
	}
	used := processorTime()
	if s.used > 0 {
		passed = min(passed, used-s.used)
	}
	s.elapsed, s.lapped, s.used = s.elapsed+min(passed, maxLap), now, used
}
