package carry_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/carry"
)

// interruption is a row of the table: something that befalls one party.
type interruption struct {
	name string
	do   func(h *host, who fray.ID)
	// carrier and body are the end's reason when it befalls that party, or ""
	// if the carry goes on.
	carrier, body string
	wake          string // the reason, if it wakes him
	moves         bool   // he ends up at elsewhere
	needsLife     bool   // it cannot befall a corpse
}

var elsewhere = fray.Place{Pos: east(900), Heading: 10, Interior: 3, World: 4}

func forced(activity carry.Activity, reason string) interruption {
	return interruption{name: string(activity), carrier: reason, body: reason, needsLife: true,
		do: func(h *host, who fray.ID) { h.ok(h.Begin(h.now, who, activity, time.Second)) }}
}

var interruptions = []interruption{
	{name: "death", carrier: "carrier died", body: "target died", wake: "died", needsLife: true,
		do: func(h *host, who fray.ID) { h.Died(who) }},
	{name: "removal", carrier: "carrier left", body: "target left", wake: "left",
		do: func(h *host, who fray.ID) { h.Forget(who) }},
	{name: "teleport", carrier: "moved", body: "moved", moves: true,
		do: func(h *host, who fray.ID) { h.Teleported(who, elsewhere) }},
	{name: "respawn", carrier: "respawned", body: "respawned", wake: "respawned", moves: true,
		do: func(h *host, who fray.ID) { h.Respawned(who, elsewhere) }},
	{name: "knock-out", carrier: "mode", needsLife: true,
		do: func(h *host, who fray.ID) { h.ok(h.KnockOut(h.now, who, 0)) }},
	{name: "blow", carrier: "hit",
		do: func(h *host, who fray.ID) { h.Hit(who) }},
	{name: "wake", wake: "mode",
		do: func(h *host, who fray.ID) { h.ok(h.Wake(who)) }},
	{name: "stop", carrier: "mode", body: "mode",
		do: func(h *host, who fray.ID) { h.ok(h.Stop(h.now, carry.Stop{Who: who, Immediate: true})) }},
	forced(carry.Riding, "mounted"), forced(carry.InCart, "cart"), forced(carry.Flying, "flying"),
	forced(carry.Dicing, "busy"), forced(carry.Falling, "busy"), forced(carry.PulledDown, "busy"),
	forced(carry.Fighting, ""), forced(carry.Shopping, ""), forced(carry.InDialogue, ""),
}

// load is a sort of body.
type load struct {
	name             string
	kind, carriedAs  fray.Kind
	dead, knockedOut bool
}

var loads = []load{
	{name: "player", kind: fray.Player, carriedAs: fray.Player},
	{name: "knocked-out player", kind: fray.Player, carriedAs: fray.Player, knockedOut: true},
	{name: "npc", kind: fray.NPC, carriedAs: fray.NPC},
	{name: "knocked-out npc", kind: fray.NPC, carriedAs: fray.NPC, knockedOut: true},
	{name: "dead npc", kind: fray.NPC, carriedAs: fray.Corpse, dead: true},
	{name: "corpse", kind: fray.Corpse, carriedAs: fray.Corpse},
}

// cell is one case of the table.
type cell struct {
	interruption
	who         fray.ID
	phase       carry.Phase
	carrierKind fray.Kind
	load        load
}

func TestNoInterruptionLeavesAnyoneStuck(t *testing.T) {
	for _, in := range interruptions {
		for _, who := range []fray.ID{ann, hans} {
			for phase := carry.PhaseGrab; phase <= carry.PhasePut; phase++ {
				for _, kind := range []fray.Kind{fray.Player, fray.NPC} {
					for _, l := range loads {
						party := map[fray.ID]string{ann: "carrier", hans: "body"}[who]
						t.Run(fmt.Sprintf("%s/%s/%v/%v with %s", in.name, party, phase, kind, l.name), cell{in, who, phase, kind, l}.run)
					}
				}
			}
		}
	}
}

