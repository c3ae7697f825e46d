// Package space finds what is near a point. A world keeps its characters, objects
// and zones in it, and streaming searches the same indexes.
package space

import (
	"math"
	"slices"

	"github.com/fray/fray"
	"github.com/fray/fray/internal/table"
)

// Scope is an interior and a virtual world. Only points in one scope are neighbours.
type Scope uint64

// ScopeOf returns the scope of a place.
func ScopeOf(p fray.Place) Scope { return Scope(p.Interior)<<32 | Scope(p.World) }

// Point is something in an index.
type Point struct {
	Pos   fray.Vec3
	Slot  uint32
	Scope Scope
}

// PointAt returns the point of a slot at a place.
func PointAt(slot uint32, p fray.Place) Point {
	return Point{Pos: p.Pos, Slot: slot, Scope: ScopeOf(p)}
}

// NoSlot is the slot of a centre that is not itself in the index.
const NoSlot = math.MaxUint32

const (
	// The widths of cells, in metres.
	finest, coarsest = 4, 1 << 30
	// idleMoves is how often each point may move, on average, before a grid that
	// nobody searches is no longer kept up. Filling it again costs one move each.
	idleMoves = 32
)

// Index holds one point for each of some slots. Moving a point takes constant
// time, and a search looks at about nine cells whatever its radius: there is a
// grid for each power of two, but only those in use are kept up.
//
// Results come in an order that depends only on the calls made. The zero value is empty.
type Index struct {
	points []Point // by slot; NoSlot marks a gap
	count  int
	grids  []*grid
	moved  []uint32 // the slots whose points the grids have yet to move
}

// Len returns the number of points.
func (x *Index) Len() int { return x.count }

// Has reports whether a slot has a point.
func (x *Index) Has(slot uint32) bool {
	return int(slot) < len(x.points) && x.points[slot].Slot == slot
}

// Point returns the point of a slot that has one.
func (x *Index) Point(slot uint32) Point { return x.points[slot] }

// Put adds the point of a slot, or moves it.
func (x *Index) Put(p Point) {
	if !x.Has(p.Slot) {
		x.add(p)
		return
	}
	x.points[p.Slot] = p
	if x.moved = append(x.moved, p.Slot); len(x.moved) > 2*x.count {
		x.catchUp()
	}
}

// catchUp passes the moves on to the grids. Moves come one at a time with a cold
// cache, so doing them together is much cheaper.
func (x *Index) catchUp() {
	for _, g := range x.grids {
		g.idle += len(x.moved)
		if g.current = g.current && g.idle <= idleMoves*(x.count+16); !g.current {
			g.idle = 0
			continue
		}
		for _, slot := range x.moved {
			if p := x.points[slot]; p.Slot == slot {
				g.move(p)
			}
		}
	}
	x.moved = x.moved[:0]
}

func (x *Index) add(p Point) {
	known := len(x.points)
	x.points = table.Reach(x.points, int(p.Slot))
	for i := known; i < len(x.points); i++ {
		x.points[i].Slot = NoSlot
	}
	x.points[p.Slot] = p
	x.count++
	for _, g := range x.grids {
		if g.current = g.current && x.count <= len(g.buckets); g.current {
			g.add(p)
		}
	}
}

// Remove takes out the point of a slot, if it has one.
func (x *Index) Remove(slot uint32) {
	if x.count == 0 || !x.Has(slot) {
		return
	}
	x.points[slot].Slot = NoSlot
	x.count--
	for _, g := range x.grids {
		if g.current {
			g.remove(slot)
		}
	}
}

// Near appends to found every point within a radius of centre, other than that of its slot.
func (x *Index) Near(found []Neighbour, centre Point, radius float32) []Neighbour {
	for bucket := range x.buckets(centre, radius) {
		found = within(found, bucket, centre, radius*radius)
	}
	return found
}

// Around appends to found the points of centre's scope that may be within a radius
// of it, seen from above: all that are, and some that are not.
func (x *Index) Around(found []Point, centre Point, radius float32) []Point {
	reach := padded(radius)
	for bucket := range x.buckets(centre, radius) {
		for i := range bucket {
			p := &bucket[i]
			if p.Scope == centre.Scope && apart(p.Pos.X, centre.Pos.X) <= reach && apart(p.Pos.Y, centre.Pos.Y) <= reach {
				found = append(found, *p)
			}
		}
	}
	return found
}

// Sorted returns the points within a radius of centre, nearest first, and of two
// that are as near, the lower slot. Distances are those of [fray.Vec3.Dist].
func (x *Index) Sorted(centre fray.Place, radius float32) []Neighbour {
	var few [32]Point
	var found []Neighbour
	for _, p := range x.Around(few[:0], PointAt(NoSlot, centre), radius) {
		if d := p.Pos.Dist(centre.Pos); d <= radius {
			found = append(found, NewNeighbour(p.Slot, d*d))
		}
	}
	slices.Sort(found)
	return found
}

func apart(a, b float32) float64 { return math.Abs(float64(a) - float64(b)) }

// padded allows for the rounding of a distance that is reckoned in 32 bits.
func padded(radius float32) float64 { return float64(radius) * (1 + 1e-5) }

// gridFor returns the finest grid whose cells are as wide as a radius.
func (x *Index) gridFor(radius float32) *grid {
	if len(x.moved) > 0 {
		x.catchUp()
	}
	width := float32(finest)
	for width < radius && width < coarsest {
		width *= 2
	}
	i := slices.IndexFunc(x.grids, func(g *grid) bool { return g.width == width })
	if i < 0 {
		i, x.grids = len(x.grids), append(x.grids, &grid{width: width, perMetre: 1 / float64(width)})
	}
	g := x.grids[i]
	if g.idle = 0; !g.current {
		g.fill(x.points, x.count)
	}
	return g
}

// buckets yields, once each, the buckets that can hold a point within a radius of centre.
func (x *Index) buckets(centre Point, radius float32) func(yield func([]Point) bool) {
	return func(yield func([]Point) bool) {
		if x.count == 0 {
			return
		}
		g, reach := x.gridFor(radius), padded(radius)
		west, columns := g.span(centre.Pos.X, reach)
		south, rows := g.span(centre.Pos.Y, reach)
		for row := range rows {
			for column := range columns {
				if bucket := g.buckets[g.bucket(west+column, south+row, centre.Scope)]; len(bucket) > 0 && !yield(bucket) {
					return
				}
			}
		}
	}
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
