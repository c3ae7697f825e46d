package link

import "time"

// Congestion control. A connection is in one of three states:
//
//   - Clear: it has no throttle, and only watches its gauge.
//   - Draining: a queue has built up, and it sends a trickle until that is gone.
//   - Paced: it sends at a rate that falls while a short queue stands and
//     otherwise grows, until it is so high that the connection is clear again.
//
// docs/wire.md says which published designs this follows.
const (
	drainRate = 1 << 10 // bytes a second
	minRate   = 3 << 10 // less than this is never taken for the cause of a queue

	// A drain shows a queue to be ours by making it fall this much, this often.
	drainFall     millis = 50
	drainPatience        = 400 * time.Millisecond
	// An echo includes the time for which the peer held a stamp, so it may tell
	// of a datagram that is somewhat older than it seems.
	echoSlack = 100 * time.Millisecond
	// The rate measured over a drain counts what the queue dropped, so it may be too high.
	resumeShare = 0.6
	resumeRange = 3 // how many times that the link may really carry

	// While paced, the rate is cut when a queue above the target has not fallen
	// for standingTime.
	targetQueue  millis = 30
	standingTime        = 100 * time.Millisecond
	maxExcess           = 0.6 // of the rate over what the link carries, that one cut answers
	decrease            = 0.85
	maxCuts             = 3 // in a row, before a drain tests whether the queue is ours

	// Cuts empty a queue of our own now and then. What stays for this long is route.
	floorTime = 5 * time.Second

	// A queue too short to show as delay shows as one segment lost again and
	// again. Random loss of 30% does that to one segment in two million.
	clearLossRun = 12
	pacedLossRun = 6

	pingEvery      = 50 * time.Millisecond
	watchKeepalive = 100 * time.Millisecond
)

// throttle is the state of a connection that has met congestion.
type throttle struct {
	pacer
	draining bool
	// before is the rate to go back to if the queue proves not to be ours, and
	// ceiling the one at which the link last filled.
	before, ceiling float64
	cuts            int
	cutAt           time.Duration

	// level is the queue when it was last seen to fall or to be short, at the
	// echo levelAt. peak is the highest in this drain.
	peak, level millis
	levelAt     time.Duration

	floor   millis // the lowest queue since floorAt, while paced
	floorAt time.Duration
}

// Rate returns how many bytes a second the connection may send now, in both
// lanes together. It is twice [Limits.OutputRate] while the link is clear, and
// less while it is congested.
func (c *Conn) Rate() int {
	if c.throttle == nil {
		return int(c.policy.fullRate)
	}
	return int(c.throttle.rate)
}

// watchQueue takes the preamble of the newest datagram, and adjusts the rate.
func (c *Conn) watchQueue(now time.Duration, stamp, echo uint16) {
	g, t := &c.gauge, c.throttle
	var slack millis
	if t != nil && !t.draining {
		slack = t.timeFor(maxSegmentBody)
	}
	jitter := g.jitter
	if !g.note(now, stamp, echo, slack) {
		return
	}
	if t != nil && t.draining {
		g.jitter = jitter // the falls are our own doing
		c.watchDrain(now)
		return
	}
	c.meter.note(readingOf(now, c.stats.BytesSent))
	switch {
	case g.standing() && (t != nil || g.builtUp()):
		if !c.drain(now) {
			g.rebase(0)
		}
	case t != nil:
		c.watchPace(now)
	default:
		g.settleStep()
	}
}

func (c *Conn) recentRate(now time.Duration) float64 {
	return c.meter.rate(readingOf(now, c.stats.BytesSent))
}

// drain starts a drain, unless too little has been sent to be worth holding back.
func (c *Conn) drain(now time.Duration) bool {
	if c.throttle == nil {
		if c.recentRate(now) < minRate {
			return false
		}
		c.throttle = &throttle{pacer: pacer{rate: c.policy.fullRate, filledAt: now}}
	}
	t := c.throttle
	if t.cuts == 0 {
		t.before = t.rate
	}
	t.draining, t.rate, t.cutAt, t.levelAt, t.peak = true, drainRate, now, 0, 0
	t.credit = credit{}
	return true
}

// watchDrain ends a drain when the queue is gone, or has stopped falling.
func (c *Conn) watchDrain(now time.Duration) {
	g, t := &c.gauge, c.throttle
	echoed, informed := g.echoed(now), t.cutAt+echoSlack
	t.peak = max(t.peak, g.queue)
	rate := min(c.recentRate(now), t.before) * resumeShare
	switch {
	case echoed < informed:
		return
	case g.queue <= targetQueue+g.noise(): // gone
	case t.levelAt < informed || g.queue <= t.level-drainFall:
		t.level, t.levelAt = g.queue, echoed
		return
	case echoed-t.levelAt < drainPatience:
		return
	default: // what is left is a longer route, or the traffic of others
		if t.peak-g.queue < congestedQueue {
			rate = t.before
		}
		g.rebase(0)
	}
	r := readingOf(now, c.stats.BytesSent)
	c.meter, g.highFor = meter{r, r}, 0
	t.draining, t.cuts, t.cutAt, t.ceiling = false, 0, now, resumeRange*max(rate, minRate)
	c.setRate(rate)
}

