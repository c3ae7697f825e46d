package streaming_test

import (
	"math"
	"testing"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/client"
	"github.com/fray/fray/fraytest"
	"github.com/fray/fray/server"
	"github.com/fray/fray/spawn"
	"github.com/fray/fray/test/check"
	"github.com/fray/fray/wire"
	"github.com/fray/fray/world"
)

// dreadful is a network on which every sort of thing goes wrong.
var dreadful = fraytest.Network{Loss: 0.3, Duplicate: 0.1, Reorder: 0.2, Delay: 80 * time.Millisecond, Jitter: 60 * time.Millisecond}

// scene is a server with Ann, who watches from the origin.
type scene struct {
	*fraytest.Harness
	t   *testing.T
	ann *fraytest.Client
}

func newScene(t *testing.T, cfg server.Config) *scene {
	h := check.Serve(t, world.Config{}, fraytest.Config{Server: cfg})
	return &scene{h, t, h.Spawn("Ann", fray.Vec3{})}
}

func (s *scene) ok(errs ...error) {
	s.t.Helper()
	for _, err := range errs {
		check.NoError(s.t, err)
	}
}

// spawnOld adds a player whose client declares only what the first release had.
func (s *scene) spawnOld(name string, pos fray.Vec3) *fraytest.Client {
	c := s.Dial(client.Config{Name: name, Without: ^wire.CanCarry})
	s.RunUntil(name+" has joined", c.Joined)
	s.ok(s.World.Spawns.Spawn(c.ID(), spawn.Order{At: &spawn.Point{Pos: pos}}))
	s.WaitAlive(c)
	return c
}

func (s *scene) npc(pos fray.Vec3) fray.ID {
	id, err := s.World.NPCs.Create(world.NPC{Name: "Guard", Place: fray.Place{Pos: pos}})
	s.ok(err)
	return id
}

// puppet adds a player with no client, whom move puts where it is told.
func (s *scene) puppet(name string, pos fray.Vec3) (id fray.ID, move func(fray.Vec3)) {
	in := s.World.Input
	id, err := in.Join(world.Newcomer{Name: name})
	s.ok(err, s.World.Spawns.Spawn(id, spawn.Order{At: &spawn.Point{Pos: pos}}), in.RequestSpawn(id))
	move = func(to fray.Vec3) { s.ok(in.Move(world.Frame{Frame: spawn.Frame{Player: id, Warp: 1, Pos: to}})) }
	move(pos)
	return id, move
}

func (s *scene) truth(id fray.ID) world.Character {
	c, _ := s.World.Character(id)
	return c
}

func (s *scene) seen(id fray.ID) client.Character {
	s.t.Helper()
	c, ok := s.ann.Character(id)
	if !ok {
		s.t.Fatalf("Ann does not see %v", id)
	}
	return c
}

func sees(c *fraytest.Client, id fray.ID) bool {
	_, ok := c.Character(id)
	return ok
}

// bytesPerTick runs some ticks, and returns the mean that Ann received in one.
func (s *scene) bytesPerTick(ticks int) float64 {
	before := s.ann.Stats().BytesReceived
	for range ticks {
		s.Step()
	}
	return float64(s.ann.Stats().BytesReceived-before) / float64(ticks)
}

// strides runs some ticks, and returns the least and the most that Ann saw any of
// the characters move in one.
func (s *scene) strides(ticks int, ids ...fray.ID) (least, most float32) {
	least, last := math.MaxFloat32, map[fray.ID]fray.Vec3{}
	for range ticks {
		s.Step()
		for _, id := range ids {
			pos := s.seen(id).Place.Pos
			if from, ok := last[id]; ok {
				least, most = min(least, from.Dist(pos)), max(most, from.Dist(pos))
			}
			last[id] = pos
		}
	}
	return least, most
}

// circle returns where someone is who runs round a centre at 6 m/s, on a slope.
func circle(centre fray.Vec3, since time.Duration) fray.Vec3 {
	const radius, speed, slope = 10, 6, 0.1
	sin, cos := math.Sincos(since.Seconds() * speed / radius)
	return centre.Add(fray.Vec3{X: float32(sin * radius), Y: float32((1 - cos) * radius), Z: float32(sin * radius * slope)})
}

func turnBetween(a, b float32) float32 {
	turn := fray.NormalHeading(a-b+180) - 180
	return max(turn, -turn)
}
