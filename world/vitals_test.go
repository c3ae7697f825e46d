package world_test

import (
	"testing"

	"github.com/fray/fray"
	"github.com/fray/fray/combat"
	"github.com/fray/fray/spawn"
	"github.com/fray/fray/world"
)

func (g *game) wantVitals(id fray.ID, health, armour float32) {
	g.t.Helper()
	equal(g, "vitals", [2]float32{g.get(id).Health, g.get(id).Armour}, [2]float32{health, armour})
	g.checkClients()
}

func TestASpawnOrdersVitalsGoOutWithTheGrantAndRespawnsHaveTheirOwn(t *testing.T) {
	g := newGame(t, world.Config{})
	ann := g.join(world.Newcomer{Name: "Ann"})
	g.ok(g.Spawns.Spawn(ann, spawn.Order{Health: 37, Armour: 5}), g.Input.RequestSpawn(ann))
	g.wantVitals(ann, 37, 5)
	equal(g, "phase", g.get(ann).Phase, spawn.Granted)
	equal(g, "vitals told", len(notices[world.VitalsNotice](g)), 1)
	g.ok(g.move(ann, 0))
	g.wantVitals(ann, 37, 5)
	g.ok(g.Spawns.Respawn(ann, nil))
	g.wantVitals(ann, 100, 0)
	g.ok(g.Spawns.SetRespawnVitals(ann, 0, 50), g.Spawns.Respawn(ann, nil))
	g.wantVitals(ann, 100, 50)
}

func TestAnNPCStartsEachLifeWithItsVitals(t *testing.T) {
	g := newGame(t, world.Config{})
	boss, err := g.NPCs.Create(world.NPC{Health: 180, Armour: 20})
	g.ok(err)
	g.wantVitals(boss, 180, 20)
	g.ok(g.Combat.Kill(boss), g.Spawns.Respawn(boss, nil))
	g.wantVitals(boss, 180, 20)
	g.ok(g.Spawns.SetRespawnVitals(boss, 10, 0), g.Spawns.Respawn(boss, nil))
	g.wantVitals(boss, 10, 0)
}

func TestVitalsAreRefusedAtTheOrderJustAsCombatWouldRefuseThem(t *testing.T) {
	for _, most := range []float32{0, 500} {
		for _, level := range []float32{-1, 200, 201, 500, 501} {
			g, ann, _ := duel(t, world.Config{Combat: combat.Config{MaxHealth: most}})
			cat := g.join(world.Newcomer{Name: "Cat"})
			_, created := g.NPCs.Create(world.NPC{Health: level})
			for _, err := range []error{created, g.Spawns.Spawn(cat, spawn.Order{Armour: level}), g.Spawns.SetRespawnVitals(ann, level, 0)} {
				equal(g, "accepted", err == nil, g.Combat.SetArmour(ann, level) == nil)
			}
		}
	}
}
