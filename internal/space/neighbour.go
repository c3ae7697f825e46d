package space

import "math"

// Neighbour is a slot and the square of its distance, packed so that the nearer
// of two is the lesser.
type Neighbour uint64

// NewNeighbour packs a slot with a square, which must not be negative.
func NewNeighbour(slot uint32, square float32) Neighbour {
	return Neighbour(math.Float32bits(square))<<32 | Neighbour(slot)
}

// Slot returns the slot.
func (n Neighbour) Slot() uint32 { return uint32(n) }

// Square returns the square of the distance.
func (n Neighbour) Square() float32 { return math.Float32frombits(uint32(n >> 32)) }

// Nearest reorders list so that its first k are the nearest, in no order. In a
// crowd that is several times cheaper than sorting.
func Nearest(list []Neighbour, k int) {
	for k > 0 && k < len(list) {
		last := len(list) - 1
		list[last/2], list[last] = list[last], list[last/2]
		pivot, split := list[last], 0
		for i, n := range list[:last] {
			// Swapping always, and counting only the lesser, needs no branch.
			list[i], list[split] = list[split], n
			if n < pivot {
				split++
			}
		}
		list[split], list[last] = pivot, list[split]
		if k <= split {
			list = list[:split]
		} else {
			list, k = list[split+1:], k-split-1
		}
	}
}
