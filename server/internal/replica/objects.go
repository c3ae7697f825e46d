package replica

import (
	"slices"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/internal/space"
	"github.com/fray/fray/internal/table"
	"github.com/fray/fray/wire"
	"github.com/fray/fray/world"
)

// This file follows what objects do. Nothing in it runs for one that lies still.

const (
	// restTime is how long an object keeps its tags after its last move, so that a
	// car in traffic does not cost two reliable messages at each halt.
	restTime = 2 * time.Second
	// firstMover is added to an object's number to make its slot in a [sight].
	firstMover = 1 << 31
	// maxMotionNews is the waiting news at which a client loses sight of an object that
	// starts to move, rather than be owed more. It comes back when there is room.
	maxMotionNews = 16 << 10
)

// objects is what a replica knows of a world's objects. An object's number is its
// slot, less that of the first.
type objects struct {
	list   []object // by number
	movers []*mover // those with tags
	opened bool
	eyes   space.Index // where each viewer last searched for objects, by the player's slot

	// Messages are built in place.
	appear wire.Object
	moves  wire.ObjectMoves
	rests  wire.ObjectRests
}

type object struct {
	id      fray.ID
	viewers []*Viewer
	mover   *mover // nil while it lies still
	point   space.Point
	jumps   uint8
}

// mover is the pose of an object, which it has only while it moves.
type mover struct {
	number uint32
	placed world.Pose
	jumped bool
	// strayed is set if it has moved since the views around it were last checked.
	strayed bool

	motion    motion
	outline   outline
	encodings encodings
}

// objectOf returns the object of an ID as of the last Update, or nil.
func (r *Replica) objectOf(id fray.ID) *object {
	if n := id.Slot - r.indexes.FirstObject; n < uint32(len(r.objects.list)) && r.objects.list[n].id == id {
		return &r.objects.list[n]
	}
	return nil
}

func (r *Replica) updateObjects() {
	for changed := range r.world.Objects.Changes() {
		if r.objects.opened {
			r.observeObject(&changed)
		}
	}
	if !r.objects.opened { // another server may have had the world before
		r.objects.opened = true
		for o := range r.world.Objects.All() {
			r.observeObject(&o)
		}
	}
	every := tickNumber(r.searchTicks())
	r.objects.movers = slices.DeleteFunc(r.objects.movers, func(m *mover) (done bool) {
		o := &r.objects.list[m.number]
		if o.mover != m {
			return true // it was destroyed
		}
		r.follow(&m.motion, &m.outline, &m.placed, m.jumped, 0)
		m.jumped, done = false, r.now-m.motion.movedAt >= restTime
		// Offset by number, so that not all are checked in the same tick.
		if m.strayed && (done || (r.tick+tickNumber(m.number))%every == 0) {
			m.strayed = false
			r.checkViews(o)
		}
		if done {
			r.putToRest(o)
		}
		return done
	})
}

func (r *Replica) observeObject(changed *world.Object) {
	n := changed.ID.Slot - r.indexes.FirstObject
	r.objects.list = table.Reach(r.objects.list, int(n))
	o := &r.objects.list[n]
	created, jumped, from := o.id != changed.ID, o.jumps != changed.Jumps, o.point.Scope
	o.id, o.jumps, o.point = changed.ID, changed.Jumps, space.PointAt(n, changed.Place)
	if from != o.point.Scope {
		r.evictObject(o, everyViewer)
	}
	if created || jumped || from != o.point.Scope {
		r.checkViews(o)
	}
	if created {
		return
	}
	if o.mover == nil {
		r.setMoving(o)
	}
	m := o.mover
	m.placed, m.jumped, m.strayed = world.Pose{Place: changed.Place, Jumps: changed.Jumps}, m.jumped || jumped, true
}

func everyViewer(*Viewer) bool { return true }

func (r *Replica) setMoving(o *object) {
	r.evictObject(o, func(v *Viewer) bool {
		behind := v.mail.queue != nil && v.mail.queue.lanes[news].weight >= maxMotionNews
		v.objects.stale = v.objects.stale || behind
		return behind
	})
	o.mover = &mover{number: o.point.Slot, jumped: true}
	r.objects.movers = append(r.objects.movers, o.mover)
	for _, v := range o.viewers {
		r.lendTag(v, o)
	}
}

func (r *Replica) lendTag(v *Viewer, o *object) {
	tag := v.lean.add(firstMover+o.point.Slot, v.mail.known)
	r.objects.moves = wire.ObjectMoves{ID: o.id, Time: r.now, Tag: tag}
	r.tell(v, &r.objects.moves)
	// Where not all fit in a snapshot, it counts as further than any character.
	v.lean.told[tag], v.lean.remoteness[tag] = v.mail.receipt(), 4*r.cfg.ViewRadius+100
	v.objects.moving++
}

// takeTag follows the message that tells a viewer so.
func (r *Replica) takeTag(v *Viewer, o *object) {
	v.lean.remove(firstMover+o.point.Slot, v.mail.receipt())
	v.objects.moving--
}

func (r *Replica) putToRest(o *object) {
	r.objects.rests = wire.ObjectRests{ID: o.id, Time: r.now, Place: o.mover.placed.Place, Jumps: o.jumps}
	rests, _ := r.encode(&r.objects.rests) // the world holds only what can be sent
	for _, v := range o.viewers {
		v.mail.add(rests)
		r.takeTag(v, o)
	}
	o.mover = nil
}

// checkViews takes an object out of the views that it has left, and offers it to
// those that it has come to.
func (r *Replica) checkViews(o *object) {
	r.evictObject(o, func(v *Viewer) bool { return !reaches(v.objects.eye, o.point, r.cfg.ObjectRadius*objectsLeave) })
	centre := o.point
	centre.Slot = space.NoSlot
	r.search.found = r.objects.eyes.Near(r.search.found[:0], centre, r.cfg.ObjectRadius*objectsEnter)
	for _, n := range r.search.found {
		r.viewers[n.Slot()].objects.offer(o.point.Slot, n.Square(), r.cfg.MaxObjectsInView)
	}
}

func reaches(eye, p space.Point, radius float32) bool {
	return eye.Scope == p.Scope && eye.Pos.Dist(p.Pos) <= radius
}

// evictObject takes an object out of the views of those of its viewers that match.
func (r *Replica) evictObject(o *object, match func(*Viewer) bool) {
	o.viewers = slices.DeleteFunc(o.viewers, func(v *Viewer) bool {
		if !match(v) {
			return false
		}
		v.objects.drop(o.point.Slot)
		r.tellObjectGone(v, o)
		return true
	})
}

func (r *Replica) tellObjectGone(v *Viewer, o *object) {
	r.vanish.ID = o.id
	if r.tell(v, &r.vanish); o.mover != nil {
		r.takeTag(v, o)
	}
}

// removeObject forgets an object that is gone from the world.
func (r *Replica) removeObject(o *object) {
	r.evictObject(o, everyViewer)
	*o = object{}
}

// poseOf returns the pose that a slot in a [sight] stands for.
func (r *Replica) poseOf(slot uint32) (*motion, *encodings) {
	if slot < firstMover {
		return &r.motions[slot], &r.encodings[slot]
	}
	m := r.objects.list[slot-firstMover].mover
	return &m.motion, &m.encodings
}

// outlineOf is apart from poseOf so that it is inlined in every snapshot's loop.
func (r *Replica) outlineOf(slot uint32) *outline {
	if uint(slot) < uint(len(r.outlines)) {
		return &r.outlines[slot]
	}
	return &r.objects.list[slot-firstMover].mover.outline
}
