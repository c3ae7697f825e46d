package fray_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/fray/fray"
)

func TestValuesPrintTheirNames(t *testing.T) {
	for value, want := range map[fmt.Stringer]string{
		fray.ID{}: "nobody", fray.ID{Slot: 7, Gen: 2}: "7#2",
		fray.Player: "player", fray.NPC: "npc", fray.Corpse: "corpse", fray.Kind(9): "9",
		fray.NoPart: "body", fray.Torso: "torso", fray.RightLeg: "right leg", fray.Head: "head",
		fray.HitSwing: "swing", fray.HitOverTime: "over time", fray.HitOther: "other",
		fray.Vec3{X: 1, Y: -2.5}: "(1, -2.5, 0)",
	} {
		if got := value.String(); got != want {
			t.Errorf("%#v prints as %q, want %q", value, got, want)
		}
	}
}

func TestTwoWithoutATeamAreNotTeammates(t *testing.T) {
	if red := fray.Team(1); fray.NoTeam.Allied(fray.NoTeam) || red.Allied(2) || red.Allied(fray.NoTeam) || !red.Allied(red) {
		t.Error("only members of one real team are allied")
	}
}

func TestRefusalMatchesOnlyItsReason(t *testing.T) {
	err := fmt.Errorf("wrapped: %w", &fray.Refusal{Reason: fray.ErrTooFar})
	if !errors.Is(err, fray.ErrTooFar) || errors.Is(err, fray.ErrDead) {
		t.Errorf("%v matches the wrong reasons", err)
	}
}

func TestRefusalWithoutASentenceReadsAsItsReason(t *testing.T) {
	if got := (&fray.Refusal{Reason: fray.ErrTooFar}).Error(); got != "too far" || got != fray.ErrTooFar.Error() {
		t.Errorf("got %q", got)
	}
}
