package streaming_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/fraytest"
	"github.com/fray/fray/server"
	"github.com/fray/fray/test/check"
)

// runners adds NPCs that run north from Ann's row for a minute.
func (s *scene) runners(n int) (ids []fray.ID) {
	for i := range n {
		id := s.npc(fray.Vec3{X: float32(i), Y: -90})
		s.ok(s.World.NPCs.Walk(id, fray.Vec3{X: float32(i), Y: 90}, runningSpeed))
		ids = append(ids, id)
	}
	return ids
}

const runningSpeed = 3

// delays runs for a time, and returns the most by which a client drew the first
// of the runners behind the world, and the most for any of them.
func (s *scene) delays(c *fraytest.Client, runners []fray.ID, d time.Duration) (nearest, worst time.Duration) {
	for end := s.Now().Add(d); s.Now().Before(end); s.Step() {
		for i, id := range runners {
			seen, _ := c.Character(id)
			behind := time.Duration(float64((s.truth(id).Place.Pos.Y-seen.Place.Pos.Y)/runningSpeed) * float64(time.Second))
			if worst = max(worst, behind); i == 0 {
				nearest = max(nearest, behind)
			}
		}
	}
	return nearest.Round(time.Millisecond), worst.Round(time.Millisecond)
}

func TestAClientOnANarrowLinkSeesThePresentWithin3Seconds(t *testing.T) {
	for _, c := range []struct {
		kilobits, inView int
		old              bool
		nearest, worst   time.Duration // the view's own 100 ms included
	}{
		{256, 100, false, 300 * time.Millisecond, 300 * time.Millisecond},
		{256, 100, true, 300 * time.Millisecond, 600 * time.Millisecond},
		{96, 100, false, 300 * time.Millisecond, 300 * time.Millisecond},
		// This link is only just too narrow, so its queue is noticed late and drained at once.
		{256, 200, false, 700 * time.Millisecond, 700 * time.Millisecond},
	} {
		t.Run(fmt.Sprintf("%d kbit, %d in view, released %t", c.kilobits, c.inView, c.old), func(t *testing.T) {
			s := newScene(t, server.Config{})
			watcher := s.ann
			if c.old {
				watcher = s.spawnOld("Old", fray.Vec3{})
			}
			runners := s.runners(c.inView - 1)
			s.Advance(2 * time.Second)
			watcher.SetNetwork(fraytest.Network{Down: fraytest.Path{Bandwidth: c.kilobits * 1000, Queue: 32 << 10}})
			s.Advance(3 * time.Second)
			nearest, worst := s.delays(watcher, runners, 30*time.Second)
			narrow, _ := s.Server.Peer(watcher.ID())
			t.Logf("worst delay of the nearest %v, of any %v; rate %d bytes a second", nearest, worst, narrow.Rate)
			if nearest >= c.nearest || worst >= c.worst {
				t.Errorf("want under %v and %v", c.nearest, c.worst)
			}

			watcher.SetNetwork(fraytest.Network{})
			s.Advance(15 * time.Second)
			cleared, _ := s.Server.Peer(watcher.ID())
			if cleared.Rate < 200_000 {
				t.Errorf("the rate is %d after the link has cleared", cleared.Rate)
			}
			s.ok(watcher.Err())
		})
	}
}

func TestPeerShowsALowerRateUnderCongestionButNotUnderRandomLoss(t *testing.T) {
	s := newScene(t, server.Config{})
	s.runners(200)
	s.Advance(2 * time.Second)
	rate := func(n fraytest.Network) int {
		s.ann.SetNetwork(n)
		s.Advance(10 * time.Second)
		peer, _ := s.Server.Peer(s.ann.ID())
		return peer.Rate
	}
	full := rate(fraytest.Network{})
	check.Equal(t, "the rate on bad Wi-Fi", rate(fraytest.Network{Loss: 0.2, Jitter: 50 * time.Millisecond}), full)
	if got := rate(fraytest.Network{Down: fraytest.Path{Bandwidth: 128_000}}); got < 8000 || got > 20_000 {
		t.Errorf("on a link of 16,000 bytes a second the rate is %d", got)
	}
}

func TestPeerShowsHowLongAClientHasBeenSilent(t *testing.T) {
	s := newScene(t, server.Config{})
	s.ann.Vanish()
	s.Advance(3 * time.Second)
	peer, _ := s.Server.Peer(s.ann.ID())
	check.Equal(t, "the silence", peer.Silence.Round(100*time.Millisecond), 3*time.Second)
}

func TestARouteThatGetsLongerUnderCongestionDoesNotKeepTheRateDown(t *testing.T) {
	for _, longer := range []time.Duration{35 * time.Millisecond, 50 * time.Millisecond, 70 * time.Millisecond, 120 * time.Millisecond} {
		s := newScene(t, server.Config{TickRate: 60})
		s.runners(200)
		s.Advance(2 * time.Second)
		s.ann.SetNetwork(fraytest.Network{Down: fraytest.Path{Bandwidth: 256_000}})
		s.Advance(10 * time.Second)
		s.ann.SetNetwork(fraytest.Network{Delay: longer})
		s.Advance(30 * time.Second)
		if peer, _ := s.Server.Peer(s.ann.ID()); peer.Rate < 200_000 {
			t.Errorf("on a clear route that is %v longer the rate is %d", longer, peer.Rate)
		}
	}
}
