package combat

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/internal/enum"
	"github.com/fray/fray/internal/refuse"
	"github.com/fray/fray/internal/table"
	"github.com/fray/fray/internal/text"
)

// Class is a family of weapons that work alike.
type Class uint8

// The classes. Everyone holds the unarmed weapons, and nobody those of the
// environment. Firearms, projectiles, explosives and fire use ammunition.
const (
	ClassUnarmed Class = iota + 1
	ClassMelee
	ClassFirearm
	ClassProjectile
	ClassSpell
	ClassExplosive
	ClassFire
	ClassEnvironment
)

// String names the class.
func (c Class) String() string {
	return enum.Name(c, "none", "unarmed", "melee", "firearm", "projectile", "spell", "explosive", "fire", "environment")
}

func (c Class) usesAmmo() bool {
	return c == ClassFirearm || c == ClassProjectile || c == ClassExplosive || c == ClassFire
}

// ambient reports whether such damage can be nobody's doing.
func (c Class) ambient() bool { return c.spreads() || c == ClassEnvironment }

// spreads reports whether a victim can feel such damage without knowing its weapon.
func (c Class) spreads() bool { return c == ClassExplosive || c == ClassFire }

func (c Class) hitType() fray.HitType {
	return [...]fray.HitType{
		ClassUnarmed: fray.HitPunch, ClassMelee: fray.HitSwing, ClassFirearm: fray.HitShot,
		ClassProjectile: fray.HitProjectile, ClassSpell: fray.HitSpell, ClassExplosive: fray.HitExplosion,
		ClassFire: fray.HitOverTime, ClassEnvironment: fray.HitOther,
	}[c]
}

// Weapon is an entry of the catalog.
type Weapon struct {
	ID       fray.Weapon
	Name     string
	Class    Class
	Damage   float32       // of one resolved hit
	Range    float32       // metres
	Interval time.Duration // the least time between uses

	// MaxLoss, if set, is a lower cap than Config.MaxLoss on one report.
	MaxLoss float32
	// Type, if set, replaces the hit type that goes with the class.
	Type fray.HitType
	// Radius, if set, makes each use leave an [Area] where it was aimed, which
	// lasts for Lifetime (default Config.ShotLifetime).
	Radius   float32
	Lifetime time.Duration

	// Pellets is how many hits one use can make, each for Damage, on one victim
	// or on several. Default 1.
	Pellets int
	// Victims is how many different characters each of those can pass through,
	// as a cleaving blow or a penetrating round does. Default 1.
	Victims int

	// Speed, if set, is that of a projectile in metres a second. Its claim then
	// needs a [Shot], and counts only once it could have landed.
	Speed float32
	// Flight, if set, is the longest that a projectile is in the air. For a weapon
	// with a radius it is the fuse: the time until its area starts.
	Flight time.Duration

	Falloff Falloff
	Parts   Parts
	// Pierce is the share of the damage that ignores armour, from 0 to 1.
	Pierce float32
	// Draw is the least time from a use of another weapon to a use of this one.
	Draw time.Duration
}

// label is the name as a refusal gives it, which must fit a message to a client.
func (w *Weapon) label() string { return text.Clean(text.Cut(w.Name, 255)) }

// The weapons of the default catalog.
const (
	Fists     fray.Weapon = 0
	Knife     fray.Weapon = 4
	Sword     fray.Weapon = 8
	Grenade   fray.Weapon = 16
	Molotov   fray.Weapon = 18
	Pistol    fray.Weapon = 22
	Shotgun   fray.Weapon = 25
	Rifle     fray.Weapon = 31
	Sniper    fray.Weapon = 34
	Fire      fray.Weapon = 37
	Vehicle   fray.Weapon = 49
	Explosion fray.Weapon = 51
	Drowning  fray.Weapon = 53
	Fall      fray.Weapon = 54
	Bow       fray.Weapon = 60
	Firebolt  fray.Weapon = 61
)

