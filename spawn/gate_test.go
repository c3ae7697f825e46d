package spawn_test

import (
	"testing"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/spawn"
)

func TestNobodySpawnsByHimself(t *testing.T) {
	h := newHost(t, spawn.Config{})
	h.wait(1000 * time.Hour)
	h.silent(ann)
	h.refused(fray.ErrNotInWorld, h.move(ann, east(0)), h.Died(h.now, ann), h.Respawn(h.now, ann, nil), h.Teleport(ann, fray.Place{}))
	h.events()
	same(t, h.status(ann).Phase.String(), "prespawn")
}

func TestPreSpawnLimitReportsEachPlayerOnce(t *testing.T) {
	h := newHost(t, spawn.Config{PreSpawnLimit: time.Minute})
	h.enter(ann)
	h.enter(cat)
	h.wait(time.Minute - 1)
	h.events()
	h.wait(1)
	same(t, h.events(spawn.EventTimedOut)[0].Player, bob)
	h.wait(time.Hour)
	h.events()
}

func TestSpawnOnlyArmsAndASecondReplacesIt(t *testing.T) {
	h := newHost(t, spawn.Config{})
	h.ok(h.Spawn(ann, spawn.Order{Look: fray.Look{Skin: 1}, At: point(1)}))
	h.ok(h.Spawn(ann, spawn.Order{Look: fray.Look{Skin: 311, Variant: 3}, At: &spawn.Point{Pos: east(2), Heading: -90, Interior: 4}}))
	h.events()
	same(t, h.status(ann).Phase, spawn.PreSpawn)
	h.players[ann].Place.World = 9
	got, _ := h.Request(h.now, ann)
	same(t, got, spawn.Grant{
		Life: 1, Warp: 1, Look: fray.Look{Skin: 311, Variant: 3},
		Place: fray.Place{Pos: east(2), Heading: 270, Interior: 4, World: 9},
	})
	same(t, h.granted(), got)
}

func TestVariantIsOneIfNotGiven(t *testing.T) {
	same(t, newHost(t, spawn.Config{}).grant(ann, nil).Look.Variant, 1)
}

func TestRefusedSpawnChangesNothing(t *testing.T) {
	h := newHost(t, spawn.Config{Policy: spawn.RoundRobin(*point(1), *point(2), *point(3))})
	h.ok(h.Spawn(ann, spawn.Order{}))
	h.refused(spawn.ErrUnknownSkin, h.Spawn(ann, spawn.Order{Look: fray.Look{Skin: 312}}))
	h.refused(fray.ErrBadPlace, h.Spawn(ann, spawn.Order{At: point(nan)}), h.Spawn(ann, spawn.Order{At: point(1e6)}))
	h.Request(h.now, ann)
	same(t, h.granted().Place.Pos, east(1))
	same(t, h.Preview(bob), *point(2))
}

func TestSkinMustBeInTheHostsCatalog(t *testing.T) {
	h := newHost(t, spawn.Config{HasSkin: func(s fray.Skin) bool { return s == 5000 }})
	h.refused(spawn.ErrUnknownSkin, h.Spawn(ann, spawn.Order{}))
	h.ok(h.Spawn(ann, spawn.Order{Look: fray.Look{Skin: 5000}}))
}

func TestSpawnIsRefusedOnceTheGrantIsOut(t *testing.T) {
	h := newHost(t, spawn.Config{})
	h.grant(ann, nil)
	err := h.Spawn(ann, spawn.Order{})
	h.refused(spawn.ErrAlreadySpawned, err)
	same(t, err.Error(), "player already spawned")
}

func TestGrantRepeatsOnlyUntilTheFirstFrame(t *testing.T) {
	h := newHost(t, spawn.Config{})
	first := h.grant(ann, point(5))
	h.refused(fray.ErrBadPlace, h.move(ann, east(nan)))
	again, _ := h.Request(h.now, ann)
	same(t, again, first)
	h.arrive(ann)
	h.silent(ann)
	h.ok(h.Died(h.now, ann))
	h.silent(ann)
	h.wait(5 * time.Second)
	h.granted()
	h.silent(ann)
}

func TestLostGrantStillWorksAfterATeleport(t *testing.T) {
	h := newHost(t, spawn.Config{})
	h.grant(ann, nil)
	h.ok(h.Teleport(ann, fray.Place{Pos: east(500)}))
	h.events(spawn.EventWarped)
	again, _ := h.Request(h.now, ann)
	same(t, again.Place.Pos, east(500))
	h.ok(h.send(spawn.Frame{Player: ann, Warp: again.Warp, Pos: again.Place.Pos}))
	h.events(spawn.EventSpawned)
}

