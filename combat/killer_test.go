package combat_test

import (
	"testing"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/combat"
)

// verdict is the part of a death that says who is to blame.
type verdict struct {
	Killer fray.ID
	Weapon fray.Weapon
	Part   fray.BodyPart
	Credit combat.Credit
}

func blamed(t *testing.T, d combat.Death, want verdict) {
	t.Helper()
	same(t, verdict{d.Killer, d.Weapon, d.Part, d.Credit}, want)
}

// stab claims a stealth kill on Bob.
func (a *arena) stab(by fray.ID, w fray.Weapon) error {
	return a.ClaimStealth(a.now, combat.Claim{Attacker: by, Victim: bob, Weapon: w, Part: fray.Head})
}

func TestDeathCarriesKillerLastDamageAndAssists(t *testing.T) {
	a := usual(t)
	a.hurt(ann, 5)
	a.hurt(cat, 10)
	a.hurt(dan, 8)
	a.hurt(dan, 8)
	a.hurt(nobody, 30)
	a.hurt(ann, 100)
	last := combat.Hit{Victim: bob, Attacker: ann, Weapon: combat.Pistol, Part: fray.Head, Type: fray.HitShot, Health: 39, Lethal: true, At: a.now}
	same(t, a.death(), combat.Death{
		Victim: bob, Killer: ann, Weapon: combat.Pistol, Part: fray.Head, Credit: combat.ByLastDamage, Last: last,
		Assists: []combat.Assist{{Attacker: dan, Amount: 16}, {Attacker: cat, Amount: 10}},
	})
}

func TestLastDamageOutlastsTheDeathButNotReviveOrForget(t *testing.T) {
	for _, end := range []func(*arena, fray.ID){(*arena).respawn, (*arena).replace} {
		a := usual(t)
		a.hurt(ann, 100)
		last, _ := a.LastDamage(bob)
		same(t, last.Attacker, ann)
		end(a, bob)
		_, ok := a.LastDamage(bob)
		same(t, ok, false)
	}
}

func TestStealthBeatsVehicleBeatsLastDamageWhileTheyLast(t *testing.T) {
	for wait, want := range map[time.Duration]verdict{
		4 * time.Second:   {cat, combat.Knife, 0, combat.ByStealth},
		4*time.Second + 1: {dan, combat.Rifle, 0, combat.ByVehicle},
		5 * time.Second:   {dan, combat.Rifle, 0, combat.ByVehicle},
		5*time.Second + 1: {ann, combat.Pistol, fray.Head, combat.ByLastDamage},
	} {
		a := usual(t)
		a.give(cat, combat.Knife)
		a.ok(a.stab(cat, combat.Knife))
		a.pass(time.Second)
		a.ok(a.SetVehicleKiller(a.now, bob, dan, combat.Rifle))
		a.pass(wait)
		a.hurt(ann, 100)
		blamed(t, a.death(), want)
	}
}

func TestStealthClaimOnlyLeavesARecord(t *testing.T) {
	a := usual(t)
	a.give(ann, combat.Knife)
	before := a.states()
	a.ok(a.stab(ann, combat.Knife))
	a.expect()
	same(t, a.states(), before)
	blamed(t, a.dies(), verdict{ann, combat.Knife, 0, combat.ByStealth})
}

func TestKillerIsCheckedAtTheDeathWithNoFallback(t *testing.T) {
	for name, change := range map[string]func(*arena){
		"left":     func(a *arena) { delete(a.who, ann) },
		"leaving":  func(a *arena) { a.who[ann].Leaving = true },
		"replaced": func(a *arena) { a.replace(ann) },
		"teammate": func(a *arena) { a.who[ann].Team, a.who[bob].Team = 1, 1 },
	} {
		for want, attack := range map[verdict]func(*arena){
			{nobody, combat.Pistol, fray.Head, combat.ByLastDamage}: func(a *arena) { a.hurt(ann, 10) },
			{nobody, combat.Knife, 0, combat.ByStealth}:             func(a *arena) { a.ok(a.stab(ann, combat.Knife)) },
			{nobody, combat.Rifle, 0, combat.ByVehicle}:             func(a *arena) { a.ok(a.SetVehicleKiller(a.now, bob, ann, combat.Rifle)) },
		} {
			t.Run(name+"/"+want.Credit.String(), func(t *testing.T) {
				a := usual(t)
				a.give(ann, combat.Knife)
				a.hurt(ann, 1)
				a.hurt(cat, 10)
				attack(a)
				change(a)
				d := a.dies()
				blamed(t, d, want)
				same(t, d.Assists, []combat.Assist{{Attacker: cat, Amount: 10}})
			})
		}
	}
}

