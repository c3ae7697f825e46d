package spawn

import (
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/internal/pace"
	"github.com/fray/fray/internal/refuse"
)

// Stalled tells the system that the host stood still for a time which its clock
// skipped, while clients went on. For the next 1.5 s each player can move as much
// further as that time explains. It counts up to a minute.
func (s *System) Stalled(now time.Time, skipped time.Duration) {
	if skipped = min(skipped, pace.MaxStall); skipped <= 0 {
		return
	}
	for p := range s.players.All {
		p.motion.at = p.motion.at.Add(-skipped)
		p.motion.grace.Stalled(now, skipped)
	}
}

// HeardAgain tells the system that a client is heard again after a silence, which the
// host has measured. For the next 1.5 s the player can move as much further as that
// explains, up to Config.MaxOutage. Time before their last warp explains nothing.
func (s *System) HeardAgain(now time.Time, id fray.ID, silence time.Duration) error {
	p := s.players.Get(id)
	if p == nil {
		return refuse.Unknown(id)
	}
	err := refuse.UnlessDuration("silence", silence)
	if m := &p.motion; err == nil {
		m.grace.HeardAgain(now, min(silence, s.cfg.MaxOutage, now.Sub(m.warpedAt)))
	}
	return err
}

// restart is for a warp, from which the client starts afresh.
func (m *motion) restart(now time.Time) { m.grace, m.warpedAt = pace.Grace{}, now }
