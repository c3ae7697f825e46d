package carry_test

import (
	"testing"

	"github.com/fray/fray"
	"github.com/fray/fray/carry"
)

// grabbing returns a host where grabs are on and Hans is knocked out.
func grabbing(t *testing.T, rules carry.GrabRules) *host {
	t.Helper()
	h := newHost(t, carry.Config{})
	rules.Enabled = true
	h.ok(h.SetGrabRules(rules), h.KnockOut(h.now, hans, 0))
	h.events("knocked out")
	return h
}

func TestGrabsAreOffAtFirstAndBadRulesLeaveThemSo(t *testing.T) {
	h := newHost(t, carry.Config{})
	h.refused(fray.ErrBadValue, h.SetGrabRules(carry.GrabRules{Enabled: true, Range: nan}), h.SetGrabRules(carry.GrabRules{Speed: -1}))
	same(t, h.GrabRules(), carry.GrabRules{Range: 3, Speed: 2.4})
	_, err := h.CheckGrab(h.now, ann, hans)
	h.refused(carry.ErrGrabsOff, err, h.Grab(h.now, ann, hans))
}

func TestGrabReachesItsRangeAndAMetre(t *testing.T) {
	h := grabbing(t, carry.GrabRules{})
	h.bodies[hans].Place.Pos = east(4.1)
	h.refused(fray.ErrTooFar, h.Grab(h.now, ann, hans))
	h.events()
	h.bodies[hans].Place.Pos = east(4)
	h.ok(h.Grab(h.now, ann, hans))
}

func TestGrabNeedsABodyThatLiesDownAndIsOfAnAllowedKind(t *testing.T) {
	for _, l := range loads {
		for banned, rules := range map[fray.Kind]carry.GrabRules{
			fray.Player: {NoPlayers: true}, fray.NPC: {NoNPCs: true}, fray.Corpse: {NoCorpses: true},
		} {
			h := grabbing(t, rules)
			if !l.knockedOut {
				h.ok(h.Wake(hans))
			}
			h.bodies[hans].Kind, h.bodies[hans].Dead = l.kind, l.dead
			switch err := h.Grab(h.now, ann, hans); {
			case !l.knockedOut && l.carriedAs != fray.Corpse:
				h.refused(carry.ErrNotDown, err)
			case l.carriedAs == banned:
				h.refused(carry.ErrNotGrabbable, err)
			default:
				h.ok(err)
			}
		}
	}
}

func TestCheckGrabForetellsTheCarryAndStartsNothing(t *testing.T) {
	h := grabbing(t, carry.GrabRules{Speed: 9})
	foretold, err := h.CheckGrab(h.now, ann, hans)
	h.events()
	h.ok(err, h.Grab(h.now, ann, hans))
	same(t, h.events("started")[0].Carry, foretold)
	same(t, foretold.Speed, 4)
}

func TestOfTwoGrabsInOneTickOneWins(t *testing.T) {
	h := grabbing(t, carry.GrabRules{})
	h.ok(h.Grab(h.now, ann, hans))
	h.refused(carry.ErrCarried, h.Grab(h.now, cat, hans))
	h.events("started")
	same(t, h.Status(cat), carry.Status{})
}

func TestSwitchingGrabsOffSparesRunningCarries(t *testing.T) {
	h := grabbing(t, carry.GrabRules{})
	h.ok(h.Grab(h.now, ann, hans), h.SetGrabRules(carry.GrabRules{}))
	h.events("started")
	same(t, h.Status(ann).Carrying, true)
}

func TestExcludedBodyIsCarriedOnlyByOrder(t *testing.T) {
	h := grabbing(t, carry.GrabRules{})
	h.ok(h.SetGrabbable(hans, false), h.Wake(hans))
	h.wait(1)
	h.ok(h.KnockOut(h.now, hans, 0))
	h.refused(carry.ErrNotGrabbable, h.Grab(h.now, ann, hans))
	h.ok(h.start(), h.FailGrab(h.now, ann), h.SetGrabbable(hans, true), h.Grab(h.now, ann, hans))
}
