package replica

import (
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/fray/fray/server/internal/space"
	"github.com/fray/fray/wire"
)

// leanHeader is the most that a lean snapshot adds to its changes.
const leanHeader = 2 + snapshotHeader

// owedChange is a change in the list that is being built.
type owedChange struct {
	tag uint32
	end uint32 // in the list; it starts where the one before ends
}

// leanSnapshot sends the poses that a client may not have: all of them if they
// fit, and otherwise the most urgent.
func (r *Replica) leanSnapshot(v *Viewer, line Line) {
	budget := line.Budget()
	if budget < leanHeader+wire.MaxSighting {
		return // the link is congested, and a later snapshot will be newer
	}
	s, lv := &r.snapshots, &v.lean
	list := r.listChanges(lv, v.mail.heard(line))
	room := line.Room()
	if leanHeader+len(list) > room && room < max(budget/2, leanHeader+wire.MaxSighting) {
		room = budget // reliable messages fill this tick's datagram, so take another
	}
	if leanHeader+len(list) > room {
		list = r.keepUrgent(lv, list, room-leanHeader)
	}
	v.clockSent, s.lean = r.now, wire.LeanSnapshot{Number: lv.acks.send(r.tick), Time: r.now, Changes: list}
	r.sendInPlace(line, &s.lean)
}

// listChanges returns a change for each character whose pose the client may not
// have, and notes them all as sent in the next snapshot.
func (r *Replica) listChanges(lv *leanView, heard receipt) wire.Changes {
	s := &r.snapshots
	list, owed := s.changes[:0], s.owed[:0]
	for tag := range lv.sights {
		sight := &lv.sights[tag]
		if sight.slot >= vacated {
			continue
		}
		if sight.stage != tracked {
			lv.learnArrival(tag, heard)
		}
		if got := sight.sent & lv.acks.got; got != 0 && sight.stage != arriving {
			sight.learn(lv.acks.tickOf(bits.TrailingZeros64(got)))
		}
		sight.sent <<= 1

		outline, age := &r.outlines[sight.slot], uint32(math.MaxUint32)
		if sight.stage == tracked {
			age = uint32(r.tick - sight.known)
		}
		if age <= uint32(outline.current) {
			sight.known = r.tick // the pose that the client has is this tick's too
			continue
		}
		form, gear := outline.formFor(age)
		list = append(binary.AppendUvarint(list, uint64(tag)), r.change(sight.slot, form, gear)...)
		owed = append(owed, owedChange{uint32(tag), uint32(len(list))})
		sight.sent |= 1
	}
	s.changes, s.owed = list, owed
	return list
}

// keepUrgent returns as many of the changes as fit in room. The nearer come
// first, and each rises with the snapshots that have passed it over.
func (r *Replica) keepUrgent(lv *leanView, list wire.Changes, room int) wire.Changes {
	s := &r.snapshots
	order := s.urgency[:0]
	for i, change := range s.owed {
		sight := &lv.sights[change.tag]
		sight.sent &^= 1
		waited := float32(bits.TrailingZeros64(sight.sent))
		if sight.sent == 0 {
			waited = 1e6 // so long that no weight may put it off any more
		}
		order = append(order, space.NewNeighbour(uint32(i), lv.remoteness[change.tag]/(waited*waited)))
	}
	// Sorting would cost a crowd's tick too much. The margin is for changes that
	// are longer than the mean.
	space.Nearest(order, max(len(order)*room/len(list)*7/8, 1))
	kept := s.urgent[:0]
	for _, n := range order {
		start, change := uint32(0), s.owed[n.Slot()]
		if n.Slot() > 0 {
			start = s.owed[n.Slot()-1].end
		}
		if bytes := list[start:change.end]; len(kept)+len(bytes) <= room {
			kept = append(kept, bytes...)
			lv.sights[change.tag].sent |= 1
		}
	}
	s.urgency, s.urgent = order, kept
	return kept
}
