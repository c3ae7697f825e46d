// Package check holds the helpers that the suites under test share.
package check

import (
	"fmt"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/fray/fray"
	"github.com/fray/fray/fraytest"
	"github.com/fray/fray/world"
)

// Serve makes a world and a harness for it.
func Serve(t fraytest.T, rules world.Config, cfg fraytest.Config) *fraytest.Harness {
	t.Helper()
	w, err := world.New(rules)
	NoError(t, err)
	return fraytest.New(t, w, cfg)
}

// NoError ends the test if err is not nil.
func NoError(t fraytest.T, err error) {
	if err != nil {
		t.Helper()
		t.Fatalf("unexpected error: %v", err)
	}
}

// Equal fails the test, with a diff, unless got equals want. Empty equals nil.
func Equal[V any](t fraytest.T, what string, got, want V) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// Summary returns a word for an event, and whom the event is about.
func Summary(event world.Event) (word string, about fray.ID) {
	switch e := event.(type) {
	case world.Hit:
		return "hit", e.Victim
	case world.CarryEnd:
		return "end", e.Body
	case world.SeatEnd:
		return "unseat", e.Who
	case world.Downed:
		return "downed", e.Victim
	case world.KnockOut:
		return "knock-out", e.Who
	case world.Wake:
		return "wake", e.Who
	case world.Death:
		return "death", e.Victim
	case world.Corpse:
		return "corpse", e.Owner
	case world.Leave:
		return "leave", e.Player
	case world.Destroy:
		return "destroy", e.Who
	case world.Spawn:
		return "spawn", e.Who
	case world.SpawnRequest:
		return "request", e.Player
	case world.Refused:
		return "refused", e.Who
	}
	return fmt.Sprintf("%T", event), fray.ID{}
}