func TestWithNoDamageTheWeaponIsThePoses(t *testing.T) {
	a := usual(t)
	same(t, a.dies(), combat.Death{Victim: bob, Weapon: combat.Bow, Credit: combat.ByPose})
	a.ok(a.ReportDeath(a.now, combat.DeathReport{Victim: cat, Weapon: 200}))
	same(t, a.death().Weapon, fray.NoWeapon)
}

func TestShotThenFallHasNoKiller(t *testing.T) {
	a := usual(t)
	a.hurt(ann, 10)
	a.ok(a.report(nobody, combat.Fall, 10))
	blamed(t, a.dies(), verdict{nobody, 54, fray.Torso, combat.ByLastDamage})
}

func TestFallThenShotNamesTheShooter(t *testing.T) {
	a := usual(t)
	a.ok(a.report(nobody, combat.Fall, 10))
	a.hurt(ann, 10)
	same(t, a.dies().Killer, ann)
}

func TestBlastDoesNotClearTheVehicleKiller(t *testing.T) {
	a := usual(t)
	a.ok(a.SetVehicleKiller(a.now, bob, ann, fray.NoWeapon))
	a.ok(a.report(nobody, combat.Explosion, 100))
	blamed(t, a.dies(), verdict{ann, fray.NoWeapon, 0, combat.ByVehicle})
}

func TestBadVehicleKillerLeavesNoRecord(t *testing.T) {
	a := usual(t)
	a.refused(a.SetVehicleKiller(a.now, bob, bob, combat.Rifle), fray.ErrSelf)
	a.refused(a.SetVehicleKiller(a.now, bob, stranger, combat.Rifle), combat.ErrAttackerGone)
	a.refused(a.SetVehicleKiller(a.now, bob, ann, 200), combat.ErrUnknownWeapon)
	same(t, a.dies().Credit, combat.ByPose)
}

func TestHostKillHasNoKillerAndNoWeapon(t *testing.T) {
	for _, kill := range []func(*arena) error{
		func(a *arena) error { return a.Kill(a.now, bob) },
		func(a *arena) error { return a.SetHealth(a.now, bob, 0) },
	} {
		a := usual(t)
		a.hurt(ann, 10)
		a.ok(a.SetVehicleKiller(a.now, bob, cat, combat.Rifle))
		a.ok(kill(a))
		blamed(t, a.death(), verdict{nobody, fray.NoWeapon, 0, combat.ByHost})
	}
}

func TestLastDamageHasNoAgeLimitByDefault(t *testing.T) {
	a := usual(t)
	a.hurt(ann, 10)
	a.pass(1000 * time.Hour)
	same(t, a.dies().Killer, ann)
}

func TestHostCanLimitTheAgeOfKillsAndAssists(t *testing.T) {
	for wait, want := range map[time.Duration]fray.ID{time.Minute: ann, time.Minute + 1: nobody} {
		a := newArena(t, combat.Config{MaxDamageAge: time.Minute})
		a.hurt(cat, 10)
		a.pass(time.Second)
		a.hurt(ann, 10)
		a.pass(wait)
		d := a.dies()
		same(t, d.Killer, want)
		same(t, d.Assists, nil)
	}
}

func TestLethalHitNeverGrowsTooOld(t *testing.T) {
	a := newArena(t, combat.Config{MaxDamageAge: ms})
	a.fire(ann, combat.Pistol)
	a.ok(a.report(ann, combat.Pistol, 100))
	a.pass(time.Second)
	same(t, a.death().Killer, ann)
}

func TestAttackersOfSomeoneWhoIsQuittingCanBeRead(t *testing.T) {
	a := usual(t)
	a.hurt(ann, 10)
	a.hurt(cat, 20)
	a.who[bob].Leaving = true
	same(t, a.Attackers(a.now, bob), []combat.Assist{{Attacker: cat, Amount: 20}, {Attacker: ann, Amount: 10}})
}

func TestLifeRemembersIts32LatestAttackers(t *testing.T) {
	a := usual(t)
	a.hurt(ann, 1)
	a.hurt(cat, 50)
	for n := range 31 {
		a.pass(ms)
		a.hurt(ann, 0.5)
		a.hurt(a.join(n), 0.25)
	}
	list := a.Attackers(a.now, bob)
	same(t, len(list), 32)
	same(t, list[0], combat.Assist{Attacker: ann, Amount: 16.5})
}
