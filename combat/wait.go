package combat

import (
	"slices"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/internal/refuse"
)

// maxHeld is how many of one victim's reports can wait. His death report has a
// place beyond them.
const maxHeld = 128

// heldReport is a report that waits for its shot, or behind one that does.
type heldReport struct {
	report Report
	death  bool // a death report; only report.Weapon is set
	until  time.Time
}

func (s *System) hold(f *fighter, h heldReport) error {
	switch n := len(f.held); {
	case n > 0 && f.held[n-1].death:
		return errDead()
	case n >= maxHeld && !h.death:
		return refuse.Over(fray.ErrFull, n+1, maxHeld, "Too many reports are waiting for their shots.")
	}
	if !slices.Contains(s.waiting, f) {
		s.waiting = append(s.waiting, f)
	}
	f.held = append(f.held, h)
	return nil
}

// retryWaiting settles every held report that has found its cause or run out of time.
func (s *System) retryWaiting(now time.Time) {
	if len(s.waiting) == 0 {
		return
	}
	s.waiting = slices.DeleteFunc(s.waiting, func(f *fighter) bool {
		for len(f.held) > 0 && s.settle(now, f, &f.held[0]) {
			f.held = f.held[1:]
		}
		if len(f.held) == 0 {
			f.settled = f.heard
		}
		return len(f.held) == 0
	})
}

// settle reports whether h is done with.
func (s *System) settle(now time.Time, f *fighter, h *heldReport) bool {
	if h.death {
		if _, err := s.unburied(f.id); err == nil {
			s.die(now, f, h.report.Weapon)
		}
		return true
	}
	v, err := s.living(f.id)
	if err == nil {
		var causeless bool
		if causeless, err = s.judge(now, v, &h.report); causeless && now.Before(h.until) {
			return false
		}
	}
	f.settled = max(f.settled, h.report.Seq)
	if err != nil {
		s.events.Push(Event{Kind: EventRefused, Report: h.report, Err: s.counted(err)})
	}
	return true
}
