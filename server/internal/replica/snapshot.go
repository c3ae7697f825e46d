package replica

import (
	"time"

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
}

// sighting is a character's pose, encoded once for all who see it.
type sighting struct {
	bytes [wire.MaxSighting]byte
	size  uint8
}

// snapshot sends the nearest characters, and as many of the others, in turn, as
// fit the datagram.
func (r *Replica) snapshot(v *Viewer, line Line) {
	s, clock := &r.snapshots, r.world.Uptime()
	if len(v.slots) == 0 {
		if clock >= v.clockSent+keepaliveInterval {
			v.clockSent, s.keepalive.Time = clock, clock
			r.sendInPlace(line, &s.keepalive)
		}
		return
	}
	near := min(len(v.slots), nearCount)
	list := wire.Sightings(s.sightings[:0])
	for _, slot := range v.slots[:near] {
		list = r.poses[slot].appendTo(list)
	}
	if far := v.slots[near:]; len(far) > 0 {
		room, inAnother := line.Room()
		if room < snapshotHeader+len(list)+4*wire.MaxSighting {
			room = inAnother // reliable messages fill this tick's datagram
		}
		for range far {
			if v.turn >= len(far) {
				v.turn = 0
			}
			pose := &r.poses[far[v.turn]]
			if snapshotHeader+len(list)+int(pose.size) > room {
				break
			}
			list = pose.appendTo(list)
			v.turn++
		}
	}
	v.clockSent, s.message = clock, wire.Snapshot{Time: clock, Sightings: list}
	r.sendInPlace(line, &s.message)
}

// sendInPlace sends an unreliable message from memory that the next viewer reuses.
func (r *Replica) sendInPlace(line Line, m wire.Message) {
	var err error
	if r.snapshots.body, err = wire.Append(r.snapshots.body[:0], m); err != nil {
		r.world.ReportError(err)
		return
	}
	line.SendUnreliable(m.Kind(), r.snapshots.body)
}

// appendTo needs room in list for a whole sighting. Copying a fixed size takes a
// few instructions, where a varying one takes a call.
func (s *sighting) appendTo(list wire.Sightings) wire.Sightings {
	n := len(list)
	*(*[len(s.bytes)]byte)(list[n:][:len(s.bytes)]) = s.bytes
	return list[:n+int(s.size)]
}
