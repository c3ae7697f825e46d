package carrying_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/carry"
	"github.com/fray/fray/fraytest"
	"github.com/fray/fray/server"
	"github.com/fray/fray/spawn"
	"github.com/fray/fray/test/check"
	"github.com/fray/fray/wire"
	"github.com/fray/fray/wire/link"
	"github.com/fray/fray/world"
)

// kind is what a party is when the carry starts.
type kind struct {
	name       string
	sort       sorts
	reported   fray.Kind // in the events
	knockedOut bool
}

var kinds = []kind{
	{"player", aPlayer, fray.Player, false},
	{"NPC", anNPC, fray.NPC, false},
	{"downed player", aPlayer, fray.Player, true},
	{"downed NPC", anNPC, fray.NPC, true},
	{"dead NPC", aDeadNPC, fray.Corpse, false},
	{"corpse", aCorpse, fray.Corpse, false},
}

// Every cause in causes befalls either party, in every phase, for every
// pair of kinds, with a real client for each player and one for a bystander.
func TestEveryInterruptionEndsACarryCleanly(t *testing.T) {
	carriers, bodies := kinds[:2], kinds
	if testing.Short() {
		carriers, bodies = carriers[:1], bodies[:1]
	}
	for _, cause := range causes {
		t.Run(cause.name, func(t *testing.T) {
			t.Parallel()
			for _, carrier := range carriers {
				for _, body := range bodies {
					for phase := carry.PhaseGrab; phase <= carry.PhasePut; phase++ {
						for _, onBody := range []bool{false, true} {
							cell := &cell{cause: cause, carrierKind: carrier, bodyKind: body, phase: phase, onBody: onBody}
							if cell.plan() {
								t.Run(cell.name(), cell.play)
							}
						}
					}
				}
			}
		})
	}
}

// cell is one cell of the table.
type cell struct {
	cause                 cause
	carrierKind, bodyKind kind
	phase                 carry.Phase
	onBody                bool // the cause befalls the body, not the carrier

	want    outcome
	refused bool

	*scene
	carrier, body, bystander actor
}

var bodyLay = fray.Place{Pos: fray.Vec3{X: -2, Y: 1}}

func (c *cell) name() string {
	party := "carrier"
	if c.onBody {
		party = "body"
	}
	return fmt.Sprintf("%s carries %s,%v,%s", c.carrierKind.name, c.bodyKind.name, c.phase, party)
}

// plan looks up what must happen, and reports whether the cell exists.
func (c *cell) plan() bool {
	kind, outcome := c.carrierKind, c.outcome()
	if c.onBody {
		kind = c.bodyKind
	}
	if c.refused = c.cause.refused&kind.sort != 0; c.refused {
		return true
	}
	if outcome == nil || c.cause.befalls&kind.sort == 0 || (c.cause.only != 0 && c.cause.only != c.phase) {
		return false
	}
	c.want = *outcome
	c.want.events = strings.Join(slices.DeleteFunc(strings.Fields(outcome.events), func(event string) bool {
		return (event == "wake" && !kind.knockedOut) || (event == "knock-out" && kind.knockedOut) ||
			(event == "corpse" && kind.sort != aPlayer)
	}), " ")
	return true
}

func (c *cell) play(t *testing.T) {
	c.cast(t)
	c.reachPhase()
	struck := c.carrier
	if c.onBody {
		struck = c.body
	}
	stood := c.get(c.carrier).Place
	sent := stood
	if c.cause.sends != nil {
		sent = c.cause.sends(stood)
	}

	c.Reset()
	if err := c.cause.do(c, struck); (err != nil) != c.refused {
		t.Fatalf("the cause returned %v; want it refused: %t", err, c.refused)
	}
	if c.want.reason == "" {
		c.settle()
		c.expectEvents(struck)
		c.expectCarrying(c.phase)
		c.Reset()
		c.must(c.w.Carries.Stop(carry.Stop{Who: c.carrier.id, Immediate: true}))
		c.want = outcome{reason: "mode", events: "end"}
	}
	c.RunUntil("the carry ends", func() bool { return len(fraytest.Events[world.CarryEnd](c.Harness)) > 0 })
	c.settle()

	ahead := stood
	ahead.Pos.Y++ // he faces north
	rest := [...]fray.Place{restsAhead: ahead, restsWhereSent: sent, restsWhereNamed: namedRest, restsWhereItLay: bodyLay}[c.want.rest]
	c.expectEvents(struck)
	c.expectEnd(rest)
	if !c.onBody && !c.refused {
		stood = sent
	}
	c.expectReleased(c.carrier, stood)
	c.expectReleased(c.body, rest)
	c.expectViews(c.carrier, c.body, c.bystander)

	if c.cause.lift != nil && !c.refused {
		c.must(c.cause.lift(c, struck))
	}
	for _, party := range []actor{c.carrier, c.body} {
		if _, here := c.w.Character(party.id); here {
			c.must(c.w.Carries.Wake(party.id))
			c.settle()
			c.expectFree(party)
		}
	}
}

