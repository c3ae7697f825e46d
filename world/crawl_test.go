package world_test

import (
	"testing"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/carry"
	"github.com/fray/fray/combat"
	"github.com/fray/fray/spawn"
	"github.com/fray/fray/world"
)

func (g *game) crawl(id fray.ID, speed float32) error {
	return g.Carries.KnockOutWith(carry.KnockOutOrder{Who: id, Lasts: time.Minute, Crawl: speed})
}

// rise sends a frame from where id is, but for the height.
func (g *game) rise(id fray.ID, z float32) error {
	f := g.frame(id, g.get(id).Place.Pos.X)
	f.Pos.Z = z
	return g.Input.Move(f)
}

func TestACrawlersFramesAreJudgedAtThatPaceFromTheStartAndUsed(t *testing.T) {
	g, ann, _ := duel(t, world.Config{})
	running := g.frame(ann, 5)
	g.ok(g.crawl(ann, 1))
	g.refused(g.Input.Move(running), fray.ErrStale)
	deaf := g.frame(ann, 5)
	deaf.Pace = running.Pace
	g.refused(g.Input.Move(deaf), fray.ErrTooFast)
	for i := range 100 {
		g.Advance(100 * time.Millisecond)
		g.ok(g.move(ann, float32(i+1)/10))
	}
	equal(g, "place", g.get(ann).Place, at(10))
	g.refused(g.rise(ann, 1), fray.ErrTooFast)
	g.refused(g.Input.Shoot(combat.Shot{Attacker: ann, Life: 1}), combat.ErrRestrained)
	g.ok(g.Carries.Wake(ann), g.move(ann, 20))
}

func TestKnockingOutAgainChangesTheCrawlAndTheTimeAndTellsClients(t *testing.T) {
	g, ann, _ := duel(t, world.Config{})
	g.ok(g.Carries.KnockOut(ann, 0), g.crawl(ann, 1), g.move(ann, 1))
	g.Advance(time.Second)
	left, _ := g.Carries.TimeLeft(ann)
	equal(g, "time left", left, 59*time.Second)
	g.checkClients()
	g.ok(g.Carries.KnockOut(ann, 0))
	g.want("knock out Ann")
	g.refused(g.move(ann, 2), spawn.ErrHeld)
}

func TestACrawlerWhoIsFrozenOrCarriedDoesNotMove(t *testing.T) {
	g, ann, bob := duel(t, world.Config{})
	g.ok(g.crawl(bob, 1), g.SetFrozen(bob, true))
	g.refused(g.move(bob, 3), spawn.ErrHeld)
	g.ok(g.SetFrozen(bob, false))
	g.lift(ann, bob)
	g.ok(g.move(bob, 1))
	equal(g, "place", g.get(bob).Place, at(0))
	g.ok(g.Carries.Stop(carry.Stop{Who: ann, Immediate: true}))
	g.refused(g.move(bob, 5), fray.ErrTooFast)
}

func TestAnNPCCrawlsNoFasterThanItsKnockOutAllows(t *testing.T) {
	g := newGame(t, world.Config{})
	wolf := g.npc("Wolf", 0)
	g.ok(g.crawl(wolf, 0.625), g.NPCs.Walk(wolf, fray.Vec3{X: 8}, 9))
	g.Advance(12 * time.Second)
	g.want("knock out Wolf")
	g.Advance(time.Second)
	g.want("arrive Wolf")
}

func TestACarrierCannotLeapUntilTheBodyIsDown(t *testing.T) {
	g, ann, bob := duel(t, world.Config{})
	g.lift(ann, bob)
	g.ok(g.move(ann, 0))
	g.Advance(50 * time.Millisecond)
	g.refused(g.rise(ann, 1), fray.ErrTooFast)
	g.ok(g.rise(ann, 0.3), g.Carries.Stop(carry.Stop{Who: ann, Immediate: true}), g.rise(ann, 5))
}

func TestASettingLetsACarrierKeepTheBodyThroughAHit(t *testing.T) {
	g, ann, bob := duel(t, world.Config{Carry: carry.Config{KeepWhenHit: true}})
	g.lift(ann, bob)
	g.ok(g.hurt(ann, nobody, 10))
	g.want("hit Ann by nobody: 10")
}
