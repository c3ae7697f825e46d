package match

import "time"

const (
	// leastOutage is the shortest silence that is more than jitter and loss,
	// unless the ticks are longer still.
	leastOutage = 250 * time.Millisecond
	// mostCatchUp is the longest that resends are given to arrive after a silence.
	mostCatchUp = time.Second
)

// outage notices when a client's frames stop and start again, so that what was
// held up meanwhile is judged by when it was done. Its times are the world's uptime.
type outage struct {
	framed  bool // the client is sending a frame each tick
	frameAt time.Duration
	// The latest silence began at since, and what it held up arrives by until.
	since, until time.Duration
}

// heard takes note of a datagram with messages, and returns the silence that it
// ends, or 0.
func (o *outage) heard(now, tick time.Duration) (silence time.Duration) {
	silence = now - o.frameAt
	if !o.framed || silence < max(leastOutage, 3*tick) {
		return 0
	}
	o.framed = false
	if until := now + min(silence, mostCatchUp); until > o.until {
		o.since, o.until = o.frameAt, until
	}
	return silence
}

func (o *outage) frame(now time.Duration) { o.framed, o.frameAt = true, now }

// pause is for when the server puts the player somewhere, as it does at a death
// and after a carry. A client owes no frames in either, so its silence is no outage.
func (o *outage) pause() { o.framed = false }

// length returns how long ago the client fell silent, if it has just come back, or 0.
func (o *outage) length(now, roundTrip time.Duration) time.Duration {
	if now >= o.until {
		return 0
	}
	return now - o.since + roundTrip/2
}
