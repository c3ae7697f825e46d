package world_test

import (
	"sync"
	"testing"

	"github.com/fray/fray"
	"github.com/fray/fray/carry"
	"github.com/fray/fray/combat"
	"github.com/fray/fray/spawn"
	"github.com/fray/fray/world"
)

func TestWorldsFromOneConfigTakeTheirOwnTurnsOnTheirOwnGoroutines(t *testing.T) {
	robin := spawn.RoundRobin(*point(0), *point(1), *point(2))
	cfg := world.Config{Spawn: spawn.Config{Policy: spawn.ByTeam(nil, robin)}}
	var all sync.WaitGroup
	for range 2 {
		g := newGame(t, cfg)
		ann := g.player("Ann", 9)
		all.Go(func() {
			for i := range 100 {
				equal(g, "error", g.Spawns.Respawn(ann, nil), nil)
				c, _ := g.Character(ann)
				equal(g, "place", c.Place, at(float32(i%3)))
			}
		})
	}
	all.Wait()
}

func TestAWorldKeepsNoSliceOrMapOfItsConfig(t *testing.T) {
	points := []spawn.Point{*point(1)}
	teams := map[fray.Team]spawn.Policy{fray.NoTeam: spawn.FarthestFromEnemies(points...)}
	cfg := world.Config{
		Spawn:  spawn.Config{Policy: spawn.ByTeam(teams, point(2))},
		Combat: combat.Config{Weapons: combat.DefaultWeapons()},
		Carry:  carry.Config{Activities: map[carry.Activity]carry.ActivityRule{"fishing": {}}},
	}
	g, ann, _ := duel(t, cfg)
	equal(g, "the config's activities", len(cfg.Carry.Activities), 1)
	clear(points)
	clear(teams)
	clear(cfg.Combat.Weapons)
	clear(cfg.Carry.Activities)
	equal(g, "point", g.Spawns.Preview(nobody), *point(1))
	rifle, _ := g.Combat.Weapon(combat.Rifle)
	equal(g, "the rifle", rifle.ID, combat.Rifle)
	g.ok(g.Carries.Begin(ann, "fishing", 0))
}
