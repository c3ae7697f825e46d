package carry_test

import (
	"slices"
	"testing"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/carry"
)

func TestPutOrderedDuringTheGrabWaitsForItThenPlays(t *testing.T) {
	h := carrying(t, carry.PhaseGrab)
	h.ok(h.Stop(h.now, carry.Stop{Who: hans}))
	h.wait(3*time.Second - 1)
	h.events()
	h.wait(1)
	h.events("carry", "put")
	h.wait(2*time.Second - 1)
	h.events()
	h.wait(1)
	h.rested(oneAhead, "ended: mode")
}

func TestPutPlaysInFullEvenIfAdvanceIsLate(t *testing.T) {
	h := carrying(t, carry.PhaseGrab)
	h.now = h.now.Add(time.Minute)
	h.ok(h.PutDown(h.now, ann, nil))
	h.wait(2*time.Second - 1)
	h.events("carry", "put")
	h.ok(h.PutDown(h.now, ann, nil)) // asking again does not put it off
	h.wait(1)
	h.rested(oneAhead, "ended: put down")
}

func TestHostsPlaceAndHeadingOverrideTheCarriers(t *testing.T) {
	said := carry.Rest{Pos: east(1), Heading: 30}
	for _, c := range []struct {
		stop carry.Stop
		want fray.Place
	}{
		{carry.Stop{}, fray.Place{Pos: east(1), Heading: 30}},
		{carry.Stop{At: new(east(50))}, fray.Place{Pos: east(50), Heading: 30}},
		{carry.Stop{Heading: new(float32(-90))}, fray.Place{Pos: east(1), Heading: 270}},
	} {
		h := carrying(t, carry.PhaseCarry)
		c.stop.Who = ann
		h.ok(h.Stop(h.now, c.stop), h.PutDown(h.now, ann, &said))
		if c.stop.At != nil {
			*c.stop.At = east(nan) // the system has its own copy
		}
		h.wait(2 * time.Second)
		h.rested(c.want, "put", "ended: mode")
	}
}

func TestImmediateStopKeepsItsPlace(t *testing.T) {
	h := carrying(t, carry.PhaseGrab)
	h.bodies[ann].Place.Interior = 2
	h.ok(h.Stop(h.now, carry.Stop{Who: hans, At: new(east(50)), Immediate: true}))
	h.rested(fray.Place{Pos: east(50), Interior: 2}, "ended: mode")
}

func TestCarriersRestingPlaceStandsOnlyIfPlausible(t *testing.T) {
	wallToTheWest := func(_ fray.Place, to fray.Vec3) bool { return to.X >= 0 }
	for pos, stands := range map[fray.Vec3]bool{
		{X: 3}: true, {X: 3.1}: false, {Z: 1.5}: true, {Z: 1.6}: false, {Z: -1.5}: true, {Z: -1.6}: false, {X: -1}: false,
	} {
		h := newHost(t, carry.Config{Open: wallToTheWest})
		h.carryUntil(carry.PhasePut)
		h.ok(h.PutDown(h.now, ann, &carry.Rest{Pos: pos, Heading: 400}))
		h.wait(2 * time.Second)
		want := oneAhead
		if stands {
			want = fray.Place{Pos: pos, Heading: 40}
		}
		h.rested(want, "ended: put down")
	}
}

func TestCarriersRestingPlaceThatIsNotValidLeavesTheBodyAhead(t *testing.T) {
	for _, said := range []carry.Rest{{Pos: east(-1)}, {Pos: east(nan)}, {Pos: east(1), Heading: nan}} {
		h := newHost(t, carry.Config{Bounds: fray.Bounds{Max: fray.Vec3{X: 10, Y: 10}}})
		h.carryUntil(carry.PhaseCarry)
		h.ok(h.PutDown(h.now, ann, &said))
		h.wait(2 * time.Second)
		h.rested(oneAhead, "put", "ended: put down")
	}
}

