package client_test

import (
	"testing"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/client"
	"github.com/fray/fray/combat"
	"github.com/fray/fray/fraytest"
	"github.com/fray/fray/spawn"
	"github.com/fray/fray/wire"
	"github.com/fray/fray/world"
)

var slowNetwork = fraytest.Config{Network: fraytest.Network{Delay: 150 * time.Millisecond}}

func TestTheGrantHasExactlyTheValuesLastArmed(t *testing.T) {
	h := serve(t, fraytest.Config{})
	ann := h.Join("Ann")
	h.Advance(time.Minute)
	wantEqual(t, "spawned unarmed", ann.Self().Spawned, false)
	look, at := fray.Look{Skin: 7, Variant: 2}, spawn.Point{Pos: fray.Vec3{X: 1, Y: 2, Z: 3}, Heading: 90, Interior: 4}
	noError(t,
		h.World.Spawns.Spawn(ann.ID(), spawn.Order{}),
		h.World.Spawns.Spawn(ann.ID(), spawn.Order{Look: look, At: &at}),
		h.World.Combat.Give(ann.ID(), combat.Pistol, 6))
	h.WaitAlive(ann)
	noError(t, ann.Send(&wire.RequestSpawn{}))
	h.Advance(time.Second)
	wantEqual(t, "grants", fraytest.Received[*wire.SpawnPlayer](ann), []*wire.SpawnPlayer{{Life: 1, Warp: 1, Look: look, Place: at.In(0)}})
	fraytest.Expect(h, world.Spawn{Who: ann.ID(), Life: 1, Place: at.In(0)})
	wantEqual(t, "the inventory", ann.Inventory(), map[fray.Weapon]uint32{combat.Pistol: 6})
	wantError(t, h.World.Spawns.Spawn(ann.ID(), spawn.Order{}), spawn.ErrAlreadySpawned)
}

// loading returns a client that has its grant, and has sent no frame.
func loading(t *testing.T, h *fraytest.Harness, name string) *fraytest.Client {
	t.Helper()
	c := h.Dial(client.Config{Name: name, WaitForMove: true})
	h.RunUntil("he has joined", c.Joined)
	noError(t, h.World.Spawns.Spawn(c.ID(), spawn.Order{}))
	h.RunUntil("he has his grant", func() bool { return c.Self().Spawned })
	h.Reset()
	return c
}

func TestTheSpawnEventWaitsForTheFirstFrameButNotForEver(t *testing.T) {
	h := serve(t, fraytest.Config{})
	ann, bob := loading(t, h, "Ann"), loading(t, h, "Bob")
	noError(t, ann.Send(&wire.RequestSpawn{}))
	h.Advance(29 * time.Second)
	wantEqual(t, "repeated grants among the events", len(fraytest.Received[*wire.SpawnPlayer](ann)), 0)
	h.ExpectTranscript()
	noError(t, ann.MoveTo(fray.Vec3{}))
	h.Advance(2 * time.Second)
	h.ExpectTranscript("Ann spawned at (0, 0, 0)", "Bob left (timeout)")
	wantError(t, bob.Err(), wire.CodeTimeout)
}

func TestATeleportThatOvertakesALostGrantWins(t *testing.T) {
	h := serve(t, fraytest.Config{})
	ann := h.Join("Ann")
	ann.DropNext(wire.KindSpawnPlayer)
	noError(t, h.World.Spawns.Spawn(ann.ID(), spawn.Order{}))
	h.Step()
	noError(t, h.World.Teleport(ann.ID(), fray.Place{Pos: fray.Vec3{X: 500}}))
	h.WaitAlive(ann)
	wantEqual(t, "her position", ann.Self().Place.Pos, fray.Vec3{X: 500})
}

