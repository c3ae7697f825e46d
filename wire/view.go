package wire

import (
	"time"

	"github.com/fray/fray"
)

// CarryPhase is how far a carry has come. Zero means that there is none.
type CarryPhase uint8

// The phases of a carry.
const (
	PhaseGrab CarryPhase = iota + 1
	PhaseCarry
	PhasePut
)

// Status is the standing of the player, or of a character in view. It is sent
// whole on each change, and so announces knock-outs and each phase of a carry.
type Status struct {
	ID           fray.ID
	Team         fray.Team
	Dead         bool
	KnockedOut   bool
	Frozen       bool
	Invulnerable bool
	Carrying     fray.ID // the body that he carries, or nobody
	CarriedBy    fray.ID // his carrier, or nobody
	CarryPhase   CarryPhase
	Speed        float32 // the carrier's pace, in metres a second
	Away         bool    // a player who has no connection; see [CanResume]
	Seat         Seat
}

// Kind returns [KindStatus].
func (*Status) Kind() Kind { return KindStatus }

func (m *Status) fields(c codec) codec { return m.appendedFields(m.firstFields(c)) }

// appendedFields is where a Status grows: each addition is a group at its end.
// [Appear] holds these apart from the first fields, which others follow there.
func (m *Status) appendedFields(c codec) codec {
	c.appended()
	c.flags(&m.Away)
	c.appended()
	c.seat(&m.Seat)
	return c
}

func (m *Status) firstFields(c codec) codec {
	c.id(&m.ID)
	number(&c, &m.Team)
	c.flags(&m.Dead, &m.KnockedOut, &m.Frozen, &m.Invulnerable)
	c.id(&m.Carrying)
	c.id(&m.CarriedBy)
	number(&c, &m.CarryPhase)
	c.float(&m.Speed)
	return c
}

// Down reports whether the character is drawn lying though alive: knocked out
// or carried.
func (m Status) Down() bool { return m.KnockedOut || !m.CarriedBy.IsZero() }

// Entry is one key of a character's state.
type Entry struct{ Key, Value string }

// Appear brings a character into view, whole.
type Appear struct {
	Status Status
	Time   time.Duration
	Sort   fray.Kind // player, NPC or corpse; Kind is taken by the method
	Name   string
	Owner  fray.ID // whose corpse it is
	Life   fray.Life
	Look   fray.Look
	Place  fray.Place
	Jumps  uint8 // as in [Sighting]
	State  []Entry
	Tag    uint32 // with [CanLean]: stands for the character in each [Change]
}

// Kind returns [KindAppear].
func (*Appear) Kind() Kind { return KindAppear }

func (m *Appear) fields(c codec) codec {
	c = m.Status.firstFields(c)
	c.millis(&m.Time)
	number(&c, &m.Sort)
	c.text(&m.Name)
	c.id(&m.Owner)
	number(&c, &m.Life)
	c.look(&m.Look)
	c.place(&m.Place)
	number(&c, &m.Jumps)
	c.entries(&m.State)
	c.appended()
	c.nested(m.Status.appendedFields)
	number(&c, &m.Tag)
	return c
}

// Vanish takes a character or an object out of view.
type Vanish struct {
	ID fray.ID
}

// Kind returns [KindVanish].
func (*Vanish) Kind() Kind { return KindVanish }

func (m *Vanish) fields(c codec) codec {
	c.id(&m.ID)
	return c
}

// State sets one key of the world, the player, or a character or an object in view.
type State struct {
	Of    fray.ID // nobody: the world
	Key   string
	Value string // empty removes the key
}

// Kind returns [KindState].
func (*State) Kind() Kind { return KindState }

func (m *State) fields(c codec) codec {
	c.id(&m.Of)
	c.text(&m.Key)
	c.text(&m.Value)
	return c
}

// Baseline is the time of day and the weather, on joining and on each change.
type Baseline struct {
	TimeOfDay time.Duration
	Weather   uint8
}

// Kind returns [KindBaseline].
func (*Baseline) Kind() Kind { return KindBaseline }

func (m *Baseline) fields(c codec) codec {
	c.millis(&m.TimeOfDay)
	number(&c, &m.Weather)
	return c
}
