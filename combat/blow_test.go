package combat_test

import (
	"testing"

	"github.com/fray/fray"
	"github.com/fray/fray/combat"
)

// blow returns an uncommitted blow by Ann on Bob, who is given 10 armour.
func (a *arena) blow(amount float32) combat.Blow {
	a.t.Helper()
	a.ok(a.SetArmour(bob, 10))
	b, err := a.WeighDamage(combat.Damage{Victim: bob, Attacker: ann, Weapon: combat.Sword, Amount: amount})
	a.ok(err)
	return b
}

func TestArmourAbsorbsFirstAndNothingChangesBeforeCommit(t *testing.T) {
	for amount, want := range map[float32]combat.Status{4: {Health: 100, Armour: 6}, 25: {Health: 85}} {
		a := usual(t)
		b := a.blow(amount)
		same(t, a.status(bob), combat.Status{Health: 100, Armour: 10})
		a.expect()
		a.ok(a.Commit(a.now, b))
		same(t, a.status(bob), want)
	}
}

func TestBlowHasTheWholeAmountAndItsHitWhatWasLost(t *testing.T) {
	a := usual(t)
	b := a.blow(500)
	same(t, b.Hit, combat.Hit{Victim: bob, Attacker: ann, Weapon: combat.Sword, Type: fray.HitSwing, Health: 490, Armour: 10, Lethal: true})
	a.ok(a.Commit(a.now, b))
	same(t, a.expect(combat.EventHit, combat.EventDeath)[0].Hit.Amount(), 110)
}

func TestHostCanSoftenALethalBlow(t *testing.T) {
	a := usual(t)
	b := a.blow(500)
	b.Health = 99
	a.ok(a.Commit(a.now, b))
	same(t, a.hit().Lethal, false)
	same(t, a.status(bob), combat.Status{Health: 1})
}

func TestBlowForetellsADeathThatRoundingWouldMiss(t *testing.T) {
	a := usual(t)
	b := a.blow(109.9999)
	same(t, b.Lethal, true)
	a.ok(a.Commit(a.now, b))
	same(t, a.death().Killer, ann)
}

func TestCancelledBlowRaisesNothing(t *testing.T) {
	for _, amount := range []float32{0, -5} {
		a := usual(t)
		b := a.blow(50)
		b.Health, b.Armour = amount, amount
		a.ok(a.Commit(a.now, b))
		a.expect()
		same(t, a.status(bob), combat.Status{Health: 100, Armour: 10})
	}
}

func TestBlockedBlowRaisesAnEmptyHitAndIsNotTheLastDamage(t *testing.T) {
	a := usual(t)
	a.hurt(cat, 1)
	last := a.hit()
	b := a.blow(500)
	b.Blocked = true
	a.ok(a.Commit(a.now, b))
	want := combat.Hit{Victim: bob, Attacker: ann, Weapon: combat.Sword, Type: fray.HitSwing, Blocked: true, At: a.now}
	same(t, a.hit(), want)
	a.commit(a.WeighDamage(combat.Damage{Victim: bob, Attacker: ann, Weapon: combat.Sword, Blocked: true}))
	same(t, a.hit(), want)
	same(t, a.states()[1], state{Status: combat.Status{Health: 99, Armour: 10}, Last: last, Attackers: []combat.Assist{{Attacker: cat, Amount: 1}}})
}

func TestCommitChecksAgain(t *testing.T) {
	for _, c := range []struct {
		want   fray.Reason
		change func(*arena, *combat.Blow)
	}{
		{fray.ErrDead, func(a *arena, _ *combat.Blow) { a.ok(a.Kill(a.now, bob)) }},
		{fray.ErrStale, func(a *arena, _ *combat.Blow) { a.ok(a.Respawned(bob)) }},
		{fray.ErrStale, func(a *arena, _ *combat.Blow) { a.replace(bob) }},
		{fray.ErrUnknown, func(a *arena, _ *combat.Blow) { delete(a.who, bob) }},
		{combat.ErrInvulnerable, func(a *arena, _ *combat.Blow) { a.ok(a.SetInvulnerable(bob, true)) }},
		{fray.ErrBadValue, func(_ *arena, b *combat.Blow) { *b = combat.Blow{Hit: b.Hit} }},
		{fray.ErrBadValue, func(_ *arena, b *combat.Blow) { b.Health = nan }},
		{fray.ErrBadValue, func(_ *arena, b *combat.Blow) { b.Armour = nan }},
		{fray.ErrBadValue, func(_ *arena, b *combat.Blow) { b.Type = 0 }},
		{combat.ErrBadPart, func(_ *arena, b *combat.Blow) { b.Part = 10 }},
		{combat.ErrUnknownWeapon, func(_ *arena, b *combat.Blow) { b.Weapon = 200 }},
	} {
		a := usual(t)
		b := a.blow(50)
		c.change(a, &b)
		a.harmless(c.want, func() error { return a.Commit(a.now, b) })
	}
}

