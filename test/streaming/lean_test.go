package streaming_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/carry"
	"github.com/fray/fray/combat"
	"github.com/fray/fray/fraytest"
	"github.com/fray/fray/server"
	"github.com/fray/fray/spawn"
	"github.com/fray/fray/test/check"
	"github.com/fray/fray/wire"
	"github.com/fray/fray/world"
)

// offLine returns how far p is from the line through a and b.
func offLine(p, a, b fray.Vec3) float32 {
	way, to := b.Sub(a).Scale(1/a.Dist(b)), p.Sub(a)
	return to.Sub(way.Scale(to.X*way.X + to.Y*way.Y + to.Z*way.Z)).Len()
}

func TestAMovingCharacterIsWithin2CentimetresAndItsLastPoseIsExact(t *testing.T) {
	for name, network := range map[string]fraytest.Network{"perfect": {}, "dreadful": dreadful, "far": {Delay: 1500 * time.Millisecond}} {
		for _, rate := range []int{10, 30, 240} {
			t.Run(fmt.Sprint(name, rate), func(t *testing.T) {
				s, random := newScene(t, server.Config{TickRate: rate}), rand.New(rand.NewPCG(1, 2))
				point := func() fray.Vec3 {
					return fray.Vec3{X: random.Float32() - 0.5, Y: random.Float32() - 0.5, Z: float32(random.IntN(2)) * (random.Float32() - 0.5)}.Scale(200)
				}
				type walk struct{ from, to fray.Vec3 }
				var ids []fray.ID
				walks := map[fray.ID]walk{}
				for range 20 {
					w := walk{point(), point()}
					ids = append(ids, s.npc(w.from))
					walks[ids[len(ids)-1]] = w
				}
				s.Advance(time.Second)
				s.ann.SetNetwork(network)
				for i, id := range ids {
					s.ok(s.World.NPCs.Walk(id, walks[id].to, 0.1+float32(i*i)/3)) // up to 120 m/s
				}
				for end := s.Now().Add(6 * time.Second); s.Now().Before(end); s.Step() {
					for _, id := range ids {
						seen, w := s.seen(id).Place, walks[id]
						if off := offLine(seen.Pos, w.from, w.to); off > 0.02 {
							t.Fatalf("%v is drawn %v m off its way", id, off)
						}
						// It turns from where it stood during its first stride.
						if off := turnBetween(seen.Heading, s.truth(id).Place.Heading); off > 1.5 && s.Now().Add(3*time.Second).After(end) {
							t.Fatalf("%v faces %v degrees off", id, off)
						}
					}
				}
				for _, id := range ids {
					s.ok(s.World.NPCs.Halt(id))
				}
				s.Advance(3 * time.Second)
				for _, id := range ids {
					check.Equal(t, "the last place", s.seen(id).Place, s.truth(id).Place)
				}
			})
		}
	}
}

func TestAPoseIsRightAtTheEdgeOfAVastWorld(t *testing.T) {
	const far = 1e18
	for _, x := range []float32{-99_999, 300_000, 2e6, far} {
		bounds := fray.Bounds{Min: fray.Vec3{X: -far, Y: -100, Z: -1}, Max: fray.Vec3{X: far, Y: 100, Z: 1}}
		h := check.Serve(t, world.Config{Bounds: bounds}, fraytest.Config{})
		s := &scene{h, t, h.Spawn("Ann", fray.Vec3{X: x})}
		guard := s.npc(fray.Vec3{X: x})
		s.ok(s.World.NPCs.Walk(guard, fray.Vec3{X: x, Y: 100}, 3))
		s.Advance(2 * time.Second)
		if seen := s.seen(guard).Place.Pos; seen.Dist(fray.Vec3{X: x, Y: 5.7}) > 0.02 {
			t.Errorf("at %v the guard is drawn at %v", x, seen)
		}
	}
}

