package spawn_test

import (
	"testing"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/spawn"
)

const tick = time.Second / 30

// grounded returns a host where Ann has stood for a while under a grounded limit.
func grounded(t *testing.T, speed float32) *host {
	t.Helper()
	h := walker(t)
	h.ok(h.SetLimit(h.now, ann, spawn.Limit{Speed: speed, Grounded: true}))
	h.events(spawn.EventPaced)
	h.ok(h.steps(60, 1, func(int) fray.Vec3 { return fray.Vec3{} }))
	return h
}

// steps sends n of Ann's frames, a tick apart but arriving in bunches, up to the
// first that is refused.
func (h *host) steps(n, bunch int, step func(i int) fray.Vec3) error {
	for i := range n {
		if i%bunch == 0 {
			h.wait(time.Duration(bunch) * tick)
		}
		if err := h.move(ann, step(i)); err != nil {
			return err
		}
	}
	return nil
}

func TestSomeoneGroundedTakesStairsSlopesAndLiftsHoweverFramesBunch(t *testing.T) {
	for _, pace := range []float32{0.3, 2.4, 4} {
		stride := pace / 30
		for name, step := range map[string]func(int) fray.Vec3{
			"slope": func(int) fray.Vec3 { return fray.Vec3{X: stride, Z: stride} },
			"lift":  func(int) fray.Vec3 { return fray.Vec3{Z: stride} },
			"stairs": func(i int) fray.Vec3 { // each 30 cm deep and 20 cm high
				stair := func(i int) float32 { return float32(int(float32(i) * stride / 0.3)) }
				return fray.Vec3{X: stride, Z: 0.2 * (stair(i+1) - stair(i))}
			},
			"fall": func(int) fray.Vec3 { return fray.Vec3{Z: -1} },
		} {
			for _, bunch := range []int{1, 4, 30} {
				if err := grounded(t, pace*1.25).steps(600, bunch, step); err != nil {
					t.Errorf("%s at %v m/s in bunches of %d: %v", name, pace, bunch, err)
				}
			}
		}
	}
}

func TestSomeoneGroundedRisesNoFasterThanTheirPace(t *testing.T) {
	for name, c := range map[string]struct {
		frames int
		step   fray.Vec3
	}{
		"a metre at once":     {1, fray.Vec3{Z: 1}},
		"a leap on the spot":  {9, fray.Vec3{Z: 0.2}},
		"a long, steep climb": {300, fray.Vec3{X: 0.08, Z: 0.13}},
	} {
		t.Run(name, func(t *testing.T) {
			step := func(int) fray.Vec3 { return c.step }
			h := grounded(t, 3)
			h.refused(fray.ErrTooFast, h.steps(c.frames, 1, step))
			h.ok(h.SetSpeed(h.now, ann, 3), h.steps(c.frames, 1, step))
		})
	}
}

func TestALimitAtOnceNeedsNoWordFromTheClientAndDropsItsEarlierFrames(t *testing.T) {
	h := walker(t)
	early := spawn.Frame{Player: ann, Warp: h.status(ann).Warp, Pos: east(5)}
	crawl := spawn.Limit{Speed: 1, AtOnce: true}
	h.ok(h.SetLimit(h.now, ann, crawl), h.SetLimit(h.now, ann, crawl))
	h.events(spawn.EventPaced, spawn.EventWarped)
	h.refused(fray.ErrStale, h.send(early))
	h.refused(fray.ErrTooFast, h.unheard(east(2)))
	h.ok(h.unheard(east(1)))
}
