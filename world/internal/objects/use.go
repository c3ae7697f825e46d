package objects

import (
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/internal/pace"
	"github.com/fray/fray/internal/refuse"
)

// ErrTaken refuses the loser of two asks for one object.
const ErrTaken fray.Reason = "taken"

// A player may use ten objects a second, and a pile of them at once.
const (
	useInterval = 100 * time.Millisecond
	useBurst    = 16
)

// CheckUse returns the object that someone at a place could use now, or why they cannot.
func (s *System) CheckUse(now time.Time, from fray.Place, id fray.ID) (*Object, error) {
	o, err := s.Target(id)
	if err != nil {
		return nil, err
	}
	switch distance := from.Pos.Dist(o.Place.Pos); {
	case !from.Meets(o.Place):
		return nil, refuse.Because(fray.ErrElsewhere, "That is somewhere else.")
	case distance > o.Reach:
		return nil, refuse.Over(fray.ErrTooFar, distance, o.Reach, "That is %.1f m away (%v m at most).", distance, o.Reach)
	case o.usedAt.Equal(now):
		return nil, refuse.Because(ErrTaken, "It has just been used.")
	}
	return o, nil
}

// Pace counts an ask of a player's, which may have been held up by as much as
// late, or refuses it as too fast.
func (s *System) Pace(now time.Time, player fray.ID, late time.Duration) error {
	limiter := s.users.Get(player)
	if limiter == nil {
		limiter = s.users.Add(player, pace.Limiter{})
	}
	if !limiter.AllowLate(now, late, useInterval, (useBurst-1)*useInterval) {
		return refuse.Because(fray.ErrTooFast, "You are using things too fast.")
	}
	return nil
}

// Use makes an object's use the only one at this time, and takes a pickup out of the world.
func (s *System) Use(now time.Time, o *Object) {
	if o.usedAt = now; o.Pickup {
		o.Taken = true
		s.withdraw(o)
	}
}

// Stalled counts a time as having passed, though the clock does not show it.
func (s *System) Stalled(skipped time.Duration) {
	for limiter := range s.users.All {
		limiter.Skip(skipped)
	}
}

// Forget drops what is kept about a player.
func (s *System) Forget(player fray.ID) { s.users.Delete(player) }
