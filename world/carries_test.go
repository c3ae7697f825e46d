package world_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/carry"
	"github.com/fray/fray/combat"
	"github.com/fray/fray/spawn"
	"github.com/fray/fray/world"
)

// ahead is where a body lies that a carrier at the origin lets go of.
var ahead = fray.Place{Pos: fray.Vec3{Y: 1}}

func TestAKnockedOutPlayerCanTalkButNotMoveOrFight(t *testing.T) {
	g, ann, bob := duel(t, world.Config{})
	g.ok(g.Carries.KnockOut(ann, time.Second), g.Carries.KnockOut(ann, 2*time.Second), g.Input.Say(ann, "ow"))
	g.want("knock out Ann", "Ann said ow")
	g.refused(g.move(ann, 1), spawn.ErrHeld)
	g.refused(g.Input.Claim(punch(ann, bob)), combat.ErrRestrained)
	g.refused(g.Carries.MayAct(ann), carry.ErrKnockedOut)
	g.Advance(time.Second)
	g.forget()
	g.Advance(time.Second)
	g.ok(g.Carries.Wake(ann), g.move(ann, 1))
	g.want("wake Ann: woke")
}

func TestABlockingActivityRefusesAKnockOutUntilItEnds(t *testing.T) {
	g, ann, _ := duel(t, world.Config{})
	g.ok(g.Carries.Begin(ann, carry.Riding, 0))
	g.refused(g.Carries.KnockOut(ann, 0), carry.ErrBusy)
	g.ok(g.Carries.End(ann, carry.Riding), g.Carries.KnockOut(ann, 0))
}

func TestTheBodyGoesWithItsCarrierAtHisPace(t *testing.T) {
	g, ann, bob := duel(t, world.Config{})
	g.lift(ann, bob)
	g.ok(g.move(ann, 4), g.move(bob, 900))
	equal(g, "Bob's place", g.get(bob).Place, at(4))
	g.refused(g.move(ann, 6), fray.ErrTooFast)
	g.refused(g.Input.Claim(punch(ann, bob)), combat.ErrRestrained)
	late := g.frame(bob, 2)
	g.forget()
	g.ok(g.Input.PutDown(ann, &carry.Rest{Pos: fray.Vec3{X: 6}}))
	g.Advance(2 * time.Second)
	g.want("carry end: put down")
	g.refused(g.Input.Move(late), fray.ErrStale)
	equal(g, "Bob's rest", g.get(bob).Place, at(6))
	g.ok(g.move(ann, 25), g.move(bob, 7))
}

func TestEachInterruptionEndsTheCarryAndFreesBoth(t *testing.T) {
	type act func(*game, fray.ID) error
	begin := func(a carry.Activity) act {
		return func(g *game, id fray.ID) error { return g.Carries.Begin(id, a, 0) }
	}
	var (
		kill     act = func(g *game, id fray.ID) error { return g.hurt(id, nobody, 100) }
		blow     act = func(g *game, id fray.ID) error { return g.hurt(id, nobody, 1) }
		kick     act = func(g *game, id fray.ID) error { return g.Kick(id, "") }
		teleport act = func(g *game, id fray.ID) error { return g.Teleport(id, at(50)) }
		shift    act = func(g *game, id fray.ID) error { return g.SetVirtualWorld(id, 1) }
		respawn  act = func(g *game, id fray.ID) error { return g.Spawns.Respawn(id, point(50)) }
		recall   act = func(g *game, id fray.ID) error { return g.Spawns.Recall(id) }
		knockOut act = func(g *game, id fray.ID) error { return g.Carries.KnockOut(id, 0) }
		stop     act = func(g *game, id fray.ID) error { return g.Carries.Stop(carry.Stop{Who: id, Immediate: true}) }
	)
	// Ann carries Bob, who is knocked out.
	for _, c := range []struct {
		name, who string
		act       act
		rest      fray.Place
		events    []string
	}{
		{"death", "Ann", kill, ahead, []string{"hit Ann by nobody: 100", "carry end: carrier died", "death Ann by nobody"}},
		{"death", "Bob", kill, ahead, []string{"hit Bob by nobody: 100", "carry end: target died", "wake Bob: died", "death Bob by nobody"}},
		{"blow", "Ann", blow, ahead, []string{"hit Ann by nobody: 1", "carry end: hit"}},
		{"kick", "Ann", kick, ahead, []string{"carry end: carrier left", "leave Ann: kicked"}},
		{"kick", "Bob", kick, ahead, []string{"carry end: target left", "wake Bob: left", "leave Bob: kicked"}},
		{"teleport", "Ann", teleport, ahead, []string{"carry end: moved"}},
		{"teleport", "Bob", teleport, at(50), []string{"carry end: moved"}},
		{"world", "Ann", shift, ahead, []string{"carry end: moved"}},
		{"world", "Bob", shift, fray.Place{World: 1}, []string{"carry end: moved"}},
		{"respawn", "Ann", respawn, ahead, []string{"carry end: respawned"}},
		{"respawn", "Bob", respawn, at(50), []string{"carry end: respawned", "wake Bob: respawned"}},
		{"recall", "Ann", recall, ahead, []string{"carry end: respawned"}},
		{"recall", "Bob", recall, at(0), []string{"carry end: respawned", "wake Bob: respawned"}},
		{"knock-out", "Ann", knockOut, ahead, []string{"carry end: mode", "knock out Ann"}},
		{"stop", "Ann", stop, ahead, []string{"carry end: mode"}},
		{"stop", "Bob", stop, ahead, []string{"carry end: mode"}},
		{"mount", "Ann", begin(carry.Riding), ahead, []string{"carry end: mounted"}},
		{"mount", "Bob", begin(carry.Riding), ahead, []string{"carry end: mounted"}},
		{"cart", "Ann", begin(carry.InCart), ahead, []string{"carry end: cart"}},
		{"cart", "Bob", begin(carry.InCart), ahead, []string{"carry end: cart"}},
		{"flying", "Ann", begin(carry.Flying), ahead, []string{"carry end: flying"}},
		{"flying", "Bob", begin(carry.Flying), ahead, []string{"carry end: flying"}},
		{"dice", "Ann", begin(carry.Dicing), ahead, []string{"carry end: busy"}},
		{"dice", "Bob", begin(carry.Dicing), ahead, []string{"carry end: busy"}},
	} {
		t.Run(c.name+" of "+c.who, func(t *testing.T) {
			g, ann, bob := duel(t, world.Config{})
			g.ok(g.Carries.KnockOut(bob, 0))
			g.lift(ann, bob)
			world.On(g.World, func(e world.CarryEnd) {
				equal(g, "rest", e.Rest, c.rest)
				equal(g, "Bob's place", g.get(bob).Place, c.rest)
				equal(g, "still paired", g.get(ann).Carrying || g.get(bob).Carried, false)
			})
			g.ok(c.act(g, g.Named(c.who)))
			g.want(c.events...)
		})
	}
}

