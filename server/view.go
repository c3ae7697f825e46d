package server

import (
	"slices"
	"time"

	"github.com/fray/fray/internal/table"
	"github.com/fray/fray/server/internal/space"
	"github.com/fray/fray/wire"
)

const (
	// searchInterval is how often a view is searched anew. At a run, nobody
	// crosses more than a fraction of the hysteresis in that time.
	searchInterval = 250 * time.Millisecond
	// crowd is the number of neighbours for each of which a view waits another
	// interval, so that searching costs the same in a crowd.
	crowd = 200
	// arrivalBacklog is the unacknowledged bytes at which a client gets no more
	// arrivals until it has caught up.
	arrivalBacklog = 16 << 10
)

// view is what one client sees.
type view struct {
	slots     []uint32 // the nearest first, as of the last search
	turn      int      // where the next snapshot goes on with the others
	due       uint64   // the tick of the next search
	crowded   bool
	clockSent time.Duration
}

// searcher is the memory that all searches share.
type searcher struct {
	found, arriving []space.Neighbour
	marks           []mark // by slot
}

type mark uint8

const (
	unseen mark = iota
	seen        // in the view before the search
	kept        // and after it
)

// afterJump deals at once with a character that was put somewhere, so that
// nobody sees into another world, or waits for a newcomer, until his next search.
func (st *stream) afterJump(e *entity) {
	if sess := st.players.of(e.id); sess != nil {
		sess.view.due = st.tick
	}
	reach := st.cfg.ViewRadius * hysteresis
	st.evict(e, func(sess *session) bool {
		eye := &st.entities[sess.player.Slot].point
		return eye.Scope != e.point.Scope || eye.Pos.Dist(e.point.Pos) > reach
	})
	if !e.visible {
		return
	}
	st.search.found = st.grid.Near(st.search.found[:0], e.point)
	for _, n := range st.search.found {
		if sess := st.players.inSlot(n.Slot()); sess != nil && !sess.view.crowded {
			sess.view.due = st.tick
		}
	}
}

// refresh searches a client's surroundings, and tells it who has come and gone.
func (st *stream) refresh(sess *session) {
	v, se := &sess.view, &st.search
	se.marks = table.Reach(se.marks, len(st.entities)-1)
	for _, slot := range v.slots {
		se.marks[slot] = seen
	}
	wanted, neighbours := st.wanted(sess)

	staying := wanted[:0]
	se.arriving = se.arriving[:0]
	for _, n := range wanted {
		if se.marks[n.Slot()] == seen {
			se.marks[n.Slot()] = kept
			staying = append(staying, n)
		} else {
			se.arriving = append(se.arriving, n)
		}
	}
	for _, slot := range v.slots {
		if e := &st.entities[slot]; se.marks[slot] != kept {
			e.viewers = without(e.viewers, sess)
			st.sendVanish(sess, e)
		}
		se.marks[slot] = unseen
	}
	arrived := st.introduce(sess, se.arriving)

	inView := append(staying, se.arriving[:arrived]...) //nolint:gocritic // it fits where wanted was
	space.Nearest(inView, nearCount)
	v.slots = v.slots[:0]
	for _, n := range inView {
		v.slots = append(v.slots, n.Slot())
	}
	// The others take their turns in an order that a search does not shuffle.
	if far := v.slots[min(len(v.slots), nearCount):]; len(far) > nearCount {
		slices.Sort(far)
	}

	v.crowded = neighbours >= crowd/2
	if v.due = st.tick + 1; arrived == len(se.arriving) {
		// Each slot has its own beat, which spreads the searches over the ticks.
		every := max(uint64(searchInterval/st.cfg.tick()), 1) * uint64(1+neighbours/crowd)
		v.due = st.tick + every - (st.tick+uint64(sess.player.Slot))%every
	}
}

// wanted returns whom a client should see, and how many were near enough.
func (st *stream) wanted(sess *session) (wanted []space.Neighbour, neighbours int) {
	se := &st.search
	se.found = st.grid.Near(se.found[:0], st.entities[sess.player.Slot].point)
	wanted, inner := se.found[:0], st.cfg.ViewRadius*st.cfg.ViewRadius
	for _, n := range se.found {
		switch {
		case se.marks[n.Slot()] == seen:
			wanted = append(wanted, n)
		case n.Square() <= inner:
			// To displace someone from a full view he must be clearly nearer:
			// by a fifth, and by two metres.
			wanted = append(wanted, space.NewNeighbour(n.Slot(), n.Square()*1.5+4))
		}
	}
	space.Nearest(wanted, st.cfg.MaxInView)
	return wanted[:min(len(wanted), st.cfg.MaxInView)], len(wanted)
}

// introduce brings the nearest of arriving into a view, and returns how many.
// They are the first of the list.
func (st *stream) introduce(sess *session, arriving []space.Neighbour) (arrived int) {
	space.Nearest(arriving, st.cfg.MaxArrivals)
	for ; arrived < min(len(arriving), st.cfg.MaxArrivals) && sess.conn.Backlog() < arrivalBacklog; arrived++ {
		e := &st.entities[arriving[arrived].Slot()]
		e.viewers = append(e.viewers, sess)
		st.sendAppear(sess, e)
	}
	return arrived
}

// sendAppear describes a character whole, for someone who starts to see it.
func (st *stream) sendAppear(sess *session, e *entity) {
	w := st.world
	c, _ := w.Character(e.id)
	st.appear = wire.Appear{
		Status: statusOf(&c), Time: w.Uptime(), Sort: c.Kind, Name: c.Name, Owner: c.Owner,
		Life: c.Life, Look: c.Look, Place: c.Place, Jumps: e.jumps, State: st.appear.State[:0],
	}
	for key, value := range w.State.All(e.id) {
		st.appear.State = append(st.appear.State, wire.Entry{Key: key, Value: value})
	}
	st.out.send(sess, &st.appear)
}

func (st *stream) sendVanish(sess *session, e *entity) {
	st.vanish.ID = e.id
	st.out.send(sess, &st.vanish)
}