func TestACharacterThatHasStoppedCostsNothingAndARunnerFiveBytes(t *testing.T) {
	s := newScene(t, server.Config{})
	s.npc(fray.Vec3{})
	s.Advance(17 * time.Second) // from here on the time takes three bytes
	alone := s.bytesPerTick(30)
	var crowd []fray.ID
	for i := range 100 {
		crowd = append(crowd, s.npc(fray.Vec3{X: float32(i)}))
		s.ok(s.World.NPCs.Walk(crowd[i], fray.Vec3{X: float32(i), Y: 20}, 5))
	}
	s.Advance(2 * time.Second)
	const longerLengths = 2
	check.Equal(t, "bytes for 100 runners", s.bytesPerTick(30)-alone, 500+longerLengths)
	s.ann.SetNetwork(dreadful)
	s.Advance(4 * time.Second)
	s.ann.SetNetwork(fraytest.Network{})
	s.Advance(time.Second)
	check.Equal(t, "bytes for 100 who stand", s.bytesPerTick(300)-alone, 0)
}

func TestTheWeaponAndTheExtraBytesChangeWithoutDisturbingAnExactPose(t *testing.T) {
	s, pos := newScene(t, server.Config{}), fray.Vec3{X: 1.003, Y: 2.007}
	guard := s.npc(pos)
	s.Advance(time.Second)
	still := s.bytesPerTick(10)
	aim := byte(0)
	stop := s.World.EveryTick(func(time.Duration) { aim++; s.ok(s.World.NPCs.SetPose(guard, combat.Bow, []byte{aim})) })
	check.Equal(t, "bytes for one extra byte", s.bytesPerTick(10)-still, 6)
	s.ann.SetNetwork(dreadful)
	for range 60 {
		s.Step()
		check.Equal(t, "the position", s.seen(guard).Place.Pos, pos)
	}
	stop()
	s.ok(s.World.NPCs.Walk(guard, fray.Vec3{X: 100}, 5), s.World.NPCs.SetPose(guard, combat.Rifle, []byte("run")))
	s.Advance(2 * time.Second)
	check.Equal(t, "the gear of one who runs", []any{s.seen(guard).Weapon, string(s.seen(guard).Extra)}, []any{combat.Rifle, "run"})
}

func TestARespawnAndATeleportInOneTickEndAtTheTeleport(t *testing.T) {
	for _, network := range []fraytest.Network{{}, dreadful} {
		s := newScene(t, server.Config{})
		guard := s.npc(fray.Vec3{})
		s.Advance(time.Second)
		s.ann.SetNetwork(network)
		for i := range 20 {
			to := fray.Place{Pos: fray.Vec3{Y: float32(i)}}
			s.ok(s.World.Spawns.Respawn(guard, &spawn.Point{Pos: fray.Vec3{X: 50}}), s.World.Teleport(guard, to))
			s.Advance(2 * time.Second)
			check.Equal(t, "the place", s.seen(guard).Place, to)
		}
	}
}

func TestACharacterThatSetsOffDoesNotLeap(t *testing.T) {
	s := newScene(t, server.Config{})
	guard := s.npc(fray.Vec3{})
	s.Advance(5 * time.Second)
	s.ok(s.World.NPCs.Walk(guard, fray.Vec3{X: 100}, 6))
	for tick := 1; tick <= 10; tick++ {
		s.Step()
		// The view is three ticks behind.
		if want := (fray.Vec3{X: 0.2 * float32(max(tick-3, 0))}); s.seen(guard).Place.Pos.Dist(want) > 0.02 {
			t.Errorf("after %d ticks the guard is drawn at %v, want %v", tick, s.seen(guard).Place.Pos, want)
		}
	}
}

func TestARunnerWhoseLineHasJitterKeepsAnEvenPace(t *testing.T) {
	for name, c := range map[string]struct {
		old       bool
		clockRate float64
	}{"new client": {false, 1}, "released client": {true, 1}, "slow clock": {false, 0.99}, "fast clock": {false, 1.01}} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t, server.Config{})
			spawn := s.Spawn
			if c.old {
				spawn = s.spawnOld
			}
			bob := spawn("Bob", fray.Vec3{})
			bob.SetNetwork(fraytest.Network{Delay: 18 * time.Millisecond, Jitter: 30 * time.Millisecond})
			bob.SetClockRate(c.clockRate)
			start := s.Now()
			bob.OnStep = func(time.Time) { s.ok(bob.MoveTo(circle(fray.Vec3{}, s.Now().Sub(start)))) }
			s.Advance(2 * time.Second)
			// 70 s take the stamps of Bob's clock once round.
			if least, most := s.strides(2100, bob.ID()); least < 0.14 || most > 0.26 {
				t.Errorf("Bob's strides are from %v to %v m, want about 0.2", least, most)
			}
		})
	}
}

