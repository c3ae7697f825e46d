package carrying_test

import (
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/carry"
	"github.com/fray/fray/combat"
	"github.com/fray/fray/spawn"
	"github.com/fray/fray/world"
)

// anObject can be a vehicle, and no party to a carry.
const anObject sorts = 1 << 7

// unseating is what must follow when a cause befalls an occupant or a vehicle.
type unseating struct {
	// reason is that of the end, or empty if everyone stays seated.
	reason world.SeatReason
	// events are all that are raised, in order. "unseat" stands for the end of each
	// seat that is freed, and "corpse" is only raised for a player.
	events string
}

// seatCause is a row of the table of seats.
type seatCause struct {
	name string
	// befalls is whom it can happen to, and refused whom it must leave as they were.
	befalls, refused  sorts
	do                func(c *seatCell, who actor) error
	occupant, vehicle *unseating // nil: it cannot happen to that party

	sends   func(from fray.Place) fray.Place   // where it puts the one whom it befalls
	lift    func(c *seatCell, who actor) error // undoes what the cause itself holds them to
	downing bool                               // the world has the downed
}

var seatCauses = []seatCause{
	{
		name: "killed by the host", befalls: theLiving, refused: anObject, lift: reviveFar,
		do:       func(c *seatCell, who actor) error { return c.w.Combat.Kill(who.id) },
		occupant: &unseating{"died", "unseat death corpse"},
		vehicle:  &unseating{"wrecked", "unseat death"},
	},
	{
		name: "a lethal blow", befalls: theLiving, refused: anObject, do: blow(500), lift: reviveFar,
		occupant: &unseating{"died", "hit unseat death corpse"},
		vehicle:  &unseating{"wrecked", "hit unseat death"},
	},
	{
		name: "a lesser blow", befalls: theLiving, do: blow(5),
		occupant: &unseating{events: "hit"}, vehicle: &unseating{events: "hit"},
	},
	{
		name: "is downed", befalls: theLiving, downing: true, lift: wake,
		do: func(c *seatCell, who actor) error {
			c.must(c.w.Combat.SetDownable(who.id, true))
			return blow(500)(c, who)
		},
		occupant: &unseating{"knocked out", "hit unseat knock-out downed"},
		vehicle:  &unseating{"knocked out", "hit unseat knock-out downed"},
	},
	{
		name: "is knocked out", befalls: theLiving, refused: anObject, lift: wake,
		do:       func(c *seatCell, who actor) error { return c.w.Carries.KnockOut(who.id, time.Hour) },
		occupant: &unseating{"knocked out", "unseat knock-out"},
		vehicle:  &unseating{"knocked out", "unseat knock-out"},
	},
	{
		name: "is frozen", befalls: theLiving,
		do: func(c *seatCell, who actor) error {
			c.must(c.w.SetFrozen(who.id, true))
			c.settle()
			return c.w.SetFrozen(who.id, false)
		},
		occupant: &unseating{}, vehicle: &unseating{},
	},
	leavingSeat("quits", func(_ *seatCell, who actor) error { return who.client.Close() }),
	leavingSeat("times out", func(_ *seatCell, who actor) error { who.client.Vanish(); return nil }),
	leavingSeat("is kicked", func(c *seatCell, who actor) error { return c.w.Kick(who.id, "Goodbye.") }),
	{
		name: "is destroyed", befalls: anNPC, refused: aPlayer | anObject,
		do:       func(c *seatCell, who actor) error { return c.w.NPCs.Destroy(who.id) },
		occupant: &unseating{"destroyed", "unseat destroy"},
		vehicle:  &unseating{"destroyed", "unseat destroy"},
	},
	{
		name: "is removed", befalls: anObject, refused: theLiving,
		do:      func(c *seatCell, who actor) error { return c.w.Objects.Destroy(who.id) },
		vehicle: &unseating{"destroyed", "unseat"},
	},
	{
		name: "is wrecked", befalls: anNPC | anObject, refused: aPlayer,
		do:      func(c *seatCell, who actor) error { return c.w.Seats.Wreck(who.id, c.bystander.id, combat.Grenade) },
		vehicle: &unseating{"wrecked", "unseat"},
	},
	{
		name: "loses its seats", befalls: anNPC | anObject,
		do:      func(c *seatCell, who actor) error { return c.w.Seats.SetVehicle(who.id, world.Vehicle{}) },
		vehicle: &unseating{"mode", "unseat"},
	},
	teleporting("is teleported", func(fray.Place) fray.Place { return farPoint.In(0) }),
	teleporting("changes interior", func(p fray.Place) fray.Place { p.Interior = 3; return p }),
	{
		name: "changes world", befalls: theLiving,
		do:       func(c *seatCell, who actor) error { return c.w.SetVirtualWorld(who.id, 7) },
		sends:    func(p fray.Place) fray.Place { p.World = 7; return p },
		occupant: &unseating{"moved", "unseat"}, vehicle: &unseating{"moved", "unseat"},
	},
	{
		name: "is respawned", befalls: theLiving, refused: anObject, do: reviveFar,
		sends:    func(fray.Place) fray.Place { return farPoint.In(0) },
		occupant: &unseating{"respawned", "unseat spawn"}, vehicle: &unseating{"respawned", "unseat spawn"},
	},
	{
		name: "is recalled", befalls: aPlayer, refused: anNPC | anObject,
		do:       func(c *seatCell, who actor) error { return c.w.Spawns.Recall(who.id) },
		lift:     func(c *seatCell, who actor) error { return c.w.Spawns.Spawn(who.id, spawn.Order{}) },
		occupant: &unseating{"respawned", "unseat request"},
	},
	busyInSeat(carry.PulledDown, &unseating{"busy", "unseat"}),
	busyInSeat(carry.Shopping, &unseating{}),
	{
		name: "stops riding", befalls: theLiving,
		do:       func(c *seatCell, who actor) error { return c.w.Carries.End(who.id, carry.Riding) },
		occupant: &unseating{"mode", "unseat"}, vehicle: &unseating{},
	},
	{
		name: "is unseated", befalls: theLiving, refused: anObject,
		do:       func(c *seatCell, who actor) error { return c.w.Seats.Unseat(who.id) },
		occupant: &unseating{"mode", "unseat"}, vehicle: &unseating{},
	},
	{
		name: "gets out", befalls: aPlayer,
		do:       func(_ *seatCell, who actor) error { return who.client.GetOut() },
		occupant: &unseating{"got out", "unseat"},
	},
	{
		name: "is picked up", refused: theLiving,
		do: func(c *seatCell, who actor) error {
			return c.w.Carries.Start(carry.Order{Carrier: c.npc("Porter", c.placeOf(who)).id, Body: who.id})
		},
	},
}

