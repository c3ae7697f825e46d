package sim_test

// This file holds the model of movement: budgets, hold-ups, crawling and falling.

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/carry"
	"github.com/fray/fray/combat"
	"github.com/fray/fray/fraytest"
	"github.com/fray/fray/spawn"
	"github.com/fray/fray/world"
)

const (
	topSpeed     = 18
	moveBurst    = 1500 * time.Millisecond
	paceDeadline = 2 * time.Second
	maxOutage    = 5 * time.Second
	catchUp      = 1500 * time.Millisecond
	maxDrop      = 100
)

// flatGround is the lookup of the seeds that have one.
func flatGround(fray.Place) (float32, bool) { return 0, true }

// motion is what the model keeps about how a character has moved.
type motion struct {
	movedAt   time.Duration // on the world's clock
	pauses    []holdUp      // the times without a move that ended lately
	limit     float32       // of carrying or crawling, after the last tick
	limitedAt time.Duration
	fallen    float32 // since they last went down or were dropped
	corpse    fray.ID // a player's latest
}

// heldUp returns the most that a character's frames can have been held up.
func (k *motion) heldUp(s *sim, moved, mayHaveMoved, jumped bool) time.Duration {
	now := s.w.Uptime()
	k.pauses = slices.DeleteFunc(k.pauses, func(p holdUp) bool { return jumped || now-p.ended > catchUp })
	if gap := min(now-k.movedAt, maxOutage); (moved || mayHaveMoved) && !jumped {
		k.pauses = append(k.pauses, holdUp{now, gap + s.stalledSince(now-gap)})
	}
	if moved || jumped {
		k.movedAt = now
	}
	longest := s.stalledSince(now - catchUp)
	for _, p := range k.pauses {
		longest = max(longest, p.length)
	}
	return longest
}

// checkMotion returns the rule that a character's step in this tick breaks, if any.
// The step is zero if the host or a change of their standing may have moved them.
func (c *character) checkMotion(s *sim, actual *world.Character, step fray.Vec3, touched bool) (broken string) {
	k, now := &c.motion, s.w.Uptime()
	heldUp := k.heldUp(s, step != fray.Vec3{}, touched, c.jumpedAt == now)
	pace := actual.Crawl
	if actual.Carrying {
		pace = actual.Carry.Speed
	}
	if limit := 1.25 * pace; limit != k.limit || touched {
		k.limit, k.limitedAt = limit, now
	}
	if touched {
		k.fallen = 0
	}
	run, budget := fray.Vec3{X: step.X, Y: step.Y}.Len(), float32((moveBurst + heldUp).Seconds())
	lying, hasGround := actual.InWorld() && (c.dead || actual.Still()), s.worldCfg.Carry.Ground != nil
	switch {
	case actual.Carried:
	case lying && hasGround && actual.Place.Pos.Z > 0:
		return "those who lie are on the host's ground"
	case step == fray.Vec3{} || k.limitedAt == now:
	case lying:
		s.counts["fell"]++
		if k.fallen -= step.Z; run > 0 || step.Z > 0 || hasGround || k.fallen > maxDrop+0.01 {
			return "those who lie move only straight down, only so far, and only where the host knows no ground"
		}
		return c.checkCorpseFell(s, actual.Place, step)
	case run > topSpeed*budget+0.01:
		return fmt.Sprintf("nobody moves further than real time explains (%v m after %v)", run, heldUp)
	case actual.KnockedOut:
		if c.bot != nil && run > 0 {
			s.counts["crawled"]++
		}
		if run > k.limit*budget+0.01 {
			return "a crawler keeps to the crawl"
		}
	case actual.Carrying && c.bot != nil && now-k.limitedAt > paceDeadline+s.Server.TickInterval():
		// The second share of the limit is for a path that is longer than the step.
		if step.Z > 0.5+run+2*k.limit*float32(heldUp.Seconds()) {
			return "a carrier rises no faster than their pace"
		}
		if step.Z > 0 {
			s.counts["carrier rose"]++
		}
	}
	return ""
}

// checkCorpseFell checks the corpse of a player who has just come down to a place.
func (c *character) checkCorpseFell(s *sim, to fray.Place, step fray.Vec3) (broken string) {
	corpse, from := s.model.all[c.motion.corpse], to.Pos.Sub(step)
	if !c.dead || corpse == nil || corpse.gone || corpse.touched || corpse.pose.Place.Pos != from {
		return ""
	}
	for pose := range s.w.Poses() {
		if pose.ID == corpse.id && pose.Jumps > 0 {
			return "" // teleported, perhaps on the spot and in this tick, which the model has yet to see
		}
	}
	// The host may have put the player in another virtual world.
	if actual, _ := s.w.Character(corpse.id); actual.Place.Pos == from && actual.Place.Meets(to) && !actual.Carried && step.Z < 0 {
		return "a corpse falls with its player"
	}
	s.counts["corpse fell"]++
	return ""
}

// holdUp is a length of real time, and when it ended on the world's clock.
type holdUp struct{ ended, length time.Duration }

// stalledSince returns the time that the world's clock has skipped since t.
func (s *sim) stalledSince(t time.Duration) (skipped time.Duration) {
	for i, stall := range s.stalls {
		// A stall that comes soon after another makes up for both.
		if stall.ended >= t || (i+1 < len(s.stalls) && s.stalls[i+1].ended >= t && s.stalls[i+1].ended-stall.ended <= catchUp) {
			skipped += stall.length
		}
	}
	return skipped
}

