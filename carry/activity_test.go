package carry_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/carry"
)

func TestBlockingActivityRefusesKnockOutsAndBothEndsOfACarry(t *testing.T) {
	for _, activity := range []carry.Activity{carry.Riding, carry.InCart, carry.Flying, carry.Dicing, carry.Falling, carry.PulledDown} {
		for _, who := range []fray.ID{ann, hans} {
			h := newHost(t, carry.Config{})
			h.ok(h.Begin(h.now, who, activity, 0))
			h.refused(carry.ErrBusy, h.KnockOut(h.now, who, 0), h.start())
			h.events()
			h.ok(h.End(who, activity), h.End(who, activity), h.start())
		}
	}
}

func TestOccupyingActivityOnlyKeepsHimFromCarrying(t *testing.T) {
	for _, activity := range []carry.Activity{carry.Fighting, carry.Shopping, carry.InDialogue} {
		h := newHost(t, carry.Config{})
		h.ok(h.Begin(h.now, hans, activity, 0))
		h.refused(carry.ErrBusy, h.Start(h.now, carry.Order{Carrier: hans, Body: ann}))
		h.ok(h.start(), h.KnockOut(h.now, hans, 0))
	}
}

func TestRefusalNamesTheBlockingActivityFirst(t *testing.T) {
	h := newHost(t, carry.Config{})
	h.ok(h.Begin(h.now, ann, carry.Fighting, 0), h.Begin(h.now, ann, carry.Riding, 0))
	same(t, fmt.Sprint(h.KnockOut(h.now, ann, 0)), "They are riding.")
	same(t, fmt.Sprint(h.start()), "They are riding.")
}

func TestBeginningAgainNeverShortensAnActivity(t *testing.T) {
	h := newHost(t, carry.Config{})
	for _, lasts := range []time.Duration{5, 10, 1} {
		h.ok(h.Begin(h.now, ann, carry.Fighting, lasts))
	}
	for _, lasts := range []time.Duration{5, 0, 1} {
		h.ok(h.Begin(h.now, ann, carry.Shopping, lasts))
	}
	same(t, fmt.Sprint(h.Activities(h.now.Add(9), ann)), "[fight shop]")
	same(t, fmt.Sprint(h.Activities(h.now.Add(10), ann)), "[shop]")
}

func TestDeathAndRespawnEndActivities(t *testing.T) {
	h := newHost(t, carry.Config{})
	h.ok(h.Begin(h.now, ann, carry.Riding, 0), h.Begin(h.now, hans, carry.Riding, 0))
	h.Died(ann)
	h.Respawned(hans, elsewhere)
	h.ok(h.start())
}

func TestHostAddsItsOwnActivities(t *testing.T) {
	h := newHost(t, carry.Config{Activities: map[carry.Activity]carry.ActivityRule{
		"swimming": {Blocking: true, Sentence: "They are swimming.", Ends: "swept away"},
		"cooking":  {},
	}})
	h.carryUntil(carry.PhaseCarry)
	h.ok(h.Begin(h.now, ann, "cooking", 0), h.Begin(h.now, hans, "swimming", 0))
	h.events("ended: swept away")
	same(t, fmt.Sprint(h.start()), "They are busy.")
	same(t, fmt.Sprint(h.KnockOut(h.now, hans, 0)), "They are swimming.")
}

func TestBadActivityChangesNothing(t *testing.T) {
	h := carrying(t, carry.PhaseCarry)
	h.refused(fray.ErrBadValue, h.Begin(h.now, ann, "ridding", 0), h.End(ann, "ridding"), h.Begin(h.now, ann, carry.Riding, -1))
	h.events()
	same(t, len(h.Activities(h.now, ann)), 0)
}

func TestAStrictBeginRefusesTheKnockedOutAllButWhatBefallsThem(t *testing.T) {
	h := newHost(t, carry.Config{StrictBegin: true, Activities: map[carry.Activity]carry.ActivityRule{"fishing": {}, "burning": {Involuntary: true}}})
	h.ok(h.KnockOut(h.now, hans, 0), h.start())
	for _, activity := range []carry.Activity{carry.Riding, carry.Shopping, "fishing"} {
		h.refused(carry.ErrKnockedOut, h.Begin(h.now, hans, activity, 0))
	}
	h.events("knocked out", "started")
	same(t, len(h.Activities(h.now, hans)), 0)
	h.ok(h.Begin(h.now, hans, carry.Fighting, 0), h.Begin(h.now, hans, "burning", 0), h.Wake(hans), h.Begin(h.now, hans, carry.Riding, 0))
}
