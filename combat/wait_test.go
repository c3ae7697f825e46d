package combat_test

import (
	"testing"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/combat"
)

func TestReportWaitsForTheShotThatItOvertook(t *testing.T) {
	a := usual(t)
	a.ok(a.report(ann, combat.Pistol, 10))
	a.pass(499 * ms)
	a.fire(cat, combat.Pistol)
	a.expect()
	a.fire(ann, combat.Pistol)
	same(t, a.hit().Attacker, ann)
}

func TestLaterReportsAndTheDeathWaitBehind(t *testing.T) {
	a := usual(t)
	a.ok(a.report(nobody, combat.Fall, 1))
	a.hit()
	a.ok(a.report(ann, combat.Pistol, 10))
	a.ok(a.report(cat, combat.Rifle, 10))
	a.ok(a.reportDeath())
	a.refused(a.reportDeath(), fray.ErrDead)
	a.refused(a.report(nobody, combat.Fall, 1), fray.ErrDead)
	a.fire(cat, combat.Rifle)
	a.expect()
	a.fire(ann, combat.Pistol)
	events := a.expect(combat.EventHit, combat.EventHit, combat.EventDeath)
	same(t, []fray.ID{events[0].Hit.Attacker, events[1].Hit.Attacker, events[2].Death.Killer}, []fray.ID{ann, cat, cat})
}

func TestReportThatWaitsInVainFreesThoseBehindIt(t *testing.T) {
	a := usual(t)
	r := combat.Report{Victim: bob, Seq: 1, Attacker: ann, Weapon: combat.Pistol, Health: 10}
	a.ok(a.Report(a.now, r))
	a.refused(a.Report(a.now, r), combat.ErrDuplicate)
	a.ok(a.Report(a.now, combat.Report{Victim: bob, Seq: 2, Weapon: combat.Fall, Health: 5}))
	same(t, a.status(bob), combat.Status{Health: 100})
	a.pass(500 * ms)
	e := a.expect(combat.EventRefused, combat.EventHit)[0]
	same(t, e.Report, r)
	a.refused(e.Err, combat.ErrNoCause)
	same(t, a.status(bob), combat.Status{Health: 95, Settled: 2})
}

func TestLateShotIsTooLateEvenBeforeAdvance(t *testing.T) {
	a := usual(t)
	a.ok(a.report(ann, combat.Pistol, 10))
	a.now = a.now.Add(501 * ms)
	a.fire(ann, combat.Pistol)
	a.refused(a.only(combat.EventRefused).Err, combat.ErrNoCause)
}

func TestWaitingReportDoesNotPassToANewcomer(t *testing.T) {
	a := usual(t)
	a.ok(a.report(ann, combat.Pistol, 10))
	a.replace(ann)
	a.fire(ann, combat.Pistol)
	a.pass(ms)
	a.refused(a.only(combat.EventRefused).Err, combat.ErrAttackerGone)
}

func TestWaitingReportsEndWithTheLife(t *testing.T) {
	for name, end := range map[string]func(*arena){
		"respawn":       func(a *arena) { a.respawn(bob) },
		"leave":         func(a *arena) { a.replace(bob) },
		"kill":          func(a *arena) { a.ok(a.Kill(a.now, bob)); a.death() },
		"new life only": func(a *arena) { a.who[bob].Life++ },
	} {
		t.Run(name, func(t *testing.T) {
			a := usual(t)
			a.ok(a.report(ann, combat.Pistol, 10))
			a.ok(a.reportDeath())
			end(a)
			before := a.status(bob)
			a.fire(ann, combat.Pistol)
			a.pass(time.Second)
			for _, e := range a.events() {
				same(t, e.Kind, combat.EventRefused)
			}
			same(t, a.status(bob), before)
		})
	}
}

func TestAtMost128ReportsWaitAndADeath(t *testing.T) {
	a := usual(t)
	for range 128 {
		a.ok(a.report(ann, combat.Pistol, 1))
	}
	a.refused(a.report(ann, combat.Pistol, 1), fray.ErrFull)
	a.ok(a.reportDeath())
	a.pass(500 * ms)
	same(t, a.death().Weapon, combat.Bow)
	same(t, a.Refusals()[combat.ErrNoCause], 128)
}

func TestBacklogRefusesNewWorkAndLosesNone(t *testing.T) {
	a := usual(t)
	a.ok(a.report(ann, combat.Pistol, 10))
	a.fire(cat, combat.Pistol)
	a.ok(a.report(cat, combat.Pistol, 10))
	a.ok(a.reportDeath())
	parry := combat.Damage{Victim: dan, Blocked: true}
	blow, err := a.WeighDamage(parry)
	for n := 0; n < 65_536 && err == nil; n++ {
		err = a.Commit(a.now, blow)
	}
	a.ok(err)
	for _, err := range []error{
		a.Commit(a.now, blow), errOf(a.WeighDamage(parry)), errOf(a.claim(combat.Fists)), a.shoot(ann, combat.Fists),
		a.report(nobody, combat.Fall, 1), a.Kill(a.now, dan), a.ReportDeath(a.now, combat.DeathReport{Victim: dan}),
	} {
		a.refused(err, fray.ErrBacklog)
	}
	a.ok(a.Heal(dan, 1)) // raises nothing, so needs no room
	a.pass(500 * ms)
	same(t, a.death().Killer, cat)
	a.ok(a.Commit(a.now, blow))
}

func TestBreakingOffADrainKeepsTheRest(t *testing.T) {
	a := usual(t)
	a.hurt(ann, 100)
	for e := range a.Events() {
		same(t, e.Kind, combat.EventHit)
		break
	}
	a.only(combat.EventDeath)
}

func TestSettledStopsShortOfAReportThatStillWaits(t *testing.T) {
	a := usual(t)
	a.ok(a.Report(a.now, combat.Report{Victim: bob, Seq: 1, Attacker: ann, Weapon: combat.Pistol, Health: 10}))
	a.ok(a.Report(a.now, combat.Report{Victim: bob, Seq: 2, Attacker: cat, Weapon: combat.Pistol, Health: 10}))
	a.fire(ann, combat.Pistol)
	same(t, a.status(bob), combat.Status{Health: 90, Settled: 1})
}
