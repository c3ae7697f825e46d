package server_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/carry"
	"github.com/fray/fray/client"
	"github.com/fray/fray/fraytest"
	"github.com/fray/fray/server"
	"github.com/fray/fray/spawn"
	"github.com/fray/fray/wire"
	"github.com/fray/fray/world"
)

func namesInView(c *fraytest.Client) (names []string) {
	for other := range c.View() {
		names = append(names, other.Name)
	}
	return names
}

func npcAt(t *testing.T, h *fraytest.Harness, name string, pos fray.Vec3) fray.ID {
	t.Helper()
	id, err := h.World.NPCs.Create(world.NPC{Name: name, Place: fray.Place{Pos: pos}})
	noError(t, err)
	return id
}

func TestACharacterComesIntoViewAtTheRadiusAndLeavesATenthFurther(t *testing.T) {
	h := harnessWith(t, server.Config{})
	ann, guard := h.Spawn("Ann", fray.Vec3{}), npcAt(t, h, "Guard", fray.Vec3{X: 300})
	for _, stop := range []struct {
		x    float32
		seen bool
	}{{201, false}, {199, true}, {219, true}, {221, false}, {201, false}} {
		noError(t, h.World.NPCs.Walk(guard, fray.Vec3{X: stop.x}, 50))
		h.Advance(3 * time.Second)
		_, seen := ann.Character(guard)
		wantEqual(t, fmt.Sprint("seen at ", stop.x), seen, stop.seen)
	}
	wantEqual(t, "arrivals", len(fraytest.Received[*wire.Appear](ann)), 1)
}

func TestNobodySeesIntoAnotherInteriorOrWorld(t *testing.T) {
	for _, elsewhere := range []fray.Place{{Interior: 1}, {World: 1}} {
		h := harnessWith(t, server.Config{})
		ann, bob := h.Spawn("Ann", fray.Vec3{}), h.Spawn("Bob", fray.Vec3{})
		noError(t, h.World.Teleport(bob.ID(), elsewhere))
		h.Step()
		wantEqual(t, "in view when apart", append(namesInView(ann), namesInView(bob)...), nil)
		noError(t, h.World.Teleport(ann.ID(), elsewhere))
		h.Step()
		wantEqual(t, "in view when together", append(namesInView(ann), namesInView(bob)...), []string{"Bob", "Ann"})

		noError(t, h.World.Teleport(ann.ID(), fray.Place{}))
		noError(t, h.World.Teleport(bob.ID(), fray.Place{}))
		h.Step()
		seen, _ := ann.Character(bob.ID())
		wantEqual(t, "the place of one who came along", seen.Place, fray.Place{})
	}
}

func TestANewcomerIsUnseenAndSeesAroundTheSpawnPoint(t *testing.T) {
	h := harnessWith(t, server.Config{})
	ann := h.Spawn("Ann", fray.Vec3{X: 1000})
	npcAt(t, h, "Guard", fray.Vec3{})
	bob := h.Join("Bob")
	h.Advance(time.Second)
	wantEqual(t, "Bob's view", namesInView(bob), []string{"Guard"})
	noError(t, h.World.Spawns.SetOverride(&spawn.Point{Pos: fray.Vec3{X: 1000}}))
	h.Advance(time.Second)
	wantEqual(t, "Bob's view", namesInView(bob), []string{"Ann"})
	wantEqual(t, "Ann's view", namesInView(ann), nil)
}

func TestACharacterArrivesWhole(t *testing.T) {
	h := harnessWith(t, server.Config{})
	w, look := h.World, fray.Look{Skin: 7, Variant: 2}
	place := fray.Place{Pos: fray.Vec3{X: 5}, Heading: 90}
	guard, err := w.NPCs.Create(world.NPC{Name: "Guard", Look: look, Team: 3, Place: place})
	noError(t, err)
	noError(t, w.Carries.KnockOut(guard, 0))
	noError(t, w.State.Set(guard, "rank", "captain"))
	dead := npcAt(t, h, "Spy", fray.Vec3{})
	noError(t, w.Combat.Kill(dead))
	ann := h.Spawn("Ann", fray.Vec3{})
	wantEqual(t, "the view", slices.Collect(ann.View()), []client.Character{
		{Status: wire.Status{ID: guard, Team: 3, KnockedOut: true}, Kind: fray.NPC, Name: "Guard", Life: 1, Look: look, Place: place},
		{Status: wire.Status{ID: dead, Dead: true}, Kind: fray.NPC, Name: "Spy", Life: 1, Look: fray.Look{Variant: 1}},
	})
	wantEqual(t, "his state", ann.State(guard), map[string]string{"rank": "captain"})
}

func TestInACrowdTheNearestAreSeenFirstAndAllMoveInTurn(t *testing.T) {
	h := harnessWith(t, server.Config{MaxInView: 150, MaxArrivals: 10})
	ann := h.Spawn("Ann", fray.Vec3{})
	var crowd []fray.ID
	for i := range 180 {
		crowd = append(crowd, npcAt(t, h, fmt.Sprint(i), fray.Vec3{X: float32(i)}))
	}
	h.Step()
	wantEqual(t, "the first arrivals", namesInView(ann), []string{"0", "1", "2", "3", "4", "5", "6", "7", "8", "9"})
	h.Advance(2 * time.Second)
	wantEqual(t, "in view", len(namesInView(ann)), 150)

	datagrams := ann.Stats().DatagramsReceived
	for i, id := range crowd {
		noError(t, h.World.NPCs.Walk(id, fray.Vec3{X: float32(i), Y: 100}, 3))
	}
	h.Advance(time.Second)
	wantEqual(t, "datagrams in 30 ticks", ann.Stats().DatagramsReceived-datagrams, 30)
	for i, id := range crowd[:150] {
		// They are drawn 100 ms behind, and the far ones may wait a few ticks more.
		least := float32(2.4)
		if i < 20 {
			least = 2.69
		}
		if seen, _ := ann.Character(id); seen.Place.Pos.Y < least || seen.Place.Pos.Y > 2.71 {
			t.Errorf("number %d is seen at %v, want a Y from %v to 2.7", i, seen.Place.Pos, least)
		}
	}
}

func TestARefusalSaysNothingOfSomeoneOutOfView(t *testing.T) {
	h := harnessWith(t, server.Config{})
	noError(t, h.World.Carries.SetGrabRules(carry.GrabRules{Enabled: true}))
	ann, near, far := h.Spawn("Ann", fray.Vec3{}), h.Spawn("Bob", fray.Vec3{X: 50}), h.Spawn("Cy", fray.Vec3{X: 900})
	noError(t, errors.Join(ann.Grab(near.ID()), ann.Grab(far.ID())))
	h.Advance(time.Second)
	wantEqual(t, "the refusals", fraytest.Received[*wire.Refused](ann), []*wire.Refused{
		{Action: "grab", Reason: fray.ErrTooFar, Sentence: "Bob is too far away (50.0 m; 4 m at most)."},
		{Action: "grab", Reason: fray.ErrTooFar},
	})
}
