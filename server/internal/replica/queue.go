package replica

import (
	"time"

	"github.com/fray/fray"
	fifo "github.com/fray/fray/internal/queue"
	"github.com/fray/fray/wire"
)

const (
	// patience is how long a message may wait before its queue gives up the
	// outbox's order, and the lanes take turns.
	patience = 250 * time.Millisecond
	// partSize is what the link puts in one segment.
	partSize = 1024
	// framing is about what the link adds to a message.
	framing = 6
)

type laneID uint8

const (
	news     laneID = iota // the world's own: nothing overtakes it
	shots                  // those of others, which are dropped when they are old
	states                 // the keys that have changed
	lines                  // chat
	messages               // the host's own
	laneCount
)

// queue holds the reliable messages that a client's connection has no room for.
// It is never empty.
type queue struct {
	lanes  [laneCount]lane
	parted int // bytes of the first of the host's messages that have gone ahead
	passed int // bytes that the line has been given
	turn   int // the value of served at which the last turn began
	stall  stall
}

// lane is one kind of letters, in order.
type lane struct {
	fifo.Queue[*waiting]
	weight int
	served int // grows with the bytes of each turn; the least goes next
	// open holds the letters that a later value may replace, by whom they are about.
	open map[fray.ID]map[value]*waiting
}

// waiting is a letter's place in one lane.
type waiting struct {
	*letter
	subject fray.ID // the letter's about, with the viewer filled in
	number  receipt
	since   time.Duration
}

// enqueue has the message that was settled last wait.
func (r *Replica) enqueue(v *Viewer, m message) {
	ml := &v.mail
	if ml.queue == nil {
		ml.queue = new(queue)
	}
	add := func(l *letter) {
		w := &waiting{letter: l, subject: l.about, number: ml.settled, since: r.post.clock}
		if l.lane == news && l.about.IsZero() {
			w.subject = v.player
		}
		ml.queue.add(w)
	}
	if m.kind != wire.KindAppear && m.kind != wire.KindObject || len(m.body) <= max(ml.bytesIn(patience), minWindow) {
		add(r.post.letterOf(m))
		return
	}
	// So much state would hold up the news behind it, and follows key by key instead.
	arrival := m.decode()
	of, state := takeState(arrival)
	bare, _ := r.encode(arrival)
	add(newLetter(bare))
	for _, e := range state {
		add(stateLetter(of, e.Key, len(e.Key)+len(e.Value)))
	}
}

// takeState takes the state out of the message that brings something into view.
func takeState(arrival wire.Message) (of fray.ID, state []wire.Entry) {
	switch m := arrival.(type) {
	case *wire.Appear:
		of, state, m.State = m.Status.ID, m.State, nil
	case *wire.Object:
		of, state, m.State = m.ID, m.State, nil
	}
	return of, state
}

// add puts a newer value in the place of the one that waits. At the back, a value
// that changes each tick would never get its turn.
func (q *queue) add(w *waiting) {
	l := &q.lanes[w.lane]
	if old := l.open[w.subject][w.value]; old != nil {
		l.weight += w.weight - old.weight
		old.letter = w.letter
		return
	}
	if w.fence {
		delete(l.open, w.subject)
	}
	if w.kind == wire.KindAppear || w.kind == wire.KindObject || w.kind == wire.KindVanish {
		delete(q.lanes[states].open, w.subject) // which makes those letters void
	}
	l.Push(w)
	l.weight += w.weight
	if w.value == (value{}) {
		return
	}
	if l.open == nil {
		l.open = map[fray.ID]map[value]*waiting{}
	}
	if l.open[w.subject] == nil {
		l.open[w.subject] = map[value]*waiting{}
	}
	l.open[w.subject][w.value] = w
}

// pop removes the first letter, and reports whether it was still open.
func (l *lane) pop() (open bool) {
	w := l.Pop()
	l.weight -= w.weight
	values := l.open[w.subject]
	if values[w.value] != w {
		return false
	}
	if delete(values, w.value); len(values) == 0 {
		delete(l.open, w.subject)
	}
	return true
}

// late reports whether any letter has waited too long.
func (q *queue) late(now time.Duration) bool {
	for i := range q.lanes {
		if l := &q.lanes[i]; l.Len() > 0 && now-l.First().since >= patience {
			return true
		}
	}
	return false
}

// next returns the lane to send from: the one with the oldest letter or, in
// turns, the one that has had the least. No letter overtakes news.
func (q *queue) next(inTurns bool) *lane {
	var best *lane
	first := &q.lanes[news]
	for i := range q.lanes {
		switch l := &q.lanes[i]; {
		case l.Len() == 0:
		case best == nil:
			best = l
		case first.Len() > 0 && l.First().number >= first.First().number:
		case inTurns && l.served < best.served, !inTurns && l.First().number < best.First().number:
			best = l
		}
	}
	return best
}

// pass gives a line the first letter of a lane, or the next part of it.
func (r *Replica) pass(v *Viewer, l *lane) {
	q, w := v.mail.queue, l.First()
	kind, body := w.kind, w.body
	switch w.lane {
	case messages:
		if body = body[q.parted:]; len(body) > partSize && v.capabilities&wire.CanJoinParts != 0 {
			kind, body = wire.KindPart, body[:partSize]
			q.parted += partSize
		} else {
			q.parted = 0
			l.pop()
		}
	case states:
		if !l.pop() {
			v.mail.dropEmptyQueue()
			return
		}
		body = r.readState(v, w.about, w.value.key)
	default:
		l.pop()
	}
	v.mail.send(kind, body)
	// A lane saves up nothing while it is idle, or its next burst would shut out the others.
	q.turn = max(q.turn, l.served)
	l.served = q.turn + len(body) + framing
	q.passed += len(body) + framing
	v.mail.dropEmptyQueue()
}

// readState returns the body of a State with a key's present value, which is none
// for a viewer who has left its group.
func (r *Replica) readState(v *Viewer, of fray.ID, key string) []byte {
	state := wire.State{Of: of, Key: key, Value: r.world.State.Get(of, key)}
	if of.IsZero() {
		state.Value = r.world.State.GetGlobal(key)
	}
	if !r.world.State.Shows(v.player, of, key) {
		state.Value = ""
	}
	m, _ := r.encode(&state) // the world holds only what can be sent
	return m.body
}

func (ml *mail) dropEmptyQueue() {
	for i := range ml.queue.lanes {
		if ml.queue.lanes[i].Len() > 0 {
			return
		}
	}
	ml.queue = nil
}
