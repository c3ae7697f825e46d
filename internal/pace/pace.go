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

// AllowLate is Allow for a use that may have been held up by as much as late.
func (l *Limiter) AllowLate(now time.Time, late, interval, early time.Duration) bool {
	return l.Allow(now.Add(-late), interval, early+late)
}

// Skip counts d as having passed, though the clock does not show it.
func (l *Limiter) Skip(d time.Duration) {
	if !l.due.IsZero() {
		l.due = l.due.Add(-d)
	}
}
