package combat

import (
	"slices"

	"github.com/fray/fray"
	"github.com/fray/fray/internal/pace"
	"github.com/fray/fray/internal/refuse"
)

// Limits of an inventory.
const (
	maxWeapons = 64
	maxAmmo    = 1_000_000_000 // for one weapon
)

// Item is a weapon that a character holds.
type Item struct {
	Weapon fray.Weapon
	Ammo   int // always 0 for a weapon that uses none
}

// arm is an item with its rate of use. Unarmed weapons get one on first use.
type arm struct {
	weapon *Weapon
	ammo   int
	rate   pace.Limiter
}

func (f *fighter) arm(id fray.Weapon) *arm {
	for i := range f.arms {
		if f.arms[i].weapon.ID == id {
			return &f.arms[i]
		}
	}
	return nil
}

// Give hands a character a weapon, or adds ammunition to one that he holds. He
// can hold 64 weapons, each with up to a billion rounds.
func (s *System) Give(id fray.ID, weapon fray.Weapon, ammo int) error {
	p, err := s.known(id)
	if err != nil {
		return err
	}
	w, err := s.weapons.find(weapon)
	switch {
	case err != nil:
		return err
	case w.Class == ClassEnvironment:
		return refuse.Because(fray.ErrBadValue, "Nobody can hold %s.", w.label())
	case ammo < 0:
		return refuse.Because(fray.ErrBadValue, "Ammunition cannot be negative (%d).", ammo)
	}
	a := p.arm(weapon)
	if a == nil {
		if w.Class != ClassUnarmed && len(s.Inventory(id)) == maxWeapons {
			return refuse.Over(fray.ErrFull, maxWeapons+1, maxWeapons, "Nobody can hold more than %d weapons.", maxWeapons)
		}
		a = p.addArm(w)
	}
	if w.Class.usesAmmo() {
		a.ammo = min(a.ammo+min(ammo, maxAmmo), maxAmmo)
	}
	return nil
}

func (f *fighter) addArm(w *Weapon) *arm {
	f.arms = append(f.arms, arm{weapon: w, rate: f.pauses[w.ID]})
	return &f.arms[len(f.arms)-1]
}

// Take removes a weapon and its ammunition. Taking one that is not held succeeds.
// The pause after its last use still holds if it is given back in this life.
func (s *System) Take(id fray.ID, weapon fray.Weapon) error {
	p, err := s.known(id)
	if err != nil {
		return err
	}
	if held := p.arm(weapon); held != nil {
		if p.pauses == nil {
			p.pauses = map[fray.Weapon]pace.Limiter{}
		}
		p.pauses[weapon] = held.rate
		p.arms = slices.DeleteFunc(p.arms, func(a arm) bool { return a.weapon.ID == weapon })
	}
	return nil
}

// Ammo returns the rounds that a character has for a weapon, and whether he
// holds it.
func (s *System) Ammo(id fray.ID, weapon fray.Weapon) (rounds int, held bool) {
	if f := s.fighters.Get(id); f != nil {
		if a := f.arm(weapon); a != nil {
			return a.ammo, true
		}
	}
	w := s.weapons.get(weapon)
	_, known := s.Status(id)
	return 0, known && w != nil && w.Class == ClassUnarmed
}

// Inventory lists a character's weapons in the order given, without the
// unarmed ones.
func (s *System) Inventory(id fray.ID) []Item {
	f := s.fighters.Get(id)
	if f == nil {
		return nil
	}
	var items []Item
	for _, a := range f.arms {
		if a.weapon.Class != ClassUnarmed {
			items = append(items, Item{Weapon: a.weapon.ID, Ammo: a.ammo})
		}
	}
	return items
}
