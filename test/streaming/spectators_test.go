package streaming_test

import (
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/client"
	"github.com/fray/fray/fraytest"
	"github.com/fray/fray/server"
	"github.com/fray/fray/spawn"
	"github.com/fray/fray/test/check"
	"github.com/fray/fray/wire"
	"github.com/fray/fray/world"
)

func namesInView(c *fraytest.Client) (names []string) {
	for seen := range c.View() {
		names = append(names, seen.Name)
	}
	return names
}

func TestASpectatorSeesWhatIsAroundTheirTarget(t *testing.T) {
	h := check.Serve(t, world.Config{Spawn: spawn.Config{ManualRespawn: true}}, fraytest.Config{Server: server.Config{ResumeWindow: time.Minute}})
	w, cellar := h.World, fray.Place{Pos: fray.Vec3{Y: 5000}, Interior: 2, World: 9}
	ann, cat, bob := h.Spawn("Ann", fray.Vec3{}), h.Spawn("Cat", fray.Vec3{}), h.Spawn("Bob", fray.Vec3{X: 1000})
	_, err := w.NPCs.Create(world.NPC{Name: "Rat", Place: cellar})
	ghost, err2 := w.NPCs.Create(world.NPC{Name: "Ghost", Place: cellar})
	chest, err3 := w.Objects.Create(world.ObjectOrder{Place: cellar})
	check.NoError(t, errors.Join(err, err2, err3, w.Views.SetWeight(ann.ID(), ghost, world.Hidden), w.State.SetFor(world.Only(bob.ID()), bob.ID(), "gold", "9")))
	w.Spectators.Approve(func(s world.Spectator) bool { return s.Target != cat.ID() })
	expect := func(annSees, catSees []string) {
		t.Helper()
		h.Advance(500 * time.Millisecond)
		check.Equal(t, "whom Ann and Cat see", [][]string{namesInView(ann), namesInView(cat)}, [][]string{annSees, catSees})
		check.NoError(t, check.View(w, ann, 200))
	}

	check.NoError(t, errors.Join(w.Combat.Kill(ann.ID()), ann.Spectate(fray.ID{})))
	expect([]string{"Bob"}, nil)
	check.Equal(t, "whom Bob sees", namesInView(bob), nil)

	for range 600 { // further than a view reaches
		check.NoError(t, bob.MoveTo(bob.Self().Place.Pos.Add(fray.Vec3{X: 0.5})))
		h.Step()
	}
	check.NoError(t, w.Teleport(bob.ID(), cellar))
	expect([]string{"Bob", "Rat"}, nil)
	if _, seen := ann.Object(chest); !seen {
		t.Error("she does not see the chest in the cellar")
	}
	if slices.ContainsFunc(fraytest.Received[*wire.Vanish](ann), func(m *wire.Vanish) bool { return m.ID == bob.ID() }) {
		t.Error("the target left the view on the way")
	}

	ann.Vanish()
	ann = h.Dial(client.Config{Name: "Ann", Secret: ann.Secret()})
	expect([]string{"Bob", "Rat"}, nil)

	check.NoError(t, w.Spectators.Watch(ann.ID(), cellar))
	check.NoError(t, w.Teleport(bob.ID(), fray.Place{Pos: fray.Vec3{X: 1000}}))
	expect([]string{"Rat"}, nil)

	check.NoError(t, ann.StopSpectating())
	expect([]string{"Cat"}, []string{"Ann"})

	check.NoError(t, errors.Join(w.Spectators.Follow(ann.ID(), bob.ID()), w.Spawns.Respawn(ann.ID(), nil)))
	expect([]string{"Cat"}, []string{"Ann"})
}

func TestASpectatorIsNotToldWhereAHiddenTargetWent(t *testing.T) {
	h := check.Serve(t, world.Config{}, fraytest.Config{})
	w, ann, bob := h.World, h.Join("Ann"), h.Spawn("Bob", fray.Vec3{X: 1000})
	check.NoError(t, w.Spectators.Follow(ann.ID(), bob.ID()))
	h.Advance(time.Second)
	check.Equal(t, "whom she sees from PreSpawn", namesInView(ann), []string{"Bob"})
	h.Reset()
	check.NoError(t, errors.Join(w.Views.SetWeight(ann.ID(), bob.ID(), world.Hidden), w.Teleport(bob.ID(), fray.Place{World: 4})))
	h.Advance(time.Second)
	check.Equal(t, "all that she heard", fraytest.Received[wire.Message](ann), []wire.Message{
		&wire.Vanish{ID: bob.ID()}, &wire.Spectating{Target: bob.ID(), Ended: "target gone"},
	})
}

func TestAnOlderClientCannotSpectate(t *testing.T) {
	h := check.Serve(t, world.Config{}, fraytest.Config{})
	old := h.Dial(client.Config{Name: "Old", Without: wire.CanSpectate})
	h.RunUntil("it has joined", old.Joined)
	if err := h.World.Spectators.Watch(old.ID(), fray.Place{}); !errors.Is(err, world.ErrUnsupported) || !errors.Is(old.StopSpectating(), client.ErrUnsupported) {
		t.Errorf("the order gave %v", err)
	}
}

func TestASpectatorIsNotToldWhereATargetWentAsItWasHidden(t *testing.T) {
	s := newScene(t, server.Config{})
	w, bob, lair := s.World, s.Join("Bob"), east(700)
	s.ok(w.Spectators.Follow(bob.ID(), s.ann.ID()))
	s.Advance(time.Second)
	s.Reset()
	s.ok(w.Teleport(s.ann.ID(), lair), w.Views.SetWeight(bob.ID(), s.ann.ID(), world.Hidden))
	s.Advance(time.Second)
	for _, m := range fraytest.Received[*wire.Spectating](bob) {
		if m.Place == lair {
			t.Errorf("Bob was told %+v", m)
		}
	}
	if _, _, still := bob.Spectating(); still {
		t.Error("Bob still spectates")
	}
}
