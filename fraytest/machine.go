package fraytest

import "time"

// maxClockRate keeps a client's clock far from overflowing.
const maxClockRate = 100

// StallServer freezes the server for the next d, as a paused virtual machine
// or a blocked handler does. It lets no time pass. In the ticks that fall within
// d the clients and the network go on, and datagrams wait for the server.
// A later call replaces the stall, so a d of 0 ends it.
func (h *Harness) StallServer(d time.Duration) {
	h.t.Helper()
	h.stalledUntil = h.endOfStall(d)
}

// Stall freezes the client for the next d, as a loading screen does. It lets no
// time pass. In the ticks that fall within d the client is not stepped, its
// callbacks are not called, and datagrams wait for it. A later call replaces the
// stall, so a d of 0 ends it.
func (c *Client) Stall(d time.Duration) {
	c.h.t.Helper()
	c.stalledUntil = c.h.endOfStall(d)
}

func (h *Harness) endOfStall(d time.Duration) time.Time {
	h.t.Helper()
	if d < 0 {
		h.t.Fatalf("fraytest: a stall of %v; it must not be negative", d)
	}
	return h.now.Add(d)
}

// SetClockRate makes the client's clock run fast or slow from now on: at 1.01
// it gains 10 ms a second. The rate must be above 0 and at most 100. The client
// is still stepped once a tick.
func (c *Client) SetClockRate(rate float64) {
	c.h.t.Helper()
	if valid := rate > 0 && rate <= maxClockRate; !valid {
		c.h.t.Fatalf("fraytest: a clock rate of %v; it must be above 0 and at most %d", rate, maxClockRate)
	}
	c.clock = drift{since: c.h.now, ahead: c.Now().Sub(c.h.now), gain: rate - 1}
}

// Now returns the time on the client's own clock, which is what its Step and
// OnStep are given. It is [Harness.Now] unless SetClockRate has been called.
func (c *Client) Now() time.Time {
	k, now := c.clock, c.h.now
	return now.Add(k.ahead + time.Duration(k.gain*float64(now.Sub(k.since))))
}

// drift is how a client's clock differs from the harness's. The zero value is not at all.
type drift struct {
	since time.Time     // on the harness's clock
	ahead time.Duration // at that time
	gain  float64       // seconds a second
}
