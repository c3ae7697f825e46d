package spawn

import (
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/internal/refuse"
)

// SetSuspended stops a player's clock while they have no client, or starts it
// again. In between they overstay neither PreSpawn nor a grant, and stay dead;
// afterwards they have the time that was left. Orders work as ever.
func (s *System) SetSuspended(now time.Time, id fray.ID, suspended bool) error {
	p := s.players.Get(id)
	switch {
	case p == nil:
		return refuse.Unknown(id)
	case p.suspended == suspended:
	case suspended:
		p.suspended = true
		if !p.deadline.IsZero() {
			// A deadline that has passed still falls due, so it must not read as none.
			p.timeLeft, p.deadline = max(p.deadline.Sub(now), 1), time.Time{}
		}
	default:
		p.suspended = false
		p.setDeadline(now, p.timeLeft)
	}
	return nil
}

// setDeadline lets the phase last for limit, or for ever if that is 0.
func (p *player) setDeadline(now time.Time, limit time.Duration) {
	p.deadline, p.timeLeft = time.Time{}, 0
	if p.suspended {
		p.timeLeft = limit
	} else if limit > 0 {
		p.deadline = now.Add(limit)
	}
}
