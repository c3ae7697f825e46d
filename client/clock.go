package client

import "time"

// clock follows the server's clock as it reads when its messages arrive, which
// is half a round trip late.
type clock struct {
	zero   time.Time // the local time at which it read 0
	newest time.Duration
}

func (k *clock) at(now time.Time) time.Duration { return now.Sub(k.zero) }

// hear takes a reading. The quickest messages are the truest, so the clock
// follows one that is early faster than one that is late.
func (k *clock) hear(now time.Time, reading time.Duration) {
	if reading < k.newest {
		return
	}
	k.newest = reading
	early := reading - k.at(now)
	switch {
	case k.zero.IsZero() || early.Abs() > time.Second:
		k.zero = now.Add(-reading)
	case early > 0:
		k.zero = k.zero.Add(-early / 4)
	default:
		k.zero = k.zero.Add(-early / 16)
	}
}

// ServerTime returns what the server's clock reads, as of the last step.
func (c *Client) ServerTime() time.Duration {
	if !c.Joined() {
		return 0
	}
	return c.clock.at(c.now) + c.conn.RTT()/2
}

// viewTime is the server's time at which others are drawn.
func (c *Client) viewTime() time.Duration {
	if !c.Joined() {
		return 0
	}
	return max(c.clock.at(c.now)-c.hello.ViewDelay, 0)
}
