package link

import "time"

// millis is a time in the milliseconds that stamps count.
type millis int32

func (m millis) duration() time.Duration { return time.Duration(m) * time.Millisecond }

const (
	// A queue is congestion once it has stood above this for a while. Jitter
	// raises the bar.
	congestedQueue   millis = 150
	congestedFor     millis = 120
	maxSampleSpan    millis = congestedFor / 3 // so that it takes three samples
	maxKeepaliveSpan millis = 750              // a peer that was silent for longer has stalled

	// A queue builds up bit by bit. A delay that rises at one stroke and then
	// stays level is a longer route.
	minStep     millis = 100
	maxStepSpan millis = 150 // between the samples before and after
	stepSettles millis = 1000

	maxJitterFall millis = 200
	jitterScale   millis = 16 // jitter is a mean over this many samples
)

// gauge measures how long our datagrams wait in queues on their way to the
// peer, from the stamp and the echo that every datagram carries.
//
// The peer's stamp minus its echo is the one-way delay plus the unknown offset
// of the clocks. The queue follows the changes in that, so the way back and our
// own stalls do not count. It never exceeds the round trip's rise over its
// lowest, so clocks that drift apart do not count either.
type gauge struct {
	queue       millis
	trip        millis // the latest round trip
	shortest    millis // round trip
	jitter      millis // the mean fall from one sample to the next, times jitterScale
	highFor     millis // for how long the queue has been above the bar
	step        millis // the largest recent rise, as far as it has lasted
	beforeStep  millis // the queue that it rose from
	sinceStep   millis
	oneWay      uint16 // the latest stamp minus its echo
	stamp, echo uint16
}

// note takes the preamble of the newest datagram, and reports whether it held a
// sample. The bar above which the queue is congestion is raised by slack.
func (g *gauge) note(now time.Duration, stamp, echo uint16, slack millis) bool {
	trip := millis(int16(stampAt(now) - echo))
	if echo == 0 {
		return false
	}
	if trip < -1 { // more than rounding: our clock has left out a stall
		*g = gauge{jitter: g.jitter}
		return false
	}
	change, elapsed := millis(int16(stamp-echo-g.oneWay)), max(0, millis(int16(stamp-g.stamp)))
	if g.echo == 0 || trip < g.shortest {
		g.shortest = trip
	}
	before := g.queue
	g.queue = max(0, min(before+change, trip-g.shortest))
	g.trip, g.oneWay, g.stamp, g.echo = trip, stamp-echo, stamp, echo

	// A growing queue only rises, so the falls tell of jitter alone.
	g.jitter += min(max(0, before-g.queue), maxJitterFall) - (g.jitter+jitterScale-1)/jitterScale
	if rise := g.queue - before; rise > g.step && elapsed <= maxStepSpan {
		g.step, g.beforeStep, g.sinceStep = rise, before, 0
	}
	g.step = max(0, min(g.step, g.queue-g.beforeStep))
	g.sinceStep = min(g.sinceStep+elapsed, stepSettles)
	switch bar := congestedQueue + g.noise() + slack; {
	case g.queue <= bar:
		g.highFor = 0
	case g.queue > 2*bar && elapsed > maxStepSpan && elapsed < maxKeepaliveSpan:
		g.highFor = congestedFor // an idle peer's next sample would come too late
	default:
		g.highFor = min(g.highFor+min(elapsed, maxSampleSpan), congestedFor)
	}
	return true
}

// noise is about as much as jitter adds to a sample.
func (g *gauge) noise() millis { return 4 * g.jitter / jitterScale }

// standing reports whether the queue has been above the bar for long enough.
func (g *gauge) standing() bool { return g.highFor >= congestedFor }

// builtUp reports whether there is more to the queue than one step.
func (g *gauge) builtUp() bool { return g.queue-g.step > congestedQueue/2+g.noise() }

// settleStep takes a step that has lasted as part of the route.
func (g *gauge) settleStep() {
	if g.step >= minStep && g.sinceStep >= stepSettles {
		g.rebase(g.queue - g.step)
	}
}

// rebase takes all the present delay but queue as the route's own.
func (g *gauge) rebase(queue millis) {
	g.queue, g.shortest, g.step, g.highFor = queue, g.trip-queue, 0, 0
}

// echoed returns the time of our clock up to which the peer has told what
// became of our datagrams, or 0 if it has told nothing.
func (g *gauge) echoed(now time.Duration) time.Duration {
	if g.echo == 0 {
		return 0
	}
	return now - millis(int16(stampAt(now)-g.echo)).duration()
}

// meter remembers how much had been sent at a moment a little while ago.
type meter struct{ older, newer reading }

// reading is a time in milliseconds and a count of bytes. Both wrap.
type reading struct{ at, sent uint32 }

const meterSpan = 500 // milliseconds between readings

func readingOf(now time.Duration, sent uint64) reading {
	return reading{uint32(now / time.Millisecond), uint32(sent)}
}

func (m *meter) note(r reading) {
	if r.at-m.newer.at >= meterSpan {
		m.older, m.newer = m.newer, r
	}
}

// rate returns the bytes a second from the older reading to r.
func (m *meter) rate(r reading) float64 {
	return 1000 * float64(r.sent-m.older.sent) / float64(max(1, r.at-m.older.at))
}
