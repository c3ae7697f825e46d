package carry

import (
	"cmp"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/internal/refuse"
)

// KnockOut lays out someone alive for as long as lasts or, if that is 0, until
// he is woken. Doing it again resets the timer and raises nothing. A carrier
// drops his load first.
func (s *System) KnockOut(now time.Time, id fray.ID, lasts time.Duration) error {
	_, err := s.living(id)
	if err = cmp.Or(err, refuse.UnlessDuration("duration", lasts), s.checkIdle(now, id, false), s.events.CheckRoom()); err != nil {
		return err
	}
	c := s.record(id)
	if c.carry != nil && c.carry.Carrier == id {
		s.end(c.carry, EndOrdered)
	}
	c.wakeAt = after(now, lasts)
	if !c.knockedOut {
		c.knockedOut = true
		s.events.Push(Event{Kind: EventKnockedOut, Who: id})
	}
	return nil
}

// Wake ends a knock-out. Someone carried stays carried, and waking someone who
// is awake succeeds.
func (s *System) Wake(id fray.ID) error {
	_, err := s.known(id)
	if c := s.characters.Get(id); c != nil && err == nil {
		s.wake(c, WakeOrdered)
	}
	return err
}

func (s *System) wake(c *character, why WakeReason) {
	if c.knockedOut {
		c.knockedOut = false
		s.events.Push(Event{Kind: EventWoke, Who: c.id, Woke: why})
	}
}
