package replica

import (
	"bytes"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/internal/limit"
	"github.com/fray/fray/wire"
)

// letter is a message that outlives its tick. All who wait for it share it.
type letter struct {
	body   []byte // nil for state, whose value is read when it is sent
	kind   wire.Kind
	weight int // what it counts for in a backlog
	lane   laneID

	// about is a character. Nobody means the world in state, and the viewer in news.
	about fray.ID
	// value names what the letter sets, if the next such letter may take its place.
	value value
	// fence is set if later news about the character must not be moved ahead of it.
	fence bool
}

// value is one of the things about a character of which only the latest counts.
type value struct {
	kind   wire.Kind
	weapon fray.Weapon
	zone   fray.ZoneID
	key    string
}

// post is what all viewers' mail shares.
type post struct {
	// clock counts ticks. The world's would not do, as game code can make it jump.
	clock, tick time.Duration
	letters     map[*byte]*letter // this tick's, by where the message's body starts
}

func (p *post) endTick() { p.clock, p.letters = p.clock+p.tick, nil }

// letterOf returns the letter of one of this tick's messages.
func (p *post) letterOf(m message) *letter {
	if len(m.body) == 0 {
		return newLetter(m)
	}
	if p.letters == nil {
		p.letters = map[*byte]*letter{}
	}
	l := p.letters[&m.body[0]]
	if l == nil {
		l = newLetter(m)
		p.letters[&m.body[0]] = l
	}
	return l
}

// newLetter reads a message back from its bytes, so that those which never wait
// pay nothing for being told apart. What it does not list is plain news.
func newLetter(m message) *letter {
	l := &letter{kind: m.kind, weight: len(m.body) + limit.Overhead}
	latest := value{kind: m.kind}
	switch read := m.decode().(type) {
	case *wire.State:
		return stateLetter(read.Of, read.Key, len(m.body))
	case *wire.Custom:
		l.lane = messages
	case *wire.Chat:
		l.lane = lines
	case *wire.Shot:
		l.lane = shots

	case *wire.Vitals, *wire.Pace, *wire.Teleport, *wire.Baseline, *wire.KnockOut:
		l.value = latest
	case *wire.Item:
		l.value = value{kind: m.kind, weapon: read.Weapon}
	case *wire.Zone:
		l.value = value{kind: m.kind, zone: read.ID}
	case *wire.Status:
		// The Teleport that pins or frees a player works only after the Status that does.
		l.about, l.value, l.fence = read.ID, latest, true

	case *wire.RespawnPlayer, *wire.Recall, *wire.ZoneGone:
		l.fence = true
	case *wire.Appear:
		l.about, l.fence = read.Status.ID, true
	case *wire.Object:
		l.about, l.fence = read.ID, true
	case *wire.Vanish:
		l.about, l.fence = read.ID, true
	case *wire.PlayerSpawned:
		l.about, l.fence = read.ID, true
	case *wire.Death:
		l.about, l.fence = read.Victim, true
	case *wire.Downed:
		l.about, l.fence = read.ID, true
	case *wire.CarryEnd:
		l.about, l.fence = read.Body, true
	case *wire.SeatEnd:
		l.about, l.fence = read.ID, true
	}
	l.body = bytes.Clone(m.body)
	return l
}

func stateLetter(of fray.ID, key string, size int) *letter {
	return &letter{kind: wire.KindState, weight: size + limit.Overhead, lane: states, about: of, value: value{kind: wire.KindState, key: key}}
}

func (m message) decode() wire.Message {
	read := wire.New(m.kind)
	_ = wire.Decode(m.body, read) // these bytes were encoded a moment ago
	return read
}
