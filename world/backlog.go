package world

import (
	"iter"

	"github.com/fray/fray"
	"github.com/fray/fray/internal/limit"
	"github.com/fray/fray/internal/refuse"
)

// Backlog is how much of the host's data waits for a player's connection, in
// bytes. Each message or line counts 32 more than its data, or its text and name.
type Backlog struct {
	Messages int // reliable ones, from [World.Send] and [World.Broadcast]
	Chat     int
	// Limit is the most that each of the two may reach. 0 is no limit.
	Limit int
}

// SetBacklog says how much waits for a player, of all that the outbox has
// yielded. From then on the world adds what it takes for them, and refuses with
// [fray.ErrBacklog] a message or a line that would pass the limit.
//
// Package server calls it. A host with its own protocol may: when a player has
// joined, and after each tick in which something waited or was sent.
func (in *Input) SetBacklog(id fray.ID, b Backlog) error {
	e := in.w.entry(id)
	switch {
	case e == nil:
		return refuse.Unknown(id)
	case e.kind != fray.Player:
		return refuse.Because(ErrWrongKind, "Only a player has a backlog.")
	case min(b.Messages, b.Chat, b.Limit) < 0:
		return refuse.Because(fray.ErrBadValue, "A backlog cannot be negative (%+v).", b)
	}
	e.backlog = b
	return nil
}

// reserve adds a message or a line to the backlog of each recipient, or of none.
func reserve(recipients iter.Seq[*entry], size int, of func(*Backlog) *int) error {
	size += limit.Overhead
	for e := range recipients {
		// The sentence names nobody, since a player whose line is refused reads it.
		if waiting, most := *of(&e.backlog), e.backlog.Limit; most > 0 && size > most-waiting {
			return refuse.Over(fray.ErrBacklog, waiting+size, most, "A player has %d bytes waiting, and no room for %d more (%d at most).", waiting, size, most)
		}
	}
	for e := range recipients {
		if e.backlog.Limit > 0 {
			*of(&e.backlog) += size
		}
	}
	return nil
}

func (m Message) reserve(recipients iter.Seq[*entry]) error {
	if m.Unreliable {
		return nil
	}
	return reserve(recipients, len(m.Data), func(b *Backlog) *int { return &b.Messages })
}

func (n ChatNotice) reserve(recipients iter.Seq[*entry]) error {
	return reserve(recipients, len(n.Text)+len(n.Name), func(b *Backlog) *int { return &b.Chat })
}

// alone yields e, as the only recipient.
func (e *entry) alone(yield func(*entry) bool) { yield(e) }