func TestWhatDoesNotEndACarry(t *testing.T) {
	g, ann, bob := duel(t, world.Config{})
	g.lift(ann, bob)
	g.ok(g.hurt(bob, nobody, 1), g.bleed(ann, nobody, 1), g.Carries.KnockOut(bob, 0), g.Carries.Wake(bob), g.SetFrozen(ann, true),
		g.Combat.Deal(combat.Damage{Victim: ann, Weapon: combat.Sword, Blocked: true}), g.SetVirtualWorld(ann, 0))
	g.Advance(time.Second)
	g.want("hit Bob by nobody: 1", "knock out Bob", "wake Bob: mode", "hit Ann by nobody: 0", "hit Ann by nobody: 1")
	equal(g, "carried", g.get(bob).Carried, true)
}

func TestACarryTimesOutAndAFailedGrabLeavesTheBody(t *testing.T) {
	g, ann, bob := duel(t, world.Config{Carry: carry.Config{LongestCarry: time.Minute}})
	g.ok(g.Carries.Start(carry.Order{Carrier: ann, Body: bob}), g.Input.FailGrab(ann))
	g.want("carry Bob by Ann", "carry end: failed")
	equal(g, "Bob's place", g.get(bob).Place, at(2))
	g.lift(ann, bob)
	g.Advance(57 * time.Second)
	g.want("carry end: timeout")
}

func TestTheBodyIsReleasedBeforeItsCarrierIsRemoved(t *testing.T) {
	g, ann, bob := duel(t, world.Config{})
	g.lift(ann, bob)
	g.ok(g.Kick(ann, ""))
	g.wantEffects("CarryEnd to Bob and viewers, also Ann", "Status to Bob and viewers", "Status to Ann and viewers",
		"Gone to viewers of Ann", "Drop to Ann", "Warp to Bob")
}

func TestANewcomerInACarriedPlayersSlotIsFree(t *testing.T) {
	g, ann, bob := duel(t, world.Config{})
	g.lift(ann, bob)
	g.ok(g.Input.Leave(bob, world.LeaveQuit))
	cy := g.player("Cy", 0)
	equal(g, "slot", cy.Slot, bob.Slot)
	g.ok(g.move(cy, 20), g.move(ann, 20))
	equal(g, "status", g.get(cy).Status, carry.Status{})
}

func TestAnOldClientCanOnlyBeKnockedOut(t *testing.T) {
	g, ann, _ := duel(t, world.Config{})
	old := g.enter(g.join(world.Newcomer{Name: "Old", NoCarry: true}), 1)
	g.refused(g.Carries.Start(carry.Order{Carrier: old, Body: ann}), carry.ErrUnsupported)
	g.refused(g.Carries.Start(carry.Order{Carrier: ann, Body: old}), carry.ErrUnsupported)
	g.ok(g.Carries.KnockOut(old, 0))
	g.refused(g.move(old, 3), spawn.ErrHeld)
}

