package combat_test

import (
	"testing"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/combat"
)

func TestAcceptedReportRaisesOneHit(t *testing.T) {
	a := usual(t)
	a.ok(a.SetArmour(bob, 20))
	a.fire(ann, combat.Pistol)
	a.ok(a.Report(a.now, combat.Report{Victim: bob, Seq: 1, Attacker: ann, Weapon: combat.Pistol, Part: fray.Head, Health: 7, Armour: 5}))
	hit := a.hit()
	same(t, hit, combat.Hit{Victim: bob, Attacker: ann, Weapon: combat.Pistol, Part: fray.Head, Type: fray.HitShot, Health: 7, Armour: 5, At: a.now})
	same(t, hit.Amount(), 12)
	same(t, a.status(bob), combat.Status{Health: 93, Armour: 15, Settled: 1})
}

func TestHitThatArmourAbsorbedWholeIsALoss(t *testing.T) {
	a := usual(t)
	a.ok(a.SetArmour(bob, 5))
	a.ok(a.Report(a.now, combat.Report{Victim: bob, Weapon: combat.Fall, Armour: 9}))
	same(t, a.hit().Amount(), 9)
	same(t, a.status(bob), combat.Status{Health: 100})
}

// The report starts with every fault, and each step mends the one just named.
func TestReportIsCheckedInOrder(t *testing.T) {
	a := usual(t)
	a.ok(a.Report(a.now, combat.Report{Victim: bob, Seq: 1, Weapon: combat.Fall, Health: 1}))
	a.who[bob].Absent, a.who[bob].Team = true, 1
	*a.who[ann] = combat.Fighter{Team: 1, Place: fray.Place{World: 1}}
	r := combat.Report{Victim: bob, Life: 9, Seq: 1, Attacker: bob, Weapon: combat.Pistol, Part: 10}
	for _, step := range []struct {
		want fray.Reason
		mend func()
	}{
		{fray.ErrNotInWorld, func() { a.who[bob].Absent = false }},
		{fray.ErrStale, func() { r.Life = 0 }},
		{combat.ErrDuplicate, func() { r.Seq = 0 }},
		{fray.ErrSelf, func() { r.Attacker = stranger }},
		{combat.ErrNoLoss, func() { r.Health = 401 }},
		{combat.ErrTooMuch, func() { r.Health = 400 }},
		{combat.ErrBadPart, func() { r.Part = 9 }},
		{combat.ErrAttackerGone, func() { r.Attacker = ann }},
		{fray.ErrElsewhere, func() { a.who[ann].Place = fray.Place{Interior: 1} }},
		{fray.ErrElsewhere, func() { a.who[ann].Place = fray.Place{} }},
		{combat.ErrTeammate, func() { a.who[ann].Team = 2 }},
	} {
		a.harmless(step.want, func() error { return a.Report(a.now, r) })
		step.mend()
	}
	a.refused(a.unfounded(ann, combat.Pistol), combat.ErrNoCause)
	a.fire(ann, combat.Pistol)
	a.ok(a.Report(a.now, r))
	same(t, a.hit().Attacker, ann)
}

func TestGainIsRefusedEvenBesideALoss(t *testing.T) {
	a := usual(t)
	for _, loss := range [][2]float32{{-1, 0}, {-1, 5}, {5, -1}} {
		a.harmless(combat.ErrNoLoss, func() error {
			return a.Report(a.now, combat.Report{Victim: bob, Weapon: combat.Fall, Health: loss[0], Armour: loss[1]})
		})
	}
}

func TestWeaponCanLowerTheCapButNotRaiseIt(t *testing.T) {
	a := newArena(t, combat.Config{Weapons: []combat.Weapon{
		{ID: 1, Class: combat.ClassEnvironment, MaxLoss: 30}, {ID: 2, Class: combat.ClassEnvironment, MaxLoss: 900},
	}})
	r := a.refused(a.report(nobody, 1, 31), combat.ErrTooMuch)
	same(t, [2]float64{r.Got, r.Limit}, [2]float64{31, 30})
	same(t, a.refused(a.report(nobody, 2, 401), combat.ErrTooMuch).Limit, 400)
	a.ok(a.report(nobody, 1, 30))
}

func TestRefusedReportNeverMakesAKiller(t *testing.T) {
	a := usual(t)
	a.fire(ann, combat.Pistol)
	a.refused(a.report(ann, combat.Pistol, 401), combat.ErrTooMuch)
	same(t, a.dies().Killer, nobody)
}

func TestReportOfAnUnknownWeaponIsRefused(t *testing.T) {
	a := usual(t)
	a.harmless(combat.ErrUnknownWeapon, func() error { return a.report(ann, 200, 1) })
	a.harmless(combat.ErrUnknownWeapon, func() error { return a.report(nobody, fray.NoWeapon, 1) })
}

func TestFriendlyFireLetsTeammatesHurtEachOther(t *testing.T) {
	a := newArena(t, combat.Config{FriendlyFire: true})
	a.who[ann].Team, a.who[bob].Team = 1, 1
	a.fire(ann, combat.Pistol)
	a.ok(a.report(ann, combat.Pistol, 10))
	a.commit(a.claim(combat.Pistol))
	same(t, a.status(bob).Health, 70)
}

func TestShotIsACauseForItsLifetime(t *testing.T) {
	a := usual(t)
	a.fire(ann, combat.Pistol)
	a.fire(cat, combat.Pistol)
	a.pass(1500 * ms)
	a.ok(a.report(ann, combat.Pistol, 10))
	a.hit()
	a.pass(1)
	a.refused(a.unfounded(cat, combat.Pistol), combat.ErrNoCause)
}

