package world_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/fray/fray"
	"github.com/fray/fray/world"
)

func TestWhatOneRecipientHasNoRoomForIsSentToNobody(t *testing.T) {
	message := func(to fray.ID, size int) world.Message { return world.Message{Player: to, Data: make([]byte, size)} }
	line := func(size int) world.Line { return world.Line{Text: strings.Repeat("x", size)} }
	for name, send := range map[string]func(g *game, to fray.ID, size int) error{
		"Send":           func(g *game, to fray.ID, size int) error { return g.Send(message(to, size)) },
		"Broadcast":      func(g *game, _ fray.ID, size int) error { return g.Broadcast(message(nobody, size)) },
		"Chat.Send":      func(g *game, to fray.ID, size int) error { return g.Chat.Send(to, line(size)) },
		"Chat.Broadcast": func(g *game, _ fray.ID, size int) error { return g.Chat.Broadcast(line(size)) },
		"Chat.SendNear":  func(g *game, _ fray.ID, size int) error { return g.Chat.SendNear(at(0), 5, line(size)) },
	} {
		t.Run(name, func(t *testing.T) {
			g, ann, bob := duel(t, world.Config{})
			g.ok(g.Input.SetBacklog(ann, world.Backlog{Limit: 300}), g.Input.SetBacklog(bob, world.Backlog{Messages: 800, Chat: 800, Limit: 1000}))
			g.ok(send(g, bob, 68))
			effects := g.Stats().Effects

			err := send(g, bob, 69)
			g.refused(err, fray.ErrBacklog)
			refusal, _ := errors.AsType[*fray.Refusal](err)
			equal(g, "the figures", [2]float64{refusal.Got, refusal.Limit}, [2]float64{1001, 1000})
			equal(g, "effects", g.Stats().Effects, effects)

			// The refusal has taken none of Ann's room.
			g.ok(g.Input.SetBacklog(bob, world.Backlog{Limit: 1000}), send(g, ann, 168))
		})
	}
}

func TestABacklogHoldsBackOnlyWhatWouldJoinIt(t *testing.T) {
	g, ann, bob := duel(t, world.Config{})
	for range 32 { // nothing has set a limit
		g.ok(g.Send(world.Message{Player: bob, Data: make([]byte, 64<<10)}))
	}
	g.ok(g.Input.SetBacklog(bob, world.Backlog{Messages: 100, Limit: 100}))
	g.ok(g.Send(world.Message{Player: ann}), g.Broadcast(world.Message{Unreliable: true}), g.Chat.Broadcast(world.Line{Text: "Hi."}))
	g.ok(g.Input.SetBacklog(bob, world.Backlog{Messages: 100, Chat: 100, Limit: 100}))
	g.ok(g.Chat.SendNear(at(0), 1, world.Line{Text: "Psst."}))
	g.refused(g.Input.Say(ann, "Hello?"), fray.ErrBacklog)
	g.ok(g.Kick(bob, ""), g.Broadcast(world.Message{}))
}

func TestOnlyAPlayerHasABacklogAndNeverANegativeOne(t *testing.T) {
	g, ann, _ := duel(t, world.Config{})
	guard, err := g.NPCs.Create(world.NPC{Name: "Guard"})
	g.ok(err)
	g.refused(g.Input.SetBacklog(nobody, world.Backlog{}), fray.ErrUnknown)
	g.refused(g.Input.SetBacklog(guard, world.Backlog{}), world.ErrWrongKind)
	g.refused(g.Input.SetBacklog(ann, world.Backlog{Chat: -1}), fray.ErrBadValue)
}