func blow(amount float32) func(*seatCell, actor) error {
	return func(c *seatCell, who actor) error {
		return c.w.Combat.Deal(combat.Damage{Victim: who.id, Attacker: c.bystander.id, Weapon: combat.Sword, Amount: amount})
	}
}

func reviveFar(c *seatCell, who actor) error { return c.w.Spawns.Respawn(who.id, &farPoint) }

func wake(c *seatCell, who actor) error { return c.w.Carries.Wake(who.id) }

func leavingSeat(name string, do func(*seatCell, actor) error) seatCause {
	return seatCause{name: name, befalls: aPlayer, do: do, occupant: &unseating{"left", "unseat leave"}}
}

func teleporting(name string, sends func(fray.Place) fray.Place) seatCause {
	return seatCause{
		name: name, befalls: theLiving | anObject, sends: sends,
		do: func(c *seatCell, who actor) error {
			if _, ok := c.w.Objects.Get(who.id); ok {
				return c.w.Objects.Teleport(who.id, sends(c.placeOf(who)))
			}
			return c.w.Teleport(who.id, sends(c.placeOf(who)))
		},
		occupant: &unseating{"moved", "unseat"}, vehicle: &unseating{"moved", "unseat"},
	}
}

func busyInSeat(activity carry.Activity, outcome *unseating) seatCause {
	return seatCause{
		name: "begins " + string(activity), befalls: theLiving, refused: anObject,
		do:       func(c *seatCell, who actor) error { return c.w.Carries.Begin(who.id, activity, 0) },
		lift:     func(c *seatCell, who actor) error { return c.w.Carries.End(who.id, activity) },
		occupant: outcome, vehicle: &unseating{},
	}
}
