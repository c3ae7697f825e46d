package replica

import (
	"github.com/fray/fray/internal/cache"
	"github.com/fray/fray/wire"
)

const (
	// maxUnreliable is how many unreliable messages wait for one client in a tick.
	// More are lost, as they might be on the way.
	maxUnreliable = 256
	// arrivalBacklog is the unacknowledged bytes at which a client gets no more
	// arrivals until it has caught up.
	arrivalBacklog = 16 << 10
)

// mail is the messages that one client is owed.
type mail struct {
	owed       []message
	unreliable int     // how many of those are
	told       receipt // reliable messages so far, owed ones included
}

// receipt stands for all the news that a client had been told at some moment.
type receipt uint64

// receipt returns one for the news so far.
func (ml *mail) receipt() receipt { return ml.told }

// heard returns the latest receipt whose news the client is known to have.
func (ml *mail) heard(line Line) receipt { return receipt(line.Acknowledged()) }

// behind reports whether the client must catch up before anyone else arrives.
func (ml *mail) behind(line Line) bool { return line.Backlog() >= arrivalBacklog }

func (ml *mail) prefetch() { cache.FetchSlice(ml.owed) }

func (ml *mail) add(m message) {
	switch {
	case m.reliable:
		ml.told++
	case ml.unreliable == maxUnreliable:
		return
	default:
		ml.unreliable++
	}
	ml.owed = append(ml.owed, m)
}

// tell owes one viewer a message, or as much of it as the client knows.
func (r *Replica) tell(v *Viewer, m wire.Message) {
	if encoded, ok := r.encode(reduce(m, v.capabilities)); ok {
		v.mail.add(encoded)
	}
}

// Settle gives a line the messages that wait for its viewer.
func (r *Replica) Settle(v *Viewer, line Line) {
	ml := &v.mail
	for _, m := range ml.owed {
		if m.reliable {
			line.Send(m.kind, m.body)
		} else {
			line.SendUnreliable(m.kind, m.body)
		}
	}
	const kept = 256 // a burst's memory is given back
	clear(ml.owed)
	if ml.owed, ml.unreliable = ml.owed[:0], 0; cap(ml.owed) > kept {
		ml.owed = nil
	}
}
