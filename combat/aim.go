package combat

import (
	"cmp"
	"time"

	"github.com/fray/fray"
)

// This file finds the use of a weapon that accounts for a claim.

// hearing is a claim that is being judged.
type hearing struct {
	now              time.Time
	sent             time.Time // the earliest at which it was made
	outage           time.Duration
	attacker, victim *fighter
	weapon           *Weapon
	rewind           time.Duration
	seen             fray.Vec3 // where the victim was then
	evidence         Evidence  // of the latest reach that passed
}

// reaches tries the victim from a place.
func (s *System) reaches(h *hearing, from *fray.Place, reach float32) miss {
	to, rewind := h.seen, h.rewind
	m := s.inReach(from, to, reach)
	if !m.none() && h.outage > rewind {
		// A client that hears nothing goes on drawing others where they last were.
		if to, rewind = h.victim.rewound(h.now, h.outage), h.outage; s.inReach(from, to, reach).none() {
			m = miss{}
		}
	}
	if m.none() {
		e := &h.evidence
		e.From, e.To, e.Distance, e.Rewind = from.Pos, to, from.Pos.Dist(to), rewind
	}
	return m
}

// attackerReaches tries the victim from where the attacker is. After an outage
// it tries along the way that the attacker came meanwhile, too.
func (s *System) attackerReaches(h *hearing, reach float32) miss {
	m := s.reaches(h, &h.attacker.Place, reach)
	if m.none() || h.outage == 0 {
		return m
	}
	const stops = 4
	from := h.attacker.Place
	for n := range stops {
		from.Pos = h.attacker.rewound(h.now, h.outage/stops*time.Duration(n+1))
		if s.reaches(h, &from, reach).none() {
			return miss{}
		}
	}
	return m
}

// land finds and spends the cause of a claim. It leaves in h the weapon to credit.
func (s *System) land(h *hearing) error {
	a, w := h.attacker, h.weapon
	if w.Radius > 0 || (w.Class.ambient() && a.arm(w.ID) == nil) {
		return s.landArea(h)
	}
	var last miss
	for i := a.nextShot(h.sent, 0, w, h.victim); i >= 0; i = a.nextShot(h.sent, i+1, w, h.victim) {
		if last = s.shotFits(h, &a.shots[i]); last.none() {
			if w.Speed > 0 {
				s.allowOvertaking(h, i)
			} else {
				s.measureFromLatest(h, i)
			}
			a.spendShot(i, h.victim)
			return nil
		}
	}
	switch {
	case w.Speed > 0: // it takes time, so the claim cannot be the use itself
		return cmp.Or(last.err(), errNoCause(w))
	case s.allied(a, h.victim) || (w.flies() && last.reason == ErrTeammate):
		return errTeammate()
	}
	if m := s.attackerReaches(h, w.Range); !m.none() {
		return m.err()
	}
	if err := s.use(h.now, a, w, h.outage); err != nil {
		return err
	}
	if w.hitsPerUse() > 1 {
		a.spendShot(s.keepShot(h.now, a, w, h.outage), h.victim)
	}
	return nil
}

func (s *System) shotFits(h *hearing, sh *shot) miss {
	w := sh.weapon
	if s.spares(&sh.cause, h.victim) {
		return miss{reason: ErrTeammate}
	}
	m := s.reaches(h, &sh.place, w.Range)
	// The attacker may have closed in since an earlier miss, which does not help
	// an arrow. After an outage the shot's own place is only a guess.
	mayHaveMoved := w.Speed == 0 || sh.heldUp
	if !m.none() && mayHaveMoved && h.attacker.canAttack(h.now) {
		m = s.attackerReaches(h, w.Range)
	}
	if !m.none() || w.Speed == 0 {
		return m
	}
	dist := h.evidence.Distance
	if h.sent.Sub(sh.arrived)-w.longestFlight(dist+s.cfg.Slack) > s.cfg.ShotLifetime {
		return miss{reason: ErrNoCause} // it flew past long ago
	}
	return s.inTime(h.now.Sub(sh.earliest), w.timeToCover(dist-s.cfg.Slack))
}

// allowOvertaking is for a projectile that is about to be spent as the oldest
// that fits. A later one at a nearer target may be what landed, with the older
// still in the air. So the latest that fits too gives the evidence, and from now
// on can land as soon as the older could.
func (s *System) allowOvertaking(h *hearing, spent int) {
	shots, evidence := h.attacker.shots, h.evidence
	for i := len(shots) - 1; i > spent; i-- {
		if sh := &shots[i]; h.attacker.canSpend(sh, h.sent, h.weapon, h.victim) && s.shotFits(h, sh).none() {
			if fired := shots[spent].earliest; fired.Before(sh.earliest) {
				sh.earliest = fired
			}
			return
		}
	}
	h.evidence = evidence
}

// measureFromLatest corrects the evidence of a weapon that hits at once. The
// oldest shot is spent, which may be a miss from further off, but it was the
// latest that hit.
func (s *System) measureFromLatest(h *hearing, spent int) {
	if w := h.weapon; w.flies() || (w.Falloff.End == 0 && !s.cfg.Evidence) {
		return
	}
	shots := h.attacker.shots
	for i := len(shots) - 1; i > spent; i-- {
		if sh := &shots[i]; sh.weapon == h.weapon && sh.place.Meets(h.victim.Place) {
			s.reaches(h, &sh.place, h.weapon.Range)
			return
		}
	}
}

func (s *System) landArea(h *hearing) error {
	found, m := s.findArea(h.now, &areaQuery{author: h.attacker, victim: h.victim, named: h.weapon, outage: h.outage, paced: true}, func(a *area) miss {
		if m := s.reaches(h, &a.place, a.radius); !m.none() {
			return m
		}
		return s.inTime(h.now.Sub(a.thrown), a.flight)
	})
	if found == nil {
		return cmp.Or(m.err(), errNoCause(h.weapon))
	}
	s.spendArea(h.now, found, h.victim, h.outage)
	h.weapon = found.weapon
	return nil
}