// cast builds the world and everyone in it.
func (c *cell) cast(t *testing.T) {
	cfg := world.Config{CorpseTime: time.Hour}
	if c.cause.overdue {
		cfg.Carry.LongestCarry = [...]time.Duration{
			carry.PhaseGrab: 2 * time.Second, carry.PhaseCarry: 5 * time.Second, carry.PhasePut: 6 * time.Second,
		}[c.phase]
	}
	// A slow tick and a short timeout keep the table quick, and a timeout within one phase.
	c.scene = newScene(t, cfg, fraytest.Config{
		Server: server.Config{TickRate: 10, Limits: link.Limits{Timeout: time.Second}},
	})
	c.bystander = c.player("Cat", bodyLay.Pos)
	c.carrier = c.create("Ann", c.carrierKind, fray.Place{})
	c.body = c.create("Bob", c.bodyKind, bodyLay)
	c.must(c.w.Spawns.Respawn(c.bystander.id, &spawn.Point{Pos: fray.Vec3{Y: -10}}))
	c.WaitAlive(c.bystander.client)
}

func (c *cell) create(name string, kind kind, at fray.Place) (a actor) {
	switch kind.sort {
	case aPlayer:
		a = c.player(name, at.Pos)
	case aCorpse:
		c.must(c.w.Combat.Kill(c.bystander.id))
		a.id = fraytest.Events[world.Corpse](c.Harness)[0].Corpse
	default:
		a = c.npc(name, at)
	}
	switch {
	case kind.sort == aDeadNPC:
		c.must(c.w.Combat.Kill(a.id))
	case kind.knockedOut:
		c.must(c.w.Carries.KnockOut(a.id, 0))
	}
	return a
}

// reachPhase starts the carry and plays it into the cell's phase.
func (c *cell) reachPhase() {
	c.Reset()
	c.must(c.w.Carries.Start(carry.Order{Carrier: c.carrier.id, Body: c.body.id}))
	if c.phase >= carry.PhaseCarry {
		c.Advance(3 * time.Second)
		goal := fray.Place{Pos: fray.Vec3{Y: 1.2}}
		if c.carrier.client != nil {
			c.must(c.carrier.client.MoveTo(goal.Pos))
		} else {
			c.must(c.w.NPCs.Walk(c.carrier.id, goal.Pos, 0))
		}
		c.Advance(1200 * time.Millisecond)
		c.expectAt(c.carrier, goal)
	}
	switch {
	case c.phase != carry.PhasePut:
	case c.carrier.client != nil:
		c.must(c.carrier.client.PutDown(nil))
	default:
		c.must(c.w.Carries.Stop(carry.Stop{Who: c.carrier.id}))
	}
	c.settle()
	fraytest.Expect(c.Harness, world.CarryStart{Carry: c.carryIn(carry.PhaseGrab)})
	fraytest.Expect[world.KnockOut](c.Harness)
	c.expectCarrying(c.phase)
}

func (c *cell) carryIn(phase carry.Phase) carry.Carry {
	return carry.Carry{
		Carrier: c.carrier.id, CarrierKind: c.carrierKind.reported,
		Body: c.body.id, BodyKind: c.bodyKind.reported, Phase: phase, Speed: 2.4,
	}
}