func TestFirstFrameSpawnsHimAtThePoint(t *testing.T) {
	h := newHost(t, spawn.Config{})
	g := h.grant(ann, point(5))
	h.ok(h.move(ann, east(900)))
	same(t, h.events(spawn.EventSpawned)[0], spawn.Event{Kind: spawn.EventSpawned, Player: ann, Grant: g})
	same(t, h.players[ann].Place, g.Place)
}

func TestGrantWithNoFrameTimesOutHoweverOftenItIsAskedFor(t *testing.T) {
	h := newHost(t, spawn.Config{})
	h.grant(ann, nil)
	h.wait(30*time.Second - 1)
	h.Request(h.now, ann)
	h.events()
	h.wait(1)
	same(t, h.events(spawn.EventTimedOut)[0].Kind.String(), "timed out")
}

func TestDeadPlayerRespawnsAfterTheDelay(t *testing.T) {
	h := newHost(t, spawn.Config{Policy: point(3)})
	h.enter(ann)
	h.players[ann].Place.World = 2
	h.ok(h.Died(h.now, ann))
	h.refused(fray.ErrDead, h.Died(h.now, ann), h.move(ann, east(1)))
	h.wait(5*time.Second - 1)
	h.events()
	h.wait(1)
	same(t, h.granted(), spawn.Grant{Life: 2, Warp: 2, Look: fray.Look{Variant: 1}, Place: point(3).In(2), Respawn: true})
	h.refused(fray.ErrStale, h.send(spawn.Frame{Player: ann, Warp: 1}))
	h.arrive(ann)
}

func TestManualRespawnWaitsForTheHost(t *testing.T) {
	h := newHost(t, spawn.Config{ManualRespawn: true})
	h.enter(ann)
	h.ok(h.Died(h.now, ann))
	h.wait(time.Hour)
	h.refused(fray.ErrBadPlace, h.Respawn(h.now, ann, point(nan)))
	h.events()
	h.ok(h.Respawn(h.now, ann, nil))
	same(t, h.granted().Life, 2)
}

func TestRespawnNowCancelsThePendingOne(t *testing.T) {
	h := newHost(t, spawn.Config{})
	h.enter(ann)
	h.ok(h.Died(h.now, ann), h.Respawn(h.now, ann, nil))
	h.granted()
	h.wait(10 * time.Second)
	h.arrive(ann)
	h.ok(h.Respawn(h.now, ann, nil))
	same(t, h.granted().Life, 3)
}

func TestRecallReturnsToPreSpawn(t *testing.T) {
	h := newHost(t, spawn.Config{})
	h.enter(ann)
	h.ok(h.Died(h.now, ann), h.Recall(h.now, ann), h.Spawn(bob, spawn.Order{}), h.Recall(h.now, bob))
	h.wait(time.Hour)
	h.silent(ann)
	h.silent(bob)
	g := h.grant(ann, nil)
	same(t, g.Life, 2)
	same(t, g.Respawn, false)
}

func TestOnlyTheLivingAndTheDeadAreInTheWorld(t *testing.T) {
	for phase, want := range map[spawn.Phase]bool{spawn.PreSpawn: false, spawn.Granted: false, spawn.Alive: true, spawn.Dead: true} {
		same(t, phase.InWorld(), want)
	}
}

func TestAnOrdersVitalsAreForItsLifeAndRespawnsHaveTheirOwn(t *testing.T) {
	h := newHost(t, spawn.Config{})
	vitals := func(g spawn.Grant) [2]float32 { return [2]float32{g.Health, g.Armour} }
	h.refused(fray.ErrBadValue, h.Spawn(ann, spawn.Order{Health: -1}), h.Spawn(ann, spawn.Order{Armour: nan}), h.SetRespawnVitals(ann, nan, 0))
	h.silent(ann)
	h.ok(h.Spawn(ann, spawn.Order{Health: 37, Armour: 5}))
	h.Request(h.now, ann)
	same(t, vitals(h.granted()), [2]float32{37, 5})
	h.ok(h.Respawn(h.now, ann, nil))
	same(t, vitals(h.granted()), [2]float32{})
	h.ok(h.SetRespawnVitals(ann, 150, 50))
	for range 2 {
		h.arrive(ann)
		h.ok(h.Died(h.now, ann))
		h.wait(5 * time.Second)
		same(t, vitals(h.granted()), [2]float32{150, 50})
	}
}
