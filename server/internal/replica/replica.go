// Package replica keeps each client's copy of a world up to date. It decides who
// sees whom and what each client is owed, and encodes that. It knows no socket
// and no rule of the game.
//
// In each tick its owner passes it the world's effects with [Replica.Apply], and
// then calls [Replica.Update], [Replica.Serve] for each viewer, and [Replica.EndTick].
package replica

import (
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/internal/space"
	"github.com/fray/fray/internal/table"
	"github.com/fray/fray/wire"
	"github.com/fray/fray/world"
)

// Config holds a replica's settings, with the defaults filled in. Package server
// describes them.
type Config struct {
	TickRate    int
	Reported    bool
	ViewRadius  float32
	MaxInView   int
	MaxArrivals int
	MaxBacklog  int

	ObjectRadius     float32
	MaxObjectsInView int
}

// Tick returns the time between ticks.
func (c *Config) Tick() time.Duration { return time.Second / time.Duration(c.TickRate) }

// ViewDelay is how far behind clients draw others: enough to ride out a lost snapshot.
func (c *Config) ViewDelay() time.Duration { return max(100*time.Millisecond, 2*c.Tick()) }

// Replica streams one world to any number of viewers.
type Replica struct {
	world *world.World
	cfg   Config

	viewers []*Viewer // by slot
	bodies  bodies
	post    post
	catalog []fray.Weapon

	viewDelay, ageUnit time.Duration

	// As of the last Update.
	tick tickNumber
	now  time.Duration // the world's uptime
	// The characters, by slot. The lists are apart so that a loop over a view
	// reads only what it needs.
	entities  []entity
	classes   []class
	motions   []motion
	outlines  []outline
	encodings []encodings
	lateness  []time.Duration // of the frame that came since

	objects objects
	zones   []*wire.Zone // those that are shown, by ID

	indexes *space.Indexes // the world's own
	jumped  []uint32       // the slots that appeared or jumped in this tick
	search  searcher

	// The messages of a tick of movement are built in place.
	snapshots snapshotter
	appear    wire.Appear
	vanish    wire.Vanish
}

// New returns a replica with no viewers.
func New(w *world.World, cfg Config) *Replica {
	r := &Replica{
		world: w, cfg: cfg, post: post{tick: cfg.Tick()}, indexes: space.Of(w),
		viewDelay: cfg.ViewDelay(), ageUnit: wire.AgeUnit(cfg.TickRate),
	}
	r.openZones()
	return r
}

// Add starts v as the client of a player, with the server's hello. Without a secret
// in resumption, that says nothing of resuming.
func (r *Replica) Add(v *Viewer, player fray.ID, capabilities wire.Capabilities, line Line, resumption wire.Resumption) {
	*v = Viewer{player: player, capabilities: Shared(capabilities), mail: mail{line: line}}
	r.viewers = table.Reach(r.viewers, int(player.Slot))
	r.viewers[player.Slot] = v
	hello := &wire.ServerHello{
		Player: player, Name: r.world.Name(player), Reported: r.cfg.Reported,
		TickRate: uint16(r.cfg.TickRate), ViewDelay: r.cfg.ViewDelay(), Time: r.world.Uptime(),
		Capabilities: v.capabilities,
	}
	if resumption.Secret == "" {
		hello.Capabilities &^= wire.CanResume
	} else if hello.Capabilities&wire.CanResume != 0 {
		hello.Resumption = resumption
	}
	r.tell(v, hello)
	r.openCatalog(v)
	r.report(v)
}

// Remove forgets a viewer whose connection has ended.
func (r *Replica) Remove(v *Viewer) {
	for _, slot := range v.slots {
		r.entities[slot].viewers = without(r.entities[slot].viewers, v)
	}
	r.closeObjectView(v)
	r.viewers[v.player.Slot] = nil
	*v = Viewer{}
}

// inSlot returns the viewer of the player in a slot, or nil.
func (r *Replica) inSlot(slot uint32) *Viewer {
	if int(slot) < len(r.viewers) {
		return r.viewers[slot]
	}
	return nil
}

// viewerOf returns the viewer of a player, or nil if they have none.
func (r *Replica) viewerOf(id fray.ID) *Viewer {
	if v := r.inSlot(id.Slot); v != nil && v.player == id {
		return v
	}
	return nil
}

// Serve gives a viewer's line all that it is owed in this tick. Unreliable bodies
// are valid until the next call.
func (r *Replica) Serve(v *Viewer) {
	r.deliver(v)
	if v.wait--; v.wait <= 0 {
		r.refresh(v)
		r.Settle(v)
	}
	if len(v.catalog) > 0 && v.mail.waitingNews() < maxCatalogBacklog {
		r.tellWeapons(v)
		r.Settle(v)
	}
	r.serveZones(v)
	r.serveObjects(v)
	r.snapshot(v)
}

// EndTick follows the last Serve of a tick.
func (r *Replica) EndTick() {
	r.bodies.reset()
	r.post.endTick()
}
