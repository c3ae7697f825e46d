// Package space finds the characters near a point.
package space

import (
	"math"
	"math/bits"
	"slices"

	"github.com/fray/fray"
)

// Scope is an interior and a virtual world. Only points in one scope are neighbours.
type Scope uint64

// ScopeOf returns the scope of a place.
func ScopeOf(p fray.Place) Scope { return Scope(p.Interior)<<32 | Scope(p.World) }

// Point is a character in a grid.
type Point struct {
	Pos   fray.Vec3
	Slot  uint32
	Scope Scope
}

// Grid is a spatial hash that is built anew each tick. Everyone moves each tick
// anyway, and building leaves the points of a cell side by side in memory.
type Grid struct {
	reach   float32 // also the width of a cell
	added   []Point
	buckets []uint32 // of each added point
	sorted  []Point
	starts  []uint32 // of each bucket in sorted, and its end
	shift   int
}

// NewGrid returns an empty grid for searches of one radius.
func NewGrid(reach float32) *Grid {
	g := &Grid{reach: reach}
	g.Build()
	return g
}

// Add notes a point for the next Build.
func (g *Grid) Add(p Point) { g.added = append(g.added, p) }

// Build replaces the grid's points by those added since the last Build.
func (g *Grid) Build() {
	size := bits.Len(uint(len(g.added))) + 1
	g.shift = 64 - size
	g.starts = resize(g.starts, 1<<size+1)
	g.buckets, g.sorted = resize(g.buckets, len(g.added)), resize(g.sorted, len(g.added))
	clear(g.starts)
	for i, p := range g.added {
		g.buckets[i] = g.bucket(g.cell(p.Pos.X), g.cell(p.Pos.Y), p.Scope)
		g.starts[g.buckets[i]]++
	}
	for i := 1; i < len(g.starts); i++ {
		g.starts[i] += g.starts[i-1]
	}
	// Filling each bucket from its end leaves starts at their beginnings.
	for i, p := range g.added {
		g.starts[g.buckets[i]]--
		g.sorted[g.starts[g.buckets[i]]] = p
	}
	g.added = g.added[:0]
}

func resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

func (g *Grid) cell(x float32) int64 { return int64(math.Floor(float64(x / g.reach))) }

func (g *Grid) bucket(x, y int64, scope Scope) uint32 {
	h := uint64(x)*0x9e3779b97f4a7c15 + uint64(y)*0xc2b2ae3d27d4eb4f + uint64(scope)*0x165667b19e3779f9
	return uint32((h ^ h>>29) * 0xbf58476d1ce4e5b9 >> g.shift)
}

// Near appends to found every point in reach of centre, other than centre itself.
func (g *Grid) Near(found []Neighbour, centre Point) []Neighbour {
	var seen [9]uint32
	n, cx, cy, most := 0, g.cell(centre.Pos.X), g.cell(centre.Pos.Y), g.reach*g.reach
	for x := cx - 1; x <= cx+1; x++ {
		for y := cy - 1; y <= cy+1; y++ {
			b := g.bucket(x, y, centre.Scope)
			if slices.Contains(seen[:n], b) {
				continue // two cells share the bucket
			}
			seen[n] = b
			n++
			found = within(found, g.sorted[g.starts[b]:g.starts[b+1]], centre, most)
		}
	}
	return found
}

// within appends the points whose squared distance from centre is at most most.
// Which ones are near cannot be predicted, so it writes each and counts those
// that are, which takes no branch.
func within(found []Neighbour, points []Point, centre Point, most float32) []Neighbour {
	n, limit := len(found), NewNeighbour(math.MaxUint32, most)
	found = slices.Grow(found, len(points))[:n+len(points)]
	for i := range points {
		p := &points[i]
		if p.Scope != centre.Scope || p.Slot == centre.Slot {
			continue
		}
		d := p.Pos.Sub(centre.Pos)
		near := NewNeighbour(p.Slot, d.X*d.X+d.Y*d.Y+d.Z*d.Z)
		if found[n] = near; near <= limit {
			n++
		}
	}
	return found[:n]
}
