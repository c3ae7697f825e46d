package combat

import (
	"slices"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/internal/refuse"
)

// maxShots is how many unspent shots an attacker keeps; the oldest makes way.
const maxShots = 128

// Shot is one use of a weapon, whether it hits or not: a shot, a blow, a throw.
type Shot struct {
	Attacker fray.ID
	Life     fray.Life // the attacker's
	Weapon   fray.Weapon
	// Aim is the point aimed at. Only for a weapon with a radius does it
	// matter here: it must be in range, and the area is put there.
	Aim fray.Vec3
}

// shot is a use that has not hurt anyone yet.
type shot struct {
	weapon *Weapon
	from   fray.Place
	until  time.Time
}

// Shoot checks a use of a weapon against the attacker's state, inventory and
// the weapon's rate, spends a round, and keeps it as the cause of one hit.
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
	if err := s.checkAim(now, a, w, sh.Aim); err != nil {
		return err
	}
	if err := s.use(now, a, w); err != nil {
		return err
	}
	if w.Radius > 0 {
		at := a.Place
		at.Pos = sh.Aim
		s.addArea(now, a, w, Area{Place: at})
	} else {
		a.keepShot(now, shot{weapon: w, from: a.Place, until: now.Add(s.cfg.ShotLifetime)})
	}
	s.retryWaiting(now, a)
	return nil
}

func (s *System) checkAim(now time.Time, a *fighter, w *Weapon, aim fray.Vec3) error {
	if !aim.Finite() {
		return refuse.Because(fray.ErrBadPlace, "The aim must be finite numbers.")
	}
	if w.Radius == 0 {
		return s.events.CheckRoom()
	}
	if _, err := s.cfg.Bounds.Check(fray.Place{Pos: aim}); err != nil {
		return err
	}
	if err := s.checkRange(a.Place.Pos.Dist(aim), w.Range); err != nil {
		return err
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
	case a.Restrained:
		return refuse.Because(ErrRestrained, "The attacker cannot fight now.")
	}
	return nil
}

// wield returns the arm of a weapon that an able attacker holds.
func wield(a *fighter, w *Weapon) (*arm, error) {
	if err := checkAble(a); err != nil {
		return nil, err
	}
	if held := a.arm(w.ID); held != nil {
		return held, nil
	}
	if w.Class == ClassUnarmed {
		return a.addArm(w), nil
	}
	return nil, refuse.Because(ErrNotHeld, "The attacker has no %s.", w.Name)
}

// use spends one use of a weapon. It is the last check of a call, as it
// changes the attacker when it passes.
func (s *System) use(now time.Time, a *fighter, w *Weapon) error {
	held, err := wield(a, w)
	switch {
	case err != nil:
		return err
	case w.Class.usesAmmo() && held.ammo == 0:
		return refuse.Because(ErrNoAmmo, "The %s is empty.", w.Name)
	case !held.rate.Allow(now, w.Interval, s.cfg.ShotBurst):
		return refuse.Because(fray.ErrTooFast, "The %s allows one use in %v.", w.Name, w.Interval)
	}
	held.ammo = max(held.ammo-1, 0)
	return nil
}

func (s *System) checkRange(dist, reach float32) error {
	most := reach + s.cfg.Slack
	if dist <= most { // NaN fails
		return nil
	}
	return refuse.Over(fray.ErrTooFar, dist, most, "Out of range (%.1f m; %v m at most).", dist, most)
}

func (f *fighter) keepShot(now time.Time, sh shot) {
	drop := max(len(f.shots)+1-maxShots, 0)
	for drop < len(f.shots) && now.After(f.shots[drop].until) {
		drop++
	}
	f.shots = append(slices.Delete(f.shots, 0, drop), sh)
}

// nextShot returns the index, from start on, of a live shot with w in the
// victim's interior and world, or -1.
func (f *fighter) nextShot(now time.Time, start int, w *Weapon, victim fray.Place) int {
	for i := start; i < len(f.shots); i++ {
		if sh := &f.shots[i]; sh.weapon == w && sh.from.Meets(victim) && !now.After(sh.until) {
			return i
		}
	}
	return -1
}

func (f *fighter) spendShot(i int) { f.shots = slices.Delete(f.shots, i, i+1) }
