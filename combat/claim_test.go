package combat_test

import (
	"math"
	"testing"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/combat"
)

func TestClaimTakesItsAmountAndTypeFromTheCatalog(t *testing.T) {
	for w, want := range map[fray.Weapon]combat.Hit{
		combat.Fists: {Type: fray.HitPunch, Health: 5}, combat.Sword: {Type: fray.HitSwing, Health: 35},
		combat.Pistol: {Type: fray.HitShot, Health: 20}, combat.Bow: {Type: fray.HitProjectile, Health: 40},
		combat.Firebolt: {Type: fray.HitSpell, Health: 30}, combat.Grenade: {Type: fray.HitExplosion, Health: 80},
		combat.Molotov: {Type: fray.HitOverTime, Health: 10},
	} {
		a := usual(t)
		a.fire(ann, w)
		a.commit(a.claim(w))
		want.Victim, want.Attacker, want.Weapon, want.Part, want.At = bob, ann, w, fray.Torso, a.now
		same(t, a.hit(), want)
	}
}

// The claim starts with every fault, and each step mends the one just named.
func TestClaimIsCheckedInOrder(t *testing.T) {
	var visible bool
	a := newArena(t, combat.Config{Sight: func(fray.Place, fray.Vec3) bool { return visible }})
	a.ok(a.SetInvulnerable(bob, true))
	*a.who[ann] = combat.Fighter{Team: 1, Restrained: true, Place: fray.Place{World: 1}}
	*a.who[bob] = combat.Fighter{Team: 1, Life: 2, Absent: true, Place: fray.Place{Pos: fray.Vec3{X: 52.1}}}
	c := combat.Claim{Attacker: stranger, Life: 1, Victim: ann, VictimLife: 1, Weapon: 200, Part: 10}
	for _, step := range []struct {
		want fray.Reason
		mend func()
	}{
		{fray.ErrUnknown, func() { c.Attacker = ann }},
		{fray.ErrStale, func() { c.Life = 0 }},
		{fray.ErrSelf, func() { c.Victim = nobody }},
		{fray.ErrUnknown, func() { c.Victim = bob }},
		{fray.ErrNotInWorld, func() { a.who[bob].Absent = false }},
		{fray.ErrStale, func() { c.VictimLife = 2 }},
		{combat.ErrBadPart, func() { c.Part = 9 }},
		{combat.ErrInvulnerable, func() { a.ok(a.SetInvulnerable(bob, false)) }},
		{fray.ErrElsewhere, func() { a.who[ann].Place.World = 0 }},
		{combat.ErrTeammate, func() { a.who[ann].Team = 2 }},
		{combat.ErrUnknownWeapon, func() { c.Weapon = combat.Pistol }},
		{fray.ErrTooFar, func() { a.move(bob, 52) }},
		{combat.ErrNoSight, func() { visible = true }},
		{combat.ErrRestrained, func() { a.who[ann].Restrained = false }},
		{combat.ErrNotHeld, func() { a.ok(a.Give(ann, combat.Pistol, 0)) }},
		{combat.ErrNoAmmo, func() { a.give(ann, combat.Pistol) }},
	} {
		a.harmless(step.want, func() error { return errOf(a.WeighClaim(a.now, c)) })
		step.mend()
	}
	a.commit(a.WeighClaim(a.now, c))
	a.commit(a.WeighClaim(a.now, c))
	a.harmless(fray.ErrTooFast, func() error { return errOf(a.WeighClaim(a.now, c)) })
}

func TestClaimSpendsAShotOrElseARound(t *testing.T) {
	a := usual(t)
	a.fire(ann, combat.Pistol)
	a.commit(a.claim(combat.Pistol))
	same(t, a.Inventory(ann)[0].Ammo, 999)
	a.commit(a.claim(combat.Pistol))
	same(t, a.Inventory(ann)[0].Ammo, 998)
}

func TestClaimReachesFromTheShotOrFromWhereTheAttackerIsNow(t *testing.T) {
	for _, way := range [][2]float32{{0, 100}, {100, 0}} {
		a := usual(t)
		a.ok(a.Give(ann, combat.Pistol, 1))
		a.move(ann, way[0])
		a.ok(a.shoot(ann, combat.Pistol))
		a.move(ann, way[1])
		a.commit(a.claim(combat.Pistol))
	}
}

