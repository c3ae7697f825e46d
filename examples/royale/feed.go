package main

import (
	"fmt"
	"strings"

	"github.com/fray/fray"
	"github.com/fray/fray/world"
)

var objectNames = map[fray.ObjectType]string{shotgun: "shotgun", bow: "bow", medkit: "medkit", car: "car"}

// narrate reports what happens in a match, a line at a time. It changes nothing.
func narrate(m *match) {
	w, closing := m.w, false
	say := func(who fray.ID, format string, args ...any) {
		if m.playing && !closing {
			m.report(fmt.Sprintf("%6.1f  %s %s", w.Uptime().Seconds(), w.Name(who), fmt.Sprintf(format, args...)))
		}
	}
	world.On(w, func(e world.Connect) { say(e.Player, "comes late, and waits for the next match") })
	world.On(w, func(e world.Away) { say(e.Player, "is away (%s)", e.Reason) })
	world.On(w, func(e world.Resume) { say(e.Player, "is back") })
	world.On(w, func(e world.Use) {
		if e.Object.Pickup {
			say(e.Player, "loots a %s", objectNames[e.Object.Type])
		}
	})
	world.On(w, func(e world.Revived) { say(e.Reviver, "revives %s", w.Name(e.Victim)) })
	world.On(w, func(e world.CarryStart) { say(e.Carrier, "carries %s", w.Name(e.Body)) })
	world.On(w, func(e world.Downed) { say(e.Victim, "is downed by %s", cause(w, e.Attacker, e.Weapon)) })
	world.On(w, func(e world.Death) { say(e.Victim, "is killed by %s", cause(w, e.Killer, e.Weapon)) })
	world.On(w, func(e world.Leave) {
		closing = e.Reason == world.LeaveShutdown
		say(e.Player, "leaves (%s)", e.Reason)
	})
	world.On(w, func(e world.SeatStart) {
		if e.Driving {
			say(e.Who, "drives a car")
		} else {
			say(e.Who, "rides along as a passenger")
		}
	})
	caught := map[fray.ID]bool{} // hurt by the storm, and still in it
	world.On(w, func(e world.Death) { delete(caught, e.Victim) })
	world.On(w, func(e world.Spawn) { delete(caught, e.Who) })
	world.On(w, func(e world.Leave) { delete(caught, e.Player) })
	world.On(w, func(e world.Hit) {
		if e.Weapon == storm && !caught[e.Victim] {
			caught[e.Victim] = true
			say(e.Victim, "is caught in the storm")
		}
	})
	world.On(w, func(e world.ZoneEnter) {
		if caught[e.Who] {
			delete(caught, e.Who)
			say(e.Who, "flees the storm, back into the circle")
		}
	})
	world.On(w, func(e world.SpectateStart) {
		if m.team(e.Player) == m.team(e.Target) { // the others are many, and change often
			say(e.Player, "spectates %s", w.Name(e.Target))
		}
	})
}

// cause gives "Ann's bow", or "the storm".
func cause(w *world.World, attacker fray.ID, with fray.Weapon) string {
	weapon, known := w.Combat.Weapon(with)
	switch name := w.Name(attacker); {
	case !known:
		return "mischance"
	case name == "":
		return "the " + weapon.Name
	default:
		return name + "'s " + weapon.Name
	}
}

// squadName gives "squad 2 (Bob, Dev, Finn)".
func squadName(w *world.World, squad fray.Team) string {
	var names []string
	for _, id := range w.Members(world.OnTeam(squad)) {
		names = append(names, w.Name(id))
	}
	return fmt.Sprintf("squad %d (%s)", squad, strings.Join(names, ", "))
}
