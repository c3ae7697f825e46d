package world_test

import (
	"fmt"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/carry"
	"github.com/fray/fray/combat"
	"github.com/fray/fray/spawn"
	"github.com/fray/fray/world"
)

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// A host with its own protocol feeds Input and drains Outbox.
func Example() {
	w, err := world.New(world.Config{})
	check(err)
	world.On(w, func(e world.Connect) {
		w.ReportError(w.Spawns.Spawn(e.Player, spawn.Order{At: &spawn.Point{Pos: fray.Vec3{X: 10}}}))
	})
	world.On(w, func(e world.Spawn) { fmt.Println(w.Name(e.Who), "spawned at x =", e.Place.Pos.X) })

	ann, err := w.Input.Join(world.Newcomer{Name: "Ann"})
	check(err)
	check(w.Input.RequestSpawn(ann))
	for effect := range w.Outbox() {
		if grant, ok := effect.Notice.(world.GrantNotice); ok {
			// Her client answers the grant with its first frame.
			check(w.Input.Move(world.Frame{Frame: spawn.Frame{Player: ann, Warp: grant.Warp, Pos: grant.Place.Pos}}))
		}
	}
	// Output: Ann spawned at x = 10
}

// A filter turns a lethal blow into a knock-out.
func ExampleCombat_Filter() {
	w, err := world.New(world.Config{})
	check(err)
	w.Combat.Filter(func(h world.Hit) world.Verdict {
		if !h.Lethal || w.Carries.KnockOut(h.Victim, time.Minute) != nil {
			return world.Keep()
		}
		victim, _ := w.Character(h.Victim)
		return world.Replace(victim.Health - 1)
	})

	guard, err := w.NPCs.Create(world.NPC{Name: "Guard"})
	check(err)
	check(w.Combat.Deal(combat.Damage{Victim: guard, Weapon: combat.Sword, Amount: 500}))
	c, _ := w.Character(guard)
	fmt.Println("health:", c.Health, "knocked out:", c.KnockedOut)
	// Output: health: 1 knocked out: true
}

// One NPC carries another 12 m north and puts him down.
func ExampleCarries_Start() {
	w, err := world.New(world.Config{})
	check(err)
	porter, err := w.NPCs.Create(world.NPC{Name: "Porter"})
	check(err)
	guard, err := w.NPCs.Create(world.NPC{Name: "Guard"})
	check(err)
	world.On(w, func(e world.Arrive) { w.ReportError(w.Carries.Stop(carry.Stop{Who: e.NPC})) })
	world.On(w, func(e world.CarryEnd) { fmt.Println(w.Name(e.Body), "lies at y =", e.Rest.Pos.Y) })

	check(w.Carries.Start(carry.Order{Carrier: porter, Body: guard}))
	w.Advance(3 * time.Second) // the grab
	check(w.NPCs.Walk(porter, fray.Vec3{Y: 12}, 0))
	w.Advance(10 * time.Second)
	// Output: Guard lies at y = 13
}

func ExampleWorld_Every() {
	w, err := world.New(world.Config{})
	check(err)
	cancel := w.Every(time.Minute, func() { fmt.Println("round over at", w.Uptime()) })
	w.After(150*time.Second, cancel)
	w.Advance(time.Hour)
	// Output:
	// round over at 1m0s
	// round over at 2m0s
}
