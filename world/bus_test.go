package world_test

import (
	"errors"
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/fray/fray/world"
)

// note returns a function that adds a line to the log of events.
func (g *game) note(line string) func() { return func() { g.log = append(g.log, line) } }

func TestAllHandlersSeeOneEventBeforeAnySeesTheNext(t *testing.T) {
	g, ann, bob := duel(t, world.Config{})
	world.On(g.World, func(world.KnockOut) {
		g.ok(g.Combat.Kill(bob))
		equal(g, "health, at once", g.get(bob).Health, 0)
		g.Advance(time.Hour)
		g.note("first")()
	})
	world.On(g.World, func(world.KnockOut) { g.note("second")() })
	before := g.Now()
	g.ok(g.Carries.KnockOut(ann, 0))
	equal(g, "events inside the order", len(g.log), 0)
	g.want("knock out Ann", "first", "second", "death Bob by nobody")
	equal(g, "clock", g.Now(), before)
}

func TestHandlersAddedOrRemovedCountFromTheNextEvent(t *testing.T) {
	g, ann, bob := duel(t, world.Config{})
	var remove func()
	world.On(g.World, func(world.Death) {
		remove()
		world.On(g.World, func(world.Death) { g.note("added")() })
	})
	remove = world.On(g.World, func(world.Death) { g.note("removed")() })
	g.ok(g.Combat.Kill(ann), g.Combat.Kill(bob))
	g.want("death Ann by nobody", "removed", "death Bob by nobody", "added")
}

func TestAHandlerThatPanicsIsReportedAndStays(t *testing.T) {
	g, ann, bob := duel(t, world.Config{})
	world.On(g.World, func(world.Leave) { panic("oops") })
	world.On(g.World, func(world.Leave) { g.note("next")() })
	g.ok(g.Kick(ann, ""), g.Kick(bob, ""))
	g.want("leave Ann: kicked", "next", "leave Bob: kicked", "next")
	p, ok := errors.AsType[*world.PanicError](g.takeReports(2)[0])
	equal(g, "a panic with its stack", ok && p.Value == "oops" && strings.Contains(p.Error(), "bus_test.go"), true)
	equal(g, "players", g.Stats().Players, 0)
}

func TestErrorsGoToTheLogWhenNoCallbackTakesThem(t *testing.T) {
	var log strings.Builder
	w, err := world.New(world.Config{Logger: slog.New(slog.NewTextHandler(&log, nil))})
	if err != nil {
		t.Fatal(err)
	}
	w.ReportError(nil)
	w.ReportError(errors.New("first"))
	w.OnError(func(error) { panic("second") })
	w.ReportError(errors.New("taken"))
	if s := log.String(); strings.Count(s, "\n") != 2 || !strings.Contains(s, "first") || !strings.Contains(s, "second") {
		t.Errorf("log:\n%s", s)
	}
}

func TestAnEndlessChainIsBoundedReportedOnceAndLosesNothing(t *testing.T) {
	g := newGame(t, world.Config{MaxEventsPerTick: 10})
	guard, deaths := g.npc("Guard", 0), 0
	world.On(g.World, func(world.Spawn) { g.ok(g.Combat.Kill(guard)) })
	world.On(g.World, func(world.Death) {
		if deaths++; deaths < 18 {
			g.ok(g.Spawns.Respawn(guard, nil))
		}
	})
	g.ok(g.Combat.Kill(guard))
	for _, want := range []int{10, 20, 30, 35} {
		g.Advance(time.Second)
		equal(g, "events", len(g.log), want)
	}
	equal(g, "report", g.takeReports(1)[0], world.ErrRunaway)
}

func TestTimersRunInDueOrderWithTheClockAtTheirTime(t *testing.T) {
	g := newGame(t, world.Config{Seed: 7})
	stamp := func(name string) func() { return func() { g.note(name + " " + g.Uptime().String())() } }
	g.After(30*time.Millisecond, stamp("late"))
	stop := g.Every(15*time.Millisecond, stamp("every"))
	g.After(-1, stamp("soon"))
	g.After(40*time.Millisecond, stop)
	g.After(time.Millisecond, stamp("cancelled"))()
	g.Advance(time.Second)
	stop()
	g.want("soon 1ms", "every 15ms", "late 30ms", "every 30ms")
	equal(g, "timers", g.Stats().Timers, 0)
	equal(g, "seed", g.Seed(), 7)
}

func TestTooManyTimersWaitForTheNextTick(t *testing.T) {
	g := newGame(t, world.Config{MaxEventsPerTick: 2})
	for _, name := range []string{"a", "b", "c"} {
		g.After(0, g.note(name))
	}
	g.Advance(time.Millisecond)
	g.want("a", "b")
	g.Advance(time.Millisecond)
	g.want("c")
	equal(g, "report", g.takeReports(1)[0], world.ErrRunaway)
}

func TestATickFunctionRunsOnceATickAndStopsAtOnce(t *testing.T) {
	g := newGame(t, world.Config{})
	var cancel func()
	g.EveryTick(func(dt time.Duration) {
		if dt == time.Second {
			cancel()
		}
	})
	cancel = g.EveryTick(func(dt time.Duration) { g.note(dt.String())() })
	g.Advance(time.Minute)
	g.Advance(time.Second)
	g.want("1m0s")
}

func TestHooksThatCallEachOtherAreBounded(t *testing.T) {
	g, ann, _ := duel(t, world.Config{})
	var deepest error
	g.Combat.Filter(func(world.Hit) world.Verdict {
		deepest = errors.Join(deepest, g.hurt(ann, nobody, 1))
		return world.Keep()
	})
	g.ok(g.hurt(ann, nobody, 1))
	g.refused(deepest, world.ErrNested)
	equal(g, "health", g.get(ann).Health, 91)
	_, err := g.Chat.Handle("again", func(world.Command) { g.Chat.Run("/again") })
	g.ok(err)
	g.Chat.Run("/again")
	g.refused(g.takeReports(1)[0], world.ErrNested)
}

func TestInputFromAHandlerWaitsItsTurn(t *testing.T) {
	g, ann, _ := duel(t, world.Config{})
	world.On(g.World, func(world.Said) {
		g.ok(g.Input.Leave(ann, world.LeaveQuit))
		g.note("still here: " + g.Name(ann))()
	})
	g.ok(g.Input.Say(ann, "bye"))
	g.want("Ann said bye", "still here: Ann", "leave Ann: quit")
}

func TestAHandlerOfAPointerIsReported(t *testing.T) {
	g := newGame(t, world.Config{})
	world.On(g.World, func(*world.Death) {})
	equal(g, "it is named", strings.Contains(g.takeReports(1)[0].Error(), "*world.Death"), true)
}
