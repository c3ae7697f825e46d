package replica

import (
	"slices"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/internal/space"
	"github.com/fray/fray/internal/table"
	"github.com/fray/fray/world"
)

const (
	// hysteresis is how much further than the radius a character stays in view.
	hysteresis = 1.1
	// searchInterval is how often a view is searched anew. At a run, nobody
	// crosses more than a fraction of the hysteresis in that time.
	searchInterval = 250 * time.Millisecond
	// crowd is the number of neighbours for each of which a view waits another
	// interval, so that searching costs the same in a crowd.
	crowd = 200
)

// searcher is the memory that all searches share.
type searcher struct {
	found, arriving []space.Neighbour
	// By slot.
	marks   []mark
	weights []hostWeight
	ranks   []float32

	objectMarks []mark // by number
}

type mark uint8

const (
	unseen mark = iota
	seen        // in the view before the search
	kept        // and after it
)

// eyeOf returns the centre of what a viewer sees.
func (r *Replica) eyeOf(v *Viewer) space.Point { return r.entities[v.player.Slot].point }

func (r *Replica) searchTicks() int { return max(int(searchInterval/r.cfg.Tick()), 1) }

// afterJump deals at once with a character that was put somewhere, so that
// nobody sees into another world, or waits for a newcomer, until the next search.
func (r *Replica) afterJump(e *entity) {
	if v := r.viewerOf(e.id); v != nil {
		v.wait = 0
	}
	reach := r.cfg.ViewRadius * hysteresis
	r.evict(e, func(v *Viewer) bool {
		return !reaches(r.eyeOf(v), e.point, reach)
	})
	if !e.visible {
		return
	}
	r.search.found = r.indexes.Characters.Near(r.search.found[:0], e.point, reach)
	for _, n := range r.search.found {
		if v := r.inSlot(n.Slot()); v != nil && !v.crowded {
			v.wait = 0
		}
	}
}

// refresh searches a client's surroundings, and tells it who has come and gone.
func (r *Replica) refresh(v *Viewer) {
	se := &r.search
	se.marks = table.Reach(se.marks, len(r.entities)-1)
	for _, slot := range v.slots {
		se.marks[slot] = seen
	}
	wanted, neighbours := r.wanted(v)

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
		if e := &r.entities[slot]; se.marks[slot] != kept {
			e.viewers = without(e.viewers, v)
			r.tellVanish(v, e)
		}
		se.marks[slot] = unseen
	}
	arrived := r.introduce(v, se.arriving)

	inView := append(staying, se.arriving[:arrived]...) //nolint:gocritic // it fits where wanted was
	if !v.Lean() {
		space.Nearest(inView, nearCount)
	}
	v.slots = v.slots[:0]
	for _, n := range inView {
		v.slots = append(v.slots, n.Slot())
	}
	if v.lean.ranked = v.lean.cramped; v.lean.cramped {
		r.noteRemoteness(&v.lean, inView)
		v.lean.cramped = false
	}
	if far := v.slots[min(len(v.slots), nearCount):]; len(far) > nearCount && !v.Lean() {
		slices.Sort(far) // they take their turns in an order that a search does not shuffle
	}

	v.crowded = neighbours >= crowd/2
	if v.wait = 1; arrived == len(se.arriving) {
		// Offset by slot, so that not all views are searched in the same tick.
		every := uint32(r.searchTicks()) * uint32(1+neighbours/crowd)
		v.wait = int(every - (uint32(r.tick)+v.player.Slot)%every)
	}
}

// wanted returns whom a client should see, and how many were near enough.
func (r *Replica) wanted(v *Viewer) (wanted []space.Neighbour, neighbours int) {
	se := &r.search
	se.found = r.indexes.Characters.Near(se.found[:0], r.eyeOf(v), r.cfg.ViewRadius*hysteresis)
	wanted, inner := se.found[:0], r.cfg.ViewRadius*r.cfg.ViewRadius
	for _, n := range se.found {
		switch {
		case se.marks[n.Slot()] == seen:
			wanted = append(wanted, n)
		case n.Square() <= inner:
			wanted = append(wanted, space.NewNeighbour(n.Slot(), asNewcomer(n.Square())))
		}
	}
	wanted = r.rank(v, wanted)
	space.Nearest(wanted, r.cfg.MaxInView)
	return wanted[:min(len(wanted), r.cfg.MaxInView)], len(wanted)
}

// introduce brings the nearest of arriving into a view, and returns how many.
// They are the first of the list.
func (r *Replica) introduce(v *Viewer, arriving []space.Neighbour) (arrived int) {
	space.Nearest(arriving, r.cfg.MaxArrivals)
	for ; arrived < min(len(arriving), r.cfg.MaxArrivals) && !v.mail.behind(); arrived++ {
		r.bringIn(v, &r.entities[arriving[arrived].Slot()])
		r.Settle(v) // so that it counts in the backlog
	}
	return arrived
}

func (r *Replica) bringIn(v *Viewer, e *entity) {
	e.viewers = append(e.viewers, v)
	if !v.Lean() {
		r.describe(v, e, 0)
		return
	}
	tag := v.lean.add(e.id.Slot, v.mail.heard())
	r.describe(v, e, tag)
	v.lean.told[tag] = v.mail.receipt()
}

// Reweigh has a player's view searched in this tick. A character that has become
// hidden leaves it at once, so that no later effect about it is passed on.
func (r *Replica) Reweigh(player fray.ID, n world.WeightNotice) {
	v := r.viewerOf(player)
	if v == nil {
		return
	}
	if v.unweighed = false; n.Of.Slot >= r.indexes.FirstObject {
		r.reweighObject(v, n)
		return
	}
	v.wait = 0
	if n.Weight == world.Hidden && len(r.viewersOf(n.Of)) > 0 && r.attachedTo(player) != n.Of {
		r.evict(&r.entities[n.Of.Slot], func(viewer *Viewer) bool { return viewer == v })
	}
}

// Conceal takes a character out of each view from which it is hidden by now, and
// that has yet to act on that.
func (r *Replica) Conceal(id fray.ID) {
	if id.Slot < r.indexes.FirstObject && len(r.viewersOf(id)) > 0 {
		r.evict(&r.entities[id.Slot], func(v *Viewer) bool {
			return r.world.Views.Weight(v.player, id) == world.Hidden && r.attachedTo(v.player) != id
		})
	}
}
