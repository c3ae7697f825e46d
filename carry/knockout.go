package carry

import (
	"cmp"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/internal/refuse"
)

// KnockOutOrder describes a knock-out.
type KnockOutOrder struct {
	Who   fray.ID
	Lasts time.Duration // 0: until woken
	// Crawl is the pace at which they can still move, in metres a second. With 0
	// they lie still, and more than 4 means 4.
	Crawl float32
}

// KnockOut lays out someone alive for as long as lasts or, if that is 0, until
// he is woken. Doing it again resets the timer and raises nothing. A carrier
// drops his load first.
func (s *System) KnockOut(now time.Time, id fray.ID, lasts time.Duration) error {
	return s.KnockOutWith(now, KnockOutOrder{Who: id, Lasts: lasts})
}

// KnockOutWith is [System.KnockOut] with all its terms. Doing either again
// replaces both the timer and the crawl.
func (s *System) KnockOutWith(now time.Time, o KnockOutOrder) error {
	_, err := s.living(o.Who)
	if err = cmp.Or(err,
		refuse.UnlessDuration("duration", o.Lasts),
		refuse.UnlessAmount("crawl", o.Crawl),
		s.checkIdle(now, o.Who, false),
		s.events.CheckRoom(),
	); err != nil {
		return err
	}
	c := s.record(o.Who)
	if c.carry != nil && c.carry.Carrier == o.Who {
		s.end(c.carry, EndOrdered)
	}
	c.wakeAt, c.crawl = after(now, o.Lasts), min(o.Crawl, maxSpeed)
	if !c.knockedOut {
		c.knockedOut = true
		s.events.Push(Event{Kind: EventKnockedOut, Who: o.Who})
	}
	return nil
}

// TimeLeft returns how long a knock-out still lasts. It reports false for
// someone who is awake, or knocked out until woken.
func (s *System) TimeLeft(now time.Time, id fray.ID) (time.Duration, bool) {
	if c := s.characters.Get(id); c != nil && c.knockedOut && !c.wakeAt.IsZero() {
		return max(c.wakeAt.Sub(now), 0), true
	}
	return 0, false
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
		c.knockedOut, c.crawl = false, 0
		s.events.Push(Event{Kind: EventWoke, Who: c.id, Woke: why})
	}
}
