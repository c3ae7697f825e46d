package world

import (
	"bytes"
	"cmp"

	"github.com/fray/fray"
	"github.com/fray/fray/internal/limit"
	"github.com/fray/fray/internal/refuse"
)

// Message is a message of the host's own. It is an event when a player sends it.
type Message struct {
	Player fray.ID // who sent it, or is to get it
	Topic  fray.Topic
	// Data is up to 64 KiB, or 1,000 bytes if unreliable.
	Data []byte
	// Unreliable messages may be lost, and one that is overtaken by a later one
	// of its topic is dropped. The others arrive once each, in order among
	// themselves; for a client that has fallen behind, other notices may overtake them.
	Unreliable bool
}

// Send sends a copy of m to m.Player, as fast as their connection takes it. A
// reliable message that their [Backlog] has no room for is refused with
// [fray.ErrBacklog]: try again in a later tick.
func (w *World) Send(m Message) error {
	e, err := w.targetOf(fray.Player, m.Player)
	if err = cmp.Or(err, m.check()); err != nil {
		return err
	}
	if err = m.reserve(e.alone); err == nil {
		w.tell(e, m.clone())
	}
	return err
}

// Broadcast sends a copy of m to every player, or to none if [World.Send] would
// refuse it for any. It ignores m.Player.
func (w *World) Broadcast(m Message) error {
	if err := cmp.Or(m.check(), w.checkRoom()); err != nil {
		return err
	}
	err := m.reserve(w.players)
	if err == nil {
		w.post(Effect{Audience: ToEveryone, Notice: m.clone()})
	}
	return err
}

func (m Message) check() error {
	most := limit.Reliable
	if m.Unreliable {
		most = limit.Unreliable
	}
	switch {
	case m.Topic > fray.MaxTopic:
		return refuse.Over(fray.ErrBadValue, int(m.Topic), int(fray.MaxTopic), "Topics go up to %d, not %d.", fray.MaxTopic, m.Topic)
	case len(m.Data) > most:
		return refuse.Over(fray.ErrBadValue, len(m.Data), most, "The message has %d bytes (%d at most).", len(m.Data), most)
	}
	return nil
}

func (m Message) clone() Message {
	m.Data = bytes.Clone(m.Data)
	return m
}
