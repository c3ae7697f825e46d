package world_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/carry"
	"github.com/fray/fray/combat"
	"github.com/fray/fray/spawn"
	"github.com/fray/fray/world"
)

var nobody fray.ID

// game is a world under test. It records events as lines, and plays the clients.
// A test fails if it ends with a report that it did not take, or with a client
// that disagrees with the world.
type game struct {
	*world.World
	t       *testing.T
	names   map[fray.ID]string
	clients map[fray.ID]*client
	log     []string
	effects []world.Effect
	reports []error
}

func newGame(t *testing.T, cfg world.Config) *game {
	t.Helper()
	w, err := world.New(cfg)
	if err != nil {
		t.Fatal(err)
	}
	if err := w.Input.SetWay(world.BothWays); err != nil {
		t.Fatal(err)
	}
	g := &game{World: w, t: t, names: map[fray.ID]string{nobody: "nobody"}, clients: map[fray.ID]*client{}}
	w.OnError(func(err error) { g.reports = append(g.reports, err) })
	world.On(w, func(e world.Event) { g.log = append(g.log, g.line(e)) })
	t.Cleanup(func() {
		g.checkClients()
		for _, err := range g.reports {
			t.Errorf("unexpected report: %v", err)
		}
	})
	return g
}

// duel is a game with Ann at the origin and Bob 2 m east of her.
func duel(t *testing.T, cfg world.Config) (g *game, ann, bob fray.ID) {
	t.Helper()
	g = newGame(t, cfg)
	return g, g.player("Ann", 0), g.player("Bob", 2)
}

func (g *game) line(event world.Event) string {
	n := func(id fray.ID) string { return g.names[id] }
	switch e := event.(type) {
	case world.Connect:
		g.names[e.Player] = e.Name
		return "connect " + e.Name
	case world.SpawnRequest:
		return "request " + n(e.Player)
	case world.Spawn:
		return fmt.Sprintf("spawn %s life %d", n(e.Who), e.Life)
	case world.Leave:
		return fmt.Sprintf("leave %s: %s", e.Name, e.Reason)
	case world.Away:
		return fmt.Sprintf("away %s: %s, %v", n(e.Player), e.Reason, e.Stays)
	case world.Resume:
		return "resume " + n(e.Player)
	case world.Shot:
		return "shot by " + n(e.Attacker)
	case world.Hit:
		return fmt.Sprintf("hit %s by %s: %v", n(e.Victim), n(e.Attacker), e.Amount())
	case world.Stealth:
		return fmt.Sprintf("stealth %s by %s", n(e.Victim), n(e.Attacker))
	case world.Death:
		return fmt.Sprintf("death %s by %s", n(e.Victim), n(e.Killer))
	case world.Corpse:
		g.names[e.Corpse] = n(e.Owner) + "'s corpse"
		return "corpse " + n(e.Owner)
	case world.Arrive:
		return "arrive " + n(e.NPC)
	case world.Destroy:
		return "destroy " + n(e.Who)
	case world.KnockOut:
		return "knock out " + n(e.Who)
	case world.Wake:
		return fmt.Sprintf("wake %s: %s", n(e.Who), e.Reason)
	case world.CarryStart:
		return fmt.Sprintf("carry %s by %s", n(e.Body), n(e.Carrier))
	case world.CarryEnd:
		return fmt.Sprintf("carry end: %s", e.Reason)
	case world.SeatStart:
		return fmt.Sprintf("seat %s: %d of %s", n(e.Who), e.Number, n(e.Vehicle))
	case world.SeatEnd:
		return fmt.Sprintf("unseat %s: %s", n(e.Who), e.Reason)
	case world.SpectateStart:
		return fmt.Sprintf("%s watches %s", n(e.Player), n(e.Target))
	case world.SpectateEnd:
		return fmt.Sprintf("%s stops watching: %s", n(e.Player), e.Reason)
	case world.Said:
		return fmt.Sprintf("%s said %s", n(e.Player), e.Text)
	case world.Refused:
		return fmt.Sprintf("refused %s's %s: %s", n(e.Who), e.Action, e.Refusal.Reason)
	case world.Message:
		return fmt.Sprintf("message %d from %s: %s", e.Topic, n(e.Player), e.Data)
	}
	return fmt.Sprintf("%T", event)
}

func (g *game) ok(errs ...error) {
	g.t.Helper()
	if err := errors.Join(errs...); err != nil {
		g.t.Fatal(err)
	}
}

func (g *game) refused(err error, reason fray.Reason) {
	g.t.Helper()
	if !errors.Is(err, reason) {
		g.t.Errorf("got %v, want a refusal as %q", err, reason)
	}
}

