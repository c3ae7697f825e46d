package streaming_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/client"
	"github.com/fray/fray/fraytest"
	"github.com/fray/fray/server"
	"github.com/fray/fray/test/check"
	"github.com/fray/fray/wire"
	"github.com/fray/fray/world"
)

// heardOf reports whether a word was in any message that a client has had.
func heardOf(c *fraytest.Client, word string) bool {
	for _, m := range fraytest.Received[wire.Message](c) {
		if body, _ := wire.Append(nil, m); strings.Contains(string(body), word) {
			return true
		}
	}
	return false
}

func TestWhatIsForATeamReachesNobodyElse(t *testing.T) {
	h := check.Serve(t, world.Config{}, fraytest.Config{Server: server.Config{ResumeWindow: time.Minute}})
	w := h.World
	ann, bob, far, cat := h.Spawn("Ann", fray.Vec3{}), h.Spawn("Bob", fray.Vec3{}), h.Spawn("Far", fray.Vec3{X: 900}), h.Spawn("Cat", fray.Vec3{})
	team := world.TeamOf(ann.ID())
	mine, err := w.Objects.Create(world.ObjectOrder{})
	check.NoError(t, errors.Join(err, w.State.SetFor(team, mine, "secret fuse", "3")))
	w.Chat.Route(func(s world.Said) world.Group { return world.TeamOf(s.Player) })
	check.NoError(t, errors.Join(
		w.SetTeam(ann.ID(), 1), w.SetTeam(bob.ID(), 1), w.SetTeam(far.ID(), 1),
		w.State.SetFor(team, ann.ID(), "secret ammo", "30"), w.State.SetFor(world.Only(ann.ID()), ann.ID(), "secret gold", "9"),
		w.State.SetFor(world.Only(bob.ID()), cat.ID(), "secret mark", "x"),
		w.State.SetGlobalFor(team, "secret plan", "north"), w.SendTo(team, world.Message{Data: []byte("secret data")}), ann.Say("secret word"),
	))
	late := h.Spawn("Late", fray.Vec3{})
	cat.Vanish()
	back := h.Dial(client.Config{Name: "Cat", Secret: cat.Secret()})
	expectViews := func() {
		t.Helper()
		h.Advance(time.Second)
		for _, c := range []*fraytest.Client{ann, bob, far, back, late} {
			check.NoError(t, errors.Join(check.View(w, c, 200), check.Objects(w, c, c.Self().Place, 100)))
		}
	}
	expectViews()
	check.Equal(t, "who heard", []bool{heardOf(cat, "secret"), heardOf(back, "secret"), heardOf(late, "secret"), heardOf(bob, "gold"), heardOf(far, "ammo")}, make([]bool, 5))
	check.Equal(t, "what Far heard", []bool{heardOf(far, "plan"), heardOf(far, "data"), heardOf(far, "word")}, []bool{true, true, true})

	check.NoError(t, errors.Join(w.Teleport(far.ID(), fray.Place{}), w.SetTeam(bob.ID(), 2), w.SetTeam(late.ID(), 1)))
	expectViews()
	ammo := map[string]string{"secret ammo": "30"}
	check.Equal(t, "Ann's state", []map[string]string{far.State(ann.ID()), late.State(ann.ID()), bob.State(ann.ID())}, []map[string]string{ammo, ammo, nil})
}

func TestAKeyThatWaitsIsNotReadAfterItsReaderHasLeftTheTeam(t *testing.T) {
	h := check.Serve(t, world.Config{}, fraytest.Config{})
	w, ann := h.World, h.Join("Ann")
	check.NoError(t, w.SetTeam(ann.ID(), 1))
	ann.SetNetwork(fraytest.Network{Loss: 1})
	for i := range 60 {
		check.NoError(t, w.State.SetGlobal(fmt.Sprint(i), strings.Repeat("x", 512)))
		check.NoError(t, w.Send(world.Message{Player: ann.ID(), Data: make([]byte, 2000)}))
	}
	check.NoError(t, w.State.SetGlobalFor(world.OnTeam(1), "plan", "north"))
	h.Step()
	check.NoError(t, errors.Join(w.SetTeam(ann.ID(), 2), w.State.SetGlobal("plan", "secret")))
	h.Step()
	ann.SetNetwork(fraytest.Network{})
	h.Advance(20 * time.Second)
	check.Equal(t, "she heard of the key, its old value and its new", []bool{heardOf(ann, "plan"), heardOf(ann, "north"), heardOf(ann, "secret")}, []bool{true, false, false})
}
