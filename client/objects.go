package client

import (
	"cmp"
	"iter"
	"slices"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/wire"
)

// Object is an object as a client sees it. [Client.State] has its state.
type Object struct {
	ID     fray.ID
	Type   fray.ObjectType
	Place  fray.Place
	Reach  float32 // how near the player must be to use it
	Pickup bool    // its first use removes it
}

// object is an object in view.
type object struct {
	Object
	state map[string]string
	jumps uint8
	// moving follows it while it has a tag. Most lie still, and need no track.
	moving *other
}

// Objects yields the objects in view, in the order of their slots. Those that move
// are where they were a moment ago, as characters are.
func (c *Client) Objects() iter.Seq[Object] {
	return func(yield func(Object) bool) {
		for _, o := range c.view.objects {
			if !yield(c.drawObject(o)) {
				return
			}
		}
	}
}

// Object returns one object in view, as Objects would.
func (c *Client) Object(id fray.ID) (Object, bool) {
	if o := c.view.findObject(id); o != nil {
		return c.drawObject(o), true
	}
	return Object{}, false
}

// Use asks to use an object. What comes of it is the game's to say; a pickup
// vanishes, and a *[wire.Refused] says why it could not be used.
func (c *Client) Use(object fray.ID) error {
	return c.sendIf(wire.CanSeeObjects, &wire.Use{Life: c.self.Life, Object: object})
}

func (c *Client) drawObject(o *object) Object {
	drawn := o.Object
	if c.drives(o.ID) {
		drawn.Place = c.self.Place
	} else if with := cmp.Or(c.view.firstIn(o.ID), o.moving); with != nil {
		pose := with.track.at(c.drawTime(with))
		drawn.Place.Pos, drawn.Place.Heading = pose.pos, pose.heading
	}
	return drawn
}

func (v *view) objectIndex(slot uint32) (int, bool) {
	return slices.BinarySearchFunc(v.objects, slot, func(o *object, slot uint32) int { return cmp.Compare(o.ID.Slot, slot) })
}

func (v *view) findObject(id fray.ID) *object {
	if i, ok := v.objectIndex(id.Slot); ok && v.objects[i].ID == id {
		return v.objects[i]
	}
	return nil
}

func (v *view) addObject(m *wire.Object) {
	o := &object{Object: Object{ID: m.ID, Type: m.Type, Place: m.Place, Reach: m.Reach, Pickup: m.Pickup}, jumps: m.Jumps}
	for _, e := range m.State {
		setState(&o.state, e.Key, e.Value)
	}
	if i, taken := v.objectIndex(m.ID.Slot); taken {
		v.objects[i] = o
	} else if len(v.objects) < maxInView {
		v.objects = slices.Insert(v.objects, i, o)
	}
}

func (v *view) removeObject(id fray.ID) {
	if i, ok := v.objectIndex(id.Slot); ok && v.objects[i].ID == id {
		v.untag(v.objects[i].moving)
		v.objects = slices.Delete(v.objects, i, i+1)
	}
}

func (v *view) objectMoves(m *wire.ObjectMoves, tick time.Duration) {
	if o := v.findObject(m.ID); o != nil {
		v.untag(o.moving)
		o.moving = new(other)
		// It lay still until the tick before.
		o.moving.track.add(sample{at: m.Time - tick, pos: o.Place.Pos, heading: o.Place.Heading}, o.jumps)
		v.tag(o.moving, m.Tag, m.Time)
	}
}

func (v *view) objectRests(m *wire.ObjectRests) {
	if o := v.findObject(m.ID); o != nil {
		v.untag(o.moving)
		o.moving, o.Place, o.jumps = nil, m.Place, m.Jumps
	}
}
