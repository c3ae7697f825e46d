package server_test

import (
	"errors"
	"testing"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/fraytest"
	"github.com/fray/fray/server"
	"github.com/fray/fray/spawn"
	"github.com/fray/fray/wire"
	"github.com/fray/fray/world"
)

func TestPostedFunctionsRunInOrderInTheNextTick(t *testing.T) {
	h := harnessWith(t, server.Config{})
	var ran []int
	note := func(n int) func(*world.World) { return func(*world.World) { ran = append(ran, n) } }
	noError(t, h.Server.Post(note(1)))
	noError(t, h.Server.Post(func(*world.World) { noError(t, h.Server.Post(note(3))) }))
	noError(t, h.Server.Post(note(2)))
	wantEqual(t, "before a tick", ran, nil)
	h.Step()
	wantEqual(t, "after one", ran, []int{1, 2})
	h.Step()
	wantEqual(t, "after two", ran, []int{1, 2, 3})
}

func TestAFunctionPostedBeforeAShutdownStillRuns(t *testing.T) {
	h := harnessWith(t, server.Config{})
	ann := h.Join("Ann")
	noError(t, h.Server.Post(func(w *world.World) { noError(t, w.Chat.Broadcast(world.Line{Text: "Saved."})) }))
	h.Server.Shutdown()
	wantError(t, h.Server.Post(func(*world.World) { t.Error("it ran") }), server.ErrClosed)
	wantEnd(t, h, ann, wire.CodeShutdown, "The server is shutting down.")
	wantEqual(t, "chat", fraytest.Received[*wire.Chat](ann), []*wire.Chat{{Text: "Saved."}})
}

func TestPostRefusesNilAndAFullQueueAndReportsAPanic(t *testing.T) {
	w := worldWith(t, world.Config{})
	var reported error
	w.OnError(func(err error) { reported = err })
	h := fraytest.New(t, w, fraytest.Config{AllowErrors: true})
	if h.Server.Post(nil) == nil {
		t.Error("nil was accepted")
	}
	for range 65_535 {
		noError(t, h.Server.Post(func(*world.World) {}))
	}
	noError(t, h.Server.Post(func(*world.World) { panic("oops") }))
	wantError(t, h.Server.Post(func(*world.World) { t.Error("it ran") }), fray.ErrBacklog)
	h.Step()
	if p, ok := errors.AsType[*world.PanicError](reported); !ok || p.Value != "oops" {
		t.Errorf("the report is %v", reported)
	}
	noError(t, h.Server.Post(func(*world.World) {}))
}

// churn makes n effects, none of which may be refused for a full outbox.
func churn(t *testing.T, w *world.World, npc fray.ID, n int) {
	for i := range n {
		noError(t, w.SetTeam(npc, fray.Team(i)))
	}
}

func TestManyPostedFunctionsDoNotFillTheOutbox(t *testing.T) {
	h := harnessWith(t, server.Config{})
	guard, ran := npcAt(t, h, "Guard", fray.Vec3{}), 0
	for range 70 {
		noError(t, h.Server.Post(func(w *world.World) { churn(t, w, guard, 1000); ran++ }))
	}
	h.Step()
	wantEqual(t, "functions that ran", ran, 70)
}

func TestABurstOfInputDoesNotFillTheOutbox(t *testing.T) {
	h := harnessWith(t, server.Config{})
	ann, guard, heard := h.Spawn("Ann", fray.Vec3{}), npcAt(t, h, "Guard", fray.Vec3{X: 1000}), 0
	world.On(h.World, func(world.Message) { churn(t, h.World, guard, 500); heard++ })
	for range 140 { // a datagram each
		noError(t, errors.Join(ann.Send(&wire.Custom{Unreliable: true}), ann.Step(h.Now())))
	}
	h.Step()
	wantEqual(t, "messages heard", heard, 140)
}

func TestAJumpOfTheGamesTimeDropsNobody(t *testing.T) {
	for _, jump := range []time.Duration{15 * time.Second, time.Hour} {
		h, _ := slowLogins(t, server.Config{})
		ann, bob := logIn(h, "Ann", "0s"), logIn(h, "Bob", "2s")
		h.RunUntil("Ann has joined", ann.Joined)
		noError(t, h.World.Spawns.Spawn(ann.ID(), spawn.Order{}))
		h.WaitAlive(ann)
		noError(t, h.World.Combat.Kill(ann.ID()))
		before := h.World.Uptime()
		noError(t, h.Server.Post(func(w *world.World) { w.Advance(jump) }))
		h.Advance(3 * time.Second)

		noError(t, errors.Join(ann.Err(), bob.Err()))
		wantEqual(t, "the game's time", (h.World.Uptime() - before).Round(time.Second), jump+3*time.Second)
		wantEqual(t, "Ann's life, and whether Bob is in", []any{ann.Self().Life, bob.Joined()}, []any{fray.Life(2), true})
		if off := ann.ServerTime() - h.World.Uptime(); off.Abs() > 50*time.Millisecond {
			t.Errorf("after a jump of %v the client's clock is off by %v", jump, off)
		}
	}
}
