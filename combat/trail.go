package combat

import (
	"time"

	"github.com/fray/fray"
)

const trailLen = 64

// trail is a ring of a character's recent positions. The zero value is empty.
type trail struct {
	start time.Time
	marks []mark
	// The times of the two newest marks are here too, so that adding one, which
	// everyone does each tick, never waits for the ring's memory.
	last, lastButOne time.Duration
	newest, size     uint8
}

type mark struct {
	at  time.Duration // since the trail's start
	pos fray.Vec3
}

// Track notes where a character is now, so that claims on him can be rewound.
// Call it whenever he moves. Without it he is judged where [Fighters] has him.
func (s *System) Track(now time.Time, id fray.ID, pos fray.Vec3) {
	f := s.fighters.Get(id)
	if f == nil {
		f, _ = s.look(id)
	}
	if f == nil || !pos.Finite() {
		return
	}
	if f.trail.marks == nil {
		f.trail = trail{start: now, marks: make([]mark, trailLen)}
	}
	f.trail.add(mark{now.Sub(f.trail.start), pos}, s.cfg.MaxRewind/(trailLen-2)+s.cfg.MaxOutage/(trailLen-2))
}

// Teleported forgets where a character has been, so that nobody hits him there.
// Call it when he changes interior or world, too.
func (s *System) Teleported(id fray.ID) {
	if f := s.fighters.Get(id); f != nil {
		f.trail.clear()
	}
}

func (t *trail) empty() bool { return t.size == 0 }

func (t *trail) clear() { t.size = 0 }

// back returns the mark that is n older than the newest.
func (t *trail) back(n uint8) *mark { return &t.marks[(t.newest-n)%trailLen] }

// add keeps marks at least gap apart, but for the newest, so that the ring
// spans the longest rewind and outage at any frame rate.
func (t *trail) add(m mark, gap time.Duration) {
	if t.size < 2 || t.last-t.lastButOne >= gap {
		t.newest++
		t.size, t.lastButOne = min(t.size+1, trailLen), t.last
	}
	*t.back(0), t.last = m, m.at
}

// rewound returns where f was some time ago.
func (f *fighter) rewound(now time.Time, ago time.Duration) fray.Vec3 {
	t := &f.trail
	if t.empty() {
		return f.Place.Pos
	}
	at := now.Sub(t.start) - ago
	if at >= t.back(0).at {
		return f.Place.Pos
	}
	for n := uint8(1); n < t.size; n++ {
		if before, after := t.back(n), t.back(n-1); before.at <= at {
			return before.pos.Lerp(after.pos, float32(at-before.at)/float32(after.at-before.at))
		}
	}
	return t.back(t.size - 1).pos
}

// passedWithin finds where f has been within reach of a point, now or up to some
// time ago. It leaves the evidence in best, with the point as From.
func (s *System) passedWithin(now time.Time, f *fighter, point fray.Vec3, reach float32, within time.Duration, best *Evidence) miss {
	best.From, best.To, best.Distance, best.Rewind = point, f.Place.Pos, f.Place.Pos.Dist(point), 0
	if t := &f.trail; best.Distance > reach && within > 0 && !t.empty() {
		try := func(pos fray.Vec3, ago time.Duration) {
			if dist := pos.Dist(point); dist < best.Distance {
				best.To, best.Distance, best.Rewind = pos, dist, ago
			}
		}
		present := now.Sub(t.start)
		for n := uint8(0); n < t.size && present-t.back(n).at <= within; n++ {
			try(t.back(n).pos, present-t.back(n).at)
		}
		try(f.rewound(now, within), within)
	}
	return s.inRange(best.Distance, reach)
}
