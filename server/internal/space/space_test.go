package space_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/fray/fray"
	"github.com/fray/fray/server/internal/space"
)

func TestTheGridFindsWhatLookingAtEveryoneFinds(t *testing.T) {
	const reach = 50
	random, grid := rand.New(rand.NewPCG(1, 2)), space.NewGrid(reach)
	// Few points make cells share buckets, and rebuilding must leave nothing over.
	for _, count := range []int{400, 1, 3, 0, 60} {
		points := make([]space.Point, count)
		for i := range points {
			at := func() float32 { return float32(random.IntN(300) - 150) }
			points[i] = space.Point{Pos: fray.Vec3{X: at(), Y: at(), Z: at() / 5}, Slot: uint32(i), Scope: space.Scope(i % 2)}
			grid.Add(points[i])
		}
		grid.Build()
		for _, centre := range points {
			var got, want []uint32
			for _, n := range grid.Near(nil, centre) {
				got = append(got, n.Slot())
			}
			for _, p := range points {
				if p != centre && p.Scope == centre.Scope && p.Pos.Dist(centre.Pos) <= reach {
					want = append(want, p.Slot)
				}
			}
			if slices.Sort(got); !slices.Equal(got, want) {
				t.Fatalf("near %+v of %d: %v, want %v", centre, count, got, want)
			}
		}
	}
}

func TestNearestPutsTheNearestFirst(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for size := range 40 {
		for k := range size + 1 {
			list := make([]space.Neighbour, size)
			for i := range list {
				list[i] = space.NewNeighbour(uint32(i), float32(random.IntN(8)))
			}
			want := slices.Sorted(slices.Values(list))[:k]
			space.Nearest(list, k)
			if got := slices.Sorted(slices.Values(list[:k])); !slices.Equal(got, want) {
				t.Fatalf("%d of %d: %v, want %v", k, size, got, want)
			}
		}
	}
}
