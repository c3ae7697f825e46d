package combat

import (
	"time"

	"github.com/fray/fray/internal/pace"
)

// Stalled tells the system that the host stood still for a time which its clock
// skipped, while clients went on. For the next 1.5 s every use, claim and report
// counts as held up by that much more, beyond Config.MaxOutage. It counts up to a minute.
func (s *System) Stalled(now time.Time, skipped time.Duration) {
	if skipped = min(skipped, pace.MaxStall); skipped <= 0 {
		return
	}
	s.ticked = now
	s.stall.Stalled(now, skipped)
	// All that has happened is that much longer ago. Deadlines keep to the clock.
	for f := range s.fighters.All {
		f.age(skipped)
	}
	for i := range s.areas {
		a := &s.areas[i]
		a.thrown = a.thrown.Add(-skipped)
		for j := range a.hurt {
			a.hurt[j].burns.Skip(skipped)
		}
	}
}

func (f *fighter) age(d time.Duration) {
	f.trail.start, f.drawnAt = f.trail.start.Add(-d), f.drawnAt.Add(-d)
	f.stealth.Skip(d)
	f.asks.Skip(d)
	for i := range f.arms {
		f.arms[i].rate.Skip(d)
	}
	for weapon, pause := range f.pauses {
		pause.Skip(d)
		f.pauses[weapon] = pause
	}
	for i := range f.shots {
		sh := &f.shots[i]
		sh.earliest, sh.arrived = sh.earliest.Add(-d), sh.arrived.Add(-d)
	}
}
