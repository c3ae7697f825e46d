package spawn

import "time"

// Postpone gives every client d longer to answer: to leave PreSpawn, to take up
// a grant, or to confirm a lower speed. It is for a host whose clock is about
// to jump by d, in which time no client can be heard. The dead respawn on time.
func (s *System) Postpone(d time.Duration) {
	if d <= 0 {
		return
	}
	for p := range s.players.All {
		if p.Phase != Dead && !p.deadline.IsZero() {
			p.deadline = p.deadline.Add(d)
		}
		if m := &p.motion; !m.heardBy.IsZero() {
			m.heardBy = m.heardBy.Add(d)
		}
	}
}
