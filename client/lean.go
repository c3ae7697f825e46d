package client

import (
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/wire"
)

// ackInterval is how often a client that sends no frames acknowledges snapshots.
const ackInterval = 100 * time.Millisecond

// snapshotMark says where a lean snapshot stands among the others.
type snapshotMark struct {
	time   time.Duration
	number uint16
}

// after goes by the time first, as the number wraps.
func (m snapshotMark) after(other snapshotMark) bool {
	return m.time > other.time || m.time == other.time && int16(m.number-other.number) > 0
}

// inbox knows which lean snapshots have come.
type inbox struct {
	newest snapshotMark
	missed uint32 // as in [wire.Ack]
	any    bool
	news   bool // since the last Ack
	sentAt time.Time

	snapshot wire.LeanSnapshot
	ack      wire.Ack
	ackBody  []byte
}

func (in *inbox) note(mark snapshotMark) {
	switch {
	case !in.any:
		in.newest, in.missed = mark, ^uint32(0)
	case mark.after(in.newest):
		// All between the two are missed. The last newest, and those before it, move up.
		gap := mark.number - in.newest.number
		in.newest, in.missed = mark, in.missed<<gap|(1<<(gap-1)-1)
	default:
		in.missed &^= 1 << (in.newest.number - 1 - mark.number)
	}
	in.any, in.news = true, true
}

// dueAck returns the body of an Ack, or nil. One goes with each frame, since that
// costs no datagram.
func (in *inbox) dueAck(now time.Time, withFrame bool) []byte {
	if !in.news || !withFrame && now.Sub(in.sentAt) < ackInterval {
		return nil
	}
	in.news, in.sentAt, in.ack = false, now, wire.Ack{Newest: in.newest.number, Missed: in.missed}
	in.ackBody, _ = wire.Append(in.ackBody[:0], &in.ack) // any two numbers can be encoded
	return in.ackBody
}

// lean reports whether the server sends lean snapshots.
func (c *Client) lean() bool { return c.Joined() && c.hello.Capabilities&wire.CanLean != 0 }

// seeLean takes a lean snapshot. For each character the newest one wins.
func (c *Client) seeLean(body []byte) {
	m := &c.inbox.snapshot
	if !c.lean() || wire.Decode(body, m) != nil {
		return
	}
	c.snapshots++
	c.clock.hear(c.now, m.Time)
	mark, previous := snapshotMark{m.Time, m.Number}, c.inbox.newest.time
	c.inbox.note(mark)
	unit, now := wire.AgeUnit(int(c.hello.TickRate)), c.clock.at(c.now)
	for change := range m.Changes.All() {
		o := c.view.tagged(change.Tag)
		if o == nil || !o.known.take(&change, mark) {
			continue
		}
		if change.Gear {
			o.setGear(&change.Pose)
		}
		// A respawn that came by the other lane may be newer than this snapshot.
		if change.Form != wire.FormGear && m.Time >= o.placedAt {
			age := time.Duration(change.Age) * unit
			s := sample{at: m.Time - age, age: age, pos: o.known.pos, heading: fray.NormalHeading(change.Pose.Heading)}
			o.glide(s, change.Form == wire.FormRest, arrival{
				now: now, viewDelay: c.hello.ViewDelay, unit: unit, sinceLast: max(m.Time-previous, c.TickInterval()),
			})
		}
	}
}

// knownPose is what the server knows a client to have of a character, and so what
// its next change builds on. Only lean snapshots set it.
type knownPose struct {
	from  snapshotMark // until the first, the time of the character's Appear
	any   bool
	pos   fray.Vec3
	jumps uint8
}

// take reports whether a change is news, and can be completed.
func (k *knownPose) take(change *wire.Change, mark snapshotMark) bool {
	whole := change.Form == wire.FormWhole || change.Form == wire.FormRest
	// What is older than the Appear is of the tag's last holder.
	if k.any && !mark.after(k.from) || !k.any && (!whole || mark.time < k.from.time) {
		return false
	}
	if k.from, k.any, k.pos = mark, true, change.Position(k.pos); whole {
		k.jumps = change.Jumps
	}
	return true
}