// grabbing is a duel in which Bob lies knocked out and may be grabbed.
func grabbing(t *testing.T) (g *game, ann, bob fray.ID) {
	g, ann, bob = duel(t, world.Config{})
	g.ok(g.Carries.SetGrabRules(carry.GrabRules{Enabled: true}), g.Carries.KnockOut(bob, 0))
	g.forget()
	return g, ann, bob
}

func TestOfTwoGrabsOneWinsAndOnlyTheLoserIsTold(t *testing.T) {
	g, ann, bob := grabbing(t)
	cy := g.player("Cy", 1)
	g.ok(g.Input.Grab(ann, bob))
	g.forget()
	g.refused(g.Input.Grab(cy, bob), carry.ErrCarried)
	g.wantEffects("Refused to Cy")
	g.ok(g.Carries.MayAct(cy))
}

func TestADeniedGrabHasNoSentence(t *testing.T) {
	g, ann, bob := grabbing(t)
	remove := g.Carries.Approve(func(c carry.Carry) bool { return c.Body != bob })
	g.refused(g.Input.Grab(ann, bob), world.ErrDenied)
	equal(g, "refusal", notices[world.Refused](g)[0].Refusal, fray.Refusal{Reason: world.ErrDenied})
	remove()
	g.ok(g.Input.Grab(ann, bob))
}

func TestAGrabIsCheckedAgainAfterEachApproval(t *testing.T) {
	for reason, meddle := range map[fray.Reason]func(*game, carry.Carry) error{
		carry.ErrBusy:      func(g *game, c carry.Carry) error { return g.SetFrozen(c.Carrier, true) },
		carry.ErrNotDown:   func(g *game, c carry.Carry) error { return g.Carries.Wake(c.Body) },
		fray.ErrNotInWorld: func(g *game, c carry.Carry) error { return g.Kick(c.Carrier, "") },
		fray.ErrTooFar:     func(g *game, c carry.Carry) error { return g.Teleport(c.Body, at(50)) },
	} {
		g, ann, bob := grabbing(t)
		g.Carries.Approve(func(c carry.Carry) bool { g.ok(meddle(g, c)); return true })
		g.Carries.Approve(func(carry.Carry) bool { panic("asked about a grab that cannot happen") })
		g.refused(g.Input.Grab(ann, bob), reason)
	}
}

func TestAReportedLethalBlowEndsACarryAsADeathNotAsAHit(t *testing.T) {
	g, ann, bob := duel(t, world.Config{})
	g.lift(ann, bob)
	g.ok(g.fall(ann, 100))
	g.Advance(time.Second)
	g.want("hit Ann by nobody: 100", "carry end: carrier died", "death Ann by nobody")
}

func TestAKnockOutIsNoDeathAndLeavesHealthAsItIs(t *testing.T) {
	g, ann, _ := duel(t, world.Config{})
	g.ok(g.Combat.SetHealth(ann, 40), g.Carries.KnockOut(ann, 0))
	g.Advance(time.Minute)
	g.want("knock out Ann")
	c := g.get(ann)
	equal(g, "Ann", [3]any{c.KnockedOut, c.Alive(), c.Health}, [3]any{true, true, float32(40)})
}

func TestAMarkedFightKeepsOneFromCarryingButNotFromBeingCarried(t *testing.T) {
	g, ann, bob := duel(t, world.Config{})
	cy := g.player("Cy", 1)
	g.ok(g.hurt(bob, ann, 1))
	g.refused(g.Carries.Start(carry.Order{Carrier: ann, Body: cy}), carry.ErrBusy)
	g.ok(g.Carries.Start(carry.Order{Carrier: cy, Body: bob}))
}

func TestHandlersOfALeaveOrADestroyCanTellHowSomeoneStood(t *testing.T) {
	g, ann, bob := duel(t, world.Config{})
	wolf, lamb := g.npc("Wolf", 0), g.npc("Lamb", 0)
	g.ok(g.Carries.KnockOut(bob, time.Minute), g.Carries.KnockOut(lamb, 0))
	g.lift(ann, bob)
	g.lift(wolf, lamb)
	var got []string
	ask := func(id fray.ID) {
		p, leaving := g.Carries.Parting(id)
		got = append(got, fmt.Sprintln(g.names[id], leaving, p.KnockedOut, p.TimeLeft, p.Carrying, p.Carried, g.names[p.Carry.Carrier]))
		equal(g, "still restrained", g.get(id).Restrained() && leaving, false)
	}
	world.On(g.World, func(e world.Leave) { ask(e.Player) })
	world.On(g.World, func(e world.Destroy) { ask(e.Who) })
	ask(bob)
	g.ok(g.Input.Leave(bob, world.LeaveQuit), g.Kick(ann, ""), g.NPCs.Destroy(wolf), g.NPCs.Destroy(lamb))
	g.forget()
	equal(g, "answers", strings.Join(got, ""), `Bob false false 0s false false nobody
Bob true true 54s false true Ann
Ann true false 0s false false nobody
Wolf true false 0s true false Wolf
Lamb true true 0s false false nobody
`)
}
