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

func TestACrawlLastsAsLongAsItsKnockOut(t *testing.T) {
	h := newHost(t, carry.Config{})
	crawl := func(speed float32) error {
		return h.KnockOutWith(h.now, carry.KnockOutOrder{Who: hans, Lasts: time.Second, Crawl: speed})
	}
	h.refused(fray.ErrBadValue, crawl(-1), crawl(nan))
	h.ok(crawl(9))
	same(t, h.Status(hans).Crawl, 4)
	h.ok(h.KnockOut(h.now, hans, 0))
	same(t, h.Status(hans).Still(), true)
	h.ok(crawl(1))
	same(t, h.Status(hans).Still(), false)
	same(t, h.Status(hans).SpeedLimit(), 1.25)
	h.refused(carry.ErrKnockedOut, h.MayAct(hans))
	h.ok(h.Wake(hans))
	h.events("knocked out", "woke: mode")
	same(t, h.Status(hans), carry.Status{})
}

func TestTheTimeLeftRunsDownAndIsOnlyThereForATimer(t *testing.T) {
	h := newHost(t, carry.Config{})
	want := func(left time.Duration, timed bool) {
		t.Helper()
		gotLeft, gotTimed := h.TimeLeft(h.now, hans)
		same(t, gotLeft, left)
		same(t, gotTimed, timed)
	}
	want(0, false)
	h.ok(h.KnockOut(h.now, hans, 0))
	want(0, false)
	h.ok(h.KnockOut(h.now, hans, time.Minute))
	h.wait(20 * time.Second)
	want(40*time.Second, true)
	h.now = h.now.Add(time.Hour)
	want(0, true)
	h.ok(h.Wake(hans))
	want(0, false)
}

func TestASettingLetsACarrierKeepTheBodyWhenHit(t *testing.T) {
	h := newHost(t, carry.Config{KeepWhenHit: true})
	h.carryUntil(carry.PhaseCarry)
	h.Hit(ann)
	h.events()
	h.Died(ann)
	h.events("ended: carrier died")
}
