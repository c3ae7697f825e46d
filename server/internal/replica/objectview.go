package replica

import (
	"cmp"
	"math"
	"slices"

	"github.com/fray/fray"
	"github.com/fray/fray/internal/space"
	"github.com/fray/fray/internal/table"
	"github.com/fray/fray/wire"
	"github.com/fray/fray/world"
)

// A view of objects is searched only when its player has gone some way, and objects
// that change are offered to it in between. These are parts of the radius. Together
// they keep in view all that is within it, and nothing that is a tenth further.
const (
	objectsSlack = 0.04 // how far the player may go
	objectsEnter = 1 + objectsSlack
	objectsLeave = hysteresis - objectsSlack
)

// objectView is the objects that one client sees, by their numbers.
type objectView struct {
	eye     space.Point // as of the last search
	slack   float32     // the square of how far the eye may go before the next
	wait    int         // ticks until there may be another
	stale   bool        // one is due, though the eye has not moved
	started bool

	inView  []uint32 // sorted
	pending []uint32 // to arrive, the last first
	moving  int      // how many of those in view have tags
	// edge is the square of the distance of the furthest, if the last search had to
	// leave some out.
	edge float32
	full bool
}

func (ov *objectView) has(number uint32) bool {
	_, found := slices.BinarySearch(ov.inView, number)
	return found
}

// offer takes an object that is in reach, at the square of some distance.
func (ov *objectView) offer(number uint32, square float32, most int) {
	switch {
	case ov.stale || ov.has(number):
	case ov.full:
		ov.stale = asNewcomer(square) < ov.edge
	case len(ov.inView)+len(ov.pending) < most:
		ov.pending = append(ov.pending, number)
	default:
		ov.stale = true
	}
}

func (ov *objectView) drop(number uint32) {
	i, _ := slices.BinarySearch(ov.inView, number)
	ov.inView, ov.stale = slices.Delete(ov.inView, i, i+1), ov.stale || ov.full
}

// serveObjects follows a viewer's characters, so that those come first.
func (r *Replica) serveObjects(v *Viewer) {
	ov := &v.objects
	if v.capabilities&wire.CanSeeObjects == 0 || len(r.objects.list) == 0 {
		return
	}
	eye := r.eyeOf(v)
	d := eye.Pos.Sub(ov.eye.Pos)
	gone, leap := d.X*d.X+d.Y*d.Y+d.Z*d.Z, r.cfg.ObjectRadius*(hysteresis-1)
	ov.wait = max(ov.wait-1, 0)
	if !ov.started || eye.Scope != ov.eye.Scope || gone > leap*leap || ov.wait == 0 && (ov.stale || gone > ov.slack) {
		r.searchObjects(v, eye)
		r.Settle(v)
	}
	for n := 0; n < r.cfg.MaxArrivals && len(ov.pending) > 0 && v.mail.hasSpareRoom(); n++ {
		last := len(ov.pending) - 1
		o := &r.objects.list[ov.pending[last]]
		ov.pending = ov.pending[:last]
		r.bringInObject(v, o)
		r.Settle(v) // so that it counts in the backlog
	}
}

// searchObjects tells a viewer which objects have gone, and lists those that are to arrive.
func (r *Replica) searchObjects(v *Viewer, eye space.Point) {
	ov, se := &v.objects, &r.search
	ov.eye, ov.started, ov.stale, ov.wait = eye, true, false, r.searchTicks()
	eye.Slot = v.player.Slot
	r.objects.eyes.Put(eye)

	se.objectMarks = table.Reach(se.objectMarks, len(r.objects.list)-1)
	for _, number := range ov.inView {
		se.objectMarks[number] = seen
	}
	se.arriving = se.arriving[:0]
	for _, n := range r.wantedObjects(v) {
		if se.objectMarks[n.Slot()] == seen {
			se.objectMarks[n.Slot()] = kept
		} else {
			se.arriving = append(se.arriving, n)
		}
	}
	ov.inView = slices.DeleteFunc(ov.inView, func(number uint32) (gone bool) {
		if gone, se.objectMarks[number] = se.objectMarks[number] != kept, unseen; gone {
			o := &r.objects.list[number]
			o.viewers = without(o.viewers, v)
			r.tellObjectGone(v, o)
		}
		return gone
	})
	slices.Sort(se.arriving)
	ov.pending = ov.pending[:0]
	for _, n := range slices.Backward(se.arriving) {
		ov.pending = append(ov.pending, n.Slot())
	}
}

