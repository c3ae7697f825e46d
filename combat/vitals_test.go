package combat_test

import (
	"testing"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/combat"
)

func TestHealthAndArmourStayInRange(t *testing.T) {
	a := usual(t)
	a.ok(a.SetHealth(a.now, bob, 200))
	a.ok(a.SetArmour(bob, 200))
	same(t, a.status(bob), combat.Status{Health: 200, Armour: 200})
	for _, v := range []float32{-1, 201} {
		a.harmless(fray.ErrBadValue, func() error { return a.SetHealth(a.now, bob, v) })
		a.harmless(fray.ErrBadValue, func() error { return a.SetArmour(bob, v) })
	}
}

func TestHealingStopsAtFullAndNeverLowers(t *testing.T) {
	a := usual(t)
	for from, want := range map[float32]float32{10: 40, 90: 100, 150: 150} {
		a.ok(a.SetHealth(a.now, bob, from))
		a.ok(a.Heal(bob, 30))
		same(t, a.status(bob).Health, want)
	}
}

func TestLethalReportWaitsASecondForTheDeathReport(t *testing.T) {
	a := usual(t)
	a.fire(ann, combat.Pistol)
	a.ok(a.report(ann, combat.Pistol, 100))
	a.pass(999 * ms)
	same(t, a.hit().Lethal, true)
	same(t, a.status(bob), combat.Status{})
	a.pass(ms)
	same(t, a.death().Killer, ann)
	same(t, a.status(bob), combat.Status{Dead: true})
}

func TestFromTheLethalHitOnHeIsOutOfTheFight(t *testing.T) {
	a := usual(t)
	a.ok(a.report(nobody, combat.Fall, 100))
	for _, err := range []error{
		a.shoot(bob, combat.Fists), a.report(nobody, combat.Fall, 1), errOf(a.claim(combat.Fists)),
		a.Heal(bob, 1), a.SetHealth(a.now, bob, 1), a.SetArmour(bob, 1),
	} {
		a.refused(err, fray.ErrDead)
	}
}

func TestLifeEndsOnce(t *testing.T) {
	ends := []func(*arena) error{
		(*arena).reportDeath,
		func(a *arena) error { return a.Kill(a.now, bob) },
		func(a *arena) error { return a.SetHealth(a.now, bob, 0) },
	}
	for _, first := range ends {
		a := usual(t)
		a.ok(a.report(nobody, combat.Fall, 100))
		a.ok(first(a))
		for _, again := range ends {
			a.refused(again(a), fray.ErrDead)
		}
		a.pass(time.Minute)
		a.expect(combat.EventHit, combat.EventDeath)
	}
}

func TestReviveStartsAfresh(t *testing.T) {
	a := newArena(t, combat.Config{FullHealth: 60})
	a.give(bob, combat.Pistol)
	a.ok(a.SetArmour(bob, 50))
	a.ok(a.Report(a.now, combat.Report{Victim: bob, Seq: 9, Weapon: combat.Fall, Health: 1}))
	a.hurt(ann, 5)
	a.ok(a.Respawned(bob))
	same(t, a.states()[1], state{Status: combat.Status{Health: 60}})
	a.ok(a.Report(a.now, combat.Report{Victim: bob, Seq: 1, Weapon: combat.Fall, Health: 1}))
}

func TestWhoLeavesWhileDyingRaisesNoDeath(t *testing.T) {
	for _, leave := range []func(*arena){
		func(a *arena) { a.who[bob].Leaving = true },
		func(a *arena) { delete(a.who, bob) },
		func(a *arena) { a.replace(bob) },
	} {
		a := usual(t)
		a.ok(a.report(nobody, combat.Fall, 100))
		leave(a)
		a.pass(time.Second)
		a.expect(combat.EventHit)
	}
}
