package server_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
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

// withEitherSnapshot runs a test for a watcher with lean snapshots, and for one without.
func withEitherSnapshot(t *testing.T, test func(t *testing.T, watcher func(*fraytest.Harness) *fraytest.Client)) {
	for name, without := range map[string]wire.Capabilities{"lean": 0, "whole": wire.CanLean} {
		t.Run(name, func(t *testing.T) {
			test(t, func(h *fraytest.Harness) *fraytest.Client {
				ann := h.Dial(client.Config{Name: "Ann", Without: without})
				h.RunUntil("Ann has joined", ann.Joined)
				noError(t, h.World.Spawns.Spawn(ann.ID(), spawn.Order{}))
				h.WaitAlive(ann)
				return ann
			})
		})
	}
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
	withEitherSnapshot(t, func(t *testing.T, watcher func(*fraytest.Harness) *fraytest.Client) {
		h := harnessWith(t, server.Config{MaxInView: 150, MaxArrivals: 10})
		ann := watcher(h)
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
	})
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

func TestANearerCharacterDisplacesOneFromAFullViewOnlyIfClearlyNearer(t *testing.T) {
	h := harnessWith(t, server.Config{MaxInView: 1})
	ann := h.Spawn("Ann", fray.Vec3{})
	npcAt(t, h, "Guard", fray.Vec3{X: 50})
	h.Advance(time.Second)
	spy := npcAt(t, h, "Spy", fray.Vec3{Y: 45})
	h.Advance(time.Second)
	wantEqual(t, "the view with the spy a tenth nearer", namesInView(ann), []string{"Guard"})
	noError(t, h.World.NPCs.Walk(spy, fray.Vec3{Y: 38}, 10))
	h.Advance(2 * time.Second)
	wantEqual(t, "the view with the spy a quarter nearer", namesInView(ann), []string{"Spy"})
}

func TestArrivalsWaitForAClientThatIsBehind(t *testing.T) {
	h := harnessWith(t, server.Config{})
	for i := range 200 { // more than a connection's queue holds
		id := npcAt(t, h, "Guard", fray.Vec3{X: float32(i) / 2})
		for key := range 8 {
			noError(t, h.World.State.Set(id, fmt.Sprint(key), strings.Repeat("x", 500)))
		}
	}
	ann, most := h.Spawn("Ann", fray.Vec3{}), 0
	h.RunUntil("Ann sees everyone", func() bool {
		noError(t, ann.Err())
		peer, _ := h.Server.Peer(ann.ID())
		most = max(most, peer.Backlog)
		return len(namesInView(ann)) == 200
	})
	if most > 24<<10 {
		t.Errorf("%d bytes waited for her at once", most)
	}
}

func TestFarCharactersMoveOnWhileReliableMessagesFillEachTicksDatagram(t *testing.T) {
	withEitherSnapshot(t, func(t *testing.T, watcher func(*fraytest.Harness) *fraytest.Client) {
		h := harnessWith(t, server.Config{})
		ann := watcher(h)
		var crowd []fray.ID
		for i := range 60 {
			crowd = append(crowd, npcAt(t, h, "Guard", fray.Vec3{X: float32(i)}))
		}
		h.Advance(time.Second)
		h.World.EveryTick(func(time.Duration) {
			noError(t, h.World.Send(world.Message{Player: ann.ID(), Data: make([]byte, 1020)}))
		})
		for i, id := range crowd {
			noError(t, h.World.NPCs.Walk(id, fray.Vec3{X: float32(i), Y: 100}, 3))
		}
		h.Advance(2 * time.Second)
		for seen := range ann.View() {
			if seen.Place.Pos.Y < 5.3 {
				t.Errorf("a guard is seen at %v, and is at a Y of 6", seen.Place.Pos)
			}
		}
	})
}

func TestASnapshotNeverMovesTheEarlierHolderOfASlot(t *testing.T) {
	withEitherSnapshot(t, func(t *testing.T, watcher func(*fraytest.Harness) *fraytest.Client) {
		for seed := range uint64(20) {
			h := fraytest.New(t, worldWith(t, world.Config{}), fraytest.Config{Seed: seed + 1})
			ann := watcher(h)
			ann.SetNetwork(fraytest.Network{Loss: 0.3, Delay: 50 * time.Millisecond, Reorder: 0.3})
			places := map[fray.ID]fray.Vec3{}
			ann.OnStep = func(time.Time) {
				for seen := range ann.View() {
					wantEqual(t, "the place of "+seen.ID.String(), seen.Place.Pos, places[seen.ID])
				}
			}
			var id fray.ID
			for i := range 10 {
				id = npcAt(t, h, "Guard", fray.Vec3{X: float32(10 * i)})
				places[id] = fray.Vec3{X: float32(10 * i)}
				h.RunUntil("Ann sees the guard", func() bool { _, seen := ann.Character(id); return seen })
				// This holds the Vanish back, as whatever is lost before it does.
				noError(t, h.World.Send(world.Message{Player: ann.ID(), Data: make([]byte, 4000)}))
				noError(t, h.World.NPCs.Destroy(id))
				h.World.Advance(0)
			}
			wantEqual(t, "the last holder's generation", id.Gen, 10)
		}
	})
}

func TestTheNextHolderOfASlotArrivesAtOnce(t *testing.T) {
	withEitherSnapshot(t, func(t *testing.T, watcher func(*fraytest.Harness) *fraytest.Client) {
		h := harnessWith(t, server.Config{})
		ann, guard := watcher(h), npcAt(t, h, "Guard", fray.Vec3{})
		ann.SetNetwork(fraytest.Network{Delay: 200 * time.Millisecond})
		h.Advance(time.Second)
		noError(t, h.World.NPCs.Destroy(guard))
		h.World.Advance(0)
		spy := npcAt(t, h, "Spy", fray.Vec3{X: 1})
		h.Step()
		noError(t, h.World.Combat.Kill(spy))
		h.Advance(time.Second)
		wantEqual(t, "the spy's slot, and deaths seen", []int{int(spy.Slot), len(fraytest.Received[*wire.Death](ann))}, []int{int(guard.Slot), 1})
	})
}
