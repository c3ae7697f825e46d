package carry_test

import (
	"testing"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/carry"
)

func TestKnockOutAgainResetsTheTimerSilently(t *testing.T) {
	h := newHost(t, carry.Config{})
	h.ok(h.KnockOut(h.now, ann, time.Minute))
	same(t, h.events("knocked out")[0].Who, ann)
	h.wait(time.Second)
	h.ok(h.KnockOut(h.now, ann, 10*time.Second))
	h.wait(10*time.Second - 1)
	h.events()
	h.wait(1)
	same(t, h.events("woke: woke")[0].Who, ann)
}

func TestKnockOutWithNoDurationLastsUntilWoken(t *testing.T) {
	h := newHost(t, carry.Config{})
	h.ok(h.KnockOut(h.now, ann, time.Second), h.KnockOut(h.now, ann, 0))
	h.Teleported(ann, elsewhere)
	h.wait(1000 * time.Hour)
	h.refused(carry.ErrKnockedOut, h.MayAct(ann))
	h.ok(h.Wake(ann), h.Wake(ann), h.MayAct(ann))
	h.events("knocked out", "woke: mode")
}

func TestOnlyTheLivingInTheWorldAreKnockedOut(t *testing.T) {
	h := newHost(t, carry.Config{})
	h.bodies[ann].Dead, h.bodies[hans].Absent = true, true
	h.refused(fray.ErrDead, h.KnockOut(h.now, ann, 0))
	h.refused(fray.ErrNotInWorld, h.KnockOut(h.now, hans, 0))
	h.refused(fray.ErrBadValue, h.KnockOut(h.now, cat, -1))
	h.events()
	same(t, h.Len(), 0)
}

func TestSomeoneWhoWakesWhileCarriedStaysCarried(t *testing.T) {
	h := carrying(t, carry.PhaseCarry)
	h.ok(h.KnockOut(h.now, hans, time.Second))
	h.wait(time.Second)
	h.events("knocked out", "woke: woke")
	h.refused(carry.ErrCarried, h.MayAct(hans))
}
