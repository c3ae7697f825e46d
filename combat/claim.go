package combat

import (
	"cmp"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/internal/refuse"
)

// Claim is an attacker's word that he hit someone.
type Claim struct {
	Attacker fray.ID
	Life     fray.Life // the attacker's
	Victim   fray.ID
	// VictimLife is the life of the victim that the attacker saw. Zero means
	// the present one.
	VictimLife fray.Life
	Weapon     fray.Weapon
	Part       fray.BodyPart
	// Delay is how long ago the victim was where the attacker saw him. It
	// counts up to Config.MaxRewind.
	Delay time.Duration
}

// WeighClaim checks a claim, and returns the blow for [System.Commit].
//
// It spends one of the attacker's recent shots with that weapon. If there is
// none, the claim is itself a use of the weapon, so a host need not call
// [System.Shoot] for a shot that hits at once. A weapon with a radius needs
// its area.
func (s *System) WeighClaim(now time.Time, c Claim) (b Blow, err error) {
	a, v, w, err := s.parties(&c)
	if err == nil {
		w, err = s.land(now, a, v, w, s.seen(now, v, c.Delay))
	}
	if err != nil {
		return Blow{}, s.counted(err)
	}
	b.weigh(v, a, &Damage{Weapon: w.ID, Part: c.Part, Type: w.Type, Amount: w.Damage})
	return b, nil
}

// parties runs the checks that every claim starts with.
func (s *System) parties(c *Claim) (a, v *fighter, w *Weapon, err error) {
	if a, err = s.known(c.Attacker); err != nil {
		return a, v, nil, err
	}
	if c.Life != a.Life {
		return a, v, nil, errStale()
	}
	if c.Victim == c.Attacker {
		return a, v, nil, errSelf()
	}
	if v, err = s.target(c.Victim); err != nil {
		return a, v, nil, err
	}
	if c.VictimLife != 0 && c.VictimLife != v.Life {
		return a, v, nil, errStale()
	}
	if err = checkPart(c.Part); err != nil {
		return a, v, nil, err
	}
	if err = checkVulnerable(v); err != nil {
		return a, v, nil, err
	}
	if err = s.checkOpposed(a, v); err != nil {
		return a, v, nil, err
	}
	w, err = s.weapons.find(c.Weapon)
	return a, v, w, err
}

func (s *System) seen(now time.Time, v *fighter, delay time.Duration) fray.Vec3 {
	if delay <= 0 {
		return v.Place.Pos
	}
	return v.rewound(now, min(delay, s.cfg.MaxRewind))
}

// land finds and spends the cause of a claim, and returns the weapon to credit.
func (s *System) land(now time.Time, a, v *fighter, w *Weapon, seen fray.Vec3) (*Weapon, error) {
	if w.Radius > 0 || (w.Class.ambient() && a.arm(w.ID) == nil) {
		return s.landArea(now, a, v, w, seen)
	}
	for i := a.nextShot(now, 0, w, v.Place); i >= 0; i = a.nextShot(now, i+1, w, v.Place) {
		// He may have closed in since an earlier miss, so either place will do.
		if s.checkReach(a.shots[i].from, seen, w.Range) == nil || (checkAble(a) == nil && s.checkReach(a.Place, seen, w.Range) == nil) {
			a.spendShot(i)
			return w, nil
		}
	}
	if err := s.checkReach(a.Place, seen, w.Range); err != nil {
		return nil, err
	}
	return w, s.use(now, a, w)
}

func (s *System) landArea(now time.Time, a, v *fighter, w *Weapon, seen fray.Vec3) (*Weapon, error) {
	found, miss := s.findArea(now, areaQuery{
		author: a, victim: v, named: w, paced: true,
		reaches: func(centre fray.Place, radius float32) error { return s.checkReach(centre, seen, radius) },
	})
	if found == nil {
		return nil, cmp.Or(miss, errNoCause(w))
	}
	s.spendArea(now, found, v)
	return found.weapon, nil
}

func (s *System) checkReach(from fray.Place, to fray.Vec3, reach float32) error {
	if err := s.checkRange(from.Pos.Dist(to), reach); err != nil {
		return err
	}
	if s.cfg.Sight != nil && !s.cfg.Sight(from, to) {
		return refuse.Because(ErrNoSight, "Something is in the way.")
	}
	return nil
}

// ClaimStealth checks a stealth kill and leaves it pending on the victim: if he
// dies within Config.StealthLifetime, the kill is the attacker's. It does no
// damage itself.
func (s *System) ClaimStealth(now time.Time, c Claim) error {
	return s.counted(s.claimStealth(now, &c))
}

func (s *System) claimStealth(now time.Time, c *Claim) error {
	a, v, w, err := s.parties(c)
	if err != nil {
		return err
	}
	if w.Class == ClassUnarmed {
		return refuse.Because(ErrUnarmed, "A stealth kill needs a weapon.")
	}
	if _, err := wield(a, w); err != nil {
		return err
	}
	if err := s.checkReach(a.Place, s.seen(now, v, c.Delay), s.cfg.StealthReach); err != nil {
		return err
	}
	if !a.stealth.Allow(now, s.cfg.StealthInterval, 0) {
		return refuse.Because(fray.ErrTooFast, "One stealth kill in %v is the most.", s.cfg.StealthInterval)
	}
	v.stabbed = record{author: a, weapon: w.ID, until: now.Add(s.cfg.StealthLifetime)}
	return nil
}
