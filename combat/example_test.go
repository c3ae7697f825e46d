package combat_test

import (
	"errors"
	"fmt"
	"log"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/combat"
)

// players is the host's own table, keyed by its own numbers.
type players map[int64]fray.Vec3

// Fighter is all that combat needs to know of it.
func (p players) Fighter(id fray.ID) (combat.Fighter, bool) {
	pos, ok := p[id.Int()]
	return combat.Fighter{Place: fray.Place{Pos: pos}}, ok
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// tell drains the events. A server does so after each message and each Advance.
func tell(fights *combat.System, now time.Time) {
	for e := range fights.Events() {
		switch e.Kind {
		case combat.EventHit:
			fmt.Printf("player %d loses %v\n", e.Hit.Victim.Int(), e.Hit.Amount())
		case combat.EventDeath:
			if e.Death.Killer.IsZero() {
				fmt.Printf("player %d died\n", e.Death.Victim.Int())
			} else {
				fmt.Printf("player %d killed player %d\n", e.Death.Killer.Int(), e.Death.Victim.Int())
			}
		case combat.EventDue:
			// A refusal means that something else has just killed him.
			_ = fights.Commit(now, e.Blow)
		case combat.EventRefused:
			fmt.Println("refused:", e.Err)
		}
	}
}

// In the resolved way the attacker claims a hit, and the server decides what it does.
func Example() {
	fights, err := combat.New(players{0: {}, 1: {X: 30}}, combat.Config{})
	check(err)
	ann, bob, now := fray.IDOf(0), fray.IDOf(1), time.Now()
	check(fights.Give(ann, combat.Rifle, 30))

	for _, part := range []fray.BodyPart{fray.Torso, fray.Head} {
		blow, err := fights.WeighClaim(now, combat.Claim{Attacker: ann, Victim: bob, Weapon: combat.Rifle, Part: part})
		check(err)
		if blow.Part == fray.Head { // the game's own rule
			blow.Scale(3)
		}
		check(fights.Commit(now, blow))
		tell(fights, now)
	}
	// Output:
	// player 1 loses 25
	// player 1 loses 75
	// player 0 killed player 1
}

// In the reported way the victim says what he lost, and the server looks for its cause.
func Example_reported() {
	fights, err := combat.New(players{0: {}, 1: {X: 10}}, combat.Config{})
	check(err)
	ann, bob, now := fray.IDOf(0), fray.IDOf(1), time.Now()
	check(fights.Give(ann, combat.Shotgun, 8))

	// Ann's client sends the shot, and Bob's the hit.
	check(fights.Shoot(now, combat.Shot{Attacker: ann, Weapon: combat.Shotgun}))
	check(fights.Report(now, combat.Report{Victim: bob, Attacker: ann, Weapon: combat.Shotgun, Health: 60}))
	tell(fights, now)

	// No shot explains this one. It waits for one, and is then refused.
	check(fights.Report(now, combat.Report{Victim: bob, Attacker: ann, Weapon: combat.Sniper, Health: 40}))
	now = now.Add(time.Second)
	fights.Advance(now)
	tell(fights, now)

	// Bob never names his killer.
	check(fights.ReportDeath(now, combat.DeathReport{Victim: bob}))
	tell(fights, now)
	// Output:
	// player 1 loses 60
	// refused: No use of sniper accounts for that hit.
	// player 0 killed player 1
}

// A refusal has a reason to test for, and the figures behind it.
func ExampleSystem_WeighClaim() {
	fights, err := combat.New(players{0: {}, 1: {X: 80}}, combat.Config{})
	check(err)
	ann, bob := fray.IDOf(0), fray.IDOf(1)
	check(fights.Give(ann, combat.Pistol, 12))

	_, err = fights.WeighClaim(time.Now(), combat.Claim{Attacker: ann, Victim: bob, Weapon: combat.Pistol})
	if refusal, ok := errors.AsType[*fray.Refusal](err); ok {
		fmt.Println(errors.Is(err, fray.ErrTooFar), refusal.Got, refusal.Limit)
		fmt.Println(refusal)
	}
	// Output:
	// true 80 52
	// Out of range (80.0 m; 52 m at most).
}

func ExampleSystem_Afflict() {
	fights, err := combat.New(players{0: {}, 1: {}}, combat.Config{})
	check(err)
	ann, bob, now := fray.IDOf(0), fray.IDOf(1), time.Now()

	bleeding := combat.Damage{Victim: bob, Attacker: ann, Weapon: combat.Knife, Amount: 40}
	check(fights.Afflict(now, bleeding, time.Minute))
	for range 5 {
		now = now.Add(time.Second)
		fights.Advance(now)
		tell(fights, now)
	}
	// Output:
	// player 1 loses 40
	// player 1 loses 40
	// player 1 loses 20
	// player 0 killed player 1
}

// With Config.Downed a lethal hit leaves time for a teammate to help.
func ExampleSystem_AskRevive() {
	fights, err := combat.New(players{0: {}, 1: {X: 1}}, combat.Config{Downed: combat.DownedRules{BleedOut: 30 * time.Second}})
	check(err)
	ann, bob, now := fray.IDOf(0), fray.IDOf(1), time.Now()
	blow, err := fights.WeighDamage(combat.Damage{Victim: bob, Weapon: combat.Fall, Amount: 500})
	check(errors.Join(err, fights.Commit(now, blow)))

	now = now.Add(10 * time.Second)
	downed, _ := fights.Downed(now, bob)
	fmt.Println(downed.Left, "left")
	check(fights.AskRevive(now, combat.Revive{Reviver: ann, Victim: bob}))
	fights.Advance(now.Add(5 * time.Second))
	for e := range fights.Events() {
		fmt.Println(e.Kind)
	}
	// Output:
	// 20s left
	// hit
	// downed
	// revive started
	// revive ended
	// revived
}
