package world

import (
	"iter"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/combat"
)

// Combat holds the orders about weapons, health and damage, for players and
// NPCs alike. Package combat describes each in full.
type Combat struct {
	w       *World
	filters callbacks[func(Hit) Verdict]
}

// Weapon returns an entry of the catalog.
func (c *Combat) Weapon(id fray.Weapon) (combat.Weapon, bool) { return c.w.combat.Weapon(id) }

// Weapons yields the catalog in the order of its IDs.
func (c *Combat) Weapons() iter.Seq[combat.Weapon] { return c.w.combat.Weapons() }

// Inventory lists a character's weapons.
func (c *Combat) Inventory(id fray.ID) []combat.Item { return c.w.combat.Inventory(id) }

// LastDamage returns the last damage of a character's present life.
func (c *Combat) LastDamage(id fray.ID) (combat.Hit, bool) { return c.w.combat.LastDamage(id) }

// Attackers lists those who hurt a character in this life and could be credited
// now, most damage first. It answers in his [Leave] handlers too.
func (c *Combat) Attackers(id fray.ID) []combat.Assist { return c.w.combat.Attackers(c.w.now, id) }

// Give hands over a weapon, or adds ammunition. What a player gets in PreSpawn
// he keeps for his first life; a respawn empties his hands.
func (c *Combat) Give(id fray.ID, weapon fray.Weapon, ammo int) error {
	return c.order(id, func() error { return c.w.combat.Give(id, weapon, ammo) }, c.itemTeller(weapon))
}

// Take removes a weapon and its ammunition.
func (c *Combat) Take(id fray.ID, weapon fray.Weapon) error {
	return c.order(id, func() error { return c.w.combat.Take(id, weapon) }, c.itemTeller(weapon))
}

func (c *Combat) itemTeller(weapon fray.Weapon) func(*entry) {
	return func(e *entry) { c.w.tellItem(e, weapon) }
}

// SetHealth sets the health of someone alive. Setting it to 0 is Kill.
func (c *Combat) SetHealth(id fray.ID, health float32) error {
	return c.order(id, func() error { return c.w.combat.SetHealth(c.w.now, id, health) }, c.w.tellVitals)
}

// SetArmour sets the armour of someone alive.
func (c *Combat) SetArmour(id fray.ID, armour float32) error {
	return c.order(id, func() error { return c.w.combat.SetArmour(id, armour) }, c.w.tellVitals)
}

// Heal adds to the health of someone alive, up to full.
func (c *Combat) Heal(id fray.ID, amount float32) error {
	return c.order(id, func() error { return c.w.combat.Heal(id, amount) }, c.w.tellVitals)
}

// SetInvulnerable shields a character from all damage, or stops doing so. It
// outlasts his life.
func (c *Combat) SetInvulnerable(id fray.ID, on bool) error {
	return c.order(id, func() error { return c.w.combat.SetInvulnerable(id, on) }, c.w.announce)
}

// Kill ends a life with no killer and no weapon. Someone who has taken a lethal
// hit, and is dying or downed, stays that attacker's kill.
func (c *Combat) Kill(id fray.ID) error {
	return c.order(id, func() error { return c.w.combat.Kill(c.w.now, id) }, nil)
}

// KillBy ends a life and gives the kill to killer. The weapon may be [fray.NoWeapon].
func (c *Combat) KillBy(victim, killer fray.ID, weapon fray.Weapon) error {
	return c.order(victim, func() error { return c.w.combat.KillBy(c.w.now, victim, killer, weapon) }, nil)
}

// Blame makes author the attacker of all damage to victim that has none, such as
// a fall or a zone's, for as long as lasts or, if that is 0, for the life.
// Blaming nobody ends it.
func (c *Combat) Blame(victim, author fray.ID, lasts time.Duration) error {
	return c.order(victim, func() error { return c.w.combat.Blame(c.w.now, victim, author, lasts) }, nil)
}

// Deal deals the host's own damage, through the filters. It needs no reach or
// inventory and ignores teams. A filter's cancelling it is no error.
func (c *Combat) Deal(d combat.Damage) error {
	return c.order(d.Victim, func() error {
		blow, err := c.w.combat.WeighDamage(d)
		if err != nil {
			return err
		}
		return c.land(blow)
	}, nil)
}

// Afflict deals d once a second, through the filters, until lasts is over or,
// if that is 0, until the life ends.
func (c *Combat) Afflict(d combat.Damage, lasts time.Duration) error {
	return c.order(d.Victim, func() error { return c.w.combat.Afflict(c.w.now, d, lasts) }, nil)
}

// Cure ends all damage over time on a character.
func (c *Combat) Cure(id fray.ID) error {
	return c.order(id, func() error { return c.w.combat.Cure(id) }, nil)
}

// AddArea records an explosion or a fire as a cause for reports and claims.
func (c *Combat) AddArea(a combat.Area) error {
	return c.order(a.Author, func() error { return c.w.combat.AddArea(c.w.now, a) }, nil)
}

// SetVehicleKiller credits author with victim's death, if that comes soon,
// because he destroyed the vehicle that victim is in.
func (c *Combat) SetVehicleKiller(victim, author fray.ID, weapon fray.Weapon) error {
	return c.order(victim, func() error { return c.w.combat.SetVehicleKiller(c.w.now, victim, author, weapon) }, nil)
}

// order makes a change to a fighter, then tells of it if tell is set.
func (c *Combat) order(id fray.ID, change func() error, tell func(*entry)) error {
	e, err := c.w.fighter(id)
	if err != nil {
		return err
	}
	if err := change(); err != nil {
		return err
	}
	c.w.settle()
	if tell != nil {
		tell(e)
	}
	return nil
}
