package world_test

import (
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/carry"
	"github.com/fray/fray/combat"
	"github.com/fray/fray/world"
)

func TestAFightThatLapsesDuringASilenceStillMakesOneLinger(t *testing.T) {
	fights := map[string]func(g *game, ann, bob fray.ID) error{
		"hit":     func(g *game, ann, bob fray.ID) error { return g.hurt(ann, bob, 1) },
		"hitting": func(g *game, ann, bob fray.ID) error { return g.hurt(bob, ann, 1) },
		"marked":  func(g *game, ann, _ fray.ID) error { return g.Carries.Begin(ann, carry.Fighting, time.Second) },
		"stabbed": stab,
	}
	for then, c := range map[string]struct {
		do      func(g *game, ann fray.ID) error
		lingers bool
	}{
		"silent":         {func(*game, fray.ID) error { return nil }, true},
		"heard":          {func(g *game, ann fray.ID) error { return g.move(ann, 0) }, false},
		"dead":           {func(g *game, ann fray.ID) error { return g.Combat.Kill(ann) }, false},
		"in a new life":  {func(g *game, ann fray.ID) error { return g.Spawns.Respawn(ann, nil) }, false},
		"let off by End": {func(g *game, ann fray.ID) error { return g.Carries.End(ann, carry.Fighting) }, false},
	} {
		for name, fight := range fights {
			t.Run(name+", then "+then, func(t *testing.T) {
				g, ann, bob := duel(t, world.Config{LingerTime: time.Minute})
				g.ok(fight(g, ann, bob), g.move(ann, 0))
				g.Advance(11 * time.Second)
				g.ok(c.do(g, ann), g.Input.Disconnect(ann, world.LeaveTimeout, 0))
				equal(g, "lingers", !slices.Contains(g.log, "leave Ann: timeout"), c.lingers)
			})
		}
	}
}

func TestQuittingIsNoEscapeFromAStealthKill(t *testing.T) {
	g, ann, bob := duel(t, world.Config{LingerTime: time.Minute})
	g.ok(stab(g, ann, bob), g.Input.Disconnect(ann, world.LeaveQuit, 0))
	equal(g, "away", g.get(ann).Away, true)
}

func stab(g *game, victim, attacker fray.ID) error {
	return errors.Join(g.Combat.Give(attacker, combat.Knife, 0),
		g.Input.ClaimStealth(combat.Claim{Attacker: attacker, Life: 1, Victim: victim, Weapon: combat.Knife}))
}
