package replica

import (
	"time"

	fifo "github.com/fray/fray/internal/queue"
	"github.com/fray/fray/wire"
)

const (
	// maxUnreliable is how many of the host's unreliable messages wait for one
	// client in a tick. More are lost, as they might be on the way.
	maxUnreliable = 256
	// hostShare is how much of a connection's rate those messages get when
	// snapshots want it too: half of the least that the unreliable lane has.
	hostShare = 0.125
)

// share divides a scarce unreliable lane between the host and snapshots.
type share struct {
	spent float64 // bytes; it falls at the host's share of the rate
	sent  bool    // in this tick
	// held waits for the next tick with any budget. Snapshots take all that they
	// find, so most ticks on a narrow link have none.
	held fifo.Queue[waiting]
}

// sendUnreliable sends, holds or loses one of this tick's unreliable messages.
func (r *Replica) sendUnreliable(ml *mail, m message) {
	if m.kind < wire.KindCustom {
		ml.line.SendUnreliable(m.kind, m.body)
		return
	}
	if s := ml.share; (s == nil || s.held.Len() == 0) && ml.offer(m.kind, m.body) {
		return
	}
	if held := &ml.share.held; held.Len() < maxUnreliable {
		held.Push(waiting{letter: r.post.letterOf(m), since: r.post.clock})
	}
}

// offer sends or loses a message of the host's, or reports false if it should wait.
func (ml *mail) offer(kind wire.Kind, body []byte) (done bool) {
	budget, size := ml.line.Allowance(), len(body)+framing
	if budget-size >= wire.MaxDatagram { // which leaves enough for any snapshot
		ml.line.SendUnreliable(kind, body)
		return true
	}
	if ml.share == nil {
		ml.share = new(share)
	}
	s := ml.share
	switch {
	case s.spent > wire.MaxDatagram:
		return true
	// The link lets a tick's first message overdraw the budget.
	case budget == 0, size > budget && s.sent:
		return false
	}
	s.spent, s.sent = s.spent+float64(size), true
	ml.line.SendUnreliable(kind, body)
	return true
}

// sendHeld starts a tick.
func (r *Replica) sendHeld(ml *mail) {
	s := ml.share
	s.spent, s.sent = max(s.spent-hostShare*float64(ml.line.Rate())*float64(r.post.tick)/float64(time.Second), 0), false
	for ; s.held.Len() > 0; s.held.Pop() {
		if w := s.held.First(); r.post.clock-w.since < patience && !ml.offer(w.kind, w.body) {
			return
		}
	}
	if s.spent == 0 {
		ml.share = nil
	}
}
