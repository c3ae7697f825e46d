package world_test

import (
	"math"
	"strings"
	"testing"

	"github.com/fray/fray"
	"github.com/fray/fray/spawn"
	"github.com/fray/fray/world"
)

func (g *game) near(centre fray.Place, radius float32) string {
	var names []string
	for c := range g.Near(centre, radius) {
		names = append(names, c.Name)
	}
	return strings.Join(names, " ")
}

func TestNearYieldsThoseInTheWorldNearestFirst(t *testing.T) {
	g, ann, bob := duel(t, world.Config{})
	guard, cat := g.npc("Guard", 4), g.join(world.Newcomer{Name: "Cat"})
	equal(g, "all", g.near(at(3), 3), "Bob Guard Ann")
	equal(g, "close", g.near(at(3), 2.9), "Bob Guard")
	equal(g, "unbounded", g.near(at(-9e4), float32(math.Inf(1))), "Ann Bob Guard")

	g.ok(g.Spawns.Spawn(cat, spawn.Order{At: point(3)}), g.Input.RequestSpawn(cat))
	equal(g, "granted", g.near(at(3), 0), "")
	g.ok(g.move(cat, 3), g.hurt(guard, nobody, 1000), g.SetVirtualWorld(ann, 1), g.Spawns.Recall(bob))
	equal(g, "later", g.near(at(3), 9), "Cat Guard")
	equal(g, "elsewhere", g.near(fray.Place{World: 1}, 9), "Ann")
	g.ok(g.Kick(cat, ""), g.NPCs.Destroy(guard))
	equal(g, "gone", g.near(at(3), 9), "")
}

func TestABadQueryFindsNothing(t *testing.T) {
	g, _, _ := duel(t, world.Config{})
	nan, inf := float32(math.NaN()), float32(math.Inf(1))
	equal(g, "found", g.near(at(0), -1)+g.near(at(0), nan)+g.near(at(nan), 5)+g.near(at(inf), 5)+g.near(at(0), -inf), "")
}

func TestALoopOverAQueryMayChangeTheWorld(t *testing.T) {
	g, _, bob := duel(t, world.Config{})
	guard := g.npc("Guard", 3)
	g.npc("Last", 4)
	var names []string
	for c := range g.Near(at(0), 9) {
		if names = append(names, c.Name); c.Name == "Ann" {
			g.ok(g.Teleport(bob, at(50)), g.NPCs.Destroy(guard))
			g.Advance(0)
			g.npc("Newcomer", 3)
		}
	}
	equal(g, "characters", strings.Join(names, " "), "Ann Last")

	far, near, mid := g.create(world.ObjectOrder{Place: at(3)}), g.create(world.ObjectOrder{Place: at(1)}), g.create(world.ObjectOrder{Place: at(2)})
	g.wantObjects("before", g.Objects.Near(at(0), 3), near, mid, far)
	var visited []fray.ID
	for o := range g.Objects.Near(at(0), 3) {
		if visited = append(visited, o.ID); o.ID == near {
			g.ok(g.Objects.Destroy(mid))
			g.create(world.ObjectOrder{Place: at(2)})
		}
	}
	equal(g, "objects", len(visited), 2)
	equal(g, "the last", visited[1], far)
}

func TestChatNearReachesAPlayerWhoseFirstFrameIsOnItsWay(t *testing.T) {
	g := newGame(t, world.Config{})
	ann, bob := g.join(world.Newcomer{Name: "Ann"}), g.join(world.Newcomer{Name: "Bob"})
	for _, id := range []fray.ID{ann, bob} {
		g.ok(g.Spawns.Spawn(id, spawn.Order{At: point(1)}), g.Input.RequestSpawn(id))
	}
	g.ok(g.Spawns.Recall(bob))
	g.forget()
	g.ok(g.Chat.SendNear(at(0), 2, world.Line{Text: "hello"}))
	g.wantEffects("Chat to Ann")
}