func TestARespawnStartsAfreshAndViewersAreTold(t *testing.T) {
	h, ann, bob := pair(t, fraytest.Config{})
	w, at := h.World, spawn.Point{Pos: fray.Vec3{X: 50}}
	noError(t, w.Combat.Give(bob.ID(), combat.Rifle, 5), w.Combat.SetArmour(bob.ID(), 50),
		w.Combat.Kill(bob.ID()), w.Spawns.SetRespawnPoint(bob.ID(), &at))
	h.Advance(4900 * time.Millisecond)
	noError(t, bob.MoveTo(fray.Vec3{X: 9}))
	wantEqual(t, "where the dead man lies", bob.Self().Place.Pos, fray.Vec3{X: 1})
	wantEqual(t, "alive", bob.Self().Alive(), false)
	h.Advance(200 * time.Millisecond)
	me := bob.Self()
	wantEqual(t, "health, armour", []float32{me.Health, me.Armour}, []float32{100, 0})
	wantEqual(t, "the inventory", bob.Inventory(), nil)
	wantEqual(t, "notices", []int{len(fraytest.Received[*wire.RespawnPlayer](bob)), len(fraytest.Received[*wire.PlayerSpawned](ann))}, []int{1, 1})
	if seen, _ := ann.Character(bob.ID()); seen.Dead || seen.Life != 2 || seen.Place != at.In(0) {
		t.Errorf("Ann sees %+v, want Bob alive at the point, with no glide", seen)
	}
	noError(t, w.Combat.Kill(bob.ID()))
	h.WaitAlive(bob)
	h.ExpectTranscript("Bob died (no weapon)", "Bob respawned at (50, 0, 0)", "Bob died (no weapon)", "Bob respawned at (0, 0, 0)")
}

func TestARecalledPlayerIsUnseenAndAsksAgain(t *testing.T) {
	h, ann, bob := pair(t, slowNetwork)
	noError(t, h.World.Combat.Give(bob.ID(), combat.Rifle, 5), h.World.Spawns.Recall(bob.ID()))
	h.Advance(10 * time.Second)
	_, seen := ann.Character(bob.ID())
	wantEqual(t, "spawned, seen", []bool{bob.Self().Spawned, seen}, []bool{false, false})
	wantEqual(t, "the inventory", bob.Inventory(), nil)
	noError(t, h.World.Spawns.Spawn(bob.ID(), spawn.Order{At: &spawn.Point{Pos: fray.Vec3{Y: 7}}}))
	h.WaitAlive(bob)
	h.ExpectTranscript("Bob asked to spawn", "Bob spawned at (0, 7, 0)")
}

func TestFramesFromBeforeATeleportCannotPullHimBack(t *testing.T) {
	h, ann, _ := pair(t, slowNetwork)
	to := fray.Place{Pos: fray.Vec3{X: 10}}
	noError(t, h.World.Teleport(ann.ID(), to))
	for range 30 {
		h.Step()
		wantEqual(t, "her place on the server", onServer(h, ann).Place, to)
	}
	wantEqual(t, "her own place", ann.Self().Place, to)
	h.ExpectTranscript()
}

func TestAJumpAcrossTheMapIsCorrected(t *testing.T) {
	h, ann, _ := pair(t, slowNetwork)
	noError(t, ann.MoveTo(fray.Vec3{X: 1000}))
	h.Advance(time.Second)
	wantEqual(t, "her place, to her and to the server", []fray.Place{ann.Self().Place, onServer(h, ann).Place}, []fray.Place{{}, {}})
	h.ExpectTranscript("Ann's move was refused (too fast)")
}

func TestRunningAtTheLimitIsNeverCorrected(t *testing.T) {
	h, ann, _ := pair(t, fraytest.Config{Network: fraytest.Network{Loss: 0.25, Duplicate: 0.25, Jitter: 200 * time.Millisecond}})
	for tick := range 900 {
		if tick == 450 {
			noError(t, h.World.SetSpeed(ann.ID(), 2))
		}
		me := ann.Self()
		noError(t, ann.MoveTo(me.Place.Pos.Add(fray.Vec3{X: me.SpeedLimit / 30})))
		h.Step()
	}
	wantEqual(t, "her limit", ann.Self().SpeedLimit, 2)
	h.ExpectTranscript()
}

func TestAFrozenPlayerCanOnlyTurn(t *testing.T) {
	h, ann, _ := pair(t, fraytest.Config{})
	noError(t, h.World.SetFrozen(ann.ID(), true))
	h.Step()
	noError(t, ann.Move(wire.Pose{Pos: fray.Vec3{X: 3}, Heading: -90}))
	h.Advance(time.Second)
	wantEqual(t, "her place", onServer(h, ann).Place, fray.Place{Heading: 270})
	h.ExpectTranscript()
}
