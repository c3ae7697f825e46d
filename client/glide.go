package client

import "time"

const (
	// maxExtraLag is how much further than the view's delay a character may be
	// drawn behind. A longer gap between its poses is an outage, not its rate.
	maxExtraLag = 300 * time.Millisecond
	// A change of lag makes a character seem faster or slower, by one part in this.
	lagSlew = 6
	// lagStep is the most that one late pose adds, so that a single gap costs little.
	lagStep = 40 * time.Millisecond
	// lagMemory is about how long a lag outlasts the gap that called for it.
	lagMemory = 2 * time.Second
)

// lag is how much further behind than the view's delay one character is drawn. It
// grows until the next pose is always there before it is needed, so a character
// that comes in every fifth snapshot glides like one that comes in each.
type lag struct {
	from, target time.Duration // it moves from the one to the other
	since        time.Duration // on the server's clock
}

func (l *lag) at(now time.Duration) time.Duration {
	moved := max(now-l.since, 0) / lagSlew
	return min(max(l.target, l.from-moved), l.from+moved)
}

// need takes the lag with which the pose that has just come would have been in time.
func (l *lag) need(now, needed time.Duration) {
	target := l.target
	switch {
	case needed > 2*maxExtraLag:
	case needed >= target:
		target = min(needed, target+lagStep, maxExtraLag)
	default:
		forgotten := min(max(now-l.since, 0).Seconds()/lagMemory.Seconds(), 1)
		target -= time.Duration(float64(target-max(needed, 0)) * forgotten)
	}
	*l = lag{from: l.at(now), target: target, since: now}
}

// arrival is what the poses of one lean snapshot share.
type arrival struct {
	now       time.Duration // on the server's clock
	viewDelay time.Duration
	unit      time.Duration // of their ages
	sinceLast time.Duration // the time from the snapshot before
}

// glide adds a pose from a lean snapshot to a character's track.
func (o *other) glide(s sample, resting bool, a arrival) {
	last := *o.track.back(0)
	switch {
	case o.known.jumps != o.track.jumps:
		s.at = max(s.at, last.at)
	case s.at <= last.at+a.unit || resting && s.pos.Dist(last.pos) < 0.02:
		// It is the last pose again, or exactly what that rounded.
		s.at, s.age = last.at, last.age
	case o.resting:
		// It stood there until the snapshot before, or as long as it has been drawn there.
		last.at, last.age = max(last.at, s.at-a.sinceLast, a.now-a.viewDelay-o.lag.at(a.now)), s.age
		if last.at < s.at {
			o.track.add(last, o.track.jumps)
		}
	default:
		o.lag.need(a.now, a.now-a.viewDelay-last.at)
	}
	o.track.add(s, o.known.jumps)
	o.resting = resting
}
