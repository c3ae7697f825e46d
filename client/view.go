package client

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/internal/table"
	"github.com/fray/fray/wire"
)

// maxInView bounds what a server can make a client remember.
const maxInView = 65_536

// Character is a player, an NPC or a corpse as a client sees it.
type Character struct {
	// Status holds the ID, the team, and whether the character is dead,
	// knocked out, carrying, carried or seated.
	wire.Status
	Kind   fray.Kind
	Name   string
	Owner  fray.ID // whose corpse it is
	Life   fray.Life
	Look   fray.Look
	Place  fray.Place
	Weapon fray.Weapon
	Extra  []byte // the host's own; valid until the next step
}

// view holds the characters and objects in view, the zones, and the state of the world.
type view struct {
	bySlot   []*other // sorted
	byTag    []*other
	seated   []*other
	objects  []*object   // sorted by slot
	zones    []wire.Zone // sorted by ID
	state    map[string]string
	baseline wire.Baseline
}

type other struct {
	Character
	state map[string]string
	extra [fray.MaxExtra]byte
	track track

	// With lean snapshots.
	tag      uint32
	known    knownPose
	placedAt time.Duration // the time of its last PlayerSpawned
	resting  bool
	lag      lag
}

// View yields the characters in view, in the order of their slots. They are
// where they were a moment ago, interpolated between snapshots.
func (c *Client) View() iter.Seq[Character] {
	return func(yield func(Character) bool) {
		for _, o := range c.view.bySlot {
			if !yield(c.draw(o)) {
				return
			}
		}
	}
}

// Character returns one character in view, as View would.
func (c *Client) Character(id fray.ID) (Character, bool) {
	if o := c.view.find(id); o != nil {
		return c.draw(o), true
	}
	return Character{}, false
}

// State returns a copy of the state of the player, or of a character or an object in view.
func (c *Client) State(of fray.ID) map[string]string {
	if state := c.stateOf(of); state != nil && !of.IsZero() {
		return maps.Clone(*state)
	}
	return nil
}

// GlobalState returns a copy of the world's state.
func (c *Client) GlobalState() map[string]string { return maps.Clone(c.view.state) }

// Baseline returns the time of day and the weather.
func (c *Client) Baseline() wire.Baseline { return c.view.baseline }

func (c *Client) stateOf(id fray.ID) *map[string]string {
	switch o := c.view.find(id); {
	case id.IsZero():
		return &c.view.state
	case id == c.self.ID:
		return &c.self.state
	case o != nil:
		return &o.state
	}
	if o := c.view.findObject(id); o != nil {
		return &o.state
	}
	return nil
}

func setState(state *map[string]string, key, value string) {
	const maxKeys = 1024 // far above what a server sets
	switch {
	case state == nil:
	case value == "":
		delete(*state, key)
	case *state == nil:
		*state = map[string]string{key: value}
	case len(*state) < maxKeys:
		(*state)[key] = value
	}
}

// drawTime is the server's time at which a character is drawn.
func (c *Client) drawTime(o *other) time.Duration {
	return max(c.viewTime()-o.lag.at(c.clock.at(c.now)), 0)
}

// seenAt returns when the server had a character where it is drawn.
func (c *Client) seenAt(o *other) time.Duration {
	o = c.view.mover(o)
	when := c.drawTime(o)
	return when + o.track.at(when).age
}

// mover returns the character whose track o is drawn by.
func (v *view) mover(o *other) *other { return cmp.Or(v.carrierOf(o), o) }

// carrierOf returns who carries o, or nil. Poses can overtake the news that a carry
// is over, so it counts only while the poses of the two agree.
func (v *view) carrierOf(o *other) *other {
	const apart = 4 // metres
	if carrier, last := v.find(o.CarriedBy), o.track.back(0); carrier != nil && carrier.track.at(last.at).pos.Dist(last.pos) < apart {
		return carrier
	}
	return nil
}

func (c *Client) draw(o *other) Character {
	drawn := o.Character
	if with := c.drawnWith(o); with == nil {
		drawn.Place = c.self.Place
	} else {
		pose := with.track.at(c.drawTime(with))
		drawn.Place.Pos, drawn.Place.Heading = pose.pos, pose.heading
	}
	drawn.Place = c.inScope(drawn.Place)
	return drawn
}

func (v *view) index(slot uint32) (int, bool) {
	return slices.BinarySearchFunc(v.bySlot, slot, func(o *other, slot uint32) int { return cmp.Compare(o.ID.Slot, slot) })
}

func (v *view) tagged(tag uint32) *other {
	if tag < uint32(len(v.byTag)) { // as an int of 32 bits it could be negative
		return v.byTag[tag]
	}
	return nil
}

// tag has the lean snapshots from some time on move o.
func (v *view) tag(o *other, tag uint32, from time.Duration) {
	if o.tag, o.known.from.time = tag, from; tag < maxInView {
		v.byTag = table.Reach(v.byTag, int(tag))
		v.byTag[tag] = o
	}
}

func (v *view) untag(o *other) {
	if o != nil && v.tagged(o.tag) == o {
		v.byTag[o.tag] = nil
	}
}

func (v *view) find(id fray.ID) *other {
	if i, ok := v.index(id.Slot); ok && v.bySlot[i].ID == id {
		return v.bySlot[i]
	}
	return nil
}

func (v *view) appear(m *wire.Appear) {
	o := &other{Character: Character{
		Status: m.Status, Kind: m.Sort, Name: m.Name, Owner: m.Owner, Life: m.Life, Look: m.Look, Place: m.Place,
	}}
	o.track.add(sample{at: m.Time, pos: m.Place.Pos, heading: m.Place.Heading}, m.Jumps)
	v.tag(o, m.Tag, m.Time)
	for _, e := range m.State {
		setState(&o.state, e.Key, e.Value)
	}
	if i, taken := v.index(o.ID.Slot); taken {
		v.bySlot[i] = o
	} else if len(v.bySlot) < maxInView {
		v.bySlot = slices.Insert(v.bySlot, i, o)
	}
}

func (v *view) vanish(id fray.ID) {
	if i, ok := v.index(id.Slot); ok && v.bySlot[i].ID == id {
		v.untag(v.bySlot[i])
		v.bySlot = slices.Delete(v.bySlot, i, i+1)
	}
}

func (v *view) respawn(m *wire.PlayerSpawned) {
	if o := v.find(m.ID); o != nil {
		o.Life, o.Look, o.Place, o.Dead = m.Life, m.Look, m.Place, false
		// A lean snapshot of the same tick has the last word, and is not sent again.
		if o.placedAt = m.Time; !o.known.any || o.known.from.time < m.Time {
			o.track.add(sample{at: m.Time, pos: m.Place.Pos, heading: m.Place.Heading}, m.Jumps)
		}
	}
}

// see takes a snapshot. For each character the newest pose wins.
func (v *view) see(m *wire.Snapshot) {
	for s := range m.Sightings.All() {
		i, ok := v.index(s.Slot)
		if !ok {
			continue // it has yet to appear
		}
		if o := v.bySlot[i]; o.track.add(sample{at: m.Time, pos: s.Pose.Pos, heading: s.Pose.Heading}, s.Jumps) {
			o.setGear(&s.Pose)
		}
	}
}

func (o *other) setGear(pose *wire.Pose) {
	o.Weapon, o.Extra = pose.Weapon, nil
	if len(pose.Extra) > 0 {
		o.Extra = o.extra[:copy(o.extra[:], pose.Extra)]
	}
}
