package replica

import (
	"encoding/binary"
	"math/bits"

	"github.com/fray/fray/internal/space"
	"github.com/fray/fray/wire"
)

// leanHeader is the most that a lean snapshot adds to its changes.
const leanHeader = 2 + snapshotHeader

// leanSnapshot sends the poses that a client may not have: all of them if they
// fit, and otherwise the most urgent.
func (r *Replica) leanSnapshot(v *Viewer) {
	budget := v.mail.line.Budget()
	if budget < leanHeader+wire.MaxSighting {
		return // the link is congested, and a later snapshot will be newer
	}
	s, lv := &r.snapshots, &v.lean
	list := r.listChanges(lv, v.mail.heard())
	room := v.mail.line.Room()
	if leanHeader+len(list) > room && room < max(budget/2, leanHeader+wire.MaxSighting) {
		room = budget // reliable messages fill this tick's datagram, so take another
	}
	if leanHeader+len(list) > room {
		list = r.keepUrgent(lv, len(list), room-leanHeader)
		if lv.cramped = true; !lv.ranked {
			v.wait = 0
		}
	}
	v.clockSent, s.lean = r.now, wire.LeanSnapshot{Number: lv.acks.send(r.tick), Time: r.now, Changes: list}
	r.sendInPlace(v, &s.lean)
}

// listChanges returns a change for each character whose pose the client may not
// have, and notes them all as sent in the next snapshot.
func (r *Replica) listChanges(lv *leanView, heard receipt) wire.Changes {
	list := r.snapshots.changes[:0]
	for tag := range lv.sights {
		sight := &lv.sights[tag]
		if sight.slot >= vacated {
			continue
		}
		if sight.stage == arriving {
			lv.learnArrival(tag, heard)
		}
		outline, age := r.outlineOf(sight.slot), sight.age(&lv.acks, r.tick)
		if sight.sent <<= 1; age <= uint16(outline.current) {
			sight.known = uint16(r.tick) // the pose that the client has is this tick's too
			continue
		}
		sight.known, sight.sent = uint16(r.tick)-age, sight.sent|1
		form, gear := outline.formFor(uint8(age))
		if !gear && outline.short[form] != 0 && tag < 0x80 {
			// Nearly every change is one of these, and so takes a single store.
			list = binary.LittleEndian.AppendUint64(list, outline.short[form]|uint64(tag))[:len(list)+shortSize(form)]
		} else {
			list = r.appendChange(list, tag, sight.slot, form, gear)
		}
	}
	r.snapshots.changes = list
	return list
}

// keepUrgent returns as many of the listed changes as fit in room, where all took
// some more bytes. The nearer come first, and each rises with the snapshots that
// have passed it over.
func (r *Replica) keepUrgent(lv *leanView, all, room int) wire.Changes {
	s := &r.snapshots
	order := s.urgency[:0]
	for tag := range lv.sights {
		sight := &lv.sights[tag]
		if sight.sent&1 == 0 {
			continue
		}
		sight.sent &^= 1
		waited := float32(bits.TrailingZeros64(sight.sent))
		if sight.sent == 0 {
			waited = 1e6 // so long that no weight may put it off any more
		}
		order = append(order, space.NewNeighbour(uint32(tag), lv.remoteness[tag]/(waited*waited)))
	}
	// Sorting would cost a crowd's tick too much. The margin is for changes that
	// are longer than the mean.
	space.Nearest(order, max(len(order)*room/all*7/8, 1))
	list := s.changes[:0]
	for _, n := range order {
		tag := int(n.Slot())
		sight := &lv.sights[tag]
		form, gear := r.outlineOf(sight.slot).formFor(uint8(uint16(r.tick) - sight.known))
		if longer := r.appendChange(list, tag, sight.slot, form, gear); len(longer) <= room {
			list, sight.sent = longer, sight.sent|1
		} else if len(list)+shortSize(wire.FormLevel) > room {
			break
		}
	}
	s.urgency = order
	return list
}
