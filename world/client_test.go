package world_test

import (
	"maps"

	"github.com/fray/fray"
	"github.com/fray/fray/spawn"
	"github.com/fray/fray/world"
)

// client is what the outbox alone says about one character.
type client struct {
	status  *world.Character
	vitals  *world.VitalsNotice
	warp    spawn.Warp
	pace    spawn.Pace
	items   map[fray.Weapon]int
	state   map[string]string
	dropped bool
}

func (g *game) client(id fray.ID) *client {
	if g.clients[id] == nil {
		g.clients[id] = &client{items: map[fray.Weapon]int{}, state: map[string]string{}}
	}
	return g.clients[id]
}

// drain applies the outbox in order.
func (g *game) drain() {
	for e := range g.Outbox() {
		g.effects = append(g.effects, e)
		c := g.client(e.Subject)
		if c.dropped {
			g.t.Errorf("%T for %s after his drop", e.Notice, g.names[e.Subject])
		}
		switch n := e.Notice.(type) {
		case world.GrantNotice:
			if c.warp = n.Warp; n.Respawn {
				clear(c.items)
			}
		case world.RecallNotice:
			clear(c.items)
			c.vitals = nil
		case world.WarpNotice:
			if n.Warp <= c.warp {
				g.t.Errorf("%s got warp %d after %d", g.names[e.Subject], n.Warp, c.warp)
			}
			c.warp = n.Warp
		case world.PaceNotice:
			c.pace = n.Pace
		case world.VitalsNotice:
			c.vitals = &n
		case world.StatusNotice:
			c.status = &n.Character
		case world.ItemNotice:
			if c.items[n.Weapon] = n.Ammo; !n.Held {
				delete(c.items, n.Weapon)
			}
		case world.StateNotice:
			state := g.client(n.Of).state
			if state[n.Key] = n.Value; n.Value == "" {
				delete(state, n.Key)
			}
		case world.ResumeNotice:
			delete(g.clients, e.Subject)
		case world.DropNotice:
			c.dropped = true
		}
	}
}

// shown is a character less what travels in poses, vitals and state.
func shown(c world.Character) world.Character {
	c.Place, c.Health, c.Armour, c.Ungrabbable = fray.Place{}, 0, 0, false
	return c
}

func (g *game) checkClients() {
	g.t.Helper()
	g.drain()
	for truth := range g.Characters() {
		c, name := g.client(truth.ID), truth.Name
		if c.status != nil {
			equal(g, name+" as told", shown(*c.status), shown(truth))
		}
		equal(g, name+"'s state is as told", maps.Equal(c.state, maps.Collect(g.State.All(truth.ID))), true)
		if truth.Kind != fray.Player {
			continue
		}
		if c.vitals != nil {
			equal(g, name+"'s vitals as told", [2]float32{c.vitals.Health, c.vitals.Armour}, [2]float32{truth.Health, truth.Armour})
		}
		equal(g, name+" is told to go slowly", c.pace.Speed <= 5, truth.Carrying || truth.Crawl > 0)
		items := map[fray.Weapon]int{}
		for _, item := range g.Combat.Inventory(truth.ID) {
			items[item.Weapon] = item.Ammo
		}
		equal(g, name+"'s weapons are as told", maps.Equal(c.items, items), true)
	}
}
