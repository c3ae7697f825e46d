package replica

import (
	"math"
	"slices"

	"github.com/fray/fray"
	"github.com/fray/fray/internal/space"
	"github.com/fray/fray/internal/table"
	"github.com/fray/fray/world"
)

// class orders characters by their kind, where not all fit in a view.
type class uint8

const (
	livingPlayer class = iota
	livingNPC
	deadPlayer
	remains // a dead NPC, or a corpse
)

func classOf(pose *world.Pose) class {
	switch {
	case pose.Kind == fray.Player && !pose.Dead:
		return livingPlayer
	case pose.Kind == fray.Player:
		return deadPlayer
	case pose.Kind == fray.NPC && !pose.Dead:
		return livingNPC
	}
	return remains
}

// rank stretches the distances of a viewer's neighbours so that the lesser is the
// more important, and drops those that the host has hidden. The nearest few of
// any kind come first, with the living players; then the others, class by class.
func (r *Replica) rank(v *Viewer, neighbours []space.Neighbour) []space.Neighbour {
	weighed := !v.unweighed && r.loadWeights(v)
	if v.unweighed = !weighed; weighed {
		defer clear(r.search.weights)
		neighbours = r.weigh(neighbours)
	}
	if !slices.ContainsFunc(neighbours, func(n space.Neighbour) bool { return r.classes[n.Slot()] != livingPlayer }) {
		return neighbours
	}
	// An eighth of the view is for the nearest, so that a crowd of players cannot
	// hide what is at arm's length.
	nearest := min(r.cfg.MaxInView/8, nearCount, len(neighbours))
	space.Nearest(neighbours, nearest)
	reach := r.cfg.ViewRadius * hysteresis
	classApart := 2*reach*reach + 8 // more than any distance in reach, as wanted stretches it
	for i, n := range neighbours[nearest:] {
		if class := r.classes[n.Slot()]; class != livingPlayer && (!weighed || r.search.weights[n.Slot()].value <= 1) {
			neighbours[nearest+i] = space.NewNeighbour(n.Slot(), n.Square()+float32(class)*classApart)
		}
	}
	return neighbours
}

// hostWeight is a character's weight in the view that is being searched.
type hostWeight struct {
	value float32
	set   bool
}

// loadWeights fills the searcher's weights, and reports whether the viewer has any.
func (r *Replica) loadWeights(v *Viewer) (weighed bool) {
	se := &r.search
	var attached fray.ID
	for id, weight := range r.world.Views.Weights(v.player) {
		if !weighed {
			se.weights, attached, weighed = table.Reach(se.weights, len(r.entities)-1), r.attachedTo(v.player), true
		}
		if int(id.Slot) < len(r.entities) && id != attached {
			se.weights[id.Slot] = hostWeight{weight, true}
		}
	}
	return weighed
}

// attachedTo returns the other party of a player's carry, their vehicle, or nobody.
func (r *Replica) attachedTo(player fray.ID) fray.ID {
	switch c, _ := r.world.Character(player); {
	case c.Carrying:
		return c.Carry.Body
	case c.Carried:
		return c.Carry.Carrier
	default:
		return c.Seat.Vehicle
	}
}

func (r *Replica) weigh(neighbours []space.Neighbour) []space.Neighbour {
	kept := neighbours[:0]
	for _, n := range neighbours {
		switch w := r.search.weights[n.Slot()]; {
		case !w.set:
			kept = append(kept, n)
		case w.value != world.Hidden:
			kept = append(kept, weighted(n, w.value))
		}
	}
	return kept
}

func weighted(n space.Neighbour, weight float32) space.Neighbour {
	return space.NewNeighbour(n.Slot(), min(n.Square()/weight/weight, 1e12))
}

// noteRemoteness keeps the ranks of a search for the snapshots that follow it.
func (r *Replica) noteRemoteness(lv *leanView, inView []space.Neighbour) {
	const evenlyNear = 20 // metres, within which distance matters little
	se := &r.search
	se.ranks = table.Reach(se.ranks, len(r.entities)-1)
	for _, n := range inView {
		se.ranks[n.Slot()] = n.Square()
	}
	for tag := range lv.sights {
		if slot := lv.sights[tag].slot; slot < firstMover {
			lv.remoteness[tag] = float32(math.Sqrt(float64(se.ranks[slot]))) + evenlyNear
		}
	}
}
