package carry_test

import (
	"errors"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/carry"
)

// The host's own numbers: zero, sparse and negative.
var ann, hans, cat = fray.IDOf(0), fray.IDOf(1 << 40), fray.IDOf(-7)

var (
	nan      = float32(math.NaN())
	hansLay  = fray.Place{Pos: east(2), Heading: 45}
	oneAhead = fray.Place{Pos: fray.Vec3{Y: 1}} // of Ann, until she moves
)

// host keeps the bodies and a virtual clock.
type host struct {
	*carry.System
	t      *testing.T
	now    time.Time
	bodies map[fray.ID]*carry.Body
}

func (h *host) Body(id fray.ID) (carry.Body, bool) {
	if b := h.bodies[id]; b != nil {
		return *b, true
	}
	return carry.Body{}, false
}

// newHost returns a host with three players: Ann and Cat at the origin, and
// Hans 2 m east.
func newHost(t *testing.T, cfg carry.Config) *host {
	t.Helper()
	h := &host{t: t, bodies: map[fray.ID]*carry.Body{ann: {Name: "Ann"}, hans: {Name: "Hans", Place: hansLay}, cat: {Name: "Cat"}}}
	var err error
	h.System, err = carry.New(h, cfg)
	h.ok(err)
	return h
}

// carrying returns a host where Ann has Hans, at the start of a phase.
func carrying(t *testing.T, phase carry.Phase) *host {
	t.Helper()
	h := newHost(t, carry.Config{})
	h.carryUntil(phase)
	return h
}

func (h *host) start() error { return h.Start(h.now, carry.Order{Carrier: ann, Body: hans}) }

// carryUntil has Ann take Hans, and drains the events up to a phase.
func (h *host) carryUntil(phase carry.Phase) {
	h.t.Helper()
	h.ok(h.start())
	h.events("started")
	if phase >= carry.PhaseCarry {
		h.wait(3 * time.Second)
		h.events("carry")
	}
	if phase == carry.PhasePut {
		h.ok(h.PutDown(h.now, ann, nil))
		h.events("put")
	}
}

func (h *host) wait(d time.Duration) {
	h.now = h.now.Add(d)
	h.Advance(h.now)
}

// events drains the queue and compares it with want, in the words of describe.
func (h *host) events(want ...string) []carry.Event {
	h.t.Helper()
	events := slices.Collect(h.Events())
	var got []string
	for _, e := range events {
		got = append(got, describe(e))
	}
	if !slices.Equal(got, want) {
		h.t.Fatalf("events %q, want %q", got, want)
	}
	return events
}

func describe(e carry.Event) string {
	switch e.Kind {
	case carry.EventPhase:
		return e.Carry.Phase.String()
	case carry.EventWoke:
		return "woke: " + string(e.Woke)
	case carry.EventEnded:
		return "ended: " + string(e.Ended)
	}
	return e.Kind.String()
}

// rested checks the events, of which the last ends the carry at a place.
func (h *host) rested(at fray.Place, want ...string) {
	h.t.Helper()
	same(h.t, h.events(want...)[len(want)-1].Rest, at)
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
			h.t.Fatalf("call %d gave %v, want %v", i, err, reason)
		}
	}
}

func east(x float32) fray.Vec3 { return fray.Vec3{X: x} }

func same[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
