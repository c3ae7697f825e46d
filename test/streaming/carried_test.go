package streaming_test

import (
	"testing"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/carry"
	"github.com/fray/fray/fraytest"
	"github.com/fray/fray/server"
	"github.com/fray/fray/test/check"
	"github.com/fray/fray/world"
)

func TestABodyStaysBehindWhenItsCarriersPoseOvertakesTheEndOfTheCarry(t *testing.T) {
	s := newScene(t, server.Config{})
	old, carrier, body := s.spawnOld("Old", fray.Vec3{}), s.npc(fray.Vec3{X: 5}), s.npc(fray.Vec3{X: 6})
	s.ok(s.World.Carries.Start(carry.Order{Carrier: carrier, Body: body}))
	s.Advance(4 * time.Second)
	watchers := []*fraytest.Client{s.ann, old}
	for _, c := range watchers { // the news waits behind this, and snapshots do not
		c.SetNetwork(fraytest.Network{Delay: 150 * time.Millisecond})
		s.ok(s.World.Send(world.Message{Player: c.ID(), Data: make([]byte, 64<<10)}))
	}
	s.Step()
	away := fray.Place{Pos: fray.Vec3{X: 100}}
	s.ok(s.World.Carries.Stop(carry.Stop{Who: carrier, Immediate: true}), s.World.Teleport(carrier, away))
	overtaken := false
	for range 60 {
		s.Step()
		for _, c := range watchers {
			drawn, _ := c.Character(body)
			ahead, _ := c.Character(carrier)
			overtaken = overtaken || drawn.CarriedBy == carrier && ahead.Place == away
			if drawn.Place.Pos.X > 10 {
				t.Fatalf("the body is drawn at %v, where it never was", drawn.Place.Pos)
			}
		}
	}
	check.Equal(t, "the pose came first", overtaken, true)
}
