package server

import (
	"slices"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/internal/table"
	"github.com/fray/fray/server/internal/space"
	"github.com/fray/fray/wire"
	"github.com/fray/fray/wire/link"
	"github.com/fray/fray/world"
)

const (
	// hysteresis is how much further than the radius a character stays in view.
	hysteresis = 1.1
	// nearCount is how many characters are in every snapshot, however large the
	// crowd. At their largest they leave room for a few of the others.
	nearCount = 24
	// snapshotHeader is the most that a snapshot adds to its sightings.
	snapshotHeader    = 12
	keepaliveInterval = time.Second
)

// stream keeps each client's view of the characters around it.
type stream struct {
	world   *world.World
	cfg     *Config
	players *players
	out     *encoder

	tick     uint64
	entities []entity   // by slot
	poses    []sighting // by slot; apart, as every snapshot reads them
	grid     *space.Grid
	jumped   []uint32 // the slots that appeared or jumped in this tick
	search   searcher

	// The messages of a tick of movement are built in place.
	message   wire.Snapshot
	sightings [link.MaxUnreliable + wire.MaxSighting]byte
	keepalive wire.ServerKeepalive
	appear    wire.Appear
	vanish    wire.Vanish
}

// entity is a character as of the last tick.
type entity struct {
	id      fray.ID
	point   space.Point
	visible bool
	jumps   uint8
	viewers []*session
}

// sighting is a character's pose, encoded once for all who see it.
type sighting struct {
	bytes [wire.MaxSighting]byte
	size  uint8
}

func newStream(w *world.World, cfg *Config, players *players, out *encoder) stream {
	return stream{world: w, cfg: cfg, players: players, out: out, grid: space.NewGrid(cfg.ViewRadius * hysteresis)}
}

// update reads the world's poses, and brings the views that are due up to date.
func (st *stream) update() {
	st.tick++
	st.jumped = st.jumped[:0]
	for pose := range st.world.Poses() {
		st.observe(&pose)
	}
	st.grid.Build()
	for _, slot := range st.jumped {
		st.afterJump(&st.entities[slot])
	}
	for _, sess := range st.players.bySlot {
		if sess != nil && sess.view.due <= st.tick {
			st.refresh(sess)
		}
	}
}

func (st *stream) observe(pose *world.Pose) {
	slot := pose.ID.Slot
	st.entities = table.Reach(st.entities, int(slot))
	st.poses = table.Reach(st.poses, int(slot))
	e := &st.entities[slot]
	if e.id != pose.ID || e.jumps != pose.Jumps || e.visible != pose.Visible || e.point.Scope != space.ScopeOf(pose.Place) {
		st.jumped = append(st.jumped, slot)
	}
	e.id, e.jumps, e.visible = pose.ID, pose.Jumps, pose.Visible
	e.point = space.Point{Pos: pose.Place.Pos, Slot: slot, Scope: space.ScopeOf(pose.Place)}
	if !e.visible {
		return
	}
	st.grid.Add(e.point)
	encoded, err := wire.Sightings(st.poses[slot].bytes[:0]).Append(&wire.Sighting{
		Slot: slot, Jumps: pose.Jumps,
		Pose: wire.Pose{Pos: pose.Place.Pos, Heading: pose.Place.Heading, Weapon: pose.Weapon, Extra: pose.Extra},
	})
	if err != nil {
		st.world.ReportError(err)
	}
	st.poses[slot].size = uint8(len(encoded))
}

// snapshot queues what a client gets unreliably in this tick: the nearest
// characters, and as many of the others, in turn, as fit the datagram.
func (st *stream) snapshot(sess *session) {
	v, clock := &sess.view, st.world.Uptime()
	if len(v.slots) == 0 {
		if clock >= v.clockSent+keepaliveInterval {
			v.clockSent = clock
			st.keepalive.Time = clock
			st.sendLast(sess, &st.keepalive)
		}
		return
	}
	near := min(len(v.slots), nearCount)
	list := wire.Sightings(st.sightings[:0])
	for _, slot := range v.slots[:near] {
		list = st.poses[slot].appendTo(list)
	}
	if far := v.slots[near:]; len(far) > 0 {
		room := sess.conn.Room(st.world.Now()) - snapshotHeader
		if room < len(list)+4*wire.MaxSighting {
			// Reliable messages fill this tick's datagram, so take another.
			room = link.MaxUnreliable - snapshotHeader
		}
		for range far {
			if v.turn >= len(far) {
				v.turn = 0
			}
			pose := &st.poses[far[v.turn]]
			if len(list)+int(pose.size) > room {
				break
			}
			list = pose.appendTo(list)
			v.turn++
		}
	}
	st.message = wire.Snapshot{Time: clock, Sightings: list}
	v.clockSent = clock
	st.sendLast(sess, &st.message)
}

// sendLast queues an unreliable message right before the flush, so its body
// needs no copy.
func (st *stream) sendLast(sess *session, m wire.Message) {
	if encoded, ok := st.out.encode(m); ok {
		sess.unreliable = append(sess.unreliable, encoded)
	}
}

// appendTo needs room in list for a whole sighting. Copying a fixed size takes a
// few instructions, where a varying one takes a call.
func (s *sighting) appendTo(list wire.Sightings) wire.Sightings {
	n := len(list)
	*(*[len(s.bytes)]byte)(list[n:][:len(s.bytes)]) = s.bytes
	return list[:n+int(s.size)]
}

// viewers returns the clients that have id in view.
func (st *stream) viewers(id fray.ID) []*session {
	if int(id.Slot) < len(st.entities) && st.entities[id.Slot].id == id {
		return st.entities[id.Slot].viewers
	}
	return nil
}

// remove takes a character out of every view.
func (st *stream) remove(id fray.ID) {
	viewers := st.viewers(id)
	if len(viewers) == 0 {
		return
	}
	e := &st.entities[id.Slot]
	e.visible = false
	st.evict(e, func(*session) bool { return true })
}

// evict takes e out of the views of those of its viewers that match.
func (st *stream) evict(e *entity, match func(*session) bool) {
	e.viewers = slices.DeleteFunc(e.viewers, func(sess *session) bool {
		if !match(sess) {
			return false
		}
		sess.view.slots = without(sess.view.slots, e.id.Slot)
		st.sendVanish(sess, e)
		return true
	})
}

// leave forgets the view of a client that has gone.
func (st *stream) leave(sess *session) {
	for _, slot := range sess.view.slots {
		st.entities[slot].viewers = without(st.entities[slot].viewers, sess)
	}
	sess.view = view{}
}

func without[T comparable](list []T, v T) []T {
	if i := slices.Index(list, v); i >= 0 {
		return slices.Delete(list, i, i+1)
	}
	return list
}
