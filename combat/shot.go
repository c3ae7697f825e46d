package combat

import (
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/internal/pace"
	"github.com/fray/fray/internal/refuse"
)

// Shot is one use of a weapon, whether it hits or not: a shot, a blow, a throw.
type Shot struct {
	Attacker fray.ID
	Life     fray.Life // the attacker's
	Weapon   fray.Weapon
	// Aim is the point aimed at. Only for a weapon with a radius does it
	// matter here: it must be in range, and the area is put there.
	Aim fray.Vec3
	// Outage is how long ago the attacker's connection fell silent, if it has just
	// come back, and otherwise 0. It counts up to Config.MaxOutage. It is for the
	// host to measure: a client that could choose it would gain a burst of fire.
	Outage time.Duration
}

// hands is the part of a life that is about using weapons.
type hands struct {
	drawn   *Weapon   // the one last used
	drawnAt time.Time // when that was due, which is ahead of the clock after a burst
	// pauses keeps the rates of weapons that were taken, in case they are given back.
	pauses map[fray.Weapon]pace.Limiter
	// Someone whom a claim has felled trades: they can attack until tradeEnds.
	trades    bool
	tradeEnds time.Time
}

// Shoot checks a use of a weapon against the attacker's state, inventory and
// the weapon's rate, spends a round, and keeps it as the cause of its hits.
// An attacker keeps his 128 latest unspent shots.
func (s *System) Shoot(now time.Time, sh Shot) error { return s.counted(s.shoot(now, sh)) }

func (s *System) shoot(now time.Time, sh Shot) error {
	a, err := s.known(sh.Attacker)
	if err != nil {
		return err
	}
	if sh.Life != a.Life {
		return errStale()
	}
	w, err := s.weapons.find(sh.Weapon)
	if err != nil {
		return err
	}
	outage := s.outage(sh.Outage)
	if err := s.checkAim(now, a, w, sh.Aim, outage); err != nil {
		return err
	}
	if err := s.use(now, a, w, outage); err != nil {
		return err
	}
	if w.Radius > 0 {
		s.throw(now, a, w, sh.Aim, outage)
	} else {
		s.keepShot(now, a, w, outage)
	}
	s.retryWaiting(now, a)
	return nil
}

func (s *System) checkAim(now time.Time, a *fighter, w *Weapon, aim fray.Vec3, outage time.Duration) error {
	if !aim.Finite() {
		return refuse.Because(fray.ErrBadPlace, "The aim must be finite numbers.")
	}
	if w.Radius == 0 {
		return s.events.CheckRoom()
	}
	if _, err := s.cfg.Bounds.Check(fray.Place{Pos: aim}); err != nil {
		return err
	}
	if m := s.passedWithin(now, a, aim, w.Range, outage, &Evidence{}); !m.none() {
		return m.err()
	}
	return s.checkAreaRoom(now)
}

// checkAble refuses an attacker who is in no state to attack.
func checkAble(a *fighter) error {
	switch {
	case a.Absent:
		return refuse.Because(fray.ErrNotInWorld, "The attacker is not in the world.")
	case a.fallen():
		return refuse.Because(fray.ErrDead, "The attacker is dead.")
	case a.restrained():
		return refuse.Because(ErrRestrained, "The attacker cannot fight now.")
	}
	return nil
}

func (f *fighter) restrained() bool { return f.Restrained || f.down }

// canAttack reports whether f is able to, or was until a moment ago and trades.
func (f *fighter) canAttack(now time.Time) bool {
	return !f.Absent && ((!f.fallen() && !f.restrained()) || (f.trades && !now.After(f.tradeEnds)))
}

// wield returns the arm of a weapon that an able attacker holds.
func wield(now time.Time, a *fighter, w *Weapon) (*arm, error) {
	if !a.canAttack(now) {
		return nil, checkAble(a)
	}
	if held := a.arm(w.ID); held != nil {
		return held, nil
	}
	if w.Class == ClassUnarmed {
		return a.addArm(w), nil
	}
	return nil, refuse.Because(ErrNotHeld, "The attacker has no %s.", w.label())
}

// use spends one use of a weapon. It is the last check of a call, as it
// changes the attacker when it passes.
func (s *System) use(now time.Time, a *fighter, w *Weapon, outage time.Duration) error {
	held, err := wield(now, a, w)
	if err != nil {
		return err
	}
	// Uses that an outage held up are counted from when it began.
	sent, early := sentAt(now, outage), s.cfg.ShotBurst+outage
	due := a.drawDue(sent, w)
	switch {
	case w.Class.usesAmmo() && held.ammo == 0:
		return refuse.Because(ErrNoAmmo, "The %s is empty.", w.label())
	case a.drawn != w && w.Draw > 0 && due.Sub(sent) > early:
		return refuse.Because(fray.ErrTooFast, "The %s takes %v to draw.", w.label(), w.Draw)
	case !held.rate.Allow(sent, w.Interval, early):
		return refuse.Because(fray.ErrTooFast, "The %s allows one use in %v.", w.label(), w.Interval)
	}
	held.ammo = max(held.ammo-1, 0)
	a.drawn, a.drawnAt = w, due
	if a.patient != nil {
		s.endRevive(a, ReviveAttacked)
	}
	return nil
}

// drawDue returns when a use of w is due, if it is wanted at a given time.
func (h *hands) drawDue(wanted time.Time, w *Weapon) time.Time {
	if h.drawn == nil {
		return wanted
	}
	due := h.drawnAt
	if h.drawn != w {
		due = due.Add(w.Draw)
	}
	if due.Before(wanted) {
		return wanted
	}
	return due
}
