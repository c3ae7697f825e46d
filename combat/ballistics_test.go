package combat_test

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/combat"
)

const gun fray.Weapon = 100

// armed is an arena in which Ann holds w, as gun, and a pistol. What w leaves
// unset is that of a firearm that does 10 at up to 100 m, once a second.
func armed(t testing.TB, w combat.Weapon, cfg combat.Config) *arena {
	t.Helper()
	w.ID, w.Name = gun, "gun"
	if w.Class == 0 {
		w.Class = combat.ClassFirearm
	}
	if w.Damage == 0 {
		w.Damage = 10
	}
	if w.Interval == 0 {
		w.Interval = time.Second
	}
	w.Range = 100
	cfg.Weapons = append(combat.DefaultWeapons(), w)
	a := newArena(t, cfg)
	a.give(ann, gun)
	a.give(ann, combat.Pistol)
	return a
}

func (a *arena) claimOn(victim fray.ID, w fray.Weapon) (combat.Blow, error) {
	return a.WeighClaim(a.now, combat.Claim{Attacker: ann, Victim: victim, Weapon: w})
}

func (a *arena) spent(w fray.Weapon) int {
	left, _ := a.Ammo(ann, w)
	return 1000 - left
}

func TestOneUseHitsUpToItsPelletsAndVictims(t *testing.T) {
	for name, c := range map[string]struct {
		weapon  combat.Weapon
		hits    []fray.ID
		tooMany fray.ID
	}{
		"pellets on one":          {combat.Weapon{Pellets: 3}, []fray.ID{bob, bob, bob}, bob},
		"pellets spread":          {combat.Weapon{Pellets: 3}, []fray.ID{bob, cat, bob}, dan},
		"a cleave":                {combat.Weapon{Victims: 2}, []fray.ID{bob, cat}, dan},
		"a cleave on one":         {combat.Weapon{Victims: 3}, []fray.ID{bob}, bob},
		"pellets that go through": {combat.Weapon{Pellets: 2, Victims: 2}, []fray.ID{bob, cat, bob, dan}, cat},
		"and on one":              {combat.Weapon{Pellets: 2, Victims: 2}, []fray.ID{bob, bob}, bob},
	} {
		for _, way := range []string{"shot and claims", "claims alone", "reports"} {
			t.Run(name+"/"+way, func(t *testing.T) {
				a := armed(t, c.weapon, combat.Config{})
				report := func(victim fray.ID) {
					a.ok(a.Report(a.now, combat.Report{Victim: victim, Attacker: ann, Weapon: gun, Health: 1}))
				}
				for use := range 3 {
					if way != "claims alone" {
						a.ok(a.shoot(ann, gun))
					}
					for _, victim := range c.hits {
						if way == "reports" {
							report(victim)
						} else {
							a.commit(a.claimOn(victim, gun))
						}
						same(t, a.hit().Victim, victim)
					}
					if way == "reports" {
						report(c.tooMany)
						a.pass(500 * ms)
						a.refused(a.only(combat.EventRefused).Err, combat.ErrNoCause)
					} else {
						a.refused(errOf(a.claimOn(c.tooMany, gun)), fray.ErrTooFast)
					}
					same(t, a.spent(gun), use+1)
					a.pass(2 * time.Second)
				}
			})
		}
	}
}

func TestDefaultBowHitsLateOrAtOnceForOneArrow(t *testing.T) {
	for _, flight := range []time.Duration{0, 2 * time.Second, 4 * time.Second} {
		a := usual(t)
		a.move(bob, 75)
		a.fire(ann, combat.Bow)
		a.pass(flight)
		a.commit(a.claim(combat.Bow))
		same(t, a.spent(combat.Bow), 1)

		a.pass(2 * time.Second)
		a.ok(a.shoot(ann, combat.Bow))
		a.pass(flight)
		a.ok(a.report(ann, combat.Bow, 5))
		a.expect(combat.EventHit, combat.EventHit)
	}
}

