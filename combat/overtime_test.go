package combat_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/combat"
)

// bleed has Ann's knife make Bob bleed.
func (a *arena) bleed(amount float32, lasts time.Duration) {
	a.t.Helper()
	a.ok(a.Afflict(a.now, combat.Damage{Victim: bob, Attacker: ann, Weapon: combat.Knife, Amount: amount}, lasts))
}

// suffer lets seconds pass, commits what falls due, and returns the hits.
func (a *arena) suffer(seconds int) (hits []combat.Hit) {
	a.t.Helper()
	for range 10 * seconds {
		a.pass(100 * ms)
		for e := range a.Events() {
			switch e.Kind {
			case combat.EventDue:
				a.ok(a.Commit(a.now, e.Blow))
			case combat.EventHit:
				hits = append(hits, e.Hit)
			}
		}
	}
	return hits
}

func TestDamageOverTimeIsOneHitASecondEvenWhenKnockedOut(t *testing.T) {
	a := usual(t)
	a.who[bob].Restrained = true
	var want []combat.Hit
	for n := range 3 {
		want = append(want, combat.Hit{Victim: bob, Attacker: ann, Weapon: combat.Knife, Type: fray.HitOverTime, Health: 4, At: a.now.Add(time.Duration(n+1) * time.Second)})
	}
	a.bleed(4, 3*time.Second)
	same(t, a.suffer(10), want)
}

func TestDueBlowDoesNothingUncommitted(t *testing.T) {
	a := usual(t)
	a.bleed(4, 0)
	a.pass(time.Second)
	a.only(combat.EventDue)
	same(t, a.status(bob).Health, 100)
}

func TestDamageOverTimeEndsWithTheLife(t *testing.T) {
	a := usual(t)
	a.bleed(30, 0)
	same(t, len(a.suffer(10)), 4)
	same(t, a.status(bob).Dead, true)
	a.respawn(bob)
	a.bleed(30, 0)
	a.respawn(bob)
	same(t, a.suffer(3), nil)
}

func TestCureEndsDamageOverTime(t *testing.T) {
	a := usual(t)
	a.bleed(1, 0)
	a.ok(a.Cure(bob))
	same(t, a.suffer(3), nil)
}

func TestDamageOverTimeGoesOnUncreditedWhenItsAuthorLeaves(t *testing.T) {
	a := usual(t)
	a.bleed(1, 0)
	a.replace(ann)
	same(t, a.suffer(1)[0].Attacker, nobody)
}

func TestBlowsDueTogetherAreWeighedInTurn(t *testing.T) {
	a := usual(t)
	a.ok(a.SetArmour(bob, 20))
	a.bleed(60, 0)
	a.bleed(60, 0)
	a.pass(time.Second)
	var got []string
	for _, e := range a.events() {
		got = append(got, fmt.Sprint(e.Blow.Armour, e.Blow.Health, e.Blow.Lethal))
	}
	same(t, got, []string{"20 40 false", "0 60 true"})
}

func TestSkippedSecondsAreMadeUp(t *testing.T) {
	a := usual(t)
	a.bleed(1, 5*time.Second)
	a.now = a.now.Add(time.Minute)
	same(t, len(a.suffer(2)), 5)
}

func TestAtMost16AilmentsAtOnce(t *testing.T) {
	a := usual(t)
	for range 16 {
		a.bleed(1, time.Second)
	}
	a.refused(a.Afflict(a.now, combat.Damage{Victim: bob, Amount: 5}, 0), fray.ErrFull)
	same(t, len(a.suffer(1)), 16)
	a.bleed(1, 0)
}

func TestDamageOverTimeNeedsNoAuthor(t *testing.T) {
	a := usual(t)
	a.ok(a.Afflict(a.now, combat.Damage{Victim: bob, Weapon: combat.Fire, Amount: 5}, 0))
	same(t, a.suffer(1), []combat.Hit{{Victim: bob, Weapon: combat.Fire, Type: fray.HitOverTime, Health: 5, At: a.now}})
}
