package replica

import (
	"slices"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/internal/space"
	"github.com/fray/fray/wire"
)

const (
	// nearCount is how many characters are in every snapshot, however large the
	// crowd. At their largest they leave room for a few of the others.
	nearCount = 24
	// snapshotHeader is the most that a snapshot adds to its sightings.
	snapshotHeader    = 12
	keepaliveInterval = time.Second
)

// snapshotter is the memory in which each viewer's snapshot is built in turn.
type snapshotter struct {
	message   wire.Snapshot
	keepalive wire.ServerKeepalive
	sightings [wire.MaxDatagram + wire.MaxSighting]byte
	body      []byte
	slots     []uint32

	lean    wire.LeanSnapshot
	change  [1 + wire.MaxSighting]byte
	changes wire.Changes
	urgency []space.Neighbour
}

// sighting is a character's pose, encoded once for all who see it.
type sighting struct {
	bytes [wire.MaxSighting]byte
	size  uint8
}

// snapshot sends what a client gets of the poses in this tick.
func (r *Replica) snapshot(v *Viewer) {
	switch s := &r.snapshots; {
	case len(v.slots) > 0 && v.Lean() || v.objects.moving > 0:
		r.leanSnapshot(v)
	case len(v.slots) > 0:
		r.wholeSnapshot(v)
	case r.now >= v.clockSent+keepaliveInterval:
		v.clockSent, s.keepalive.Time = r.now, r.now
		r.sendInPlace(v, &s.keepalive)
	}
}

// wholeSnapshot sends the nearest characters, and as many of the others, in turn,
// as fit the datagram. On a congested link the nearest take half of it at most.
func (r *Replica) wholeSnapshot(v *Viewer) {
	budget := v.mail.line.Budget() - snapshotHeader
	if budget < 2*wire.MaxSighting {
		return
	}
	s, slots := &r.snapshots, r.unmistakable(v)
	list, near, nearRoom := wire.Sightings(s.sightings[:0]), 0, budget
	if budget < nearCount*wire.MaxSighting {
		nearRoom = budget / 2
	}
	for ; near < min(len(slots), nearCount) && len(list)+int(r.sighting(slots[near]).size) <= nearRoom; near++ {
		list = r.sighting(slots[near]).appendTo(list)
	}
	if far := slots[near:]; len(far) > 0 {
		room := v.mail.line.Room() - snapshotHeader
		if room < len(list)+4*wire.MaxSighting {
			room = budget // reliable messages fill this tick's datagram, so take another
		}
		for range far {
			if v.turn >= len(far) {
				v.turn = 0
			}
			pose := r.sighting(far[v.turn])
			if len(list)+int(pose.size) > room {
				break
			}
			list = pose.appendTo(list)
			v.turn++
		}
	}
	v.clockSent, s.message = r.now, wire.Snapshot{Time: r.now, Sightings: list}
	r.sendInPlace(v, &s.message)
}

// vanished is a character whose Vanish the client may not have yet.
type vanished struct {
	id   fray.ID
	told receipt
}

// unmistakable returns the slots in view, less those of which the client may still
// have an earlier holder. A sighting names only a slot and can overtake a Vanish,
// so it would move that holder.
func (r *Replica) unmistakable(v *Viewer) []uint32 {
	if len(v.vanished) == 0 {
		return v.slots
	}
	heard := v.mail.heard()
	v.vanished = slices.DeleteFunc(v.vanished, func(gone vanished) bool { return gone.told <= heard })
	s := &r.snapshots
	s.slots = append(s.slots[:0], v.slots...)
	for _, gone := range v.vanished {
		if r.entities[gone.id.Slot].id != gone.id {
			s.slots = without(s.slots, gone.id.Slot)
		}
	}
	return s.slots
}

// sendInPlace sends an unreliable message from memory that the next viewer reuses.
func (r *Replica) sendInPlace(v *Viewer, m wire.Message) {
	var err error
	if r.snapshots.body, err = wire.Append(r.snapshots.body[:0], m); err != nil {
		r.world.ReportError(err)
		return
	}
	v.mail.line.SendUnreliable(m.Kind(), r.snapshots.body)
}

// appendTo needs room in list for a whole sighting. Copying a fixed size takes a
// few instructions, where a varying one takes a call.
func (s *sighting) appendTo(list wire.Sightings) wire.Sightings {
	n := len(list)
	*(*[len(s.bytes)]byte)(list[n:][:len(s.bytes)]) = s.bytes
	return list[:n+int(s.size)]
}
