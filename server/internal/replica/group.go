package replica

import (
	"cmp"
	"slices"

	"github.com/fray/fray"
	"github.com/fray/fray/wire"
	"github.com/fray/fray/world"
)

// applyToGroup owes each notice to those of a group who may have it.
func (r *Replica) applyToGroup(group *world.GroupNotice) {
	for _, each := range group.Notices {
		source := r.translate(&world.Effect{Notice: each})
		whole, ok := r.encode(source)
		if !ok {
			continue
		}
		n := &notice{source, whole}
		r.bodies.copies += len(group.To)
		if state, ok := each.(world.StateNotice); ok && !state.Of.IsZero() {
			r.oweIfListed(r.viewerOf(state.Of), group.To, n)
			for _, v := range r.viewersOf(state.Of) {
				r.oweIfListed(v, group.To, n)
			}
			continue
		}
		for _, id := range group.To {
			if v := r.viewerOf(id); v != nil {
				r.owe(v, n)
			}
		}
	}
}

func (r *Replica) oweIfListed(v *Viewer, listed []fray.ID, n *notice) {
	if v == nil {
		return
	}
	i, found := slices.BinarySearchFunc(listed, v.player.Slot, func(id fray.ID, slot uint32) int { return cmp.Compare(id.Slot, slot) })
	if found && listed[i] == v.player {
		r.owe(v, n)
	}
}

// appendState adds to entries the keys of a character or an object that a viewer may have.
func (r *Replica) appendState(entries []wire.Entry, v *Viewer, of fray.ID) []wire.Entry {
	for key, value := range r.world.State.All(of) {
		if r.world.State.Shows(v.player, of, key) {
			entries = append(entries, wire.Entry{Key: key, Value: value})
		}
	}
	return entries
}
