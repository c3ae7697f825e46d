package pace

import "time"

const (
	// MaxStall is the longest stall that counts in full.
	MaxStall = time.Minute
	// catchUp is how long input that was held up may take to arrive, resends included.
	catchUp = 1500 * time.Millisecond
)

// Grace says how long a client's input can honestly have been held up. It lapses
// soon after the hold-up, so nobody can save it. The zero value is none.
type Grace struct {
	// The stall before the latest counts too: its input may have been lost, and
	// be made up for only after the latest.
	stall, earlier, outage time.Duration
	stalledAt, heardAt     time.Time
}

// Stalled notes that the host stood still for d, which its clock does not show.
func (g *Grace) Stalled(now time.Time, d time.Duration) {
	if g.earlier = g.stall; now.Sub(g.stalledAt) > catchUp {
		g.earlier = 0
	}
	g.stall, g.stalledAt = d, now
}

// HeardAgain notes that the client is heard again, after a silence on the host's clock.
func (g *Grace) HeardAgain(now time.Time, silence time.Duration) {
	if now.Sub(g.stalledAt) <= silence {
		silence += g.stall + g.earlier
	}
	// A gap in the catching up does not cut it short, and does not prolong it.
	if now.Sub(g.heardAt) > catchUp || silence >= g.outage {
		g.outage, g.heardAt = silence, now
	}
}

// Late returns how long input that arrives now can have been held up.
func (g *Grace) Late(now time.Time) (late time.Duration) {
	if g.stall > 0 && now.Sub(g.stalledAt) <= catchUp {
		late = g.stall + g.earlier
	}
	if g.outage > late && now.Sub(g.heardAt) <= catchUp {
		late = g.outage
	}
	return late
}
