package world_test

import (
	"testing"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/carry"
	"github.com/fray/fray/combat"
	"github.com/fray/fray/world"
)

// corpse kills a player and returns the first entity, which is his corpse.
func (g *game) corpse(of fray.ID) fray.ID {
	g.ok(g.Combat.Kill(of))
	g.want("death "+g.names[of]+" by nobody", "corpse "+g.names[of])
	return g.InSlot(uint32(g.MaxSlots()))
}

func TestACorpseStaysUntilItsTimeAfterTheRespawn(t *testing.T) {
	g, _, bob := duel(t, world.Config{CorpseTime: 10 * time.Second})
	c := g.get(g.corpse(bob))
	equal(g, "corpse", [3]any{c.Kind, c.Owner, c.Place}, [3]any{fray.Corpse, bob, at(2)})
	g.refused(g.hurt(c.ID, nobody, 1), fray.ErrDead)
	g.Advance(15*time.Second - 1)
	g.want()
	g.Advance(1)
	g.want("destroy Bob's corpse")
}

func TestACarriedCorpseOutlastsItsTime(t *testing.T) {
	g, ann, bob := duel(t, world.Config{CorpseTime: time.Second})
	corpse := g.corpse(bob)
	g.refused(g.Carries.Start(carry.Order{Carrier: ann, Body: bob}), fray.ErrDead)
	g.ok(g.Kick(bob, ""))
	g.lift(ann, corpse)
	g.Advance(time.Minute)
	g.want()
	g.ok(g.Input.PutDown(ann, nil))
	g.Advance(2 * time.Second)
	g.want("carry end: put down", "destroy Bob's corpse")
}

func TestTheOldestUncarriedCorpseMakesWay(t *testing.T) {
	g, ann, bob := duel(t, world.Config{CorpseTime: time.Hour, MaxCorpses: 2})
	cy, di := g.player("Cy", 0), g.player("Di", 0)
	g.lift(ann, g.corpse(bob))
	g.corpse(cy)
	g.ok(g.Combat.Kill(di))
	g.want("death Di by nobody", "destroy Cy's corpse", "corpse Di")
}

func TestDeathsInOneTickKeepToTheLimitOnCorpses(t *testing.T) {
	g, ann, bob := duel(t, world.Config{CorpseTime: time.Hour, MaxCorpses: 1})
	g.corpse(g.player("Cy", 0))
	g.ok(g.fall(ann, 100), g.fall(bob, 100))
	g.forget()
	g.Advance(time.Second)
	g.want("death Ann by nobody", "destroy Cy's corpse", "corpse Ann", "death Bob by nobody", "destroy Ann's corpse", "corpse Bob")
	equal(g, "corpses", g.Stats().Corpses, 1)
}

func TestADeathThatFindsNoSlotForItsCorpseEvictsNone(t *testing.T) {
	cfg := world.Config{CorpseTime: time.Hour, MaxCorpses: 1}
	cfg.Roster.MaxEntities = 2
	g, ann, bob := duel(t, cfg)
	corpse := g.corpse(bob)
	g.npc("Guard", 0)
	g.ok(g.Combat.Kill(ann))
	g.want("death Ann by nobody")
	equal(g, "whose corpse is left", g.get(corpse).Owner, bob)
}

func TestADeathLeavesNoCorpseWhileAllThatAreKeptAreCarried(t *testing.T) {
	g, ann, bob := duel(t, world.Config{CorpseTime: time.Hour, MaxCorpses: 1})
	cy := g.player("Cy", 0)
	g.lift(ann, g.corpse(bob))
	g.ok(g.Combat.Kill(cy))
	g.want("death Cy by nobody")
}

func TestACorpseStaysWhereItWasPutDownWhenItsPlayerRespawns(t *testing.T) {
	g, ann, bob := duel(t, world.Config{CorpseTime: time.Hour})
	corpse := g.corpse(bob)
	g.lift(ann, corpse)
	g.ok(g.Carries.Stop(carry.Stop{Who: corpse, At: &fray.Vec3{X: 7}, Immediate: true}), g.Spawns.Respawn(bob, point(50)), g.move(bob, 50))
	g.Advance(time.Minute)
	equal(g, "place", g.get(corpse).Place, at(7))
}

func TestAClaimOnACorpseIsRefusedAsDeadAndSpendsNothing(t *testing.T) {
	g, ann, bob := duel(t, world.Config{CorpseTime: time.Hour})
	claim := combat.Claim{Attacker: ann, Life: 1, Victim: g.corpse(bob), Weapon: combat.Pistol}
	g.ok(g.Combat.Give(ann, combat.Pistol, 1))
	for _, way := range []world.Way{world.Resolved, world.Reported} {
		g.ok(g.Input.SetWay(way))
		g.refused(g.Input.Claim(claim), fray.ErrDead)
		g.refused(g.Input.ClaimStealth(claim), fray.ErrDead)
	}
	equal(g, "rounds", g.Combat.Inventory(ann)[0].Ammo, 1)
}
