package combat_test

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/combat"
)

func TestGiveAndTakeKeepAnInventory(t *testing.T) {
	a := usual(t)
	a.ok(a.Give(ann, combat.Rifle, 5))
	a.ok(a.Give(ann, combat.Knife, 7))
	a.ok(a.Give(ann, combat.Rifle, 3))
	a.ok(a.shoot(ann, combat.Fists))
	a.ok(a.shoot(ann, combat.Rifle))
	same(t, a.Inventory(ann), []combat.Item{{Weapon: combat.Rifle, Ammo: 7}, {Weapon: combat.Knife}})
	a.ok(a.Take(ann, combat.Rifle))
	a.ok(a.Take(ann, combat.Rifle))
	same(t, a.Inventory(ann), []combat.Item{{Weapon: combat.Knife}})
	a.refused(a.shoot(ann, combat.Rifle), combat.ErrNotHeld)
}

func TestAmmoSaysWhatIsHeld(t *testing.T) {
	a := usual(t)
	a.ok(a.Give(ann, combat.Rifle, 5))
	same(t, fmt.Sprint(a.Ammo(ann, combat.Rifle)), "5 true")
	same(t, fmt.Sprint(a.Ammo(ann, combat.Pistol)), "0 false")
	same(t, fmt.Sprint(a.Ammo(bob, combat.Fists)), "0 true")
	same(t, fmt.Sprint(a.Ammo(stranger, combat.Fists)), "0 false")
}

func TestBadGiftChangesNothing(t *testing.T) {
	a := usual(t)
	a.harmless(combat.ErrUnknownWeapon, func() error { return a.Give(ann, fray.NoWeapon, 1) })
	a.harmless(fray.ErrBadValue, func() error { return a.Give(ann, combat.Fall, 1) })
	a.harmless(fray.ErrBadValue, func() error { return a.Give(ann, combat.Pistol, -1) })
}

func TestAmmunitionStopsAtABillion(t *testing.T) {
	a := usual(t)
	a.ok(a.Give(ann, combat.Rifle, math.MaxInt))
	a.ok(a.Give(ann, combat.Rifle, math.MaxInt))
	same(t, a.Inventory(ann)[0].Ammo, 1e9)
}

func TestInventoryHolds64WeaponsBesideFists(t *testing.T) {
	weapons := []combat.Weapon{{ID: combat.Fists, Class: combat.ClassUnarmed}}
	for id := range fray.Weapon(65) {
		weapons = append(weapons, combat.Weapon{ID: id + 1, Class: combat.ClassFirearm})
	}
	a := newArena(t, combat.Config{Weapons: weapons})
	a.ok(a.shoot(ann, combat.Fists))
	for id := range fray.Weapon(64) {
		a.give(ann, id+1)
	}
	a.harmless(fray.ErrFull, func() error { return a.Give(ann, 65, 1) })
	a.give(ann, 64)
}

func TestShotNeedsAmmunition(t *testing.T) {
	for _, w := range []fray.Weapon{combat.Pistol, combat.Bow, combat.Grenade, combat.Molotov} {
		a := usual(t)
		a.ok(a.Give(ann, w, 1))
		a.ok(a.shoot(ann, w))
		a.pass(time.Minute)
		a.refused(a.shoot(ann, w), combat.ErrNoAmmo)
	}
}

func TestBladesAndSpellsNeedNoAmmunition(t *testing.T) {
	a := usual(t)
	for _, w := range []fray.Weapon{combat.Sword, combat.Firebolt} {
		a.ok(a.Give(ann, w, 0))
		a.ok(a.shoot(ann, w))
	}
}

func TestBunchedShotsPass(t *testing.T) {
	a := usual(t)
	a.give(ann, combat.Rifle)
	for range 50 { // three shots' time, then three at once
		a.pass(600 * ms)
		for range 3 {
			a.ok(a.shoot(ann, combat.Rifle))
		}
	}
	a.harmless(fray.ErrTooFast, func() error { return a.shoot(ann, combat.Rifle) })
}

func TestTwiceTheRateLandsNoMoreThanTheRate(t *testing.T) {
	a := usual(t)
	a.give(ann, combat.Rifle)
	for range 100 {
		a.pass(100 * ms)
		_ = a.shoot(ann, combat.Rifle)
	}
	// 9.9 s and the burst of 0.5 s hold 52 intervals after the first shot.
	same(t, a.Inventory(ann)[0].Ammo, 1000-53)
	same(t, a.Refusals(), map[fray.Reason]uint64{fray.ErrTooFast: 47})
}

func TestOnlyTheAbleAttack(t *testing.T) {
	for reason, disable := range map[fray.Reason]func(*arena){
		fray.ErrDead:         func(a *arena) { a.ok(a.Kill(a.now, ann)) },
		fray.ErrNotInWorld:   func(a *arena) { a.who[ann].Absent = true },
		fray.ErrUnknown:      func(a *arena) { a.who[ann].Leaving = true },
		combat.ErrRestrained: func(a *arena) { a.who[ann].Restrained = true },
	} {
		a := usual(t)
		a.give(ann, combat.Knife)
		disable(a)
		a.harmless(reason, func() error { return a.shoot(ann, combat.Knife) })
		a.harmless(reason, func() error { return errOf(a.claim(combat.Knife)) })
		a.harmless(reason, func() error { return a.stab(ann, combat.Knife) })
	}
}

func TestBadShotSpendsNothing(t *testing.T) {
	a := newArena(t, combat.Config{Bounds: fray.Bounds{Min: fray.Vec3{X: -5}, Max: fray.Vec3{X: 500}}})
	a.give(ann, combat.Grenade)
	for reason, shot := range map[fray.Reason]combat.Shot{
		fray.ErrStale:           {Weapon: combat.Grenade, Life: 1},
		fray.ErrTooFar:          {Weapon: combat.Grenade, Aim: fray.Vec3{X: 42.1}},
		fray.ErrBadPlace:        {Weapon: combat.Grenade, Aim: fray.Vec3{X: -6}},
		combat.ErrUnknownWeapon: {Weapon: 200},
		combat.ErrNotHeld:       {Weapon: combat.Fall},
	} {
		shot.Attacker = ann
		a.harmless(reason, func() error { return a.Shoot(a.now, shot) })
	}
}

func TestRefusedShotIsNoCause(t *testing.T) {
	a := usual(t)
	a.refused(a.shoot(ann, combat.Pistol), combat.ErrNotHeld)
	a.refused(a.unfounded(ann, combat.Pistol), combat.ErrNoCause)
}

func TestAttackerKeepsHis128LatestShots(t *testing.T) {
	a := newArena(t, combat.Config{Weapons: []combat.Weapon{{ID: combat.Fists, Class: combat.ClassUnarmed}}})
	for range 130 {
		a.ok(a.shoot(ann, combat.Fists))
	}
	for range 130 {
		a.ok(a.report(ann, combat.Fists, 0.1))
	}
	same(t, len(a.events()), 128)
}
