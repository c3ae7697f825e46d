package replica

import (
	"bytes"
	"encoding/binary"
	"math"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/wire"
	"github.com/fray/fray/world"
)

const (
	// How many cells a character may have moved for a short form to be completed
	// rightly. Height counts double, as a stride has one bit less of it.
	stepReach   = 127
	strideReach = 1023
	// farthest is how far from the origin the short forms work, in metres.
	farthest = 1e6
	// history is how many ticks back a short form can build on.
	history = 64
)

// tickNumber counts a replica's ticks, and wraps.
type tickNumber uint32

// outline says, for any viewer, which form of a character's pose it needs. Every
// lean snapshot reads it, so it is kept small, and apart from the [motion].
//
// Each field is how many ticks old the pose that a client has may be.
type outline struct {
	current uint8 // for it to need nothing
	gear    uint8 // for it to have the weapon and the extra bytes
	placed  uint8 // for it to have the position and the heading
	// reach is the same for each short form to be completed rightly.
	reach [wire.FormWhole]uint8

	resting bool
	// short has the bytes of each short form without gear, as a little-endian number
	// whose lowest byte is left for a tag. It is 0 until a viewer needs it in a tick.
	short [wire.FormWhole]uint64
}

// motion is a character's pose, and what its past says about the next snapshots.
type motion struct {
	pose  wire.Pose
	extra [fray.MaxExtra]byte
	jumps uint8
	cell  wire.Cell

	madeAt, movedAt time.Duration // when its owner made the pose, and when it came
	// odometer has the cells travelled as of each of the latest ticks. It wraps.
	odometer [history]uint16
}

// encodings holds the longer forms of a pose, each encoded when a viewer first
// needs it in a tick.
type encodings struct {
	sighting sighting
	changes  [wire.FormGear + 1]sighting // all with gear, and without their tags
	ticks    [wire.FormGear + 2]tickNumber
}

// older is the age, one tick later, of the oldest pose that something holds for.
// It stops short of the history, so that a pose of that age is of no use.
func older(age uint8) uint8 { return min(age+1, history-1) }

// follow takes a pose of this tick, which was made some time late. anew says that
// nothing that a client has of it is of any use.
func (r *Replica) follow(m *motion, o *outline, pose *world.Pose, anew bool, late time.Duration) {
	now := r.now
	o.gear, o.placed, o.short = older(o.gear), older(o.placed), [len(o.short)]uint64{}
	if anew || pose.Weapon != m.pose.Weapon || !bytes.Equal(pose.Extra, m.pose.Extra) {
		o.gear, m.pose.Weapon, m.pose.Extra = 0, pose.Weapon, m.extra[:copy(m.extra[:], pose.Extra)]
	}
	travelled, climbed := uint16(0), false
	switch at := pose.Place; {
	case anew || at.Pos != m.pose.Pos || at.Heading != m.pose.Heading:
		travelled, climbed = m.moveTo(at.Pos, anew)
		m.pose.Heading, m.jumps = at.Heading, pose.Jumps
		m.madeAt, m.movedAt = now-late, now
		o.placed, o.resting = 0, false
	case !o.resting && now-m.movedAt > r.viewDelay:
		o.placed, o.resting = 0, true
	}
	o.current = min(o.gear, o.placed)

	total := m.odometer[(r.tick-1)%history] + travelled
	m.odometer[r.tick%history] = total
	within := func(age uint8, reach uint16) uint8 {
		for age = older(age); total-m.odometer[(r.tick-tickNumber(age))%history] > reach; {
			age--
		}
		return age
	}
	o.reach[wire.FormStep] = within(o.reach[wire.FormStep], stepReach)
	o.reach[wire.FormStride] = within(o.reach[wire.FormStride], strideReach)
	if o.reach[wire.FormLevel] = min(older(o.reach[wire.FormLevel]), o.reach[wire.FormStep]); climbed {
		o.reach[wire.FormLevel] = 0
	}
	if anew {
		o.reach = [len(o.reach)]uint8{}
	}
}

// moveTo returns the cells that a move counts for on the odometer, and whether it
// changed the height.
func (m *motion) moveTo(pos fray.Vec3, jumped bool) (cells uint16, climbed bool) {
	from, to := m.cell, wire.CellOf(pos)
	m.cell, m.pose.Pos = to, pos
	most := max(abs(to[0]-from[0]), abs(to[1]-from[1]), 2*abs(to[2]-from[2]))
	if jumped || most > strideReach || math.Abs(float64(pos.X))+math.Abs(float64(pos.Y))+math.Abs(float64(pos.Z)) > farthest {
		return strideReach + 1, true
	}
	return uint16(most), to[2] != from[2]
}

func abs(n int64) int64 { return max(n, -n) }

// formFor returns the least that brings a client up to date whose pose is of an
// age in ticks, and whether that must include the gear.
func (o *outline) formFor(age uint8) (form wire.Form, gear bool) {
	switch {
	case age <= o.placed:
		return wire.FormGear, true
	case o.resting:
		return wire.FormRest, true
	}
	for form, reach := range o.reach {
		if age <= reach {
			return wire.Form(form), age > o.gear
		}
	}
	return wire.FormWhole, true
}

// shortSize returns the size of a short form, with a tag of one byte and no gear.
func shortSize(form wire.Form) int { return 5 + int(form) }

// appendChange adds a form of a character's pose to a viewer's list.
func (r *Replica) appendChange(list wire.Changes, tag int, slot uint32, form wire.Form, gear bool) wire.Changes {
	list = binary.AppendUvarint(list, uint64(tag))
	if !gear {
		short := &r.outlineOf(slot).short[form]
		if *short == 0 {
			var word [8]byte
			copy(word[1:], r.encodeChange(slot, form, false))
			word[7] = 1 // past the end of any form, so that one of all zeros counts as encoded
			*short = binary.LittleEndian.Uint64(word[:])
		}
		return binary.LittleEndian.AppendUint64(list, *short>>8)[:len(list)+shortSize(form)-1]
	}
	_, all := r.poseOf(slot)
	s := &all.changes[form]
	if all.ticks[form] != r.tick {
		all.ticks[form], s.size = r.tick, uint8(copy(s.bytes[:], r.encodeChange(slot, form, true)))
	}
	return append(list, s.bytes[:s.size]...)
}

// encodeChange returns a form without its tag, which is each viewer's own.
func (r *Replica) encodeChange(slot uint32, form wire.Form, gear bool) []byte {
	m, _ := r.poseOf(slot)
	age := min((r.now-m.madeAt+r.ageUnit/2)/r.ageUnit, wire.MaxAge)
	encoded, err := wire.Changes(r.snapshots.change[:0]).Append(&wire.Change{Form: form, Age: uint8(age), Gear: gear, Jumps: m.jumps, Pose: m.pose})
	if err != nil {
		r.world.ReportError(err)
		return nil
	}
	return encoded[1:]
}

// sighting returns a character's pose for a client without lean snapshots.
func (r *Replica) sighting(slot uint32) *sighting {
	all := &r.encodings[slot]
	if tick := &all.ticks[len(all.changes)]; *tick != r.tick {
		m := &r.motions[slot]
		encoded, err := wire.Sightings(all.sighting.bytes[:0]).Append(&wire.Sighting{Slot: slot, Jumps: m.jumps, Pose: m.pose})
		r.world.ReportError(err)
		*tick, all.sighting.size = r.tick, uint8(len(encoded))
	}
	return &all.sighting
}
