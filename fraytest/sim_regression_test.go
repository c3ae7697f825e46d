package fraytest_test

import (
	"runtime"
	"testing"
	"weak"

	"github.com/fray/fray"
	"github.com/fray/fray/combat"
	"github.com/fray/fray/fraytest"
	"github.com/fray/fray/wire"
	"github.com/fray/fray/world"
)

func TestAPlayerWhoDiesOnTheMoveLiesWhereTheOthersSeeHim(t *testing.T) {
	s := newCarryScene(t, world.Config{}, fraytest.Config{})
	ann, bob := s.player("Ann", fray.Vec3{}), s.player("Bob", fray.Vec3{X: 2})
	s.must(s.w.Combat.Kill(bob.id))
	s.must(bob.client.MoveTo(fray.Vec3{X: 5})) // he has yet to hear of it
	s.settle()
	s.expectAt(bob, fray.Place{Pos: fray.Vec3{X: 2}})
	s.expectViews(ann, bob)
}

func TestAFrozenPlayerWhoTurnsAsHeIsKnockedOutLiesAsTheOthersSeeHim(t *testing.T) {
	s := newCarryScene(t, world.Config{}, fraytest.Config{})
	ann, bob := s.player("Ann", fray.Vec3{}), s.player("Bob", fray.Vec3{})
	s.must(s.w.SetFrozen(bob.id, true))
	s.settle()
	s.must(s.w.Carries.KnockOut(bob.id, 0))
	s.must(bob.client.Move(wire.Pose{Heading: 90}))
	s.settle()
	s.expectAt(bob, fray.Place{})
	s.expectViews(ann, bob)
}

func TestTheLastDamageDoesNotNameAnAttackerWhomAFilterKicked(t *testing.T) {
	s := newCarryScene(t, world.Config{}, fraytest.Config{})
	ann, bob := s.player("Ann", fray.Vec3{}), s.player("Bob", fray.Vec3{X: 1})
	s.w.Combat.Filter(func(h world.Hit) world.Verdict {
		s.must(s.w.Kick(h.Attacker, ""))
		return world.Keep()
	})
	s.must(ann.client.Claim(bob.id, combat.Fists, fray.Head))
	s.settle()
	last, _ := s.w.Combat.LastDamage(bob.id)
	if last.Health != 5 || !last.Attacker.IsZero() {
		t.Errorf("the last damage is %+v, want 5 by nobody", last)
	}
	fraytest.Expect(s.Harness, world.Hit(last))
}

func TestAFinishedSubtestDoesNotKeepItsHarness(t *testing.T) {
	var harness weak.Pointer[fraytest.Harness]
	var finished *testing.T // as package testing keeps a parallel one
	t.Run("game", func(t *testing.T) {
		harness, finished = weak.Make(newCarryScene(t, world.Config{}, fraytest.Config{}).Harness), t
	})
	runtime.GC()
	if harness.Value() != nil {
		t.Errorf("%s still holds its harness", finished.Name())
	}
}
