package combat

import (
	"cmp"
	"slices"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/internal/refuse"
)

const maxAilments = 16

// ailment is damage over time that is running.
type ailment struct {
	damage      Damage
	by          *fighter
	next, until time.Time // until is zero if it lasts for the life
}

// Afflict starts damage over time, such as bleeding: d is due once a second,
// from a second on, until lasts is over or, if that is 0, until the life ends.
// Each second is an [EventDue]. A character suffers up to 16 at once.
func (s *System) Afflict(now time.Time, d Damage, lasts time.Duration) error {
	d.Type, d.Blocked = fray.HitOverTime, false
	v, a, err := s.checkDamage(&d)
	switch err = cmp.Or(err, refuse.UnlessDuration("duration", lasts)); {
	case err != nil:
		return err
	case len(v.ailments) == maxAilments:
		return refuse.Over(fray.ErrFull, maxAilments+1, maxAilments, "They suffer %d kinds of damage over time already.", maxAilments)
	}
	ail := ailment{damage: d, by: a, next: now.Add(time.Second)}
	if lasts > 0 {
		ail.until = now.Add(lasts)
	}
	v.ailments = append(v.ailments, ail)
	return nil
}

// Cure ends all damage over time on a character.
func (s *System) Cure(id fray.ID) error {
	p, err := s.known(id)
	if err == nil {
		p.ailments = nil
	}
	return err
}

// ail raises at most one blow for each ailment, each weighed against what the
// one before will leave. A host that skips seconds gets the rest on its next calls.
func (s *System) ail(now time.Time, f *fighter) {
	health, armour := f.health, f.armour
	for i := range f.ailments {
		a := &f.ailments[i]
		if now.Before(a.next) || a.over() || s.events.CheckRoom() != nil {
			continue
		}
		a.next = a.next.Add(time.Second)
		if _, err := s.living(f.id); err != nil || f.invulnerable {
			continue
		}
		var b Blow
		s.weigh(&b, f, s.stillHere(a.by), &a.damage)
		b.split(a.damage.Amount, health, armour)
		health, armour = health-b.Health, armour-b.Armour
		s.events.Push(Event{Kind: EventDue, Blow: b})
	}
	f.ailments = slices.DeleteFunc(f.ailments, ailment.over)
}

func (a ailment) over() bool { return !a.until.IsZero() && a.next.After(a.until) }

// stillHere returns f, or nil if he has left.
func (s *System) stillHere(f *fighter) *fighter {
	if f == nil {
		return nil
	}
	if p, ok := s.look(f.id); !ok || p != f {
		return nil
	}
	return f
}