func (c cell) run(t *testing.T) {
	h := newHost(t, carry.Config{})
	h.bodies[ann].Kind, h.bodies[hans].Kind, h.bodies[hans].Dead = c.carrierKind, c.load.kind, c.load.dead
	if c.load.knockedOut {
		h.ok(h.KnockOut(h.now, hans, 0))
		h.events("knocked out")
	}
	h.carryUntil(c.phase)
	running := carry.Carry{Carrier: ann, Body: hans, CarrierKind: c.carrierKind, BodyKind: c.load.carriedAs, Phase: c.phase, Speed: 2.4}
	h.bodies[ann].Place = fray.Place{Pos: east(20), Heading: 90}
	rest := fray.Place{Pos: east(19), Heading: 90}

	if c.who == hans && c.needsLife && c.load.carriedAs == fray.Corpse {
		h.refused(fray.ErrDead, h.KnockOut(h.now, hans, 0), h.Begin(h.now, hans, carry.Riding, 0))
		c.interruption = interruption{do: func(*host, fray.ID) {}}
	}
	c.do(h, c.who)
	want, ends, out := c.outcome()
	events := h.events(want...)
	if !ends {
		same(t, h.Status(ann), carry.Status{Carry: running, Carrying: true})
		same(t, h.Status(hans), carry.Status{Carry: running, Carried: true, KnockedOut: out[hans]})
		h.ok(h.Stop(h.now, carry.Stop{Who: ann, Immediate: true}))
		events = h.events("ended: mode")
	}
	if c.moves && c.who == hans {
		rest = elsewhere
	}
	same(t, events[0].Rest, rest)
	same(t, events[0].Carry, running)

	same(t, h.Status(ann), carry.Status{KnockedOut: out[ann]})
	same(t, h.Status(hans), carry.Status{KnockedOut: out[hans]})
	h.wait(time.Hour)
	h.events() // no timer of the carry is left to end it again

	h.ok(h.Wake(ann), h.Wake(hans), h.MayAct(ann))
	h.wait(time.Second)
	same(t, h.Len(), 0)
	h.bodies[hans].Place = h.bodies[ann].Place
	h.ok(h.start())
}

// outcome returns the events in their order, whether the carry ends, and who
// is knocked out afterwards.
func (c cell) outcome() (events []string, ends bool, out map[fray.ID]bool) {
	out = map[fray.ID]bool{hans: c.load.knockedOut}
	reason, kind := c.carrier, c.carrierKind
	if c.who == hans {
		reason, kind = c.body, c.load.kind
	}
	if c.name == "removal" && kind != fray.Player {
		reason = "destroyed"
	}
	if reason != "" {
		events = append(events, "ended: "+reason)
	}
	switch {
	case c.wake != "" && out[c.who]:
		events, out[c.who] = append(events, "woke: "+c.wake), false
	case c.name == "knock-out" && !out[c.who]:
		events, out[c.who] = append(events, "knocked out"), true
	}
	return events, reason != "", out
}

func TestWhatBefallsABystanderSparesTheCarry(t *testing.T) {
	for _, in := range interruptions {
		if in.name == "stop" {
			continue
		}
		h := carrying(t, carry.PhaseCarry)
		before := h.Status(ann)
		in.do(h, cat)
		same(t, h.Status(ann), before)
	}
}

func TestBodyMovedToABadPlaceLiesAheadOfItsCarrier(t *testing.T) {
	h := carrying(t, carry.PhaseCarry)
	h.Teleported(hans, fray.Place{Pos: east(nan)})
	h.rested(oneAhead, "ended: moved")
}

func TestCarrierDroppedBeforeForgetLeavesTheBodyWhereHeWasLastSeen(t *testing.T) {
	h := carrying(t, carry.PhaseCarry)
	h.bodies[ann].Place.Pos = east(30)
	h.wait(time.Second)
	delete(h.bodies, ann)
	h.Forget(ann)
	h.rested(fray.Place{Pos: fray.Vec3{X: 30, Y: 1}}, "ended: carrier left")
}

func TestNewcomerWithAReusedNumberIsFree(t *testing.T) {
	h := carrying(t, carry.PhaseCarry)
	h.ok(h.KnockOut(h.now, hans, time.Minute), h.SetGrabbable(hans, false), h.Begin(h.now, hans, carry.Shopping, 0))
	h.Forget(hans)
	h.events("knocked out", "ended: target left", "woke: left")
	same(t, h.Status(hans), carry.Status{})
	h.ok(h.Start(h.now, carry.Order{Carrier: hans, Body: ann}))
}
