package spawn_test

import (
	"testing"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/spawn"
)

// walker returns a host where Ann has just spawned at the origin.
func walker(t *testing.T) *host {
	t.Helper()
	h := newHost(t, spawn.Config{})
	h.enter(ann)
	return h
}

// corrected checks that Ann's step is refused, and that she is put back.
func (h *host) corrected(step fray.Vec3, reason fray.Reason) {
	h.t.Helper()
	from := h.players[ann].Place
	h.refused(reason, h.move(ann, step))
	same(h.t, h.events(spawn.EventWarped)[0].Place, from)
}

// unheard sends a step from Ann's client, which has heard of no pace.
func (h *host) unheard(step fray.Vec3) error {
	return h.send(spawn.Frame{Player: ann, Warp: h.status(ann).Warp, Pos: h.players[ann].Place.Pos.Add(step)})
}

func TestRunningAtTheLimitPassesAndAboveItIsCaught(t *testing.T) {
	for speed, caught := range map[float32]bool{18: false, 19: true} {
		h := walker(t)
		var err error
		for i := 0; i < 1200 && err == nil; i++ {
			h.wait(50 * time.Millisecond)
			err = h.move(ann, east(speed/20))
		}
		same(t, err != nil, caught)
	}
}

func TestBunchedFramesPassButWaitingSavesNoMoreThanTheBurst(t *testing.T) {
	h := walker(t)
	h.wait(time.Hour)
	for range 26 {
		h.ok(h.move(ann, east(1)))
	}
	h.corrected(east(2), fray.ErrTooFast)
	h.ok(h.move(ann, east(0.9))) // the refused step cost nothing
}

func TestFallingIsFasterThanRising(t *testing.T) {
	h := walker(t)
	h.corrected(fray.Vec3{Z: 28}, fray.ErrTooFast)
	h.corrected(fray.Vec3{Z: -181}, fray.ErrTooFast)
	h.ok(h.move(ann, fray.Vec3{Z: -179}))
	h.corrected(fray.Vec3{Z: -2}, fray.ErrTooFast)
}

func TestInvalidFrameIsCorrected(t *testing.T) {
	h := walker(t)
	h.corrected(east(nan), fray.ErrBadPlace)
	h.corrected(east(1e6), fray.ErrBadPlace)
}

func TestFramesFromBeforeATeleportCannotPullHimBack(t *testing.T) {
	h := walker(t)
	old := spawn.Frame{Player: ann, Warp: h.status(ann).Warp}
	h.refused(fray.ErrBadPlace, h.Teleport(ann, fray.Place{Heading: nan}))
	h.ok(h.send(old), h.Teleport(ann, fray.Place{Pos: east(500), Interior: 2, World: 3}))
	e := h.events(spawn.EventWarped)[0]
	h.refused(fray.ErrStale, h.send(old))
	h.events()
	h.ok(h.send(spawn.Frame{Player: ann, Warp: e.Warp, Pos: east(501), Heading: 450}))
	same(t, h.players[ann].Place, fray.Place{Pos: east(501), Heading: 90, Interior: 2, World: 3})
}

func TestLowerLimitStartsWhenHeard(t *testing.T) {
	h := walker(t)
	h.ok(h.SetSpeed(h.now, ann, 2), h.SetSpeed(h.now, ann, 2))
	same(t, h.events(spawn.EventPaced)[0].Pace, spawn.Pace{Speed: 2, Serial: 1})
	h.ok(h.unheard(east(10)))
	h.wait(time.Second)
	h.corrected(east(4), fray.ErrTooFast)
	h.ok(h.move(ann, fray.Vec3{X: 2.9, Z: 10})) // stairs are not slowed
}

func TestLowerLimitStartsAtTheDeadlineWhichChangesDoNotPutOff(t *testing.T) {
	h := walker(t)
	h.ok(h.SetSpeed(h.now, ann, 3))
	h.wait(2*time.Second - 1)
	h.ok(h.SetSpeed(h.now, ann, 2), h.unheard(east(10)))
	h.wait(1)
	h.refused(fray.ErrTooFast, h.unheard(east(4)))
}

func TestLowerLimitGetsItsOwnDeadlineAfterAnOldOnePassed(t *testing.T) {
	h := walker(t)
	h.ok(h.SetSpeed(h.now, ann, 10))
	h.wait(time.Minute)
	h.ok(h.SetSpeed(h.now, ann, 2), h.unheard(east(14)))
	h.refused(fray.ErrTooFast, h.unheard(east(2)))
}

func TestHigherLimitCountsAtOnceAndZeroRestoresTheDefault(t *testing.T) {
	h := walker(t)
	h.ok(h.SetSpeed(h.now, ann, 100), h.unheard(east(140)), h.SetSpeed(h.now, ann, 0))
	h.refused(fray.ErrBadValue, h.SetSpeed(h.now, ann, -1), h.SetSpeed(h.now, ann, nan))
	same(t, h.status(ann).Pace, spawn.Pace{Speed: 18, Serial: 2})
}

func TestHeldPlayerTurnsButStaysUntilLetGo(t *testing.T) {
	h := walker(t)
	h.ok(h.SetHeld(ann, true), h.SetHeld(ann, true))
	warp := h.events(spawn.EventWarped)[0].Warp
	h.ok(h.send(spawn.Frame{Player: ann, Warp: warp, Pos: east(0.4), Heading: 90}))
	same(t, h.players[ann].Place, fray.Place{Heading: 90})

	h.ok(h.Respawn(h.now, ann, nil))
	h.granted()
	h.arrive(ann)
	h.corrected(east(1), spawn.ErrHeld)
	h.ok(h.SetHeld(ann, false), h.move(ann, east(1)))
}
