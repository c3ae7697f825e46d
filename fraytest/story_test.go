package fraytest_test

import (
	"testing"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/combat"
	"github.com/fray/fray/fraytest"
	"github.com/fray/fray/world"
)

func TestAPlayerJoinsSpawnsKillsAndHisVictimRespawns(t *testing.T) {
	w, err := world.New(world.Config{})
	if err != nil {
		t.Fatal(err)
	}
	h := fraytest.New(t, w, fraytest.Config{})
	ann, bob := h.Spawn("Ann", fray.Vec3{}), h.Spawn("Bob", fray.Vec3{X: 10})
	h.ExpectTranscript(
		"Ann connected", "Ann asked to spawn", "Ann spawned at (0, 0, 0)",
		"Bob connected", "Bob asked to spawn", "Bob spawned at (10, 0, 0)",
	)
	if err := w.Combat.Give(ann.ID(), combat.Sniper, 5); err != nil {
		t.Fatal(err)
	}
	for range 2 {
		if err := ann.Claim(bob.ID(), combat.Sniper, fray.Head); err != nil {
			t.Fatal(err)
		}
		h.Advance(2 * time.Second)
	}
	if seen, ok := ann.Character(bob.ID()); !ok || !seen.Dead || seen.Place.Pos.X != 10 {
		t.Errorf("Ann sees %+v, want Bob dead where he stood", seen)
	}
	h.WaitAlive(bob)
	if err := bob.Close(); err != nil {
		t.Fatal(err)
	}
	h.Advance(time.Second)
	h.ExpectTranscript(
		"Ann hit Bob for 75 (sniper, head)",
		"Ann hit Bob for 25 (sniper, head)",
		"Ann killed Bob (sniper, head)",
		"Bob respawned at (0, 0, 0)",
		"Bob left (quit)",
	)
}
