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
	Weapon   fray.Weapon // in the catalog, or [fray.NoWeapon]
	Part     fray.BodyPart
	Type     fray.HitType // 0: the weapon's
	Amount   float32      // before armour; 0: the weapon's damage
	Blocked  bool
}

// Blow is a resolved hit that has passed its checks but changed nothing yet.
// The host commits it, changes Health, Armour or Blocked first, or drops it.
//
// Health is what the armour leaves over, and may be more than the victim has.
type Blow struct {
	Hit
	victim, attacker *fighter
	lives            uint32
}

// Deal checks the host's own damage, and returns the blow for [System.Commit].
// It needs no reach or inventory, and ignores teams. A swing, punch or shot
// does need an attacker who is able to fight.
func (s *System) Deal(d Damage) (Blow, error) {
	v, a, err := s.checkDamage(&d)
	if err != nil {
		return Blow{}, err
	}
	if direct := d.Type == fray.HitSwing || d.Type == fray.HitPunch || d.Type == fray.HitShot; direct && a.fighter != nil {
		err = checkAble(a)
	}
	if err = cmp.Or(err, checkVulnerable(v)); err != nil {
		return Blow{}, err
	}
	return weigh(v.fighter, a.fighter, d), nil
}

// checkDamage finds the parties of d, and fills in what it leaves to the weapon.
func (s *System) checkDamage(d *Damage) (v, a party, err error) {
	if v, err = s.living(d.Victim); err != nil {
		return v, a, err
	}
	if !d.Attacker.IsZero() && d.Attacker != d.Victim {
		var ok bool
		if a, ok = s.look(d.Attacker); !ok {
			return v, a, errAttackerGone()
		}
	}
	if d.Weapon != fray.NoWeapon {
		w, err := s.weapons.find(d.Weapon)
		if err != nil {
			return v, a, err
		}
		d.Type, d.Amount = cmp.Or(d.Type, w.Type), cmp.Or(d.Amount, w.Damage)
	}
	if d.Type = cmp.Or(d.Type, fray.HitOther); d.Type > fray.HitOther {
		return v, a, refuse.Because(fray.ErrBadValue, "There is no hit type %d.", d.Type)
	}
	if d.Amount == 0 && !d.Blocked {
		return v, a, refuse.Because(ErrNoLoss, "The damage needs an amount.")
	}
	return v, a, cmp.Or(refuse.UnlessAmount("damage", d.Amount), checkPart(d.Part))
}

// weigh splits checked damage between armour and health.
func weigh(victim, attacker *fighter, d Damage) Blow {
	b := Blow{victim: victim, attacker: attacker, lives: victim.lives}
	b.Victim, b.Weapon, b.Part, b.Type, b.Blocked = victim.id, d.Weapon, d.Part, d.Type, d.Blocked
	if attacker != nil {
		b.Attacker = attacker.id
	}
	if !d.Blocked {
		b.Armour = min(d.Amount, victim.armour)
		b.Health = d.Amount - b.Armour
		b.Lethal = b.Health >= victim.health
	}
	return b
}

// Commit applies a blow from Claim, Deal, Request or an [EventDue], and raises
// its hit, and the death if it is lethal. It checks again that the victim lives
// the same life and can be hurt. A blow that takes nothing and is not blocked
// raises nothing.
func (s *System) Commit(now time.Time, b Blow) error {
	if b.victim == nil {
		return refuse.Because(fray.ErrBadValue, "The blow did not come from a check.")
	}
	v, err := s.living(b.victim.id)
	switch {
	case err != nil:
		return err
	case v.fighter != b.victim || v.lives != b.lives:
		return errStale()
	case v.invulnerable:
		return checkVulnerable(v)
	case math.IsNaN(float64(b.Health)) || math.IsNaN(float64(b.Armour)):
		return refuse.Because(fray.ErrBadValue, "The damage is not a number.")
	}
	hit := Hit{Victim: v.id, Weapon: b.Weapon, Part: b.Part, Type: b.Type, Blocked: b.Blocked}
	if b.attacker != nil && !b.attacker.forgotten {
		hit.Attacker = b.attacker.id
	}
	if !hit.Blocked {
		hit.Health, hit.Armour = min(max(b.Health, 0), v.health), min(max(b.Armour, 0), v.armour)
		if hit.Amount() == 0 {
			return nil
		}
	}
	s.wound(now, v.fighter, b.attacker, &hit)
	if v.fallen() {
		s.die(now, v.fighter, fray.NoWeapon)
	}
	return nil
}
