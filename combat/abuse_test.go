package combat_test

import (
	"testing"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/combat"
)

func TestKillerOfAnEarlierLifeGetsNoCreditForTheNext(t *testing.T) {
	a := usual(t)
	a.give(ann, combat.Knife)
	a.ok(a.stab(ann, combat.Knife))
	a.ok(a.SetVehicleKiller(a.now, bob, ann, combat.Rifle))
	a.hurt(ann, 100)
	a.death()
	a.respawn(bob)
	a.ok(a.report(nobody, combat.Explosion, 100))
	d := a.dies()
	blamed(t, d, verdict{nobody, combat.Explosion, fray.Torso, combat.ByLastDamage})
	same(t, d.Assists, nil)
}

func TestNamingOneselfIsRefusedForEveryWeapon(t *testing.T) {
	for _, w := range combat.DefaultWeapons() {
		a := usual(t)
		a.hurt(ann, 10)
		if w.Class != combat.ClassEnvironment {
			a.fire(bob, w.ID)
		}
		claim := combat.Claim{Attacker: bob, Victim: bob, Weapon: w.ID}
		report := combat.Report{Attacker: bob, Victim: bob, Weapon: w.ID, Health: 10}
		a.harmless(fray.ErrSelf, func() error { return a.Report(a.now, report) })
		a.harmless(fray.ErrSelf, func() error { return errOf(a.WeighReport(report)) })
		a.harmless(fray.ErrSelf, func() error { return errOf(a.WeighClaim(a.now, claim)) })
		a.harmless(fray.ErrSelf, func() error { return a.ClaimStealth(a.now, claim) })
	}
}

func TestEachFalseStealthKillHasItsOwnReason(t *testing.T) {
	a := usual(t)
	a.refused(a.stab(ann, combat.Fists), combat.ErrUnarmed)
	a.refused(a.stab(ann, combat.Knife), combat.ErrNotHeld)
	a.give(ann, combat.Knife)
	a.move(ann, 3.1)
	a.refused(a.stab(ann, combat.Knife), fray.ErrTooFar)
	a.move(ann, 3)
	a.who[ann].Place.World = 1
	a.refused(a.stab(ann, combat.Knife), fray.ErrElsewhere)
	a.who[ann].Place.World = 0
	a.ok(a.ClaimStealth(a.now, combat.Claim{Attacker: ann, Victim: cat, Weapon: combat.Knife}))
	a.pass(1999 * ms)
	a.refused(a.stab(ann, combat.Knife), fray.ErrTooFast)
	same(t, a.dies().Killer, nobody)
	a.respawn(bob)
	a.pass(ms)
	a.ok(a.stab(ann, combat.Knife))
}

func TestHitsAfterTheLethalOneDoNotCount(t *testing.T) {
	for way, hit := range map[string]func(*arena, fray.ID) error{
		"reported": func(a *arena, by fray.ID) error { return a.report(by, combat.Pistol, 20) },
		"resolved": func(a *arena, by fray.ID) error {
			blow, err := a.WeighClaim(a.now, combat.Claim{Attacker: by, Victim: bob, Weapon: combat.Pistol})
			if err != nil {
				return err
			}
			return a.Commit(a.now, blow)
		},
	} {
		t.Run(way, func(t *testing.T) {
			a := usual(t)
			a.ok(a.SetHealth(a.now, bob, 20))
			a.fire(ann, combat.Pistol)
			a.ok(hit(a, ann))
			for _, late := range []fray.ID{cat, dan, a.join(0)} {
				a.fire(late, combat.Pistol)
				a.refused(hit(a, late), fray.ErrDead)
			}
			a.pass(time.Second)
			d := a.expect(combat.EventHit, combat.EventDeath)[1].Death
			same(t, d.Killer, ann)
			same(t, d.Assists, nil)
		})
	}
}

func TestHundredLethalReportsMakeOneDeath(t *testing.T) {
	a := usual(t)
	for range 100 {
		_ = a.report(nobody, combat.Fall, 100)
		_ = a.reportDeath()
		a.pass(100 * ms)
	}
	a.expect(combat.EventHit, combat.EventDeath)
	same(t, a.Refusals(), map[fray.Reason]uint64{fray.ErrDead: 198})
}

func TestMessagesOfAnEarlierLifeLeaveTheNextUntouched(t *testing.T) {
	a := usual(t)
	a.respawn(bob)
	a.dies()
	a.respawn(bob)
	old := combat.Report{Victim: bob, Life: 1, Seq: 7, Weapon: combat.Fall, Health: 100}
	a.harmless(fray.ErrStale, func() error { return a.Report(a.now, old) })
	a.harmless(fray.ErrStale, func() error { return errOf(a.WeighReport(old)) })
	a.harmless(fray.ErrStale, func() error { return a.ReportDeath(a.now, combat.DeathReport{Victim: bob, Life: 1}) })
	a.harmless(fray.ErrStale, func() error {
		return errOf(a.WeighClaim(a.now, combat.Claim{Attacker: ann, Victim: bob, VictimLife: 1}))
	})
	a.ok(a.Report(a.now, combat.Report{Victim: bob, Life: 2, Seq: 1, Weapon: combat.Fall, Health: 1}))
}

func TestDamageAndDeathBeforeSpawningAreRefused(t *testing.T) {
	a := usual(t)
	a.who[bob].Absent = true
	a.harmless(fray.ErrNotInWorld, func() error { return a.report(nobody, combat.Fall, 100) })
	a.harmless(fray.ErrNotInWorld, a.reportDeath)
}

func TestNumbersThatAreNotFiniteAreRefused(t *testing.T) {
	a := usual(t)
	a.give(ann, combat.Pistol)
	for _, bad := range notFinite {
		for _, r := range []combat.Report{{Health: bad}, {Health: bad, Armour: 1}, {Health: 1, Armour: bad}} {
			r.Victim, r.Weapon = bob, combat.Fall
			a.harmless(combat.ErrNoLoss, func() error { return a.Report(a.now, r) })
			a.harmless(combat.ErrNoLoss, func() error { return errOf(a.WeighReport(r)) })
		}
		for _, v := range []fray.Vec3{{X: bad}, {Y: bad}, {Z: bad}} {
			a.harmless(fray.ErrBadPlace, func() error { return a.Shoot(a.now, combat.Shot{Attacker: ann, Weapon: combat.Pistol, Aim: v}) })
			a.refused(a.AddArea(a.now, combat.Area{Author: ann, Weapon: combat.Grenade, Place: fray.Place{Pos: v}}), fray.ErrBadPlace)
		}
		for _, call := range []func() error{
			func() error { return a.SetHealth(a.now, bob, bad) },
			func() error { return a.SetArmour(bob, bad) },
			func() error { return a.Heal(bob, bad) },
			func() error { return errOf(a.WeighDamage(combat.Damage{Victim: bob, Amount: bad})) },
			func() error { return a.Afflict(a.now, combat.Damage{Victim: bob, Amount: bad}, 0) },
			func() error { return a.AddArea(a.now, combat.Area{Author: ann, Weapon: combat.Grenade, Radius: bad}) },
		} {
			a.harmless(fray.ErrBadValue, call)
		}
	}
}

func TestPlaceThatIsNotFiniteIsNeverInRange(t *testing.T) {
	for _, bad := range notFinite {
		a := usual(t)
		a.move(bob, bad)
		a.harmless(fray.ErrTooFar, func() error { return errOf(a.claim(combat.Fists)) })
		a.pass(100 * ms)
		a.move(bob, 10)
		same(t, a.seenAt(50*ms), 10)
	}
}
