package replica

import (
	"slices"

	"github.com/fray/fray"
	"github.com/fray/fray/internal/space"
	"github.com/fray/fray/internal/table"
	"github.com/fray/fray/wire"
	"github.com/fray/fray/world"
)

// entity is a character as of the last tick.
type entity struct {
	id      fray.ID
	point   space.Point
	visible bool
	jumps   uint8
	viewers []*Viewer
}

// Update reads the world's poses, and the objects that have changed.
func (r *Replica) Update() {
	r.tick, r.now = r.tick+1, r.world.Uptime()
	r.jumped = r.jumped[:0]
	for pose := range r.world.Poses() {
		r.observe(&pose)
	}
	r.updateObjects()
	for _, slot := range r.jumped {
		r.afterJump(&r.entities[slot])
	}
}

func (r *Replica) observe(pose *world.Pose) {
	slot := pose.ID.Slot
	if int(slot) >= len(r.entities) {
		r.makeRoom(int(slot))
	}
	e := &r.entities[slot]
	jumped := e.id != pose.ID || e.jumps != pose.Jumps || e.visible != pose.Visible || e.point.Scope != space.ScopeOf(pose.Place)
	if jumped {
		r.jumped = append(r.jumped, slot)
	}
	e.id, e.jumps, e.visible = pose.ID, pose.Jumps, pose.Visible
	e.point = space.Point{Pos: pose.Place.Pos, Slot: slot, Scope: space.ScopeOf(pose.Place)}
	if e.visible {
		r.classes[slot] = classOf(pose)
		r.follow(&r.motions[slot], &r.outlines[slot], pose, jumped, r.lateness[slot])
		r.lateness[slot] = 0
	}
}

func (r *Replica) makeRoom(slot int) {
	r.entities, r.classes, r.lateness = table.Reach(r.entities, slot), table.Reach(r.classes, slot), table.Reach(r.lateness, slot)
	r.motions, r.outlines, r.encodings = table.Reach(r.motions, slot), table.Reach(r.outlines, slot), table.Reach(r.encodings, slot)
}

// viewersOf returns the viewers that have id in view.
func (r *Replica) viewersOf(id fray.ID) []*Viewer {
	if int(id.Slot) < len(r.entities) && r.entities[id.Slot].id == id {
		return r.entities[id.Slot].viewers
	}
	if o := r.objectOf(id); o != nil {
		return o.viewers
	}
	return nil
}

// remove takes a character or an object out of every view.
func (r *Replica) remove(id fray.ID) {
	if o := r.objectOf(id); o != nil {
		r.removeObject(o)
	}
	if len(r.viewersOf(id)) == 0 {
		return
	}
	e := &r.entities[id.Slot]
	e.visible = false
	r.evict(e, everyViewer)
}

// evict takes e out of the views of those of its viewers that match.
func (r *Replica) evict(e *entity, match func(*Viewer) bool) {
	e.viewers = slices.DeleteFunc(e.viewers, func(v *Viewer) bool {
		if !match(v) {
			return false
		}
		v.slots = without(v.slots, e.id.Slot)
		r.tellVanish(v, e)
		return true
	})
}

// describe tells a viewer all that there is to know of a character, so that it
// needs nothing that it was told before.
func (r *Replica) describe(v *Viewer, e *entity, tag uint32) {
	w := r.world
	c, _ := w.Character(e.id)
	r.appear = wire.Appear{
		Status: statusOf(&c), Time: w.Uptime(), Sort: c.Kind, Name: c.Name, Owner: c.Owner,
		Life: c.Life, Look: c.Look, Place: c.Place, Jumps: e.jumps, State: r.appendState(r.appear.State[:0], v, e.id), Tag: tag,
	}
	r.tell(v, &r.appear)
	r.tellIfDowned(v, e.id)
}

func (r *Replica) tellVanish(v *Viewer, e *entity) {
	r.vanish.ID = e.id
	r.tell(v, &r.vanish)
	if v.Lean() {
		v.lean.remove(e.id.Slot, v.mail.receipt())
	} else {
		v.vanished = append(v.vanished, vanished{id: e.id, told: v.mail.receipt()})
	}
}

func without[T comparable](list []T, v T) []T {
	if i := slices.Index(list, v); i >= 0 {
		return slices.Delete(list, i, i+1)
	}
	return list
}
