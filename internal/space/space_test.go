package space_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/fray/fray"
	"github.com/fray/fray/internal/space"
)

func slotsOf(found []space.Neighbour) (slots []uint32) {
	for _, n := range found {
		slots = append(slots, n.Slot())
	}
	return slots
}

func TestAnIndexFindsWhatLookingAtEverythingFinds(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	place := func() fray.Place {
		at := func() float32 { return float32(random.IntN(300) - 150) }
		return fray.Place{Pos: fray.Vec3{X: at(), Y: at(), Z: at() / 5}, World: uint32(random.IntN(2))}
	}
	var index space.Index
	places := map[uint32]fray.Place{}
	// With few points cells share buckets, and many moves let a grid fall idle.
	for _, round := range []struct{ slots, moves int }{{1, 3}, {3, 3}, {400, 20}, {60, 20_000}, {600, 1}} {
		for range 40 {
			for range round.moves {
				if slot := uint32(random.IntN(round.slots)); random.IntN(8) == 0 {
					index.Remove(slot)
					delete(places, slot)
				} else {
					places[slot] = place()
					index.Put(space.PointAt(slot, places[slot]))
				}
			}
			centre, radius := place(), []float32{0, 2, 13, 32, 50, 220, math.MaxFloat32}[random.IntN(7)]
			var want []space.Neighbour
			for slot, p := range places {
				if d := p.Pos.Dist(centre.Pos); p.Meets(centre) && d <= radius {
					want = append(want, space.NewNeighbour(slot, d*d))
				}
			}
			slices.Sort(want)
			if got := index.Sorted(centre, radius); !slices.Equal(got, want) || index.Len() != len(places) {
				t.Fatalf("sorted within %v of %v: %v, want %v", radius, centre, slotsOf(got), slotsOf(want))
			}
			others := slices.DeleteFunc(slices.Sorted(slices.Values(slotsOf(want))), func(slot uint32) bool { return slot == 2 })
			if got := slices.Sorted(slices.Values(slotsOf(index.Near(nil, space.PointAt(2, centre), radius)))); !slices.Equal(got, others) {
				t.Fatalf("within %v of %v: %v, want %v", radius, centre, got, others)
			}
		}
	}
}

func TestAnIndexReachesTheEndsOfTheNumbers(t *testing.T) {
	var index space.Index
	for slot, x := range []float32{-math.MaxFloat32, 0, math.MaxFloat32} {
		at := fray.Place{Pos: fray.Vec3{X: x, Y: x}}
		index.Put(space.PointAt(uint32(slot), at))
		if got := slotsOf(index.Sorted(at, 1)); !slices.Equal(got, []uint32{uint32(slot)}) {
			t.Errorf("at %v: %v", x, got)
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
