package combat

import "github.com/fray/fray"

// RestartReports lets a character's reports count their Seq from 1 again, for a
// new client that has taken over in mid-life. Those that wait are still judged.
func (s *System) RestartReports(id fray.ID) {
	if f := s.fighters.Get(id); f != nil {
		f.heard, f.settled = 0, 0
		for i := range f.held {
			f.held[i].report.Seq = 0
		}
	}
}

// Afflicted reports whether a character suffers damage over time.
func (s *System) Afflicted(id fray.ID) bool {
	f := s.fighters.Get(id)
	return f != nil && !f.dead && len(f.ailments) > 0
}