func TestProjectileCountsOnlyWhenItCouldHaveLanded(t *testing.T) {
	// 60 m take 3 s. The slack is worth 0.1 s each way, bunching 0.5 s, and a shot's lifetime 1.5 s.
	for after, want := range map[time.Duration]fray.Reason{
		0: combat.ErrTooSoon, 2390 * ms: combat.ErrTooSoon, 2410 * ms: "", 4590 * ms: "", 4610 * ms: combat.ErrNoCause, time.Minute: combat.ErrNoCause,
	} {
		a := armed(t, combat.Weapon{Speed: 20}, combat.Config{})
		a.move(bob, 60)
		a.ok(a.shoot(ann, gun))
		a.move(ann, 59) // running after the arrow does not make it faster
		a.pass(after)
		if want == "" {
			a.commit(a.claim(gun))
		} else {
			a.harmless(want, func() error { return errOf(a.claim(gun)) })
		}
		same(t, a.spent(gun), 1)
	}
}

func TestProjectileWithASpeedNeedsItsShot(t *testing.T) {
	a := armed(t, combat.Weapon{Speed: 20}, combat.Config{})
	a.harmless(combat.ErrNoCause, func() error { return errOf(a.claim(gun)) })
	a.move(bob, 103)
	a.ok(a.shoot(ann, gun))
	a.move(ann, 50)
	a.pass(5 * time.Second)
	a.harmless(fray.ErrTooFar, func() error { return errOf(a.claim(gun)) })
}

func TestArrowsLandInAnyOrderAndOutliveTheArcher(t *testing.T) {
	a := armed(t, combat.Weapon{Speed: 20}, combat.Config{})
	a.move(bob, 100)
	a.move(cat, 5)
	a.ok(a.shoot(ann, gun))
	a.pass(2 * time.Second)
	a.ok(a.shoot(ann, gun))
	a.ok(a.Kill(a.now, ann))
	a.pass(250 * ms)
	a.commit(a.claimOn(cat, gun))
	a.pass(2750 * ms)
	a.commit(a.claimOn(bob, gun))
	a.refused(errOf(a.claimOn(bob, gun)), combat.ErrNoCause)
}

func TestArrowAtANearTargetOvertakesOneStillInTheAir(t *testing.T) {
	a := armed(t, combat.Weapon{Speed: 20}, combat.Config{})
	a.move(bob, 80)
	a.move(cat, 5)
	a.ok(a.shoot(ann, gun))
	a.pass(time.Second)
	a.ok(a.shoot(ann, gun))
	a.pass(250 * ms)
	a.commit(a.claimOn(cat, gun))
	a.refused(errOf(a.claimOn(bob, gun)), combat.ErrTooSoon)
	a.pass(2750 * ms)
	a.commit(a.claimOn(bob, gun))
	a.refused(errOf(a.claimOn(bob, gun)), combat.ErrNoCause)
}

func TestEarlierArrowFromAfarDoesNotWeakenAHit(t *testing.T) {
	a := armed(t, combat.Weapon{Speed: 20, Falloff: combat.Falloff{Start: 5, End: 15}}, combat.Config{})
	a.move(bob, 12)
	a.ok(a.shoot(ann, gun))
	a.pass(time.Second)
	a.move(ann, 7)
	a.ok(a.shoot(ann, gun))
	a.pass(250 * ms)
	a.commit(a.claim(gun))
	same(t, a.hit().Health, 10)
}

func TestAreaStartsAfterItsFuseOrItsFlight(t *testing.T) {
	for _, w := range []combat.Weapon{{Flight: 3 * time.Second}, {Speed: 10}} {
		w.Class, w.Radius, w.Lifetime = combat.ClassExplosive, 5, time.Second
		a := armed(t, w, combat.Config{})
		a.move(bob, 30)
		a.move(cat, 30)
		a.ok(a.Shoot(a.now, combat.Shot{Attacker: ann, Weapon: gun, Aim: fray.Vec3{X: 30}}))
		a.pass(2 * time.Second)
		a.harmless(combat.ErrTooSoon, func() error { return errOf(a.claim(gun)) })
		a.pass(2 * time.Second)
		a.commit(a.claim(gun))
		a.pass(10 * ms)
		a.refused(errOf(a.claimOn(cat, gun)), combat.ErrNoCause)
	}
}