// wantedObjects returns the objects that a viewer should see, and notes how far it
// may go before that could change much.
func (r *Replica) wantedObjects(v *Viewer) []space.Neighbour {
	ov, se, most := &v.objects, &r.search, r.cfg.MaxObjectsInView
	centre, enter := ov.eye, r.cfg.ObjectRadius*objectsEnter
	centre.Slot = space.NoSlot
	se.found = r.indexes.Objects.Near(se.found[:0], centre, r.cfg.ObjectRadius*objectsLeave)
	wanted := se.found[:0]
	for _, n := range se.found {
		switch {
		case int(n.Slot()) >= len(r.objects.list): // game code has drained the changes
		case se.objectMarks[n.Slot()] == seen:
			wanted = append(wanted, n)
		case n.Square() <= enter*enter:
			wanted = append(wanted, space.NewNeighbour(n.Slot(), asNewcomer(n.Square())))
		}
	}
	wanted, weighed := r.weighObjects(v, wanted)

	slack := r.cfg.ObjectRadius * objectsSlack
	if ov.full = len(wanted) > most; ov.full {
		r.favourVehicle(v, wanted)
		space.Nearest(wanted, most)
		wanted = wanted[:most]
		ov.edge = slices.Max(wanted).Square()
		slack = min(slack, float32(math.Sqrt(float64(ov.edge)))/8)
		if weighed {
			ov.edge = math.MaxFloat32
		}
	}
	ov.slack = slack * slack
	return wanted
}

// favourVehicle ranks first the object that a viewer sits in, as a passenger's
// client has nothing else to go by.
func (r *Replica) favourVehicle(v *Viewer, wanted []space.Neighbour) {
	if o := r.objectOf(r.attachedTo(v.player)); o != nil {
		if i := slices.IndexFunc(wanted, func(n space.Neighbour) bool { return n.Slot() == o.point.Slot }); i >= 0 {
			wanted[i] = space.NewNeighbour(o.point.Slot, 0)
		}
	}
}

// asNewcomer stretches the square of a distance. To displace another from a full
// view, something must be clearly nearer: by a fifth, and by two metres.
func asNewcomer(square float32) float32 { return square*1.5 + 4 }

// weighObjects applies the host's weights, and reports whether any is of an object.
func (r *Replica) weighObjects(v *Viewer, wanted []space.Neighbour) (_ []space.Neighbour, weighed bool) {
	for id, weight := range r.world.Views.Weights(v.player) {
		o := r.objectOf(id)
		if o == nil || id == r.attachedTo(v.player) {
			continue
		}
		if !weighed {
			slices.SortFunc(wanted, func(a, b space.Neighbour) int { return cmp.Compare(a.Slot(), b.Slot()) })
		}
		weighed = true
		switch i, found := slices.BinarySearchFunc(wanted, o.point.Slot, func(n space.Neighbour, number uint32) int { return cmp.Compare(n.Slot(), number) }); {
		case !found:
		case weight == world.Hidden:
			wanted = slices.Delete(wanted, i, i+1)
		default:
			wanted[i] = weighted(wanted[i], weight)
		}
	}
	return wanted, weighed
}

// bringInObject does nothing for an object that is no longer wanted by its turn.
func (r *Replica) bringInObject(v *Viewer, o *object) {
	w, ov := r.world, &v.objects
	i, inView := slices.BinarySearch(ov.inView, o.point.Slot)
	current, exists := w.Objects.Get(o.id)
	if !exists || inView || !reaches(ov.eye, o.point, r.cfg.ObjectRadius*objectsLeave) || r.hides(v, o.id) {
		ov.stale = ov.stale || ov.full
		return
	}
	ov.inView, o.viewers = slices.Insert(ov.inView, i, o.point.Slot), append(o.viewers, v)
	m := &r.objects.appear
	*m = wire.Object{
		ID: o.id, Type: current.Type, Time: r.now, Place: current.Place, Jumps: o.jumps,
		Reach: current.Reach, Pickup: current.Pickup, State: r.appendState(m.State[:0], v, o.id),
	}
	if r.tell(v, m); o.mover != nil {
		r.lendTag(v, o)
	}
}

// hides reports whether the host keeps an object from a viewer who does not sit in it.
func (r *Replica) hides(v *Viewer, id fray.ID) bool {
	return r.world.Views.Weight(v.player, id) == world.Hidden && r.attachedTo(v.player) != id
}

// changeSeat follows a player's getting in or out, as a vehicle that is hidden, or
// has no room in a full view, is seen only from within.
func (r *Replica) changeSeat(player, vehicle fray.ID) {
	if vehicle.IsZero() {
		return
	}
	if weight := r.world.Views.Weight(player, vehicle); weight == world.Hidden || !slices.Contains(r.viewersOf(vehicle), r.viewerOf(player)) {
		r.Reweigh(player, world.WeightNotice{Of: vehicle, Weight: weight})
	}
}

// reweighObject has a view searched in this tick. An object that has become hidden
// leaves it at once, so that no later effect about it is passed on.
func (r *Replica) reweighObject(v *Viewer, n world.WeightNotice) {
	v.objects.stale, v.objects.wait = true, 0
	if o := r.objectOf(n.Of); o != nil && n.Weight == world.Hidden && r.attachedTo(v.player) != n.Of {
		r.evictObject(o, func(viewer *Viewer) bool { return viewer == v })
	}
}

func (r *Replica) closeObjectView(v *Viewer) {
	for _, number := range v.objects.inView {
		o := &r.objects.list[number]
		o.viewers = without(o.viewers, v)
	}
	r.objects.eyes.Remove(v.player.Slot)
}

// hasSpareRoom reports whether more news would still leave room for characters to arrive.
func (ml *mail) hasSpareRoom() bool { return ml.waitingNews() < arrivalNews/2 }