func TestBodyRestsWithinTheWorldWhereverItsCarrierIs(t *testing.T) {
	h := newHost(t, carry.Config{Bounds: fray.Bounds{Max: east(10)}})
	h.carryUntil(carry.PhaseGrab)
	h.bodies[ann].Place.Pos = east(11)
	h.wait(time.Second)
	h.ok(h.Stop(h.now, carry.Stop{Who: ann, Immediate: true}))
	h.rested(fray.Place{Pos: east(10)}, "ended: mode")
}

func TestFailedGrabLeavesTheBodyWhereItLay(t *testing.T) {
	h := carrying(t, carry.PhaseGrab)
	h.ok(h.FailGrab(h.now, ann))
	h.rested(hansLay, "ended: failed")
}

func TestFailureAfterTheGrabIsAPutDown(t *testing.T) {
	h := carrying(t, carry.PhaseGrab)
	h.now = h.now.Add(3 * time.Second)
	h.ok(h.FailGrab(h.now, ann))
	h.wait(2 * time.Second)
	h.rested(oneAhead, "carry", "put", "ended: put down")
}

func TestLongestCarryEndsItInAnyPhaseHoweverOftenTimeAdvances(t *testing.T) {
	for longest, want := range map[time.Duration][]string{
		2 * time.Second: {"ended: timeout"},
		4 * time.Second: {"carry", "put", "ended: timeout"},
		5 * time.Second: {"carry", "put", "ended: put down"},
	} {
		for _, step := range []time.Duration{time.Second, time.Minute} {
			h := newHost(t, carry.Config{LongestCarry: longest})
			h.carryUntil(carry.PhaseGrab)
			h.ok(h.PutDown(h.now, ann, nil))
			for range time.Minute / step {
				h.wait(step)
			}
			h.rested(oneAhead, want...)
		}
	}
}

func TestRefusedStopLeavesTheCarryRunningForEver(t *testing.T) {
	h := carrying(t, carry.PhaseCarry)
	h.refused(fray.ErrBadPlace,
		h.Stop(h.now, carry.Stop{Who: ann, At: new(east(1e6))}), h.Stop(h.now, carry.Stop{Who: ann, Heading: &nan}))
	h.refused(carry.ErrNoCarry, h.Stop(h.now, carry.Stop{Who: cat}), h.PutDown(h.now, hans, nil), h.FailGrab(h.now, hans))
	h.wait(1000 * time.Hour)
	h.events()
}

func TestABodyThatIsLetGoRestsOnTheGroundUnlessTheHostSaysWhere(t *testing.T) {
	high := fray.Vec3{Y: 1, Z: 7}
	for name, c := range map[string]struct {
		end  func(*host)
		want fray.Vec3
	}{
		"hit":      {func(h *host) { h.Hit(ann) }, fray.Vec3{Y: 1, Z: -9}},
		"died":     {func(h *host) { h.Died(ann) }, fray.Vec3{Y: 1, Z: -9}},
		"put down": {func(h *host) { h.ok(h.PutDown(h.now, ann, &carry.Rest{Pos: east(2)})) }, fray.Vec3{X: 2, Z: -10}},
		"ordered":  {func(h *host) { h.ok(h.Stop(h.now, carry.Stop{Who: ann, At: &high})) }, high},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHost(t, carry.Config{Ground: func(at fray.Place) (float32, bool) { return at.Pos.Y - 10, true }})
			h.carryUntil(carry.PhaseCarry)
			c.end(h)
			h.wait(2 * time.Second)
			events := slices.Collect(h.Events())
			same(t, events[len(events)-1].Rest.Pos, c.want)
		})
	}
}

func TestALandingIsNeverHigherNorOutsideTheWorld(t *testing.T) {
	for _, c := range []struct {
		ground, want float32
		knows, known bool
	}{{-3, -3, true, true}, {3, 0, true, true}, {-1e9, -100_000, true, true}, {-3, 0, false, false}, {nan, 0, true, false}} {
		h := newHost(t, carry.Config{Ground: func(fray.Place) (float32, bool) { return c.ground, c.knows }})
		at, known := h.Landing(fray.Place{Heading: 90})
		same(t, at, fray.Place{Pos: fray.Vec3{Z: c.want}, Heading: 90})
		same(t, known, c.known)
	}
}
