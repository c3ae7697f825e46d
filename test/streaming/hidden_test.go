package streaming_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/carry"
	"github.com/fray/fray/fraytest"
	"github.com/fray/fray/server"
	"github.com/fray/fray/spawn"
	"github.com/fray/fray/test/check"
	"github.com/fray/fray/wire"
	"github.com/fray/fray/world"
)

func TestACharacterHiddenAsItRespawnsDoesNotShowWhere(t *testing.T) {
	s := newScene(t, server.Config{})
	bob, cat := s.Spawn("Bob", fray.Vec3{X: 5}), s.Spawn("Cat", fray.Vec3{})
	s.Advance(time.Second)
	s.Reset()
	s.ok(s.World.Spawns.Respawn(bob.ID(), &spawn.Point{Pos: fray.Vec3{X: 50}}))
	s.ok(s.World.Views.SetWeight(s.ann.ID(), bob.ID(), world.Hidden))
	s.Advance(time.Second)
	check.Equal(t, "Ann sees Bob", sees(s.ann, bob.ID()), false)
	check.Equal(t, "the respawns that Ann and Cat heard of",
		[]int{len(fraytest.Received[*wire.PlayerSpawned](s.ann)), len(fraytest.Received[*wire.PlayerSpawned](cat))}, []int{0, 1})
}

func TestAHiddenBodyLeavesItsCarriersViewAsTheCarryEndsInACrowd(t *testing.T) {
	s := newScene(t, server.Config{})
	for i := range 120 {
		s.npc(fray.Vec3{Y: float32(i)})
	}
	body := s.npc(fray.Vec3{X: 1})
	s.ok(s.World.Views.SetWeight(s.ann.ID(), body, world.Hidden))
	for round := range 3 { // a search that happens to be due could hide the fault in one
		s.ok(s.World.Carries.Start(carry.Order{Carrier: s.ann.ID(), Body: body}))
		s.Advance(4 * time.Second)
		check.Equal(t, "Ann sees her load", sees(s.ann, body), true)
		s.ok(s.World.Carries.Stop(carry.Stop{Who: body, Immediate: true}))
		s.Step()
		check.Equal(t, fmt.Sprint("Ann sees the body after carry ", round), sees(s.ann, body), false)
	}
}