func equal[T comparable](g *game, what string, got, want T) {
	g.t.Helper()
	if got != want {
		g.t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

// want checks the events since the last want or forget.
func (g *game) want(lines ...string) {
	g.t.Helper()
	g.Advance(0)
	if !slices.Equal(g.log, lines) {
		g.t.Errorf("events:\n\t%s\nwant:\n\t%s", strings.Join(g.log, "\n\t"), strings.Join(lines, "\n\t"))
	}
	g.log = nil
}

// forget drops the events and effects so far.
func (g *game) forget() {
	g.Advance(0)
	g.drain()
	g.log, g.effects = nil, nil
}

// takeReports returns the reports so far, which must number n.
func (g *game) takeReports(n int) []error {
	g.t.Helper()
	reports := g.reports
	if g.reports = nil; len(reports) != n {
		g.t.Fatalf("got %d reports, want %d: %v", len(reports), n, reports)
	}
	return reports
}

// notices returns the notices of one type since the last forget.
func notices[N world.Notice](g *game) (list []N) {
	g.drain()
	for _, e := range g.effects {
		if n, ok := e.Notice.(N); ok {
			list = append(list, n)
		}
	}
	return list
}

// wantEffects checks type, audience and subject of the effects since the last forget.
func (g *game) wantEffects(lines ...string) {
	g.t.Helper()
	g.drain()
	var got []string
	for _, e := range g.effects {
		name := g.names[e.Subject]
		to := [...]string{"", name, "viewers of " + name, name + " and viewers", "everyone"}[e.Audience]
		if !e.Also.IsZero() {
			to += ", also " + g.names[e.Also]
		}
		got = append(got, strings.TrimSuffix(strings.TrimPrefix(fmt.Sprintf("%T", e.Notice), "world."), "Notice")+" to "+to)
	}
	if g.effects = nil; !slices.Equal(got, lines) {
		g.t.Errorf("effects:\n\t%s\nwant:\n\t%s", strings.Join(got, "\n\t"), strings.Join(lines, "\n\t"))
	}
}

func at(x float32) fray.Place      { return fray.Place{Pos: fray.Vec3{X: x}} }
func point(x float32) *spawn.Point { return &spawn.Point{Pos: fray.Vec3{X: x}} }

func (g *game) join(n world.Newcomer) fray.ID {
	g.t.Helper()
	id, err := g.Input.Join(n)
	g.ok(err)
	return id
}

// enter takes a player from PreSpawn into the world.
func (g *game) enter(id fray.ID, x float32) fray.ID {
	g.t.Helper()
	g.ok(g.Spawns.Spawn(id, spawn.Order{At: point(x)}), g.Input.RequestSpawn(id), g.move(id, x))
	g.forget()
	return id
}

func (g *game) player(name string, x float32) fray.ID {
	g.t.Helper()
	return g.enter(g.join(world.Newcomer{Name: name}), x)
}

func (g *game) npc(name string, x float32) fray.ID {
	g.t.Helper()
	id, err := g.NPCs.Create(world.NPC{Name: name, Place: at(x)})
	g.ok(err)
	g.names[id] = name
	return id
}

// frame is what id's client would send from x, having heard everything.
func (g *game) frame(id fray.ID, x float32) world.Frame {
	g.drain()
	c := g.client(id)
	return world.Frame{Frame: spawn.Frame{Player: id, Warp: c.warp, Pace: c.pace.Serial, Pos: fray.Vec3{X: x}}}
}

func (g *game) move(id fray.ID, x float32) error { return g.Input.Move(g.frame(id, x)) }

func (g *game) get(id fray.ID) world.Character {
	g.t.Helper()
	c, ok := g.Character(id)
	if !ok {
		g.t.Fatalf("%s is gone", g.names[id])
	}
	return c
}

func (g *game) hurt(victim, attacker fray.ID, amount float32) error {
	return g.Combat.Deal(combat.Damage{Victim: victim, Attacker: attacker, Weapon: fray.NoWeapon, Amount: amount})
}

func (g *game) bleed(victim, attacker fray.ID, amount float32) error {
	return g.Combat.Afflict(combat.Damage{Victim: victim, Attacker: attacker, Weapon: fray.NoWeapon, Amount: amount}, 0)
}

// fall is id's report of a fall.
func (g *game) fall(id fray.ID, health float32) error {
	c, _ := g.Character(id)
	return g.Input.Report(combat.Report{Victim: id, Life: c.Life, Weapon: combat.Fall, Health: health})
}

// lift starts a carry and waits for its grab.
func (g *game) lift(carrier, body fray.ID) {
	g.t.Helper()
	g.ok(g.Carries.Start(carry.Order{Carrier: carrier, Body: body}))
	g.Advance(3 * time.Second)
	g.forget()
}
