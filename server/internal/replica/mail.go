package replica

import (
	"time"

	"github.com/fray/fray/internal/cache"
	"github.com/fray/fray/wire"
)

const (
	// A client gets no more arrivals while this many bytes are unacknowledged or,
	// once it has a queue, while this much news is in it.
	arrivalBacklog = 16 << 10
	arrivalNews    = 4 << 10

	// The window is how many bytes a connection may hold unacknowledged before
	// messages wait in the queue. What is in it cannot be overtaken, so it is
	// little more than keeps the link busy.
	windowSlack = 100 * time.Millisecond
	minWindow   = 4 << 10
	maxWindow   = 60 << 10 // with a whole message more, it fits the least MaxBacklog
)

// mail is the messages that one client is owed. While the client keeps up, they
// go to its line in the tick of their making. Otherwise they wait in a queue.
type mail struct {
	owed       []message // in this tick
	unreliable int32     // how many of those are the host's unreliable ones
	unreported bool      // the world's figures of the backlog may be out of date
	queue      *queue    // nil while no reliable message waits
	share      *share    // nil while the host's unreliable messages have had plenty of room
	line       Line

	told    receipt // reliable messages so far, owed ones included
	settled receipt // those that are no longer in owed
	sent    uint64  // messages that the line has been given

	// The client is known to have the news up to known, and will have it up to
	// awaited once it has acknowledged awaitedSent messages.
	known, awaited receipt
	awaitedSent    uint64
}

// receipt stands for all the news that a client had been told at some moment.
type receipt uint64

// receipt returns one for the news so far.
func (ml *mail) receipt() receipt { return ml.told }

// heard returns the latest receipt whose news the client is known to have. If it
// is called each tick, it lags by two round trips at most.
func (ml *mail) heard() receipt {
	if ml.known == ml.told {
		return ml.known
	}
	if acknowledged := ml.line.Acknowledged(); acknowledged >= ml.awaitedSent {
		ml.known, ml.awaited, ml.awaitedSent = ml.awaited, ml.settled, ml.sent
		if ml.queue != nil && ml.queue.lanes[news].Len() > 0 {
			ml.awaited = ml.queue.lanes[news].First().number - 1
		}
		if acknowledged == ml.sent {
			ml.known = ml.awaited
		}
	}
	return ml.known
}

// behind reports whether the client must catch up before anyone else arrives.
func (ml *mail) behind() bool {
	limit := arrivalBacklog
	if ml.queue != nil {
		limit = arrivalNews
	}
	return ml.waitingNews() >= limit
}

// waitingNews returns the bytes that further news would wait behind. Once there
// is a queue the line does not count: the host's data may keep it full for ever.
func (ml *mail) waitingNews() int {
	if ml.queue != nil {
		return ml.queue.lanes[news].weight
	}
	return ml.line.Backlog()
}

func (ml *mail) prefetch() { cache.FetchSlice(ml.owed) }

func (ml *mail) add(m message) {
	switch {
	case m.reliable:
		ml.told++
	case m.kind < wire.KindCustom:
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

// Settle gives a viewer's line the messages that wait, as far as it has
// room for them. The rest stay in the viewer's queue.
func (r *Replica) Settle(v *Viewer) {
	ml := &v.mail
	if len(ml.owed) == 0 && ml.queue == nil {
		return
	}
	window := ml.bytesIn(ml.line.RTT() + max(windowSlack, 2*r.post.tick))
	window = min(max(window, minWindow), maxWindow)
	r.sort(v, window)
	for ml.queue != nil && ml.line.Backlog() < window {
		r.pass(v, ml.queue.next(ml.queue.late(r.post.clock)))
	}
}

// Empty gives a line that is about to close as much as it can hold.
func (r *Replica) Empty(v *Viewer) {
	ml := &v.mail
	r.sort(v, 0)
	// A closing connection has only seconds, and last words must not be left
	// behind more of the host's data than it can send in those.
	crowded := v.Waiting() > ml.bytesIn(time.Second) || !ml.line.Fits(v.Waiting())
	for ml.queue != nil {
		l := ml.queue.next(crowded || ml.queue.late(r.post.clock))
		if !ml.line.Fits(l.First().weight) {
			return
		}
		r.pass(v, l)
	}
}

// sort sends this tick's messages for as long as they fit a window, and queues the rest.
func (r *Replica) sort(v *Viewer, window int) {
	ml := &v.mail
	room := window - ml.line.Backlog()
	for _, m := range ml.owed {
		if !m.reliable {
			r.sendUnreliable(ml, m)
			continue
		}
		ml.settled++
		ml.unreported = ml.unreported || m.kind >= wire.KindCustom || m.kind == wire.KindChat
		if room -= len(m.body) + framing; room >= 0 && ml.queue == nil {
			ml.send(m.kind, m.body)
		} else {
			r.enqueue(v, m)
		}
	}
	const kept = 256 // a burst's memory is given back
	clear(ml.owed)
	if ml.owed, ml.unreliable = ml.owed[:0], 0; cap(ml.owed) > kept {
		ml.owed = nil
	}
}

func (ml *mail) send(kind wire.Kind, body []byte) {
	ml.sent++
	ml.line.Send(kind, body)
}

// bytesIn returns how many reliable bytes the connection can count on sending in some time.
func (ml *mail) bytesIn(d time.Duration) int {
	return int(int64(ml.line.Rate()/2) * int64(d) / int64(time.Second))
}
