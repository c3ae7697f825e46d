package combat_test

import (
	"math"
	"testing"

	"github.com/fray/fray"
	"github.com/fray/fray/combat"
)

func TestAnyOfAHostsNumbersCanFight(t *testing.T) {
	// Many of these share their low bits.
	numbers := []int64{0, -1, 2048, 1 << 32, -1 << 32, math.MaxInt64 - 1, math.MinInt64, 76561198000000000}
	a := usual(t)
	clear(a.who)
	for _, n := range numbers {
		a.who[fray.IDOf(n)] = &combat.Fighter{}
	}
	for i, n := range numbers {
		killer, victim := fray.IDOf(n), fray.IDOf(numbers[(i+1)%len(numbers)])
		a.give(killer, combat.Sniper)
		a.ok(a.SetHealth(a.now, victim, 1))
		a.commit(a.WeighClaim(a.now, combat.Claim{Attacker: killer, Victim: victim, Weapon: combat.Sniper}))
		d := a.death()
		same(t, []int64{d.Killer.Int(), d.Victim.Int()}, []int64{n, victim.Int()})
		same(t, a.status(killer).Health, 100)
		a.ok(a.Respawned(victim))
	}
	same(t, a.Len(), len(numbers))
}

func TestNewcomerInASlotGetsNoKillAndNoAssist(t *testing.T) {
	for _, newcomer := range []fray.ID{ann, {Slot: ann.Slot, Gen: ann.Gen + 1}} {
		a := usual(t)
		a.hurt(ann, 10)
		a.Forget(ann)
		delete(a.who, ann)
		a.who[newcomer] = &combat.Fighter{}
		a.give(newcomer, combat.Pistol)
		d := a.dies()
		same(t, d.Killer, nobody)
		same(t, d.Assists, nil)
	}
}

func TestNewcomerWithAReusedIDInheritsNothing(t *testing.T) {
	a := usual(t)
	a.fire(ann, combat.Pistol)
	a.fire(ann, combat.Grenade)
	a.ok(a.SetHealth(a.now, ann, 5))
	a.ok(a.SetInvulnerable(ann, true))
	a.hurt(ann, 10)
	pending := a.blow(1)
	a.replace(ann)
	same(t, a.states()[0], state{Status: combat.Status{Health: 100}})
	a.refused(errOf(a.claim(combat.Grenade)), combat.ErrNoCause)
	a.refused(a.unfounded(ann, combat.Pistol), combat.ErrNoCause)
	a.ok(a.Commit(a.now, pending))
	same(t, a.hit().Attacker, nobody)
	a.hurt(ann, 12)
	same(t, a.Attackers(a.now, bob), []combat.Assist{{Attacker: ann, Amount: 12}})
}

func TestStrangersAreRefusedAndLeaveNoRecord(t *testing.T) {
	a := usual(t)
	a.who[nobody] = &combat.Fighter{} // a host's slip must not make nobody somebody
	for _, id := range []fray.ID{stranger, nobody} {
		for _, err := range []error{
			a.Give(id, combat.Pistol, 1), a.Take(id, combat.Pistol), a.SetHealth(a.now, id, 1), a.SetArmour(id, 1),
			a.Heal(id, 1), a.SetInvulnerable(id, true), a.Respawned(id), a.Kill(a.now, id), a.Cure(id),
			a.Shoot(a.now, combat.Shot{Attacker: id}), a.Report(a.now, combat.Report{Victim: id}),
			a.ReportDeath(a.now, combat.DeathReport{Victim: id}), errOf(a.WeighDamage(combat.Damage{Victim: id, Amount: 5})),
			a.Afflict(a.now, combat.Damage{Victim: id, Amount: 5}, 0), a.SetVehicleKiller(a.now, id, ann, combat.Rifle),
		} {
			a.refused(err, fray.ErrUnknown)
		}
		a.Track(a.now, id, fray.Vec3{})
		a.Teleported(id)
		a.Forget(id)
		_, known := a.Status(id)
		_, held := a.Ammo(id, combat.Fists)
		same(t, known || held, false)
	}
	same(t, a.Len(), 0)
}

func TestForgetDropsTheRecord(t *testing.T) {
	a := usual(t)
	a.hurt(ann, 1)
	a.Forget(bob)
	same(t, a.Len(), 1)
}