func TestDamageFallsOffAndFollowsThePart(t *testing.T) {
	w := combat.Weapon{Damage: 40, Falloff: combat.Falloff{Start: 10, End: 50, Least: 0.25}, Parts: combat.Parts{fray.Head: 2, fray.LeftLeg: 0.5}}
	for _, c := range []struct {
		at   float32
		part fray.BodyPart
		want float32
	}{{0, fray.Torso, 40}, {10, fray.NoPart, 40}, {30, fray.Torso, 25}, {50, fray.Torso, 10}, {100, fray.Torso, 10}, {5, fray.Head, 80}, {30, fray.LeftLeg, 12.5}} {
		a := armed(t, w, combat.Config{})
		a.move(bob, c.at)
		a.commit(a.WeighClaim(a.now, combat.Claim{Attacker: ann, Victim: bob, Weapon: gun, Part: c.part}))
		same(t, a.hit().Health, c.want)
	}
	same(t, w.DamageAt(0, 200), 40)
}

func TestBlastFallsOffFromItsCentre(t *testing.T) {
	a := armed(t, combat.Weapon{Class: combat.ClassExplosive, Damage: 80, Radius: 8, Falloff: combat.Falloff{End: 8}}, combat.Config{})
	a.move(bob, 32)
	a.ok(a.Shoot(a.now, combat.Shot{Attacker: ann, Weapon: gun, Aim: fray.Vec3{X: 30}}))
	a.commit(a.claim(gun))
	same(t, a.hit().Health, 60)
}

func TestEarlierMissFromAfarDoesNotWeakenAHit(t *testing.T) {
	a := armed(t, combat.Weapon{Falloff: combat.Falloff{Start: 5, End: 15}}, combat.Config{})
	a.move(bob, 12)
	a.ok(a.shoot(ann, gun))
	a.pass(time.Second)
	a.move(ann, 7)
	a.ok(a.shoot(ann, gun))
	a.commit(a.claim(gun))
	same(t, a.hit().Health, 10)
}

func TestPierceIgnoresArmour(t *testing.T) {
	for armour, want := range map[float32][2]float32{100: {10, 30}, 20: {20, 20}, 0: {40, 0}} {
		a := armed(t, combat.Weapon{Damage: 40, Pierce: 0.25}, combat.Config{})
		a.ok(a.SetArmour(bob, armour))
		claimed, err := a.claim(gun)
		a.ok(err)
		dealt, err := a.WeighDamage(combat.Damage{Victim: bob, Weapon: gun, Amount: 40})
		a.ok(err)
		same(t, [2]float32{claimed.Health, claimed.Armour}, want)
		same(t, [2]float32{dealt.Health, dealt.Armour}, want)
	}
}

func TestScaleComesBeforeArmour(t *testing.T) {
	for factor, want := range map[float32]combat.Status{
		2: {Health: 80, Armour: 0}, 0.5: {Health: 95, Armour: 45}, 0: {Health: 100, Armour: 60}, -1: {Health: 100, Armour: 60},
		math.MaxFloat32: {Dead: true},
	} {
		a := armed(t, combat.Weapon{Damage: 40, Pierce: 0.25}, combat.Config{})
		a.ok(a.SetArmour(bob, 60))
		b, err := a.claim(gun)
		b.Scale(factor)
		same(t, b.Lethal, want.Dead)
		a.commit(b, err)
		same(t, a.status(bob), want)
	}
	a := usual(t)
	b := a.blow(5)
	b.Scale(nan)
	a.harmless(fray.ErrBadValue, func() error { return a.Commit(a.now, b) })
	new(combat.Blow).Scale(2)
}

