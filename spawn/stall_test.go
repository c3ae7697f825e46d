package spawn_test

import (
	"testing"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/spawn"
)

// reaches checks that Ann can just cover what 18 m/s allow in d, in any number of frames.
func (h *host) reaches(d time.Duration) {
	h.t.Helper()
	way := 18 * float32(d.Seconds())
	h.ok(h.move(ann, east(1)), h.move(ann, east(way-1.1)))
	h.corrected(east(0.2), fray.ErrTooFast)
}

const burst = 1500 * time.Millisecond

func TestAStallOfTheHostAllowsWhatItsTimeExplainsAndNoMore(t *testing.T) {
	h := walker(t)
	h.Stalled(h.now, -time.Hour)
	h.Stalled(h.now, 8*time.Second)
	h.reaches(burst + 8*time.Second)
}

func TestFramesLostInAStallAreMadeUpForAfterTheNextButStallsDoNotPileUp(t *testing.T) {
	h := walker(t)
	for range 10 {
		h.wait(250 * time.Millisecond)
		h.Stalled(h.now, 3*time.Second)
		h.ok(h.move(ann, east(0)))
	}
	h.reaches(burst + 6*time.Second)
}

func TestAStallBetweenAGrantAndItsFirstFrameCounts(t *testing.T) {
	h := newHost(t, spawn.Config{})
	h.grant(ann, nil)
	h.Stalled(h.now, 4*time.Second)
	h.arrive(ann)
	h.reaches(burst + 4*time.Second)
}

func TestASilenceAllowsWhatItExplainsUpToTheSetting(t *testing.T) {
	for silence, want := range map[time.Duration]time.Duration{3 * time.Second: 3 * time.Second, time.Hour: 5 * time.Second} {
		h := walker(t)
		h.wait(silence)
		h.refused(fray.ErrBadValue, h.HeardAgain(h.now, ann, -1))
		h.ok(h.HeardAgain(h.now, ann, silence), h.HeardAgain(h.now, ann, silence), h.HeardAgain(h.now, ann, time.Second))
		h.reaches(burst + want)
	}
}

func TestAStallWithinASilenceCountsAsWell(t *testing.T) {
	h := walker(t)
	h.wait(time.Second)
	h.Stalled(h.now, 4*time.Second)
	h.wait(2 * time.Second)
	h.ok(h.HeardAgain(h.now, ann, 3*time.Second))
	h.reaches(burst + 7*time.Second)
}

func TestNobodySavesUpAStallOrASilence(t *testing.T) {
	for name, later := range map[string]func(*host){
		"waiting": func(h *host) { h.wait(burst + 1) },
		"a teleport": func(h *host) {
			h.ok(h.Teleport(ann, fray.Place{}), h.HeardAgain(h.now, ann, 4*time.Second))
			h.events(spawn.EventWarped)
		},
		"a respawn": func(h *host) {
			h.ok(h.Respawn(h.now, ann, nil), h.HeardAgain(h.now, ann, 4*time.Second))
			h.granted()
			h.arrive(ann)
		},
	} {
		t.Run(name, func(t *testing.T) {
			h := walker(t)
			h.wait(4 * time.Second)
			h.Stalled(h.now, 4*time.Second)
			h.ok(h.HeardAgain(h.now, ann, 4*time.Second), h.move(ann, east(0)))
			later(h)
			h.reaches(burst)
		})
	}
}

func TestShortSilencesDoNotAddUp(t *testing.T) {
	h := walker(t)
	for range 20 {
		h.wait(time.Second)
		h.ok(h.HeardAgain(h.now, ann, time.Second), h.move(ann, east(0)))
	}
	h.reaches(burst + time.Second)
}
