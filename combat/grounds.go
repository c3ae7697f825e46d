package combat

import (
	"cmp"
	"time"

	"github.com/fray/fray"
)

// This file finds the use of a weapon that accounts for a report.

// opponent finds an attacker who may hurt v.
func (s *System) opponent(sent time.Time, id fray.ID, v *fighter) (*fighter, error) {
	a, ok := s.look(id)
	if !ok {
		return nil, errAttackerGone()
	}
	return a, s.checkOpposed(sent, a, v)
}

// spendCause uses up the shot or area behind a reported loss, fills in the
// evidence, and returns the weapon to credit. With an error, that is nil if no
// cause was found.
//
// The victim has moved on since the hit, so their recent trail counts. A report
// is never too soon for its projectile: owning up early wrongs nobody.
func (s *System) spendCause(now time.Time, a, v *fighter, named *Weapon, loss float32, outage time.Duration, evidence *Evidence) (*Weapon, error) {
	fits := func(c *cause, reach float32) miss {
		return s.passedWithin(now, v, c.place.Pos, reach, s.cfg.MaxRewind+outage, evidence)
	}
	var last miss
	sent := sentAt(now, outage)
	for i := a.nextShot(sent, 0, named, v); i >= 0; i = a.nextShot(sent, i+1, named, v) {
		if c := &a.shots[i].cause; s.spares(c, v) {
			last = miss{reason: ErrTeammate}
		} else if last = fits(c, named.Range); last.none() {
			a.spendShot(i, v)
			return named, nil
		}
	}
	query := areaQuery{author: a, victim: v, named: named, outage: outage}
	found, areaMiss := s.findArea(now, &query, func(a *area) miss { return fits(&a.cause, a.radius) })
	if found == nil {
		return nil, cmp.Or(last.err(), areaMiss.err(), errNoCause(named))
	}
	if err := s.checkLoss(loss, found.weapon); err != nil {
		return found.weapon, err
	}
	s.spendArea(now, found, v, outage)
	return found.weapon, nil
}
