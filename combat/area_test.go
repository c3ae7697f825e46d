package combat_test

import (
	"testing"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/combat"
)

func TestAreaCreditsItsWeaponNotTheDamageClass(t *testing.T) {
	for named, thrown := range map[fray.Weapon]fray.Weapon{combat.Explosion: combat.Grenade, combat.Fire: combat.Molotov} {
		a := usual(t)
		a.fire(ann, thrown)
		a.ok(a.report(ann, named, 10))
		same(t, a.hit().Weapon, thrown)
		blow, err := a.WeighClaim(a.now, combat.Claim{Attacker: ann, Victim: cat, Weapon: named})
		a.ok(err)
		same(t, blow.Weapon, thrown)
	}
}

func TestAreaIsNoCauseOfOtherDamage(t *testing.T) {
	a := usual(t)
	a.fire(ann, combat.Grenade)
	a.ok(a.AddArea(a.now, combat.Area{Author: ann, Weapon: combat.Vehicle, Radius: 3}))
	a.ok(a.AddArea(a.now, combat.Area{Author: ann, Weapon: combat.Molotov, Place: fray.Place{World: 1}}))
	a.refused(a.unfounded(ann, combat.Fire), combat.ErrNoCause)
	a.refused(a.unfounded(ann, combat.Drowning), combat.ErrNoCause)
	a.refused(a.unfounded(cat, combat.Explosion), combat.ErrNoCause)
	a.ok(a.report(ann, combat.Vehicle, 10))
	same(t, a.hit().Weapon, combat.Vehicle)
}

func TestGrenadeHurtsAroundItsAimAndEachVictimOnce(t *testing.T) {
	a := usual(t)
	a.give(ann, combat.Grenade)
	a.refused(errOf(a.claim(combat.Grenade)), combat.ErrNoCause)
	a.ok(a.Shoot(a.now, combat.Shot{Attacker: ann, Weapon: combat.Grenade, Aim: fray.Vec3{X: 30}}))
	a.refused(errOf(a.claim(combat.Grenade)), fray.ErrTooFar)
	a.move(bob, 38)
	a.move(cat, 22)
	a.commit(a.claim(combat.Grenade))
	a.commit(a.WeighClaim(a.now, combat.Claim{Attacker: ann, Victim: cat, Weapon: combat.Grenade}))
	a.pass(2 * time.Second)
	a.refused(errOf(a.claim(combat.Grenade)), combat.ErrNoCause)
	a.refused(a.unfounded(ann, combat.Explosion), combat.ErrNoCause)
}

func TestAreaEndsWithItsLifetime(t *testing.T) {
	for lifetime, area := range map[time.Duration]combat.Area{
		5000 * ms: {Weapon: combat.Grenade},
		100 * ms:  {Weapon: combat.Grenade, Lifetime: 100 * ms},
		1500 * ms: {Weapon: combat.Explosion, Radius: 1},
	} {
		a := usual(t)
		area.Author = ann
		a.ok(a.AddArea(a.now, area))
		a.pass(lifetime)
		a.commit(a.WeighClaim(a.now, combat.Claim{Attacker: ann, Victim: cat, Weapon: area.Weapon}))
		a.now = a.now.Add(1)
		a.refused(errOf(a.claim(area.Weapon)), combat.ErrNoCause)
	}
}

func TestFireIsClaimedOnceASecondOnAverage(t *testing.T) {
	a := usual(t)
	a.fire(ann, combat.Molotov)
	var burns int
	for range 90 {
		if errOf(a.claim(combat.Molotov)) == nil {
			burns++
		}
		a.pass(100 * ms)
	}
	same(t, burns, 10) // at once, then half a second ahead of each of nine seconds
}

func TestFireCanBeReportedAgainAndAgain(t *testing.T) {
	a := usual(t)
	a.fire(ann, combat.Molotov)
	for range 5 {
		a.ok(a.report(ann, combat.Fire, 1))
		a.hit()
	}
}

func TestHiddenBlastDoesNotMaskOneInSight(t *testing.T) {
	a := newArena(t, combat.Config{Sight: func(from fray.Place, _ fray.Vec3) bool { return from.Pos.X >= 0 }})
	for _, x := range []float32{-1, 1} {
		a.ok(a.AddArea(a.now, combat.Area{Author: ann, Weapon: combat.Grenade, Place: fray.Place{Pos: fray.Vec3{X: x}}}))
	}
	a.commit(a.claim(combat.Grenade))
	a.refused(errOf(a.claim(combat.Grenade)), combat.ErrNoSight)
}

func TestAreaSettlesAReportThatWaitsForIt(t *testing.T) {
	a := usual(t)
	a.ok(a.report(ann, combat.Explosion, 10))
	a.ok(a.AddArea(a.now, combat.Area{Author: ann, Weapon: combat.Grenade}))
	same(t, a.hit().Weapon, combat.Grenade)
}

func TestCapOfTheAreasWeaponApplies(t *testing.T) {
	a := newArena(t, combat.Config{Weapons: append(combat.DefaultWeapons(),
		combat.Weapon{ID: 100, Class: combat.ClassExplosive, Radius: 1, MaxLoss: 5})})
	a.fire(ann, 100)
	a.harmless(combat.ErrTooMuch, func() error { return a.report(ann, combat.Explosion, 6) })
	a.ok(a.report(ann, combat.Explosion, 5))
	a.hit()
}

func TestBadAreaIsRefused(t *testing.T) {
	a := usual(t)
	a.refused(a.AddArea(a.now, combat.Area{Weapon: combat.Grenade}), combat.ErrAttackerGone)
	a.refused(a.AddArea(a.now, combat.Area{Author: ann, Weapon: 200}), combat.ErrUnknownWeapon)
	a.refused(a.AddArea(a.now, combat.Area{Author: ann, Weapon: combat.Explosion}), fray.ErrBadValue)
	a.refused(a.AddArea(a.now, combat.Area{Author: ann, Weapon: combat.Grenade, Lifetime: -1}), fray.ErrBadValue)
	a.refused(a.unfounded(ann, combat.Explosion), combat.ErrNoCause)
}

func TestAtMost16384AreasExist(t *testing.T) {
	a := usual(t)
	area := combat.Area{Author: ann, Weapon: combat.Grenade}
	for range 16_384 {
		a.ok(a.AddArea(a.now, area))
	}
	a.refused(a.AddArea(a.now, area), fray.ErrFull)
	a.give(cat, combat.Grenade)
	a.harmless(fray.ErrFull, func() error { return a.shoot(cat, combat.Grenade) })
	a.now = a.now.Add(6 * time.Second)
	a.ok(a.AddArea(a.now, area))
}

func TestAreaHurtsAtMost1024(t *testing.T) {
	a := usual(t)
	a.fire(ann, combat.Grenade)
	for n := range 1024 {
		a.commit(a.WeighClaim(a.now, combat.Claim{Attacker: ann, Victim: a.join(n), Weapon: combat.Grenade}))
	}
	a.refused(errOf(a.claim(combat.Grenade)), combat.ErrNoCause)
}
