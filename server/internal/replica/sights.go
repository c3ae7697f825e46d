package replica

import (
	"math"
	"math/bits"
	"slices"

	"github.com/fray/fray/wire"
)

// leanView is what a client with lean snapshots is known to have. Its lists are
// indexed by tag: a small number that stands for a character, or an object that
// moves, in this one view.
type leanView struct {
	sights []sight
	// These are apart, as few snapshots read them.
	told       []receipt // of the character's Appear, or of its Vanish
	remoteness []float32 // its distance in metres, as its kind and weight stretch it
	// Remoteness is kept up only while it is needed. cramped says that some snapshot
	// since the last search had no room for all, and ranked that that search set it.
	cramped, ranked bool

	acks acks
}

// The slots of a tag that stands for nobody.
const (
	vacated = math.MaxUint32 - 1 // until the client is known to have the Vanish
	unused  = math.MaxUint32
)

// sight is what a client has of one character's pose.
type sight struct {
	sent  uint64 // bit i: it was in the snapshot i before the latest
	slot  uint32
	known uint16 // the low bits of a tick: the client has its pose, or a later one
	stage stage
}

type stage uint8

const (
	arriving stage = iota // the client may lack the Appear, and so ignore what it acknowledges
	arrived               // it has the Appear, and no pose that a short form could build on
	tracked
)

// noPose is the age of a pose that a client does not have.
const noPose = history

// age returns how many ticks old, at most, the pose is that the client has.
func (s *sight) age(a *acks, now tickNumber) uint16 {
	age := uint16(noPose)
	if s.stage == tracked {
		age = min(uint16(now)-s.known, noPose)
	}
	if got := s.sent & a.got; got != 0 && s.stage != arriving {
		age = min(age, uint16(now)-a.ticks[int(a.latest-uint16(bits.TrailingZeros64(got)))%len(a.ticks)])
		s.stage = tracked
	}
	return age
}

func (lv *leanView) learnArrival(tag int, heard receipt) {
	if s := &lv.sights[tag]; s.stage == arriving && lv.told[tag] <= heard {
		s.stage, s.sent = arrived, 0
	}
}

// add returns the lowest tag that is free, now that it stands for a slot. A tag
// is not free while a snapshot could move its last holder.
func (lv *leanView) add(slot uint32, heard receipt) (tag uint32) {
	for i := range lv.sights {
		if s := &lv.sights[i]; s.slot == unused || s.slot == vacated && lv.told[i] <= heard {
			*s = sight{slot: slot}
			return uint32(i)
		}
	}
	lv.sights, lv.told, lv.remoteness = append(lv.sights, sight{slot: slot}), append(lv.told, 0), append(lv.remoteness, 0)
	return uint32(len(lv.sights) - 1)
}

// remove vacates the tag of a slot whose Vanish the client has just been told.
func (lv *leanView) remove(slot uint32, told receipt) {
	tag := slices.IndexFunc(lv.sights, func(s sight) bool { return s.slot == slot })
	lv.sights[tag], lv.told[tag] = sight{slot: vacated}, told
}

// acks knows which of its latest snapshots a client has.
type acks struct {
	got    uint64 // bit i: the snapshot i before the latest
	latest uint16 // its number

	// Of the snapshots up to the one numbered counted, how many came and how many not.
	counted    uint16
	came, lost uint64
	ticks      [64]uint16 // the low bits of each snapshot's, by its number
}

// send returns the number of a new snapshot.
func (a *acks) send(tick tickNumber) uint16 {
	a.latest++
	a.got, a.ticks[int(a.latest)%len(a.ticks)] = a.got<<1, uint16(tick)
	return a.latest
}

// Acknowledge takes a client's word on which snapshots it has. A lie harms only
// the liar's own view.
func (v *Viewer) Acknowledge(ack *wire.Ack) {
	a := &v.lean.acks
	a.got |= (uint64(^ack.Missed)<<1 | 1) << (a.latest - ack.Newest)

	const stragglers = 8 // the newest that are missed may only be late
	upTo := ack.Newest - stragglers
	if fresh := int16(upTo - a.counted); fresh > 0 {
		n := min(int(fresh), 32-stragglers+1)
		lost := bits.OnesCount32(ack.Missed >> (stragglers - 1) & (1<<n - 1))
		a.counted, a.came, a.lost = upTo, a.came+uint64(n-lost), a.lost+uint64(lost)
	}
}

// Loss returns the share of a client's lean snapshots that has not arrived.
func (v *Viewer) Loss() float64 {
	a := &v.lean.acks
	return float64(a.lost) / float64(max(a.lost+a.came, 1))
}
