package bot

import (
	"maps"
	"slices"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/client"
	"github.com/fray/fray/combat"
)

// How well a bot fights. A person should stand a chance.
const (
	longestShot   = 30 // metres
	accuracy      = 0.5
	grenadeChance = 0.12 // for each attack from a safe distance
)

var catalog = func() map[fray.Weapon]combat.Weapon {
	byID := map[fray.Weapon]combat.Weapon{}
	for _, w := range combat.DefaultWeapons() {
		byID[w.ID] = w
	}
	return byID
}()

func reach(w combat.Weapon) float32 { return min(w.Range, longestShot) }

// bestWeapon returns the one that reaches farthest, of those that it can aim at someone.
func (b *Bot) bestWeapon() combat.Weapon {
	best := catalog[combat.Fists]
	for _, id := range slices.Sorted(maps.Keys(b.client.Inventory())) {
		if w := catalog[id]; w.Radius == 0 && w.Range >= best.Range && b.loaded(w) {
			best = w
		}
	}
	return best
}

func (b *Bot) loaded(w combat.Weapon) bool {
	rounds, held := b.client.Inventory()[w.ID]
	return rounds > 0 || held && (w.Class == combat.ClassMelee || w.Class == combat.ClassSpell)
}

// attack shoots at the target or throws a grenade, if it is time and he is in reach.
func (b *Bot) attack() error {
	if b.now.Before(b.nextAttack) {
		return nil
	}
	me := b.client.Self()
	target, ok := b.client.Character(b.target)
	if !ok || !enemy(me, target) || target.Invulnerable {
		return nil
	}
	weapon, distance := b.bestWeapon(), me.Place.Pos.Dist(target.Place.Pos)
	if g := catalog[combat.Grenade]; distance > 2*g.Radius && distance < reach(g) && b.loaded(g) && b.chance(grenadeChance) {
		weapon = g
	}
	if distance > reach(weapon) {
		return nil
	}
	b.nextAttack = b.in(weapon.Interval+50*time.Millisecond, weapon.Interval+300*time.Millisecond)
	if weapon.Radius > 0 {
		return b.throw(weapon, b.around(target.Place.Pos, 2))
	}
	return b.shoot(weapon, target)
}

// claims reports whether a hit on someone is for the attacker to claim. Otherwise
// it is for the victim to report, which one who is away cannot.
func (b *Bot) claims(victim client.Character) bool { return !b.client.Reported() || victim.Away }

func (b *Bot) shoot(weapon combat.Weapon, victim client.Character) error {
	height := bodyHeight * (0.3 + 0.7*b.rand.Float32())
	aim, hit := victim.Place.Pos.Add(fray.Vec3{Z: height}), b.chance(accuracy)
	if !hit {
		aim = b.around(aim, 2*hitRadius)
	}
	if err := b.client.Shoot(weapon.ID, aim); err != nil || !hit || !b.claims(victim) {
		return err
	}
	return b.client.Claim(victim.ID, weapon.ID, partAt(height))
}

func (b *Bot) throw(grenade combat.Weapon, at fray.Vec3) error {
	at = b.cfg.Bounds.Clamp(at)
	b.light(b.client.Self().ID, grenade, at)
	return b.client.Shoot(grenade.ID, at)
}