func (c *cell) expectCarrying(phase carry.Phase) {
	c.t.Helper()
	carrier, body, want := c.get(c.carrier), c.get(c.body), c.carryIn(phase)
	if !carrier.Carrying || !body.Carried || carrier.Carry != want || body.Carry != want {
		c.t.Fatalf("the carrier has %+v and the body %+v, want both in %+v", carrier.Status, body.Status, want)
	}
	c.expectAt(c.body, carrier.Place)
	c.expectViews(c.carrier, c.body, c.bystander)
}

// expectEvents checks the order of the events, and whom each is about.
func (c *cell) expectEvents(struck actor) {
	c.t.Helper()
	var got []string
	for _, event := range fraytest.Events[world.Event](c.Harness) {
		word, who := check.Summary(event)
		if wake, ok := event.(world.Wake); ok && wake.Reason != c.cause.wake {
			c.t.Errorf("the wake's reason is %q, want %q", wake.Reason, c.cause.wake)
		}
		if word != "end" && who != struck.id {
			word += " of someone else"
		}
		got = append(got, word)
	}
	if strings.Join(got, " ") != c.want.events {
		c.t.Errorf("the events are %q, want %q", c.Transcript(), c.want.events)
	}
}

// expectEnd checks the end as the server raised it and as each client heard it.
func (c *cell) expectEnd(rest fray.Place) {
	c.t.Helper()
	phase := c.phase
	if c.cause.plays && c.outcome().reason != "" {
		phase = carry.PhasePut
	}
	ends := fraytest.Events[world.CarryEnd](c.Harness)
	if len(ends) != 1 || ends[0].Carry != c.carryIn(phase) || ends[0].Reason != c.want.reason || !check.SamePlace(ends[0].Rest, rest) {
		c.t.Errorf("the ends are %+v, want one in the phase %v for %q at %+v", ends, phase, c.want.reason, rest)
	}
	for _, a := range []actor{c.carrier, c.body, c.bystander} {
		if _, here := c.w.Character(a.id); !here || a.client == nil {
			continue
		}
		heard := 0
		for _, m := range fraytest.Received[wire.Message](a.client) {
			switch m := m.(type) {
			case *wire.CarryEnd:
				heard++
				if m.Carrier != c.carrier.id || m.Body != c.body.id || m.Reason != string(c.want.reason) || !check.SamePlace(m.Rest, rest) {
					c.t.Errorf("%s heard %+v, want %q at %+v", c.w.Name(a.id), m, c.want.reason, rest)
				}
			case *wire.Vanish, *wire.Death, *wire.PlayerSpawned, *wire.RespawnPlayer, *wire.Recall:
				if heard == 0 {
					c.t.Errorf("%s heard %T before the end of the carry", c.w.Name(a.id), m)
				}
			}
		}
		if heard != 1 {
			c.t.Errorf("%s heard of %d ends, want 1", c.w.Name(a.id), heard)
		}
	}
}

// outcome is the cause's column for the party whom it befalls.
func (c *cell) outcome() *outcome {
	if c.onBody {
		return c.cause.body
	}
	return c.cause.carrier
}

// expectReleased checks that nothing of the carry sticks to a party who is still there.
func (c *cell) expectReleased(party actor, at fray.Place) {
	c.t.Helper()
	got, here := c.w.Character(party.id)
	struck := !c.refused && c.onBody == (party == c.body)
	var events []string
	if struck {
		events = strings.Fields(c.outcome().events)
	}
	if gone := slices.Contains(events, "leave") || slices.Contains(events, "destroy"); here == gone {
		c.t.Fatalf("%v exists: %t, want %t", party.id, here, !gone)
	}
	if !here {
		return
	}
	down := party == c.body && c.bodyKind.knockedOut && !slices.Contains(events, "wake")
	if want := (carry.Status{KnockedOut: down || slices.Contains(events, "knock-out")}); got.Status != want {
		c.t.Errorf("%s's status is %+v, want %+v", got.Name, got.Status, want)
	}
	if party.client != nil && party.client.Self().SpeedLimit != 18 {
		c.t.Errorf("%s's speed limit is %v, want 18", got.Name, party.client.Self().SpeedLimit)
	}
	if got.InWorld() {
		c.expectAt(party, at)
	}
	for _, e := range fraytest.Events[world.Corpse](c.Harness) {
		if e.Owner == party.id {
			c.expectAt(actor{id: e.Corpse}, at)
		}
	}
}
