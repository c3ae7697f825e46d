package sim_test

import "time"

const (
	moveBurst = 1500 * time.Millisecond
	maxOutage = 5 * time.Second
	catchUp   = 1500 * time.Millisecond
)

// silence is the most that a character's frames can have been held up, going by
// how long they have not moved.
type silence struct {
	movedAt, endedAt time.Duration
	length           time.Duration
}

func (k *silence) note(s *sim, moved, jumped bool) (heldUp time.Duration) {
	now := s.w.Uptime()
	if jumped || now-k.endedAt > catchUp {
		k.length = 0
	}
	if gap := min(now-k.movedAt, maxOutage); moved && gap >= k.length {
		k.length, k.endedAt = gap, now
	}
	if moved || jumped {
		k.movedAt = now
	}
	return k.length
}
