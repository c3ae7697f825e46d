// Package pace limits how often something happens, on average.
package pace

import "time"

// Limiter remembers when the next use is due. The zero value allows one now.
type Limiter struct{ due time.Time }

// Allow counts a use and reports true, unless it comes more than early ahead
// of a schedule of one use per interval.
func (l *Limiter) Allow(now time.Time, interval, early time.Duration) bool {
	switch {
	case !l.due.After(now):
		l.due = now.Add(interval)
	case l.due.Sub(now) <= early:
		l.due = l.due.Add(interval)
	default:
		return false
	}
	return true
}
