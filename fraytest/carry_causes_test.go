package fraytest_test

import (
	"github.com/fray/fray"
	"github.com/fray/fray/carry"
	"github.com/fray/fray/combat"
	"github.com/fray/fray/spawn"
)

// carrySort is a set of the sorts of character that can be a party to a carry.
type carrySort uint8

const (
	carryPlayer carrySort = 1 << iota
	carryNPC
	carryDeadNPC
	carryCorpse

	carryLiving = carryPlayer | carryNPC
	carryAnyone = carryLiving | carryDeadNPC | carryCorpse
)

// carryRest says where the body must lie.
type carryRest uint8

const (
	carryAhead      carryRest = iota // 1 m ahead of where the carrier stood
	carryWhereSent                   // where the cause put it
	carryWhereNamed                  // at carryNamedRest
	carryWhereItLay                  // where it was before the grab
)

// carryOutcome is what must follow when a cause befalls one party.
type carryOutcome struct {
	// reason is that of the end, or empty if the carry goes on.
	reason carry.EndReason
	rest   carryRest
	// events are all that are raised, in order. "wake" is only raised for
	// someone who was knocked out, "knock-out" only for someone who was not,
	// and "corpse" only for a player.
	events string
}

// carryCause is a row of the table.
type carryCause struct {
	name string
	// befalls is whom it can happen to, and refused whom it must leave as they were.
	befalls, refused carrySort
	do               func(c *carryCell, who carryActor) error
	carrier, body    *carryOutcome // nil: only the other party can do it

	only  carry.Phase                      // the one phase in which it can happen, if so
	wake  carry.WakeReason                 // of its wake event
	sends func(from fray.Place) fray.Place // where it puts the one whom it befalls
	plays bool                             // the end waits for the grab and the put
	// overdue has the host set a longest carry that runs out in the phase.
	overdue bool
	// lift undoes what the cause itself holds him to.
	lift func(c *carryCell, who carryActor) error
}

var (
	carryFarPoint  = spawn.Point{Pos: fray.Vec3{X: 40, Y: 30}, Heading: 180}
	carryNamedRest = fray.Place{Pos: fray.Vec3{X: 1.5, Y: 2, Z: 0.5}, Heading: 45}
)