func TestBlowCannotBeTurnedOnSomeoneElse(t *testing.T) {
	a := usual(t)
	b := a.blow(50)
	b.Victim, b.Attacker = cat, dan
	a.ok(a.Commit(a.now, b))
	hit := a.hit()
	same(t, []fray.ID{hit.Victim, hit.Attacker}, []fray.ID{bob, ann})
}

func TestDealIgnoresTeamsReachAndInventory(t *testing.T) {
	a := usual(t)
	a.who[ann].Team, a.who[bob].Team = 1, 1
	a.move(ann, 5000)
	a.hurt(ann, 10)
	same(t, a.hit().Attacker, ann)
}

func TestDealOnOneselfCreditsNobody(t *testing.T) {
	a := usual(t)
	a.commit(a.WeighDamage(combat.Damage{Victim: bob, Attacker: bob, Weapon: fray.NoWeapon, Amount: 5}))
	same(t, a.hit(), combat.Hit{Victim: bob, Weapon: fray.NoWeapon, Type: fray.HitOther, Health: 5, At: a.now})
}

func TestRestrainedAttackerDealsOnlyWhatIsAlreadyUnderWay(t *testing.T) {
	a := usual(t)
	a.who[ann].Restrained = true
	for kind := fray.HitSwing; kind <= fray.HitOther; kind++ {
		_, err := a.WeighDamage(combat.Damage{Victim: bob, Attacker: ann, Type: kind, Amount: 5})
		if kind == fray.HitSwing || kind == fray.HitPunch || kind == fray.HitShot {
			a.refused(err, combat.ErrRestrained)
		} else {
			a.ok(err)
		}
	}
}

func TestBadDamageIsRefused(t *testing.T) {
	a := usual(t)
	for want, d := range map[fray.Reason]combat.Damage{
		combat.ErrAttackerGone:  {Attacker: stranger},
		combat.ErrUnknownWeapon: {Weapon: 200},
		combat.ErrNoLoss:        {Weapon: combat.Sniper},
		combat.ErrBadPart:       {Part: 10, Amount: 5},
		fray.ErrBadValue:        {Amount: -1},
	} {
		d.Victim = bob
		a.harmless(want, func() error { return errOf(a.WeighDamage(d)) })
		a.harmless(want, func() error { return a.Afflict(a.now, d, 0) })
	}
	a.refused(errOf(a.WeighDamage(combat.Damage{Victim: bob, Type: 10, Amount: 5})), fray.ErrBadValue)
	a.refused(a.Afflict(a.now, combat.Damage{Victim: bob, Amount: 5}, -1), fray.ErrBadValue)
}

func TestInvulnerableTakesDamageInNeitherWay(t *testing.T) {
	a := usual(t)
	a.bleed(10, 0)
	a.ok(a.SetInvulnerable(bob, true))
	a.fire(ann, combat.Pistol)
	same(t, a.suffer(3), nil)
	a.ok(a.Respawned(bob))
	for _, err := range []error{
		a.report(ann, combat.Pistol, 1), a.report(nobody, combat.Fall, 1), errOf(a.claim(combat.Pistol)),
		errOf(a.WeighDamage(combat.Damage{Victim: bob, Amount: 5})), errOf(a.WeighReport(combat.Report{Victim: bob, Weapon: combat.Fall, Health: 1})),
	} {
		a.refused(err, combat.ErrInvulnerable)
	}
	same(t, a.status(bob), combat.Status{Health: 100, Invulnerable: true})
	a.ok(a.Kill(a.now, bob))
}

func TestDamageThatNamesNeitherAttackerNorWeaponIsNoPunch(t *testing.T) {
	a := usual(t)
	b, err := a.WeighDamage(combat.Damage{Victim: bob, Amount: 10})
	a.ok(err)
	same(t, b.Hit, combat.Hit{Victim: bob, Weapon: fray.NoWeapon, Type: fray.HitOther, Health: 10})
}
