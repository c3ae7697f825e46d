package spawn_test

import (
	"errors"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/spawn"
)

// The host's own numbers: zero, sparse and negative.
var ann, bob, cat = fray.IDOf(0), fray.IDOf(1 << 40), fray.IDOf(-7)

var nan = float32(math.NaN())

// host keeps the players' places and a virtual clock.
type host struct {
	*spawn.System
	t       *testing.T
	now     time.Time
	players map[fray.ID]*spawn.Player
}

func (h *host) Player(id fray.ID) (spawn.Player, bool) {
	if p := h.players[id]; p != nil {
		return *p, true
	}
	return spawn.Player{}, false
}

// newHost returns a host with Ann, Bob and Cat in PreSpawn.
func newHost(t *testing.T, cfg spawn.Config) *host {
	t.Helper()
	h := &host{t: t, players: map[fray.ID]*spawn.Player{ann: {}, bob: {}, cat: {}}}
	var err error
	h.System, err = spawn.New(h, cfg)
	h.ok(err)
	h.ok(h.Add(h.now, ann), h.Add(h.now, bob), h.Add(h.now, cat))
	return h
}

func (h *host) ok(errs ...error) {
	h.t.Helper()
	if err := errors.Join(errs...); err != nil {
		h.t.Fatal(err)
	}
}

func (h *host) refused(reason fray.Reason, errs ...error) {
	h.t.Helper()
	for i, err := range errs {
		if !errors.Is(err, reason) {
			h.t.Errorf("call %d gave %v, want %v", i, err, reason)
		}
	}
}

// events stores the places in the queued events, and checks their kinds.
func (h *host) events(want ...spawn.EventKind) []spawn.Event {
	h.t.Helper()
	events := slices.Collect(h.Events())
	var got []spawn.EventKind
	for _, e := range events {
		got = append(got, e.Kind)
		switch e.Kind {
		case spawn.EventGranted:
			h.players[e.Player].Place = e.Grant.Place
		case spawn.EventWarped:
			h.players[e.Player].Place = e.Place
		}
	}
	if !slices.Equal(got, want) {
		h.t.Fatalf("events %v, want %v", got, want)
	}
	return events
}

func (h *host) wait(d time.Duration) {
	h.now = h.now.Add(d)
	h.Advance(h.now)
}

func (h *host) status(id fray.ID) spawn.Status {
	status, _ := h.Status(id)
	return status
}

// granted returns the grant of the one event that is queued.
func (h *host) granted() spawn.Grant {
	h.t.Helper()
	return h.events(spawn.EventGranted)[0].Grant
}

// grant arms and requests a first spawn.
func (h *host) grant(id fray.ID, at *spawn.Point) spawn.Grant {
	h.t.Helper()
	h.ok(h.Spawn(id, spawn.Order{At: at}))
	h.Request(h.now, id)
	return h.granted()
}

// arrive sends the first living frame.
func (h *host) arrive(id fray.ID) {
	h.t.Helper()
	h.ok(h.move(id, fray.Vec3{}))
	h.events(spawn.EventSpawned)
}

// enter takes a player from PreSpawn to life, at the point chosen for him.
func (h *host) enter(id fray.ID) {
	h.t.Helper()
	h.grant(id, nil)
	h.arrive(id)
}

// move sends a step from a client that has heard every warp and pace.
func (h *host) move(id fray.ID, step fray.Vec3) error {
	status := h.status(id)
	return h.send(spawn.Frame{Player: id, Warp: status.Warp, Pace: status.Pace.Serial, Pos: h.players[id].Place.Pos.Add(step)})
}

func (h *host) send(f spawn.Frame) error {
	place, err := h.Frame(h.now, f)
	if err == nil {
		h.players[f.Player].Place = place
	}
	return err
}

func (h *host) silent(id fray.ID) {
	h.t.Helper()
	if g, ok := h.Request(h.now, id); ok {
		h.t.Errorf("a request got %v, want silence", g)
	}
}

func east(x float32) fray.Vec3     { return fray.Vec3{X: x} }
func point(x float32) *spawn.Point { return &spawn.Point{Pos: east(x)} }

func same[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
