package combat

import (
	"cmp"
	"math"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/internal/refuse"
)

// Damage is a hit that the host deals.
type Damage struct {
	Victim fray.ID
	// Attacker is who gets the credit. Nobody does if he is the victim.
	Attacker fray.ID
	// Weapon is in the catalog, or [fray.NoWeapon]. With no attacker, an
	// unarmed one, such as the zero value, counts as no weapon.
	Weapon  fray.Weapon
	Part    fray.BodyPart
	Type    fray.HitType // 0: the weapon's
	Amount  float32      // before armour, and not changed by Falloff or Parts; above 0 unless blocked
	Blocked bool
}

// Blow is a resolved hit that has passed its checks but changed nothing yet.
// The host commits it, or drops it. First it may scale it, or change Health,
// Armour or Blocked.
//
// Health is what the armour leaves over, and may be more than the victim has.
// It holds for the victim as he was at the check, so commit a blow once, and
// before checking the next.
type Blow struct {
	Hit
	victim, attacker *fighter
	lives            uint32
	pierce           float32
	claimed          bool // it is an attacker's claim
	blamed           bool // it had no attacker of its own
}

// Scale multiplies the damage before armour, and shares it out again between
// armour and health. With a factor of 0 or less the blow takes nothing.
func (b *Blow) Scale(factor float32) {
	if b.victim != nil && !b.Blocked {
		b.split(clamp((b.Health+b.Armour)*factor, math.MaxFloat32), b.victim.health, b.victim.armour)
	}
}

// WeighDamage checks the host's own damage, and returns the blow for [System.Commit].
// It needs no reach or inventory, and ignores teams. A swing, punch or shot
// does need an attacker who is able to fight.
func (s *System) WeighDamage(d Damage) (b Blow, err error) {
	v, a, err := s.checkDamage(&d)
	if err != nil {
		return Blow{}, err
	}
	if direct := d.Type == fray.HitSwing || d.Type == fray.HitPunch || d.Type == fray.HitShot; direct && a != nil {
		err = checkAble(a)
	}
	if err = cmp.Or(err, checkVulnerable(v), s.events.CheckRoom()); err != nil {
		return Blow{}, err
	}
	s.weigh(&b, v, a, &d)
	return b, nil
}

// checkDamage finds the parties of d, and fills in what it leaves to the weapon.
func (s *System) checkDamage(d *Damage) (v, a *fighter, err error) {
	if v, err = s.living(d.Victim); err != nil {
		return v, a, err
	}
	if !d.Attacker.IsZero() && d.Attacker != d.Victim {
		var ok bool
		if a, ok = s.look(d.Attacker); !ok {
			return v, a, errAttackerGone()
		}
	}
	if w := s.weapons.get(d.Weapon); w != nil && w.Class == ClassUnarmed && d.Attacker.IsZero() {
		d.Weapon = fray.NoWeapon
	}
	if d.Weapon != fray.NoWeapon {
		w, err := s.weapons.find(d.Weapon)
		if err != nil {
			return v, a, err
		}
		d.Type = cmp.Or(d.Type, w.Type)
	}
	d.Type = cmp.Or(d.Type, fray.HitOther)
	if d.Amount == 0 && !d.Blocked {
		return v, a, refuse.Because(ErrNoLoss, "The damage needs an amount.")
	}
	return v, a, cmp.Or(refuse.UnlessAmount("damage", d.Amount), checkType(d.Type), checkPart(d.Part))
}

func checkType(t fray.HitType) error {
	if t < fray.HitSwing || t > fray.HitOther {
		return refuse.Because(fray.ErrBadValue, "There is no hit type %d.", t)
	}
	return nil
}

// weigh fills in an empty blow from checked damage. Armour absorbs first.
func (s *System) weigh(b *Blow, victim, attacker *fighter, d *Damage) {
	if attacker == nil {
		attacker, b.blamed = s.blamedFor(victim), true
	}
	if w := s.weapons.get(d.Weapon); w != nil {
		b.pierce = w.Pierce
	}
	b.victim, b.attacker, b.lives = victim, attacker, victim.lives
	b.Victim, b.Weapon, b.Part, b.Type, b.Blocked = victim.id, d.Weapon, d.Part, d.Type, d.Blocked
	if attacker != nil {
		b.Attacker = attacker.id
	}
	if !d.Blocked {
		b.split(d.Amount, victim.health, victim.armour)
	}
}

func (b *Blow) split(amount, health, armour float32) {
	b.Armour = clamp(amount*(1-b.pierce), armour)
	b.Health = amount - b.Armour
	b.Lethal = kills(b.Health, health)
}

// checkEdits refuses what the host may have made of a blow since its check.
func (s *System) checkEdits(b *Blow) error {
	if math.IsNaN(float64(b.Health)) || math.IsNaN(float64(b.Armour)) {
		return refuse.Because(fray.ErrBadValue, "The damage is not a number.")
	}
	if err := s.weapons.checkOptional(b.Weapon); err != nil {
		return err
	}
	if err := checkType(b.Type); err != nil {
		return err
	}
	return checkPart(b.Part)
}

// Commit applies a blow from one of the Weigh calls or an [EventDue], and raises
// its hit, and the death or downing if it is lethal. It checks again that the victim lives
// the same life and can be hurt. A blow that takes nothing and is not blocked
// raises nothing.
func (s *System) Commit(now time.Time, b Blow) error {
	if b.victim == nil {
		return refuse.Because(fray.ErrBadValue, "The blow did not come from a check.")
	}
	v, err := s.target(b.victim.id)
	switch {
	case err != nil:
		return err
	case v != b.victim || v.lives != b.lives:
		return errStale()
	case v.invulnerable:
		return checkVulnerable(v)
	}
	if err := s.checkEdits(&b); err != nil {
		return err
	}
	hit := &b.Hit
	hit.Victim, hit.Attacker, hit.Lethal = v.id, fray.ID{}, false
	attacker := s.stillHere(b.attacker)
	if attacker != nil {
		hit.Attacker = attacker.id
	}
	hit.Health, hit.Armour = clamp(hit.Health, v.health), clamp(hit.Armour, v.armour)
	if hit.Blocked {
		hit.Health, hit.Armour = 0, 0
	} else if hit.Health+hit.Armour == 0 {
		return nil
	}
	able := !v.restrained()
	s.wound(now, v, attacker, hit, b.blamed)
	if !v.fallen() {
		return nil
	}
	if able && b.claimed {
		v.trades, v.tradeEnds = true, now.Add(s.cfg.TradeWindow)
	}
	if s.canGoDown(v) {
		s.goDown(now, v, fray.NoWeapon)
	} else {
		s.die(now, v, fray.NoWeapon)
	}
	return nil
}

// clamp brings a loss between 0 and most. The built-in min and max are slower,
// as they look out for NaN.
func clamp(loss, most float32) float32 {
	switch {
	case loss <= 0:
		return 0
	case loss > most:
		return most
	}
	return loss
}
