package combat

import (
	"cmp"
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
	death  bool     // a death report; of report, only Life and Weapon are set
	by     *fighter // who held the attacker's ID when it came
	miss   error    // why it had no cause when it was last judged
	until  time.Time
}

func (s *System) hold(f *fighter, h heldReport) error {
	switch n := len(f.held); {
	case n > 0 && f.held[n-1].death && h.death && s.cfg.Downed.BleedOut > 0:
		return nil // a client repeats it until it hears that it is downed
	case n > 0 && f.held[n-1].death && s.cfg.Downed.BleedOut == 0:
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

// retryWaiting settles the held reports that have found their cause or run out
// of time: all of them, or only those that wait for a cause by author.
func (s *System) retryWaiting(now time.Time, author *fighter) {
	if len(s.waiting) == 0 {
		return
	}
	s.waiting = slices.DeleteFunc(s.waiting, func(f *fighter) bool {
		if author != nil && len(f.held) > 0 && f.held[0].by != author {
			return false
		}
		for len(f.held) > 0 && s.settle(now, f, &f.held[0]) {
			f.held = f.held[1:]
		}
		if len(f.held) == 0 {
			f.held, f.settled = nil, f.heard
		}
		return len(f.held) == 0
	})
}

// settle reports whether h is done with. It needs no room among the events, as
// h was let in when there was some.
func (s *System) settle(now time.Time, f *fighter, h *heldReport) bool {
	if h.death {
		if v, err := s.unburied(f.id); err == nil && v.Life == h.report.Life {
			s.takeDeathWord(now, f, h.report.Weapon)
		}
		return true
	}
	causeless, err := s.rejudge(now, f, h)
	if causeless && now.Before(h.until) {
		h.miss = err
		return false
	}
	f.settled = max(f.settled, h.report.Seq)
	if err != nil {
		s.events.Push(Event{Kind: EventRefused, Report: h.report, Err: s.counted(err)})
	}
	return true
}

// rejudge is judge for a report whose parties may have changed while it waited.
func (s *System) rejudge(now time.Time, f *fighter, h *heldReport) (causeless bool, err error) {
	v, err := s.living(f.id)
	switch {
	case err != nil:
		return false, err
	case v.Life != h.report.Life:
		return false, errStale()
	case !h.report.Attacker.IsZero() && s.stillHere(h.by) == nil:
		return false, cmp.Or(s.checkReport(v, &h.report), errAttackerGone())
	case h.miss != nil && now.After(h.until):
		return true, h.miss // a cause that came in time would have settled it
	}
	return s.judge(now, v, &h.report)
}
