package luaapi_test

import (
	"log/slog"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/fray/fray"
	"github.com/fray/fray/combat"
	"github.com/fray/fray/luaapi"
	"github.com/fray/fray/spawn"
	"github.com/fray/fray/world"
)

// prelude goes before each script, on its first line. Eval runs a statement or
// prints an expression's values; trace prints each call of the named callbacks,
// and watch each of the named events.
const prelude = `function Eval(code) local f = load("return " .. code, "=eval") ` +
	`if f then print(f()) else assert(load(code, "=eval"))() end end ` +
	`function trace(...) for _, name in ipairs{...} do _G[name] = function(...) print(name, ...) end end end ` +
	`function watch(style, ...) for _, name in ipairs{...} do style.on(name, function(...) print(name, ...) end) end end `

// lines collects what is written to it, with spaces for tabs.
type lines []string

func (l *lines) Write(p []byte) (int, error) {
	*l = append(*l, strings.ReplaceAll(strings.TrimSuffix(string(p), "\n"), "\t", " "))
	return len(p), nil
}

// game is a world with a mode, whose players act as well-behaved clients would.
type game struct {
	t       testing.TB
	w       *world.World
	mode    *luaapi.Mode
	files   fstest.MapFS
	printed lines
	logged  lines
	errors  []error
	effects []world.Effect
}

// newWorld returns a game with no mode yet. A script error that the test does not take fails it.
func newWorld(t testing.TB, cfg world.Config) *game {
	t.Helper()
	g := &game{t: t, files: fstest.MapFS{}}
	var err error
	g.w, err = world.New(cfg)
	g.ok(err)
	g.w.OnError(func(err error) { g.errors = append(g.errors, err) })
	t.Cleanup(func() {
		if g.mode != nil {
			g.mode.Close()
		}
		for _, err := range g.errors {
			t.Errorf("reported: %v", err)
		}
	})
	return g
}

func newGame(t testing.TB, script string) *game {
	t.Helper()
	return newWorld(t, world.Config{}).load(script, luaapi.Config{})
}

// newDuel returns a game in which Ann (0) and Bob (1) have spawned, and nothing is printed yet.
func newDuel(t testing.TB, script string) (g *game, ann, bob fray.ID) {
	t.Helper()
	g = newGame(t, script)
	ann, bob = g.enter("Ann"), g.enter("Bob")
	g.printed = nil
	return g, ann, bob
}

func (g *game) write(script string) {
	g.files["mode.lua"] = &fstest.MapFile{Data: []byte(prelude + script)}
}

func (g *game) tryLoad(script string, cfg luaapi.Config) (err error) {
	g.write(script)
	cfg.FS, cfg.File, cfg.Print, cfg.Events = g.files, "mode.lua", &g.printed, append(cfg.Events, "Eval")
	cfg.Logger = slog.New(slog.NewTextHandler(&g.logged, &slog.HandlerOptions{ReplaceAttr: func(_ []string, a slog.Attr) slog.Attr {
		if a.Key == slog.TimeKey {
			return slog.Attr{}
		}
		return a
	}}))
	g.mode, err = luaapi.Load(g.w, cfg)
	return err
}

func (g *game) load(script string, cfg luaapi.Config) *game {
	g.t.Helper()
	g.ok(g.tryLoad(script, cfg))
	return g
}

func (g *game) reload(script string) {
	g.t.Helper()
	g.write(script)
	g.ok(g.mode.Reload())
}

func (g *game) ok(err error) {
	g.t.Helper()
	if err != nil {
		g.t.Fatal(err)
	}
}

func equal[T any](t testing.TB, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

// expect lets queued events run, and checks all that was printed since the last check.
func (g *game) expect(want ...string) {
	g.t.Helper()
	g.w.Advance(0)
	equal(g.t, []string(g.printed), want)
	g.printed = nil
}

func (g *game) run(code string) {
	g.t.Helper()
	_, err := g.mode.Raise("Eval", code)
	g.ok(err)
}

// eval runs code, and expects its values and then what its events print.
func (g *game) eval(code string, want ...string) {
	g.t.Helper()
	g.run(code)
	g.expect(want...)
}

// failed takes the one reported error, and checks its text.
func (g *game) failed(parts ...string) error {
	g.t.Helper()
	if len(g.errors) != 1 {
		g.t.Fatalf("reported %q, want one error with %q", g.errors, parts)
	}
	err := g.errors[0]
	g.errors = nil
	contains(g.t, err, parts...)
	return err
}

func contains(t testing.TB, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got the error %q, want one with %q", err, part)
		}
	}
}

func (g *game) join(name string) fray.ID {
	g.t.Helper()
	id, err := g.w.Input.Join(world.Newcomer{Name: name})
	g.ok(err)
	return id
}

// enter joins a player, and spawns him by the host's order.
func (g *game) enter(name string) fray.ID {
	g.t.Helper()
	id := g.join(name)
	g.ok(g.w.Spawns.Spawn(id, spawn.Order{}))
	g.ask(id)
	return id
}

// ask has a player's client ask to spawn, and take the grant if one comes.
func (g *game) ask(id fray.ID) {
	g.t.Helper()
	g.ok(g.w.Input.RequestSpawn(id))
	g.advance(0)
}

// advance moves the clock, and answers each grant with a living frame.
func (g *game) advance(dt time.Duration) {
	g.t.Helper()
	g.w.Advance(dt)
	effects := slices.Collect(g.w.Outbox())
	g.effects = append(g.effects, effects...)
	for _, e := range effects {
		if grant, ok := e.Notice.(world.GrantNotice); ok {
			g.ok(g.w.Input.Move(world.Frame{Frame: spawn.Frame{Player: e.Subject, Warp: grant.Warp, Pos: grant.Place.Pos}}))
		}
	}
}

// chat takes the lines sent since the last call.
func (g *game) chat() (sent []world.Effect) {
	g.advance(0)
	for _, e := range g.effects {
		if _, ok := e.Notice.(world.ChatNotice); ok {
			sent = append(sent, e)
		}
	}
	g.effects = nil
	return sent
}

func lineTo(to fray.ID, color fray.Color, text string) world.Effect {
	e := world.Effect{Audience: world.ToSubject, Subject: to, Notice: world.ChatNotice{Line: world.Line{Text: text, Color: color}}}
	if to.IsZero() {
		e.Audience = world.ToEveryone
	}
	return e
}

func (g *game) who(id fray.ID) world.Character {
	c, _ := g.w.Character(id)
	return c
}

func (g *game) hit(attacker, victim fray.ID, weapon fray.Weapon, amount float32) {
	g.t.Helper()
	g.ok(g.w.Combat.Deal(combat.Damage{Attacker: attacker, Victim: victim, Weapon: weapon, Amount: amount, Part: fray.Torso}))
	g.w.Advance(0)
}

var nobody fray.ID

const noSuch = "false There is no such character."

func at(x, y, z float32) fray.Vec3 { return fray.Vec3{X: x, Y: y, Z: z} }
