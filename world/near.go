package world

import (
	"iter"
	"slices"

	"github.com/fray/fray"
	"github.com/fray/fray/internal/space"
	"github.com/fray/fray/spawn"
)

// indexed lets package server search the world's own spatial indexes.
type indexed = space.Holder //nolint:unused // space.Of reaches it through World

// Near yields the characters in the world, alive or dead, within a radius of a
// place and in its interior and virtual world. The nearest come first, and of two
// that are as near, the lower slot.
//
// The loop may call anything. It goes through those who were near when it began,
// as they are when it reaches them, and skips any who have gone meanwhile. A radius
// that is negative, or a number that is NaN, finds nobody.
func (w *World) Near(centre fray.Place, radius float32) iter.Seq[Character] {
	return func(yield func(Character) bool) {
		for _, e := range w.entriesOf(space.Of(w).Characters.Sorted(centre, radius)) {
			if e.visible && isWithin(w.placeOf(e), centre, radius) && !yield(w.describe(e)) {
				return
			}
		}
	}
}

func isWithin(at, centre fray.Place, radius float32) bool {
	return at.Meets(centre) && at.Pos.Dist(centre.Pos) <= radius
}

func (w *World) entriesOf(found []space.Neighbour) []*entry {
	entries := make([]*entry, len(found))
	for i, n := range found {
		entries[i] = w.entries[n.Slot()]
	}
	return entries
}

// playersNear returns the players out of PreSpawn within a radius of a place, in
// the order of their slots.
func (w *World) playersNear(centre fray.Place, radius float32) []*entry {
	found := append(space.Of(w).Characters.Sorted(centre, radius), w.unseen.Sorted(centre, radius)...)
	players := slices.DeleteFunc(w.entriesOf(found), func(e *entry) bool { return e.kind != fray.Player })
	slices.SortFunc(players, func(a, b *entry) int { return int(a.id.Slot) - int(b.id.Slot) })
	return players
}

// locate brings the spatial indexes and the zones in line with a character who is at a
// place. It follows each change of their place, or of whether they can be seen.
func (w *World) locate(e *entry, at fray.Place) {
	seen, point := &space.Of(w).Characters, space.PointAt(e.id.Slot, at)
	switch {
	case e.visible:
		seen.Put(point)
		w.zones.Moved(point.Slot, false)
		w.unseen.Remove(point.Slot)
	case e.phase == spawn.PreSpawn || e.leaving:
		seen.Remove(point.Slot)
		w.unseen.Remove(point.Slot)
	default:
		seen.Remove(point.Slot)
		w.unseen.Put(point)
	}
}