func (c *Conn) setRate(rate float64) {
	if c.throttle.rate = max(rate, minRate); rate >= c.policy.fullRate {
		c.throttle = nil
	}
}

// watchPace lets the rate grow while the queue is short, and cuts it when a
// queue stands and does not fall.
func (c *Conn) watchPace(now time.Duration) {
	g, t := &c.gauge, c.throttle
	echoed := g.echoed(now)
	if echoed < t.cutAt {
		return // news from before the last cut
	}
	t.watchFloor(now, g)
	if g.queue <= targetQueue+g.noise()+t.timeFor(worthSending) {
		span := max(0, min(echoed-max(t.levelAt, t.cutAt), longestStep))
		t.level, t.levelAt, t.cuts = g.queue, echoed, 0
		c.setRate(t.rate * (1 + t.growth(now, g.shortest)*span.Seconds()))
		return
	}
	if t.levelAt < t.cutAt || g.queue < t.level {
		t.level, t.levelAt = g.queue, echoed
	}
	span := echoed - t.levelAt
	switch {
	case span < standingTime+2*g.noise().duration():
	case t.cuts == maxCuts:
		c.drain(now)
	default:
		// The queue grows by as much as the rate exceeds what the link carries.
		// Over so short a span that reads high, so only half is believed.
		excess := min(float64(g.queue-t.level)/float64(span.Milliseconds()), maxExcess)
		carried := t.rate / (1 + excess/2)
		if t.cuts++; t.cuts == 1 {
			t.before, t.ceiling = t.rate, carried
		}
		t.cutAt = now
		c.setRate(carried * decrease)
	}
}

// watchFloor takes a delay that no cut has removed as part of the route. Each cut
// raises the bar for a short queue, so one that is just above it never leads to a drain.
func (t *throttle) watchFloor(now time.Duration, g *gauge) {
	if t.floor = min(t.floor, g.queue); now-t.floorAt < floorTime {
		return
	}
	if route := t.floor - t.timeFor(worthSending); t.floor > targetQueue && route > 0 {
		g.rebase(g.queue - route)
	}
	t.floor, t.floorAt = g.queue, now
}

// growth returns by what share of itself the rate grows in a second.
func (t *throttle) growth(now time.Duration, trip millis) float64 {
	const cautious, searching, widened = 0.15, 0.35, 1.2
	// The longer the route and the narrower the link, the later a queue shows.
	lag := float64(max(100, trip+t.timeFor(maxSegmentBody))) / 100
	switch {
	case now-t.busyAt > longestStep: // a rate that is not used up has not been tested
		return cautious
	case t.rate < 0.7*t.ceiling:
		return max(cautious, searching/lag)
	case t.rate < 1.2*t.ceiling:
		return cautious
	default:
		return max(cautious, widened/lag)
	}
}

// noteLoss takes a segment that is being resent, and reports whether it has been
// lost too often for chance.
func (c *Conn) noteLoss(s *segment) bool {
	if c.gauge.echoed(c.clock.now) <= s.sentAt {
		return false // the peer has not spoken since, so the segment may be there
	}
	s.losses++
	return s.losses >= clearLossRun || c.throttle != nil && s.losses >= pacedLossRun
}

// answerLossRun makes way for the lost segments, and has them resent soon.
func (c *Conn) answerLossRun(now time.Duration) {
	draining := c.throttle != nil && c.throttle.draining
	retry := !draining && c.drain(now)
	segments := c.outgoing.segments.items()[:c.outgoing.sent]
	for i := range segments {
		if segments[i].losses = 0; retry {
			segments[i].resends = 0
		}
	}
}

// watchful reports whether the connection needs samples more often than an idle
// peer's keepalives bring them.
func (c *Conn) watchful() bool { return c.throttle != nil || c.gauge.highFor > 0 }

func (c *Conn) pingDue(now time.Duration) bool {
	return c.watchful() && stampAt(now)-c.pingedAt >= stampAt(pingEvery)
}

// ping repeats a segment that the peer already has, without its body. Every
// version of the protocol ignores that, and answers at its next step.
func (w *packer) ping() {
	c := w.conn
	w.frame(frameLast, segmentHeader)
	w.data = append(le.AppendUint16(w.data, c.outgoing.first-1), 0)
	c.pingedAt = stampAt(c.clock.now)
}
