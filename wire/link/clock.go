package link

import "time"

// clock turns the caller's times into an age that never decreases.
type clock struct {
	start time.Time
	now   time.Duration
}

func (c *clock) advance(now time.Time) time.Duration {
	age := now.Sub(c.start)
	if age < c.now-time.Second {
		// The wall clock was set back: carry on from here, or every timer
		// would stand still until it caught up.
		c.start = now.Add(-c.now)
	}
	c.now = max(c.now, age)
	return c.now
}

const (
	firstResend = 300 * time.Millisecond // until a round trip has been measured
	maxResend   = 2 * time.Second
	ackDelay    = 50 * time.Millisecond // allowance for the peer's next flush
)

// roundTrip measures the round trip from the stamps in every datagram. Each
// end sends its clock in milliseconds, and echoes the other's plus the time
// for which it held it.
type roundTrip struct {
	mean, deviation time.Duration
	peerAhead       uint16 // the peer's latest stamp minus ours when it came
	stamped         bool
	measured        bool
}

func stampAt(now time.Duration) uint16 { return uint16(now / time.Millisecond) }

func (r *roundTrip) noteStamp(now time.Duration, stamp uint16) {
	r.peerAhead, r.stamped = stamp-stampAt(now), true
}

// echo returns 0 when there is nothing to echo.
func (r *roundTrip) echo(now time.Duration) uint16 {
	if !r.stamped {
		return 0
	}
	return stampAt(now) + r.peerAhead
}

func (r *roundTrip) noteEcho(now time.Duration, echo uint16) {
	if echo == 0 {
		return
	}
	// Rounding at both ends can make a short trip look negative.
	sample := time.Duration(max(0, int16(stampAt(now)-echo))) * time.Millisecond
	if !r.measured {
		r.mean, r.deviation, r.measured = sample, sample/2, true
		return
	}
	r.deviation += ((sample - r.mean).Abs() - r.deviation) / 4
	r.mean += (sample - r.mean) / 8
}

// resendAfter is how long to wait for an acknowledgement.
func (r *roundTrip) resendAfter() time.Duration {
	if !r.measured {
		return firstResend
	}
	return min(r.mean+4*r.deviation+ackDelay, maxResend)
}
