package server_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/test/workload"
	"github.com/fray/fray/world"
)

// BenchmarkObjects is BenchmarkTick's 1,000 players with objects strewn among them.
// The servers take turns tick by tick, so that a drift of the machine's speed hits all alike.
func BenchmarkObjects(b *testing.B) {
	const players = 1000
	scenes := []struct {
		name            string
		objects, moving int
		*crowdedServer
		ticks []time.Duration
		sent  uint64
	}{{name: "none"}, {name: "still", objects: 10_000}, {name: "moving", objects: 10_000, moving: 100}}
	for i := range scenes {
		s := &scenes[i]
		s.crowdedServer = newCrowdedServer(b, players, workload.Spread, false)
		if err := s.Post(func(w *world.World) { strew(w, s.objects, s.moving, float32(math.Sqrt(players))*workload.Spread) }); err != nil {
			b.Fatal(err)
		}
		for range 40 {
			s.stepClients(b)
			s.stepServer(b)
		}
		s.sent = s.Stats().BytesOut
	}
	for b.Loop() {
		for i := range scenes {
			s := &scenes[i]
			s.stepClients(b)
			start := time.Now()
			s.stepServer(b)
			s.ticks = append(s.ticks, time.Since(start))
		}
	}
	b.ReportMetric(0, "ns/op")
	for _, s := range scenes {
		slices.Sort(s.ticks)
		b.ReportMetric(float64(s.ticks[b.N/2])/players, "ns/player-"+s.name)
		b.ReportMetric(float64(s.Stats().BytesOut-s.sent)/float64(b.N*players), "B/player-"+s.name)
	}
	inView := 0
	for _, p := range scenes[1].players {
		inView += len(slices.Collect(p.Objects()))
	}
	b.ReportMetric(float64(inView)/players, "objects-in-view")
}

// strew puts objects in a square, and has some of them drive across it at 15 m/s.
func strew(w *world.World, objects, moving int, side float32) {
	random := rand.New(rand.NewPCG(1, 2))
	place := func() fray.Place {
		return fray.Place{Pos: fray.Vec3{X: random.Float32(), Y: random.Float32()}.Scale(side)}
	}
	for i := range objects {
		from, to := place(), place()
		id, err := w.Objects.Create(world.ObjectOrder{Place: from})
		if err == nil && i < moving {
			err = w.Objects.Move(id, to, time.Duration(from.Pos.Dist(to.Pos)/15*float32(time.Second)))
		}
		w.ReportError(err)
	}
}