// DefaultWeapons returns a new copy of the default catalog.
//
// Its sniper reaches 300 m, but by default a server shows a client only those
// within 200 m: raise the server's ViewRadius to use all of that range.
func DefaultWeapons() []Weapon {
	const ms = time.Millisecond
	return []Weapon{
		{ID: Fists, Name: "fists", Class: ClassUnarmed, Damage: 5, Range: 1.5, Interval: 400 * ms},
		{ID: Knife, Name: "knife", Class: ClassMelee, Damage: 20, Range: 1.5, Interval: 500 * ms},
		{ID: Sword, Name: "sword", Class: ClassMelee, Damage: 35, Range: 2, Interval: 800 * ms},
		{ID: Grenade, Name: "grenade", Class: ClassExplosive, Damage: 80, Range: 40, Interval: 1000 * ms, Radius: 6, Lifetime: 5000 * ms},
		{ID: Molotov, Name: "molotov", Class: ClassFire, Damage: 10, Range: 30, Interval: 1000 * ms, Radius: 4, Lifetime: 10_000 * ms},
		{ID: Pistol, Name: "pistol", Class: ClassFirearm, Damage: 20, Range: 50, Interval: 300 * ms},
		{ID: Shotgun, Name: "shotgun", Class: ClassFirearm, Damage: 50, Range: 25, Interval: 1000 * ms},
		{ID: Rifle, Name: "rifle", Class: ClassFirearm, Damage: 25, Range: 120, Interval: 200 * ms},
		{ID: Sniper, Name: "sniper", Class: ClassFirearm, Damage: 75, Range: 300, Interval: 1500 * ms},
		{ID: Fire, Name: "fire", Class: ClassFire, Damage: 5},
		{ID: Vehicle, Name: "vehicle", Class: ClassEnvironment, Damage: 30},
		{ID: Explosion, Name: "explosion", Class: ClassExplosive, Damage: 80},
		{ID: Drowning, Name: "drowning", Class: ClassEnvironment, Damage: 10},
		{ID: Fall, Name: "fall", Class: ClassEnvironment, Damage: 20, Type: fray.HitFall},
		{ID: Bow, Name: "bow", Class: ClassProjectile, Damage: 40, Range: 80, Interval: 1200 * ms, Flight: 3000 * ms},
		{ID: Firebolt, Name: "firebolt", Class: ClassSpell, Damage: 30, Range: 40, Interval: 1500 * ms, Flight: 2000 * ms},
	}
}

// catalog is indexed by weapon ID.
type catalog []*Weapon

func newCatalog(weapons []Weapon) (catalog, error) {
	var c catalog
	for i, w := range weapons {
		err := w.check()
		if c.get(w.ID) != nil {
			err = errors.New("its ID is used twice")
		}
		if err != nil {
			return nil, fmt.Errorf("Config.Weapons[%d] (%.64q): %w", i, w.Name, err)
		}
		w.Type = cmp.Or(w.Type, w.Class.hitType())
		c = table.Reach(c, int(w.ID))
		c[w.ID] = &w
	}
	return c, nil
}

func (w *Weapon) check() error {
	switch {
	case w.ID == fray.NoWeapon:
		return errors.New("ID 255 means no weapon")
	case w.Class < ClassUnarmed || w.Class > ClassEnvironment:
		return errors.New("its Class is missing or unknown")
	case w.Type > fray.HitOther:
		return errors.New("its Type is unknown")
	case w.Interval < 0 || w.Lifetime < 0:
		return errors.New("its Interval and Lifetime cannot be negative")
	}
	return cmp.Or(
		refuse.UnlessAmount("Damage", w.Damage), refuse.UnlessAmount("Range", w.Range),
		refuse.UnlessAmount("MaxLoss", w.MaxLoss), refuse.UnlessAmount("Radius", w.Radius),
		w.checkBallistics(),
	)
}

func (c catalog) get(id fray.Weapon) *Weapon {
	if int(id) < len(c) {
		return c[id]
	}
	return nil
}

func (c catalog) find(id fray.Weapon) (*Weapon, error) {
	if w := c.get(id); w != nil {
		return w, nil
	}
	return nil, refuse.Because(ErrUnknownWeapon, "There is no weapon %d.", id)
}

// checkOptional refuses an ID that is neither in the catalog nor [fray.NoWeapon].
func (c catalog) checkOptional(id fray.Weapon) error {
	if id == fray.NoWeapon {
		return nil
	}
	_, err := c.find(id)
	return err
}

// Weapon returns an entry of the catalog.
func (s *System) Weapon(id fray.Weapon) (Weapon, bool) {
	if w := s.weapons.get(id); w != nil {
		return *w, true
	}
	return Weapon{}, false
}

// Weapons yields the catalog in the order of its IDs.
func (s *System) Weapons() iter.Seq[Weapon] {
	return func(yield func(Weapon) bool) {
		for _, w := range s.weapons {
			if w != nil && !yield(*w) {
				return
			}
		}
	}
}