// seenAt returns how far off a claim with some delay finds Bob.
func (a *arena) seenAt(delay time.Duration) float64 {
	a.t.Helper()
	_, err := a.WeighClaim(a.now, combat.Claim{Attacker: ann, Victim: bob, Delay: delay})
	return math.Round(a.refused(err, fray.ErrTooFar).Got*100) / 100
}

// run has Bob run from 10 m to 30 m in two seconds.
func (a *arena) run(frame time.Duration) {
	a.move(bob, 10)
	for t := frame; t <= 2*time.Second; t += frame {
		a.pass(frame)
		a.move(bob, float32(10+10*t.Seconds()))
	}
}

func TestClaimIsRewoundByItsDelayUpToTheLimit(t *testing.T) {
	for _, frame := range []time.Duration{ms, 20 * ms, 50 * ms, time.Second} {
		a := usual(t)
		a.run(frame)
		for delay, want := range map[time.Duration]float64{-time.Hour: 30, 0: 30, 125 * ms: 28.75, 500 * ms: 25, math.MaxInt64: 25} {
			same(t, a.seenAt(delay), want)
		}
	}
}

func TestRewindWorksOnAClockThatStartsAtZero(t *testing.T) {
	a := usual(t)
	a.now = time.Time{}
	a.move(bob, 10)
	a.pass(400 * ms)
	a.move(bob, 14)
	same(t, a.seenAt(100*ms), 13)
	same(t, a.seenAt(500*ms), 10)
}

func TestVictimWhoStoppedIsFoundWhereHeStands(t *testing.T) {
	a := usual(t)
	a.run(50 * ms)
	a.pass(time.Second)
	same(t, a.seenAt(500*ms), 30)
}

func TestRewindDoesNotCrossATeleportOrARespawn(t *testing.T) {
	for _, jump := range []func(*arena){
		func(a *arena) { a.Teleported(bob) },
		func(a *arena) { a.respawn(bob) },
	} {
		a := usual(t)
		a.run(50 * ms)
		jump(a)
		a.who[bob].Place.Pos.X = 500
		same(t, a.seenAt(200*ms), 500)
		a.move(bob, 500)
		same(t, a.seenAt(200*ms), 500)
	}
}

func TestSightIsAskedAboutTheRewoundPlace(t *testing.T) {
	a := newArena(t, combat.Config{Sight: func(_ fray.Place, to fray.Vec3) bool { return to.X < 29 }})
	a.give(ann, combat.Pistol)
	a.run(50 * ms)
	a.refused(errOf(a.claim(combat.Pistol)), combat.ErrNoSight)
	a.commit(a.WeighClaim(a.now, combat.Claim{Attacker: ann, Victim: bob, Weapon: combat.Pistol, Delay: 200 * ms}))
}

func TestRequestIsWeighedByTheServer(t *testing.T) {
	a := usual(t)
	a.ok(a.SetArmour(bob, 10))
	r := combat.Report{Victim: bob, Seq: 1, Weapon: combat.Fall, Health: 25, Armour: 5}
	blow, err := a.WeighReport(r)
	same(t, a.status(bob), combat.Status{Health: 100, Armour: 10, Settled: 1})
	a.commit(blow, err)
	same(t, a.hit(), combat.Hit{Victim: bob, Weapon: combat.Fall, Type: fray.HitFall, Health: 20, Armour: 10, At: a.now})
	a.refused(errOf(a.WeighReport(r)), combat.ErrDuplicate)
}

func TestRequestCannotNameAnAttackerOrHisWeapon(t *testing.T) {
	a := usual(t)
	a.fire(ann, combat.Pistol)
	for want, by := range map[fray.Reason]fray.ID{combat.ErrWrongWay: ann, combat.ErrNeedsAttacker: nobody} {
		a.harmless(want, func() error {
			return errOf(a.WeighReport(combat.Report{Victim: bob, Attacker: by, Weapon: combat.Pistol, Health: 1}))
		})
	}
}

func TestAttackerWhoCannotFightReachesOnlyFromHisShot(t *testing.T) {
	a := usual(t)
	a.move(ann, 100)
	a.fire(ann, combat.Pistol)
	a.move(ann, 0)
	a.who[ann].Restrained = true
	a.refused(errOf(a.claim(combat.Pistol)), combat.ErrRestrained)
}
