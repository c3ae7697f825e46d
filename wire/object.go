package wire

import (
	"time"

	"github.com/fray/fray"
)

// Object brings an object into view, lying still. [State] and [Vanish] name it as
// they name a character. It needs [CanSeeObjects], as does all in this file.
type Object struct {
	ID     fray.ID
	Type   fray.ObjectType
	Time   time.Duration
	Place  fray.Place
	Jumps  uint8   // as in [Sighting]
	Reach  float32 // how near the player must be to use it
	Pickup bool    // its first use removes it
	State  []Entry
}

// Kind returns [KindObject].
func (*Object) Kind() Kind { return KindObject }

func (m *Object) fields(c codec) codec {
	c.id(&m.ID)
	number(&c, &m.Type)
	c.millis(&m.Time)
	c.place(&m.Place)
	number(&c, &m.Jumps)
	c.float(&m.Reach)
	c.flags(&m.Pickup)
	c.entries(&m.State)
	return c
}

// ObjectMoves lends a tag to an object in view. Until an [ObjectRests] or a [Vanish],
// its poses come in lean snapshots, as a character's do.
type ObjectMoves struct {
	ID   fray.ID
	Time time.Duration
	Tag  uint32
}

// Kind returns [KindObjectMoves].
func (*ObjectMoves) Kind() Kind { return KindObjectMoves }

func (m *ObjectMoves) fields(c codec) codec {
	c.id(&m.ID)
	c.millis(&m.Time)
	number(&c, &m.Tag)
	return c
}

// ObjectRests takes an object's tag back, and says where it lies.
type ObjectRests struct {
	ID    fray.ID
	Time  time.Duration
	Place fray.Place
	Jumps uint8
}

// Kind returns [KindObjectRests].
func (*ObjectRests) Kind() Kind { return KindObjectRests }

func (m *ObjectRests) fields(c codec) codec {
	c.id(&m.ID)
	c.millis(&m.Time)
	c.place(&m.Place)
	number(&c, &m.Jumps)
	return c
}

// Use is the player's wish to use an object.
type Use struct {
	Life   fray.Life
	Object fray.ID
}

// Kind returns [KindUse].
func (*Use) Kind() Kind { return KindUse }

func (m *Use) fields(c codec) codec {
	number(&c, &m.Life)
	c.id(&m.Object)
	return c
}