func TestDrawingTakesTimeAfterAnotherWeapon(t *testing.T) {
	a := armed(t, combat.Weapon{Draw: 2 * time.Second}, combat.Config{})
	a.commit(a.claim(gun)) // the first of a life is in hand
	a.pass(time.Second)
	a.commit(a.claim(gun))
	a.ok(a.shoot(ann, combat.Pistol))
	a.pass(1400 * ms)
	a.harmless(fray.ErrTooFast, func() error { return a.shoot(ann, gun) })
	a.harmless(fray.ErrTooFast, func() error { return errOf(a.claim(gun)) })
	a.pass(100 * ms)
	a.ok(a.shoot(ann, gun))
}

func TestQuickSwitchingGainsNothingOnAverage(t *testing.T) {
	a := armed(t, combat.Weapon{Draw: 400 * ms, Interval: ms}, combat.Config{})
	next := gun
	for range 1000 {
		a.pass(10 * ms)
		if a.shoot(ann, next) == nil {
			next = gun + combat.Pistol - next
		}
	}
	// The first use, and one for each 400 ms of the 10 s and the burst.
	same(t, a.spent(gun), 27)
}

func TestHitCarriesItsEvidence(t *testing.T) {
	a := newArena(t, combat.Config{Evidence: true})
	a.move(ann, 2)
	a.run(50 * ms)
	a.fire(ann, combat.Pistol)
	a.commit(a.WeighClaim(a.now, combat.Claim{Attacker: ann, Victim: bob, Weapon: combat.Pistol, Delay: time.Hour}))
	same(t, a.hit().Evidence, combat.Evidence{From: fray.Vec3{X: 2}, To: fray.Vec3{X: 25}, Distance: 23, Rewind: 500 * ms})

	a.give(ann, combat.Grenade)
	a.ok(a.Shoot(a.now, combat.Shot{Attacker: ann, Weapon: combat.Grenade, Aim: fray.Vec3{X: 20}}))
	a.ok(a.report(ann, combat.Explosion, 100))
	want := combat.Evidence{From: fray.Vec3{X: 20}, To: fray.Vec3{X: 25}, Distance: 5, Rewind: 500 * ms}
	same(t, a.hit().Evidence, want)
	same(t, a.dies().Last.Evidence, want)
}

func TestHitHasNoEvidenceUnlessAsked(t *testing.T) {
	a := usual(t)
	a.move(bob, 10)
	a.fire(ann, combat.Pistol)
	a.ok(a.report(ann, combat.Pistol, 1))
	same(t, a.hit().Evidence, combat.Evidence{})
	a.commit(a.claim(combat.Pistol))
	same(t, a.hit().Evidence, combat.Evidence{})
}

func TestBadBallisticsAreRejectedByFieldName(t *testing.T) {
	for field, w := range map[string]combat.Weapon{
		"Pellets": {Pellets: -1}, "Victims": {Victims: math.MaxInt, Pellets: 2}, "256 hits": {Pellets: 17, Victims: 16},
		"Radius": {Radius: 1, Pellets: 2}, "Speed": {Speed: nan}, "cover its Range within": {Speed: 1e-30, Range: 1},
		"Flight": {Flight: -1}, "too short": {Flight: time.Second, Speed: 1, Range: 2}, "Draw": {Draw: time.Hour},
		"Pierce": {Pierce: 1.1}, "Falloff.Least": {Falloff: combat.Falloff{End: 1, Least: nan}},
		"Falloff.End": {Falloff: combat.Falloff{Start: 5}}, "Falloff.Start": {Falloff: combat.Falloff{Start: -1, End: 1}},
		"Parts": {Parts: combat.Parts{fray.Head: -1}}, "Damage times": {Damage: 1e30, Parts: combat.Parts{1e30}},
	} {
		w.Class = combat.ClassFirearm
		if _, err := combat.New(host{}, combat.Config{Weapons: []combat.Weapon{w}}); err == nil || !strings.Contains(err.Error(), field) {
			t.Errorf("got %v, want an error about %s", err, field)
		}
	}
}