// stallServer has the server stand still while the clients go on, each doing act.
func (s *sim) stallServer(d time.Duration, act func()) {
	s.counts["stalled server"]++
	s.note(fmt.Sprint("the server stalls for ", d))
	for _, b := range s.seats {
		if b != nil && d > time.Second {
			b.mendedAt = s.Now().Add(d) // it may give up on the server
		}
	}
	// The model needs to know of it by the time that its input is handled.
	const longestStep = 250 * time.Millisecond
	before, elapsed := s.w.Uptime(), d.Truncate(s.Server.TickInterval())+s.Server.TickInterval()
	if elapsed > longestStep {
		s.stalls = append(s.stalls, holdUp{before + longestStep, elapsed - longestStep})
	}
	s.StallServer(d)
	for s.w.Uptime() == before {
		act()
		s.Step()
	}
	s.model.checkTick()
	s.stopIfFailed()
}

// fall is a game's physics for a body that lies in the air, or now and then a cheat's.
func (b *bot) fall() {
	at := b.Self().Place.Pos
	switch {
	case at.Z < -1 || b.s.every(10*time.Second): // once it has begun, it tries to go on
		at.Z -= pick[float32](b.s, 30, 60, 150)
	case at.Z > 0.6: // less is within what the server overlooks, and so never corrects
		at.Z = max(at.Z-2, 0)
	}
	b.move(at)
}

// hop is a jump, in one frame. A carrier's is too fast.
func (b *bot) hop() {
	if at := b.Self().Place.Pos; at.Z < 4 {
		b.move(at.Add(fray.Vec3{Z: pick[float32](b.s, 0.4, 3, 4)}))
	}
}

// expectHoldUpsToCostNothing has everyone sprint, shoot and chat at their limits
// through a stall of the server, and then sprint through an outage of their own.
func (s *sim) expectHoldUpsToCostNothing() {
	const length = timeout * 3 / 4
	tick := s.Server.TickInterval()
	for c := range s.w.Players() {
		s.must(s.w.Combat.Give(c.ID, combat.Pistol, 100))
	}
	defer world.On(s.w, func(e world.Refused) {
		if errors.Is(&e.Refusal, fray.ErrTooFast) {
			s.failf("an honest player was refused after a hold-up: %+v", e)
		}
	})()
	pistol, _ := s.w.Combat.Weapon(combat.Pistol)
	var played time.Duration
	due := func(interval time.Duration) bool { return played/interval != (played+tick)/interval }
	sprint := func() {
		for b := range s.present {
			b.move(b.Self().Place.Pos.Add(fray.Vec3{Y: (topSpeed - 1) * float32(tick.Seconds())}))
		}
	}
	fight := func() {
		sprint()
		for b := range s.present {
			if due(pistol.Interval) {
				_ = b.Shoot(combat.Pistol, fray.Vec3{})
			}
			if due(time.Second / 2) {
				_ = b.Say("/nothing")
			}
		}
		played += tick
	}
	s.play(4 * time.Second) // every allowance is whole again
	for b := range s.present {
		for range 6 {
			_ = b.Say("/nothing") // of the burst of 8
		}
	}
	s.play(2 * tick)
	s.stallServer(length, fight)
	for _, network := range []fraytest.Network{{}, {Loss: 1}, {}} {
		for b := range s.present {
			b.SetNetwork(network)
		}
		for range length / tick {
			sprint()
			s.tick()
		}
	}
	s.counts["held up"]++
}

// expectBodiesToComeDown takes everyone into the air, and there kills them or knocks them out.
func (s *sim) expectBodiesToComeDown() {
	for b := range s.present {
		b.move(b.Self().Place.Pos.Add(fray.Vec3{Z: 6 - b.Self().Place.Pos.Z}))
	}
	s.play(time.Second)
	lying := map[*bot]fray.Life{}
	for b := range s.present {
		lying[b] = b.Self().Life
		if s.chance(0.5) {
			s.must(s.w.Carries.KnockOutWith(carry.KnockOutOrder{Who: b.ID(), Lasts: 5 * time.Second, Crawl: pick[float32](s, 0, 0, 1)}))
		} else {
			s.must(s.give(orders[2], b.ID())) // kill
		}
	}
	for range time.Second * 9 / 10 / s.Server.TickInterval() { // before anyone respawns
		for b := range s.present {
			b.move(b.Self().Place.Pos.Sub(fray.Vec3{Z: min(b.Self().Place.Pos.Z, 3)}))
		}
		s.tick()
	}
	for b := range s.present {
		s.must(b.checkKnockOut())
		c, _ := s.w.Character(b.ID())
		hangs := c.Place.Pos.Z > 0 && (s.worldCfg.Carry.Ground != nil || !b.released)
		if hangs && c.Phase != spawn.Granted && c.Life == lying[b] {
			s.failf("%s hangs in the air: %+v", b.name, c)
		}
	}
}

// checkKnockOut compares what a client knows of its knock-out with a world that is at rest.
func (b *bot) checkKnockOut() error {
	me, _ := b.s.w.Character(b.ID())
	left, timed := b.s.w.Carries.TimeLeft(me.ID)
	if b.released {
		me.Crawl, left, timed = 0, 0, false
	}
	if got, gotTimed := b.KnockOutLeft(); b.Self().Crawl != me.Crawl || gotTimed != timed || (got-left).Abs() > time.Second {
		return fmt.Errorf("the crawl is %v with %v left (timed: %t), want %v with %v (%t)", b.Self().Crawl, got, gotTimed, me.Crawl, left, timed)
	}
	return nil
}
