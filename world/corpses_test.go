package world_test

import (
	"testing"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/carry"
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