func TestEveryoneInACrowdGlides(t *testing.T) {
	for _, runners := range []int{200, 600} { // of the 600, a datagram holds fewer than a third
		s, random := newScene(t, server.Config{MaxInView: runners}), rand.New(rand.NewPCG(1, 2))
		var crowd []fray.ID
		for i := range runners {
			centre, start := fray.Vec3{X: random.Float32()*100 - 50, Y: random.Float32()*100 - 60}, s.World.Uptime()
			id, move := s.puppet(fmt.Sprint("Runner", i), centre)
			s.World.EveryTick(func(time.Duration) { move(circle(centre, s.World.Uptime()-start)) })
			crowd = append(crowd, id)
		}
		s.Advance(6 * time.Second)
		before := s.ann.Stats().DatagramsReceived
		if least, most := s.strides(150, crowd...); least < 0.14 || most > 0.26 {
			t.Errorf("the strides of %d are from %v to %v m, want about 0.2", runners, least, most)
		}
		check.Equal(t, "datagrams in 150 ticks", s.ann.Stats().DatagramsReceived-before, 150)
	}
}

func TestABodyIsDrawnWithItsCarrier(t *testing.T) {
	s := newScene(t, server.Config{})
	bob, body := s.Spawn("Bob", fray.Vec3{}), s.npc(fray.Vec3{X: 1})
	bob.SetNetwork(fraytest.Network{Delay: 18 * time.Millisecond, Jitter: 30 * time.Millisecond})
	s.ok(s.World.Carries.Start(carry.Order{Carrier: bob.ID(), Body: body}))
	s.Advance(4 * time.Second)
	for i := range 60 {
		s.ok(bob.MoveTo(fray.Vec3{Y: float32(i) * 0.07}))
		s.Step()
		check.Equal(t, "the body's place for Ann", s.seen(body).Place, s.seen(bob.ID()).Place)
		carried, _ := bob.Character(body)
		check.Equal(t, "the body's place for Bob", carried.Place, bob.Self().Place)
	}
}

func TestAClientWithoutLeanSnapshotsGetsWholeOnesAndSendsNoAcks(t *testing.T) {
	s := newScene(t, server.Config{})
	bob := s.spawnOld("Bob", fray.Vec3{})
	s.Advance(time.Second)
	before, drops := bob.Stats(), s.Server.Stats().Drops
	bob.DropNext(wire.KindLeanSnapshot)
	bob.DropNext(wire.KindAck)
	s.Advance(time.Second)
	check.Equal(t, "snapshots", bob.Stats().Snapshots-before.Snapshots, 30)
	peer, _ := s.Server.Peer(bob.ID())
	check.Equal(t, "loss", peer.Loss, 0)

	for range 2 { // the first is lost, if it is the first that Bob sends
		s.ok(bob.Send(&wire.Ack{}))
		s.Advance(time.Second)
	}
	check.Equal(t, "drops before an Ack", drops, nil)
	check.Equal(t, "drops after it", s.Server.Stats().Drops, map[string]uint64{"unexpected message": 1})
}

func TestALyingAckHarmsNobodyElse(t *testing.T) {
	s, random := newScene(t, server.Config{}), rand.New(rand.NewPCG(1, 2))
	bob, guard := s.Spawn("Bob", fray.Vec3{}), s.npc(fray.Vec3{})
	s.ok(s.World.NPCs.Walk(guard, fray.Vec3{X: 30}, 6))
	bob.OnStep = func(time.Time) {
		s.ok(bob.Send(&wire.Ack{Newest: uint16(random.IntN(400) - 100), Missed: random.Uint32()}))
	}
	s.Advance(7 * time.Second)
	check.Equal(t, "where Ann sees the guard", s.seen(guard).Place, s.truth(guard).Place)
}

func TestPeerShowsTheLossOnTheWayOut(t *testing.T) {
	s := newScene(t, server.Config{})
	s.npc(fray.Vec3{})
	s.ann.SetNetwork(fraytest.Network{Reorder: 0.3, Down: fraytest.Path{Loss: 0.2}, Up: fraytest.Path{Loss: 0.4}})
	s.Advance(2 * time.Minute)
	if peer, _ := s.Server.Peer(s.ann.ID()); peer.LossOut < 0.18 || peer.LossOut > 0.22 {
		t.Errorf("the loss is %v, want 0.2", peer.LossOut)
	}
}
