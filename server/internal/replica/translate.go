package replica

import (
	"fmt"
	"slices"

	"github.com/fray/fray/spawn"
	"github.com/fray/fray/wire"
	"github.com/fray/fray/world"
)

// translate returns the message for a notice. One that it does not know is a
// fault in this package, which it reports before it returns nil.
func (r *Replica) translate(e *world.Effect) wire.Message {
	switch n := e.Notice.(type) {
	case world.GrantNotice:
		return grantMessage(n.Grant)
	case world.RespawnNotice:
		return &wire.PlayerSpawned{ID: e.Subject, Time: r.world.Uptime(), Life: n.Life, Look: n.Look, Place: n.Place, Jumps: n.Jumps}
	case world.RecallNotice:
		return &wire.Recall{Life: n.Life}
	case world.WarpNotice:
		return &wire.Teleport{Warp: uint32(n.Warp), Place: n.Place}
	case world.PaceNotice:
		return &wire.Pace{Serial: n.Serial, Speed: n.Speed}
	case world.VitalsNotice:
		return &wire.Vitals{Life: n.Life, Settled: n.Settled, Health: n.Health, Armour: n.Armour}
	case world.ItemNotice:
		return &wire.Item{Weapon: n.Weapon, Ammo: uint32(n.Ammo), Held: n.Held}
	case world.StatusNotice:
		return new(statusOf(&n.Character))
	case world.ChatNotice:
		return &wire.Chat{From: n.From, Name: n.Name, Color: n.Color, Text: n.Text}
	case world.StateNotice:
		return &wire.State{Of: n.Of, Key: n.Key, Value: n.Value}
	case world.Baseline:
		return &wire.Baseline{TimeOfDay: n.TimeOfDay, Weather: n.Weather}
	case world.Shot:
		return &wire.Shot{Attacker: n.Attacker, Weapon: n.Weapon, Aim: n.Aim}
	case world.Hit:
		return &wire.Hit{
			Victim: n.Victim, Attacker: n.Attacker, Weapon: n.Weapon, Part: n.Part, Type: n.Type,
			Health: n.Health, Armour: n.Armour, Blocked: n.Blocked, Lethal: n.Lethal,
		}
	case world.Stealth:
		return &wire.Stealth{Attacker: n.Attacker, Victim: n.Victim, Weapon: n.Weapon}
	case world.Death:
		return &wire.Death{Victim: n.Victim, Killer: n.Killer, Weapon: n.Weapon, Part: n.Part, Finisher: n.Finisher}
	case world.DownedNotice:
		return downedMessage(&n)
	case world.ZoneNotice:
		r.applyZone(&n) // it has an audience of its own
		return nil
	case world.CarryEnd:
		return &wire.CarryEnd{Carrier: n.Carrier, Body: n.Body, Reason: string(n.Reason), Rest: n.Rest}
	case world.SeatEnd:
		return &wire.SeatEnd{ID: n.Who, Seat: seatOf(n.Seat), Reason: string(n.Reason)}
	case world.SpectateNotice:
		return r.spectatingMessage(&n)
	case world.Refused:
		return r.refusalMessage(&n)
	case world.Message:
		return &wire.Custom{Topic: n.Topic, Data: n.Data, Unreliable: n.Unreliable}
	}
	r.world.ReportError(fmt.Errorf("server: internal error: no message for a %T", e.Notice))
	return nil
}

// refusalMessage says nothing of a character that the client cannot see: a
// name or a distance in the sentence would make any ask a radar.
func (r *Replica) refusalMessage(refused *world.Refused) wire.Message {
	m := &wire.Refused{Action: string(refused.Action), Reason: refused.Refusal.Reason, Sentence: refused.Refusal.Sentence}
	if !refused.Other.IsZero() && refused.Other != refused.Who && !slices.Contains(r.viewersOf(refused.Other), r.viewerOf(refused.Who)) {
		m.Sentence = ""
	}
	return m
}

// spectatingMessage leaves out the place of a target that is hidden by now. It may
// have been put there in the tick of its hiding, which also ends the spectating.
func (r *Replica) spectatingMessage(n *world.SpectateNotice) wire.Message {
	m := &wire.Spectating{Target: n.Target, Ended: string(n.Ended)}
	if r.world.Views.Weight(n.Player, n.Target) != world.Hidden {
		m.Place = n.Place
	}
	return m
}

func grantMessage(g spawn.Grant) wire.Message {
	m := &wire.SpawnPlayer{Life: g.Life, Warp: uint32(g.Warp), Look: g.Look, Place: g.Place}
	if g.Respawn {
		return (*wire.RespawnPlayer)(m)
	}
	return m
}

func statusOf(c *world.Character) wire.Status {
	status := wire.Status{
		ID: c.ID, Team: c.Team,
		Dead: c.Phase == spawn.Dead, KnockedOut: c.KnockedOut, Frozen: c.Frozen, Invulnerable: c.Invulnerable,
		CarryPhase: wire.CarryPhase(c.Carry.Phase), Speed: c.Carry.Speed, Away: c.Away, Seat: seatOf(c.Seat),
	}
	if c.Carrying {
		status.Carrying = c.Carry.Body
	}
	if c.Carried {
		status.CarriedBy = c.Carry.Carrier
	}
	return status
}

func seatOf(s world.Seat) wire.Seat {
	return wire.Seat{Vehicle: s.Vehicle, Number: uint16(s.Number), Driving: s.Driving, MayFight: s.MayFight}
}