func TestShotIsSpentByOneHit(t *testing.T) {
	a := usual(t)
	a.fire(ann, combat.Pistol)
	a.ok(a.report(ann, combat.Pistol, 10))
	a.hit()
	a.refused(a.unfounded(ann, combat.Pistol), combat.ErrNoCause)
}

func TestCauseMustMatchAttackerWeaponAndWorld(t *testing.T) {
	a := usual(t)
	a.fire(cat, combat.Pistol)
	a.fire(ann, combat.Rifle)
	a.who[ann].Place.World = 1
	a.fire(ann, combat.Pistol)
	a.who[ann].Place.World = 0
	a.refused(a.unfounded(ann, combat.Pistol), combat.ErrNoCause)
}

func TestCauseReachesItsRangePlusSlack(t *testing.T) {
	for w, reach := range map[fray.Weapon]float32{combat.Pistol: 52, combat.Knife: 3.5, combat.Grenade: 8} {
		a := usual(t)
		a.fire(ann, w)
		a.who[bob].Place.Pos.X = reach + 0.5
		r := a.refused(a.unfounded(ann, w), fray.ErrTooFar)
		same(t, [2]float64{r.Got, r.Limit}, [2]float64{float64(reach) + 0.5, float64(reach)})
		a.who[bob].Place.Pos.X = reach
		a.ok(a.report(ann, w, 10))
		a.hit()
	}
}

func TestMeleeBlowNeedsItsSwing(t *testing.T) {
	a := usual(t)
	a.refused(a.unfounded(ann, combat.Fists), combat.ErrNoCause)
}

func TestVictimWhoRanOnIsJudgedWhereHeLatelyWas(t *testing.T) {
	a := usual(t)
	a.fire(ann, combat.Knife)
	a.ok(a.shoot(ann, combat.Knife))
	for _, x := range []float32{9, 3, 9} {
		a.move(bob, x)
		a.pass(100 * ms)
	}
	a.ok(a.report(ann, combat.Knife, 10))
	a.hit()
	a.pass(500 * ms)
	a.refused(a.unfounded(ann, combat.Knife), fray.ErrTooFar)
}

func TestRarelyTrackedVictimIsJudgedBetweenHisMarks(t *testing.T) {
	a := usual(t)
	a.move(bob, 0)
	a.pass(time.Second)
	a.move(bob, 6)
	a.fire(ann, combat.Knife)
	a.ok(a.report(ann, combat.Knife, 10))
	a.hit()
}

func TestShotOutlivesItsShooter(t *testing.T) {
	a := usual(t)
	a.fire(ann, combat.Rifle)
	a.ok(a.shoot(ann, combat.Rifle))
	a.ok(a.Kill(a.now, ann))
	a.death()
	a.ok(a.report(ann, combat.Rifle, 80))
	a.commit(a.claim(combat.Rifle))
	same(t, a.death().Killer, ann)
}

func TestOnlyAmbientDamageNeedsNoAttacker(t *testing.T) {
	ambient := map[fray.Weapon]fray.HitType{
		combat.Fall: fray.HitFall, combat.Drowning: fray.HitOther, combat.Vehicle: fray.HitOther,
		combat.Fire: fray.HitOverTime, combat.Molotov: fray.HitOverTime,
		combat.Explosion: fray.HitExplosion, combat.Grenade: fray.HitExplosion,
	}
	a := usual(t)
	for w := range a.Weapons() {
		err := a.report(nobody, w.ID, 1)
		if want, ok := ambient[w.ID]; ok {
			same(t, a.hit(), combat.Hit{Victim: bob, Weapon: w.ID, Part: fray.Torso, Type: want, Health: 1, At: a.now})
		} else {
			a.refused(err, combat.ErrNeedsAttacker)
		}
	}
}

func TestRefusalsAreCountedByReason(t *testing.T) {
	a := usual(t)
	_ = a.shoot(ann, combat.Pistol)
	_, _ = a.claim(combat.Pistol)
	_ = a.stab(ann, combat.Fists)
	_ = a.report(bob, combat.Pistol, 1)
	_, _ = a.WeighReport(combat.Report{Victim: bob})
	_ = a.ReportDeath(a.now, combat.DeathReport{Victim: bob, Life: 7})
	_ = a.unfounded(ann, combat.Pistol)
	clear(a.Refusals())
	same(t, a.Refusals(), map[fray.Reason]uint64{
		combat.ErrNotHeld: 2, combat.ErrUnarmed: 1, fray.ErrSelf: 1, combat.ErrNoLoss: 1, fray.ErrStale: 1, combat.ErrNoCause: 1,
	})
}

func TestReportOfSomeoneAbsentOrDeadIsSettled(t *testing.T) {
	a := usual(t)
	fall := combat.Report{Victim: bob, Seq: 1, Weapon: combat.Fall, Health: 10}
	a.who[bob].Absent = true
	a.refused(a.Report(a.now, fall), fray.ErrNotInWorld)
	same(t, a.status(bob), combat.Status{Health: 100, Settled: 1})

	a.who[bob].Absent = false
	a.ok(a.Kill(a.now, bob))
	fall.Seq = 2
	a.refused(a.Report(a.now, fall), fray.ErrDead)
	fall.Seq, fall.Life = 3, 7 // another life's has no bearing on this one
	a.refused(a.Report(a.now, fall), fray.ErrDead)
	same(t, a.status(bob), combat.Status{Dead: true, Settled: 2})
}
