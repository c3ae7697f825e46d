package space

import (
	"math"
	"slices"

	"github.com/fray/fray/internal/table"
)

// grid sorts points into square cells. Its buckets form a square that repeats over
// the map, so cells that are near each other never share one. A bucket holds its
// points by value, which lets a search read memory in order.
type grid struct {
	width    float32
	perMetre float64
	side     int64 // of the square, a power of two
	buckets  [][]Point
	homes    []home // by slot

	current bool // it has every point of its index
	idle    int  // moves since the last search
}

// home is where a grid keeps a point.
type home struct{ bucket, index uint32 }

// fill replaces the grid's points, of which there are count.
func (g *grid) fill(points []Point, count int) {
	for g.side = max(g.side, 4); g.side*g.side < int64(count); {
		g.side *= 2
	}
	g.buckets = table.Reach(g.buckets, int(g.side*g.side)-1)
	for i := range g.buckets {
		g.buckets[i] = g.buckets[i][:0]
	}
	for _, p := range points {
		if p.Slot != NoSlot {
			g.add(p)
		}
	}
	g.current = true
}

func (g *grid) add(p Point) {
	b := g.bucketOf(p)
	g.homes = table.Reach(g.homes, int(p.Slot))
	g.homes[p.Slot] = home{b, uint32(len(g.buckets[b]))}
	g.buckets[b] = append(g.buckets[b], p)
}

func (g *grid) move(p Point) {
	if h := g.homes[p.Slot]; h.bucket == g.bucketOf(p) {
		g.buckets[h.bucket][h.index] = p
		return
	}
	g.remove(p.Slot)
	g.add(p)
}

func (g *grid) remove(slot uint32) {
	h := g.homes[slot]
	bucket := g.buckets[h.bucket]
	last := bucket[len(bucket)-1]
	bucket[h.index], g.homes[last.Slot] = last, h
	bucket = bucket[:len(bucket)-1]
	const kept = 128 // a crowd that has passed through gives its memory back
	if cap(bucket) > kept && len(bucket) < cap(bucket)/8 {
		bucket = slices.Clone(bucket)
	}
	g.buckets[h.bucket] = bucket
}

func (g *grid) cell(metres float64) int64 {
	const farthest = 1 << 60 // beyond it, the conversion would overflow
	cell := math.Floor(metres * g.perMetre)
	if math.Abs(cell) > farthest {
		return int64(math.Copysign(farthest, cell))
	}
	return int64(cell)
}

// span returns the first of the cells within reach of a coordinate, and how many
// of them have different buckets.
func (g *grid) span(centre float32, reach float64) (first, count int64) {
	first = g.cell(float64(centre) - reach)
	return first, min(g.cell(float64(centre)+reach)-first+1, g.side)
}

func (g *grid) bucketOf(p Point) uint32 {
	return g.bucket(g.cell(float64(p.Pos.X)), g.cell(float64(p.Pos.Y)), p.Scope)
}

// bucket shifts each scope by its own amount, as many may use the same map.
func (g *grid) bucket(column, row int64, scope Scope) uint32 {
	shift := uint64(scope^scope>>29) * 0x9e3779b97f4a7c15
	column, row = column+int64(shift>>48), row+int64(shift>>32)
	return uint32((row&(g.side-1))*g.side + column&(g.side-1))
}
