package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"slices"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/client"
	"github.com/fray/fray/combat"
	"github.com/fray/fray/wire"
)

const (
	// patience is how long any one thing may take, on the busiest of machines.
	patience = time.Minute
	// A step of stride metres is taken at most every pause, which is under a carrier's pace.
	stride, pause = 0.02, 10 * time.Millisecond
)

// The places are off the grid of lean snapshots, so that only an exact pose matches them.
var (
	marks   = map[string]fray.Vec3{"Ann": {X: 0.31, Y: 0.17}, "Bob": {X: -0.29, Y: 0.13}}
	carryTo = fray.Vec3{X: 0.01, Y: 0.43}
	graves  = map[string]fray.Vec3{"Ann": {X: 0.71, Y: 0.93}, "Bob": {X: -0.73, Y: 0.91}}
)

// player follows the same script as ../player.mjs, and prints what it sees. It
// never acts on a guess of how far the other has got.
type player struct {
	*client.Client
	name string
	// heard has the events that the script has not yet waited for.
	heard []wire.Message
}

func play(addr, name string) {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	c, err := client.Dial(ctx, addr, client.Config{Name: name})
	cancel()
	must(err)
	p := &player{Client: c, name: name}

	// The release's ServerHello has no such field, so it is read through JSON.
	var hello struct{ Capabilities int }
	text, err := json.Marshal(await[*wire.ServerHello](p, nil))
	must(err)
	must(json.Unmarshal(text, &hello))
	fmt.Println("has capabilities:", hello.Capabilities != 0)

	for _, turn := range [][2]string{{"Ann", "Bob"}, {"Bob", "Ann"}} {
		p.takeMarks()
		p.fight(turn[0], turn[1])
		p.carry(turn[0], turn[1])
	}
	must(p.Close())
}

func (p *player) takeMarks() {
	p.until("there is a rifle", func() bool { return p.Self().Alive() && p.Self().Health == health && len(p.Inventory()) > 0 })
	p.walk(marks[p.name])
	for _, name := range []string{"Ann", "Bob"} {
		p.until(name+" is on the mark", func() bool { return p.named(name).Place.Pos == marks[name] })
		who := p.named(name)
		fmt.Printf("%s stands at %s, faces %.0f and holds %d\n", name, spot(who.Place.Pos), who.Place.Heading, who.Weapon)
	}
	p.meet("připraven 🐎")
}

func (p *player) fight(killer, victim string) {
	target := p.named(victim)
	var firedAt time.Time
	death := await[*wire.Death](p, func() {
		// A stall can make a claim too old to count, so the killer fires until one does.
		if p.name == killer && time.Since(firedAt) > time.Second {
			firedAt = time.Now()
			must(p.Shoot(combat.Rifle, target.Place.Pos))
			if !p.Reported() {
				must(p.Claim(target.ID, combat.Rifle, fray.Torso))
			}
		}
		if shot, ok := take[*wire.Shot](p); ok && p.name == victim && p.Reported() {
			must(p.Report(client.Damage{Attacker: shot.Attacker, Weapon: shot.Weapon, Part: fray.Torso, Amount: health}))
			must(p.Die())
		}
	})
	hit := await[*wire.Hit](p, nil)
	fmt.Printf("%s lost %.0f from part %d\n", p.find(hit.Victim).Name, hit.Health, hit.Part)
	fmt.Printf("%s killed %s with %d\n", p.find(death.Killer).Name, p.find(death.Victim).Name, death.Weapon)
	p.until(victim+" lies dead", func() bool { return p.named(victim).Dead })
	p.meet("dead")

	if p.name == victim {
		must(p.Say("/respawn"))
	}
	p.until(victim+" is back", func() bool { return p.named(victim).Life > target.Life && !p.named(victim).Dead })
	fmt.Printf("%s is in life %d\n", victim, p.named(victim).Life)
}

func (p *player) carry(carrier, owner string) {
	corpse := func() client.Character {
		return p.first(func(c client.Character) bool { return c.Owner == p.named(owner).ID })
	}
	p.until("there is a corpse", func() bool { return !corpse().ID.IsZero() })
	if p.name == carrier {
		must(p.Grab(corpse().ID))
		p.until("the grab is over", func() bool { return p.Self().CarryPhase == wire.PhaseCarry })
		p.walk(carryTo)
	}
	p.until("the corpse is carried off", func() bool { return corpse().Place.Pos == carryTo && !corpse().CarriedBy.IsZero() })
	fmt.Printf("%s carried %s to %s\n", p.find(corpse().CarriedBy).Name, owner, spot(corpse().Place.Pos))
	p.meet("carried")

	if p.name == carrier {
		must(p.PutDown(&fray.Place{Pos: graves[owner]}))
	}
	end := await[*wire.CarryEnd](p, nil)
	p.until("the corpse lies there", func() bool { return corpse().Place.Pos == end.Rest.Pos })
	fmt.Printf("%s was %s at %s\n", owner, end.Reason, spot(corpse().Place.Pos))
	p.meet("done")
}

// meet says a line, and waits until both players have.
func (p *player) meet(text string) {
	must(p.Say(text))
	var lines []string
	for range 2 {
		line := await[*wire.Chat](p, nil)
		lines = append(lines, line.Name+": "+line.Text)
	}
	slices.Sort(lines)
	fmt.Println(lines[0], "/", lines[1])
}

func (p *player) walk(to fray.Vec3) {
	p.until("the walk is over", func() bool {
		pose, from := wire.Pose{Pos: to, Heading: 90, Weapon: combat.Rifle}, p.Self().Place.Pos
		if left := from.Dist(to); left > stride {
			pose.Pos = from.Lerp(to, stride/left)
		}
		must(p.Move(pose))
		return pose.Pos == to
	})
}

// until steps the client until done says so.
func (p *player) until(what string, done func() bool) {
	for deadline := time.Now().Add(patience); !done(); time.Sleep(pause) {
		if time.Now().After(deadline) {
			heard, _ := json.Marshal(p.heard)
			log.Fatalf("gave up waiting until %s\nself: %+v\nview: %+v\nheard: %s", what, p.Self(), slices.Collect(p.View()), heard)
		}
		must(p.Step(time.Now()))
		p.heard = slices.AppendSeq(p.heard, p.Events())
	}
}

// take removes the oldest event of a type from those heard.
func take[M wire.Message](p *player) (m M, ok bool) {
	for i, event := range p.heard {
		if m, ok = event.(M); ok {
			p.heard = slices.Delete(p.heard, i, i+1)
			break
		}
	}
	return m, ok
}

// await takes the next event of a type. Until it comes, meanwhile is called at each step.
func await[M wire.Message](p *player, meanwhile func()) (m M) {
	p.until(fmt.Sprintf("a %T comes", m), func() (ok bool) {
		if m, ok = take[M](p); !ok && meanwhile != nil {
			meanwhile()
		}
		return ok
	})
	return m
}

// first returns the player or a character in view that matches, or else nobody.
func (p *player) first(matches func(client.Character) bool) client.Character {
	everyone := append(slices.Collect(p.View()), p.Self().Character)
	if i := slices.IndexFunc(everyone, matches); i >= 0 {
		return everyone[i]
	}
	return client.Character{}
}

func (p *player) find(id fray.ID) client.Character {
	return p.first(func(c client.Character) bool { return c.ID == id })
}

// named returns a player, and not their corpse.
func (p *player) named(name string) client.Character {
	return p.first(func(c client.Character) bool { return c.Name == name && c.Owner.IsZero() })
}

func spot(v fray.Vec3) string { return fmt.Sprintf("(%.4f, %.4f)", v.X, v.Y) }
