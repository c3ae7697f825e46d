package wire

import (
	"time"

	"github.com/fray/fray"
)

// Grab is the player's wish to pick up a body.
type Grab struct {
	Life fray.Life
	Body fray.ID
}

// Kind returns [KindGrab].
func (*Grab) Kind() Kind { return KindGrab }

func (m *Grab) fields(c codec) codec {
	number(&c, &m.Life)
	c.id(&m.Body)
	return c
}

// PutDown is a carrier's wish to end his carry.
type PutDown struct {
	Life    fray.Life
	Failed  bool // his client could not grab the body
	Placed  bool // Pos and Heading say where it came to rest
	Pos     fray.Vec3
	Heading float32
}

// Kind returns [KindPutDown].
func (*PutDown) Kind() Kind { return KindPutDown }

func (m *PutDown) fields(c codec) codec {
	number(&c, &m.Life)
	c.flags(&m.Failed, &m.Placed)
	c.vec(&m.Pos)
	c.turn(&m.Heading)
	return c
}

// CarryEnd tells both parties, and those who see the body, how a carry ended.
type CarryEnd struct {
	Carrier fray.ID
	Body    fray.ID
	Reason  string // such as "put down"
	Rest    fray.Place
}

// Kind returns [KindCarryEnd].
func (*CarryEnd) Kind() Kind { return KindCarryEnd }

func (m *CarryEnd) fields(c codec) codec {
	c.id(&m.Carrier)
	c.id(&m.Body)
	c.text(&m.Reason)
	c.place(&m.Rest)
	return c
}

// KnockOut gives the terms of the player's latest knock-out, which count while their
// [Status] has them knocked out. On a congested link either may come first. It needs [CanCrawl].
type KnockOut struct {
	WakesAt time.Duration // on the server's clock; 0: when woken
	Crawl   float32       // metres a second; 0: they lie still
}

// Kind returns [KindKnockOut].
func (*KnockOut) Kind() Kind { return KindKnockOut }

func (m *KnockOut) fields(c codec) codec {
	c.millis(&m.WakesAt)
	c.float(&m.Crawl)
	return c
}