var carryCauses = []carryCause{
	{
		name: "killed by the host", befalls: carryLiving, refused: carryDeadNPC | carryCorpse,
		do:      func(c *carryCell, who carryActor) error { return c.w.Combat.Kill(who.id) },
		carrier: &carryOutcome{reason: "carrier died", events: "end death corpse"},
		body:    &carryOutcome{reason: "target died", events: "end wake death corpse"},
		wake:    "died", lift: carryRespawn,
	},
	{
		name: "a lethal blow", befalls: carryLiving, refused: carryDeadNPC | carryCorpse,
		do: func(c *carryCell, who carryActor) error {
			return c.w.Combat.Deal(combat.Damage{Victim: who.id, Attacker: c.bystander.id, Weapon: combat.Sword, Amount: 500})
		},
		carrier: &carryOutcome{reason: "carrier died", events: "hit end death corpse"},
		body:    &carryOutcome{reason: "target died", events: "hit end wake death corpse"},
		wake:    "died", lift: carryRespawn,
	},
	{
		name: "a bystander's shot", befalls: carryLiving,
		do: func(c *carryCell, who carryActor) error {
			c.must(c.w.Combat.Give(c.bystander.id, combat.Pistol, 1))
			return c.w.Input.Claim(combat.Claim{
				Attacker: c.bystander.id, Life: c.get(c.bystander).Life, Victim: who.id, VictimLife: c.get(who).Life, Weapon: combat.Pistol,
			})
		},
		carrier: &carryOutcome{reason: "hit", events: "hit end"},
		body:    &carryOutcome{events: "hit"},
	},
	{
		name: "damage over time", befalls: carryLiving,
		do: func(c *carryCell, who carryActor) error {
			return c.w.Combat.Deal(combat.Damage{Victim: who.id, Weapon: combat.Fire, Amount: 5})
		},
		carrier: &carryOutcome{events: "hit"},
		body:    &carryOutcome{events: "hit"},
	},
	carryLeaving("quits", func(_ *carryCell, who carryActor) error { return who.client.Close() }),
	carryLeaving("times out", func(_ *carryCell, who carryActor) error { who.client.Vanish(); return nil }),
	carryLeaving("is kicked", func(c *carryCell, who carryActor) error { return c.w.Kick(who.id, "Goodbye.") }),
	{
		name: "is destroyed", befalls: carryNPC | carryDeadNPC | carryCorpse, refused: carryPlayer,
		do:      func(c *carryCell, who carryActor) error { return c.w.NPCs.Destroy(who.id) },
		carrier: &carryOutcome{reason: "destroyed", events: "end destroy"},
		body:    &carryOutcome{reason: "destroyed", events: "end wake destroy"},
		wake:    "left",
	},
	carryMoving("is teleported", func(fray.Place) fray.Place { return carryFarPoint.In(0) }),
	carryMoving("changes interior", func(p fray.Place) fray.Place { p.Interior = 3; return p }),
	{
		name: "changes world", befalls: carryAnyone,
		do:      func(c *carryCell, who carryActor) error { return c.w.SetVirtualWorld(who.id, 7) },
		sends:   func(p fray.Place) fray.Place { p.World = 7; return p },
		carrier: &carryOutcome{reason: "moved", events: "end"},
		body:    &carryOutcome{reason: "moved", rest: carryWhereSent, events: "end"},
	},
	{
		name: "is respawned", befalls: carryLiving | carryDeadNPC, refused: carryCorpse,
		do:      carryRespawn,
		sends:   func(fray.Place) fray.Place { return carryFarPoint.In(0) },
		carrier: &carryOutcome{reason: "respawned", events: "end spawn"},
		body:    &carryOutcome{reason: "respawned", rest: carryWhereSent, events: "end wake spawn"},
		wake:    "respawned",
	},
	{
		name: "is recalled", befalls: carryPlayer, refused: carryNPC | carryDeadNPC | carryCorpse,
		do:      func(c *carryCell, who carryActor) error { return c.w.Spawns.Recall(who.id) },
		carrier: &carryOutcome{reason: "respawned", events: "end request"},
		body:    &carryOutcome{reason: "respawned", rest: carryWhereSent, events: "end wake request"},
		wake:    "respawned",
		lift:    func(c *carryCell, who carryActor) error { return c.w.Spawns.Spawn(who.id, spawn.Order{}) },
	},
	{
		name: "is knocked out", befalls: carryLiving, refused: carryDeadNPC | carryCorpse,
		do:      func(c *carryCell, who carryActor) error { return c.w.Carries.KnockOut(who.id, 0) },
		carrier: &carryOutcome{reason: "mode", events: "end knock-out"},
		body:    &carryOutcome{events: "knock-out"},
	},
	{
		name: "is woken", befalls: carryLiving,
		do:      func(c *carryCell, who carryActor) error { return c.w.Carries.Wake(who.id) },
		carrier: &carryOutcome{},
		body:    &carryOutcome{events: "wake"},
		wake:    "mode",
	},
	carryBusy(carry.Riding, "mounted"),
	carryBusy(carry.InCart, "cart"),
	carryBusy(carry.Flying, "flying"),
	carryBusy(carry.Dicing, "busy"),
	carryBusy(carry.Shopping, ""),
	{
		name: "is stopped", befalls: carryAnyone, plays: true,
		do:      func(c *carryCell, who carryActor) error { return c.w.Carries.Stop(carry.Stop{Who: who.id}) },
		carrier: &carryOutcome{reason: "mode", events: "end"},
		body:    &carryOutcome{reason: "mode", events: "end"},
	},
	{
		name: "is stopped at once, at a place", befalls: carryAnyone,
		do: func(c *carryCell, who carryActor) error {
			return c.w.Carries.Stop(carry.Stop{Who: who.id, At: &carryNamedRest.Pos, Heading: &carryNamedRest.Heading, Immediate: true})
		},
		carrier: &carryOutcome{reason: "mode", rest: carryWhereNamed, events: "end"},
		body:    &carryOutcome{reason: "mode", rest: carryWhereNamed, events: "end"},
	},
	{
		name: "puts down", befalls: carryPlayer, plays: true,
		do:      func(_ *carryCell, who carryActor) error { return who.client.PutDown(nil) },
		carrier: &carryOutcome{reason: "put down", events: "end"},
		body:    &carryOutcome{events: "refused"},
	},
	{
		name: "puts down at a place", befalls: carryPlayer, plays: true,
		do:      func(_ *carryCell, who carryActor) error { return who.client.PutDown(&carryNamedRest) },
		carrier: &carryOutcome{reason: "put down", rest: carryWhereNamed, events: "end"},
	},
	{
		name: "fails to grab", befalls: carryPlayer, only: carry.PhaseGrab,
		do:      func(_ *carryCell, who carryActor) error { return who.client.FailGrab() },
		carrier: &carryOutcome{reason: "failed", rest: carryWhereItLay, events: "end"},
		body:    &carryOutcome{events: "refused"},
	},
	{
		name: "carries for too long", befalls: carryLiving, overdue: true,
		do:      func(*carryCell, carryActor) error { return nil },
		carrier: &carryOutcome{reason: "timeout", events: "end"},
	},
}

func carryLeaving(name string, do func(*carryCell, carryActor) error) carryCause {
	return carryCause{
		name: name, befalls: carryPlayer, do: do, wake: "left",
		carrier: &carryOutcome{reason: "carrier left", events: "end leave"},
		body:    &carryOutcome{reason: "target left", events: "end wake leave"},
	}
}

func carryMoving(name string, sends func(fray.Place) fray.Place) carryCause {
	return carryCause{
		name: name, befalls: carryAnyone, sends: sends,
		do:      func(c *carryCell, who carryActor) error { return c.w.Teleport(who.id, sends(c.get(who).Place)) },
		carrier: &carryOutcome{reason: "moved", events: "end"},
		body:    &carryOutcome{reason: "moved", rest: carryWhereSent, events: "end"},
	}
}

func carryBusy(activity carry.Activity, reason carry.EndReason) carryCause {
	outcome := &carryOutcome{reason: reason}
	if reason != "" {
		outcome.events = "end"
	}
	return carryCause{
		name: "begins " + string(activity), befalls: carryLiving, refused: carryDeadNPC | carryCorpse,
		do:      func(c *carryCell, who carryActor) error { return c.w.Carries.Begin(who.id, activity, 0) },
		lift:    func(c *carryCell, who carryActor) error { return c.w.Carries.End(who.id, activity) },
		carrier: outcome, body: outcome,
	}
}

func carryRespawn(c *carryCell, who carryActor) error {
	return c.w.Spawns.Respawn(who.id, &carryFarPoint)
}
