package fraytest_test

import (
	"testing"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/fraytest"
	"github.com/fray/fray/server"
	"github.com/fray/fray/test/check"
	"github.com/fray/fray/wire"
	"github.com/fray/fray/world"
)

func annAtTenHertz(t *testing.T) (*fraytest.Harness, *fraytest.Client) {
	h := check.Serve(t, world.Config{}, fraytest.Config{Server: server.Config{TickRate: 10}})
	return h, h.Spawn("Ann", fray.Vec3{})
}

func TestAStalledServerReadsWhatQueuedOnceItWakes(t *testing.T) {
	h, ann := annAtTenHertz(t)
	sent, uptime := 0, h.World.Uptime()
	ann.OnStep = func(time.Time) {
		sent++
		check.NoError(t, ann.Send(&wire.Custom{Unreliable: true}))
	}
	h.StallServer(time.Second)
	h.Advance(time.Second)
	check.Equal(t, "the client's steps", sent, 10)
	check.Equal(t, "the world's time", h.World.Uptime(), uptime)
	check.Equal(t, "messages in the stall", len(fraytest.Events[world.Message](h)), 0)
	h.Step()
	check.Equal(t, "messages after it", len(fraytest.Events[world.Message](h)), 9) // the tenth has only now left
}

func TestAStalledClientReadsWhatQueuedOnceItWakes(t *testing.T) {
	h, ann := annAtTenHertz(t)
	bob, steps := h.Join("Bob"), 0
	ann.OnStep = func(time.Time) { steps++ }
	ann.Stall(time.Second)
	for range 10 {
		check.NoError(t, h.World.Broadcast(world.Message{Unreliable: true}))
		h.Step()
	}
	heard := func(c *fraytest.Client) int { return len(fraytest.Received[*wire.Custom](c)) }
	check.Equal(t, "Ann's steps, Ann's messages and Bob's", []int{steps, heard(ann), heard(bob)}, []int{0, 0, 10})
	h.Step()
	check.Equal(t, "Ann's steps and messages", []int{steps, heard(ann)}, []int{1, 10})
}

func TestAStallOfZeroEndsAStall(t *testing.T) {
	h, ann := annAtTenHertz(t)
	h.StallServer(time.Hour)
	ann.Stall(time.Hour)
	check.NoError(t, h.World.Broadcast(world.Message{}))
	h.Step()
	h.StallServer(0)
	ann.Stall(0)
	h.Step()
	check.Equal(t, "messages", len(fraytest.Received[*wire.Custom](ann)), 1)
}

func TestAClientsClockRunsAtItsRateAndNeverJumps(t *testing.T) {
	h, ann := annAtTenHertz(t)
	var stepped time.Time
	ann.OnStep = func(now time.Time) { stepped = now }
	check.Equal(t, "at first", ann.Now(), h.Now())
	for _, c := range []struct {
		rate  float64
		ahead time.Duration
	}{{1.25, time.Second}, {1, time.Second}, {0.5, -time.Second}} {
		ann.SetClockRate(c.rate)
		h.Advance(4 * time.Second)
		check.Equal(t, "the clock", ann.Now(), h.Now().Add(c.ahead))
		check.Equal(t, "OnStep's time", stepped, ann.Now())
	}
}

func TestAClientWithAFastClockTimesOutSooner(t *testing.T) {
	h, ann := annAtTenHertz(t)
	bob := h.Join("Bob")
	ann.SetClockRate(2)
	h.StallServer(time.Minute)
	h.Advance(6 * time.Second)
	if ann.Err() == nil || bob.Err() != nil {
		t.Errorf("after 6 s of silence Ann has %v and Bob %v, want a timeout for Ann alone", ann.Err(), bob.Err())
	}
}
