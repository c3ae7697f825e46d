package bot_test

import (
	"slices"
	"testing"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/carry"
	"github.com/fray/fray/client"
	"github.com/fray/fray/combat"
	"github.com/fray/fray/examples/bot"
	"github.com/fray/fray/fraytest"
	"github.com/fray/fray/server"
	"github.com/fray/fray/spawn"
	"github.com/fray/fray/wire"
	"github.com/fray/fray/world"
)

var yard = fray.Bounds{Min: fray.Vec3{X: -25, Y: -25, Z: -5}, Max: fray.Vec3{X: 25, Y: 25, Z: 5}}

// game is a free-for-all in which everyone spawns at the origin with some weapons.
type game struct {
	*fraytest.Harness
	t    *testing.T
	bots []*bot.Bot
}

func newGame(t *testing.T, cfg fraytest.Config, weapons ...fray.Weapon) *game {
	w, err := world.New(world.Config{Bounds: yard, Spawn: spawn.Config{RespawnDelay: 2 * time.Second}})
	must(t, err)
	world.On(w, func(e world.Connect) { must(t, w.Spawns.Spawn(e.Player, spawn.Order{})) })
	world.On(w, func(e world.Spawn) {
		for _, weapon := range weapons {
			must(t, w.Combat.Give(e.Who, weapon, 5))
		}
	})
	return &game{Harness: fraytest.New(t, w, cfg), t: t}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (g *game) add(cfg bot.Config) fray.ID {
	cfg.Bounds, cfg.Seed = yard, uint64(len(g.bots))
	c := g.Dial(client.Config{Name: bot.Name(len(g.bots))})
	b := bot.New(c.Client, cfg)
	c.OnEvent = func(m wire.Message) { must(g.t, b.Hear(m)) }
	g.bots = append(g.bots, b)
	g.WaitAlive(c)
	c.OnStep = func(now time.Time) { must(g.t, b.Think(now)) }
	return c.ID()
}

// walked plays for a while and returns how far someone went.
func (g *game) walked(id fray.ID, d time.Duration) (metres float32) {
	for range d / g.Server.TickInterval() {
		before, _ := g.World.Character(id)
		g.Step()
		after, _ := g.World.Character(id)
		metres += before.Place.Pos.Dist(after.Place.Pos)
	}
	return metres
}

func TestBotsFightHonestlyInBothWays(t *testing.T) {
	for _, way := range []world.Way{world.Resolved, world.Reported} {
		t.Run(way.String(), func(t *testing.T) {
			g := newGame(t, fraytest.Config{Server: server.Config{Damage: way}}, combat.Rifle, combat.Sword, combat.Grenade)
			for i := range 4 {
				corner := fray.Place{Heading: 45 + 90*float32(i)}.Ahead(25)
				must(t, g.World.Spawns.SetHome(g.add(bot.Config{}), &spawn.Point{Pos: corner}))
			}
			g.Advance(100 * time.Second)

			hits := fraytest.Events[world.Hit](g.Harness)
			for _, weapon := range []fray.Weapon{combat.Rifle, combat.Sword, combat.Grenade, combat.Fall} {
				if !slices.ContainsFunc(hits, func(h world.Hit) bool { return h.Weapon == weapon }) {
					t.Errorf("nobody was hurt by weapon %d", weapon)
				}
			}
			if deaths := len(fraytest.Events[world.Death](g.Harness)); deaths < 15 {
				t.Errorf("%d deaths, want 15 or more", deaths)
			}
			refused := fraytest.Events[world.Refused](g.Harness)
			for _, r := range refused {
				if r.Refusal.Reason != fray.ErrDead {
					t.Errorf("refused, and not for crossing a death: %+v", r)
				}
			}
			if len(refused) > len(hits)/10 {
				t.Errorf("%d refusals for %d hits", len(refused), len(hits))
			}
		})
	}
}

func TestAVictimWhoReportsHisDamageAlsoReportsHisDeath(t *testing.T) {
	g := newGame(t, fraytest.Config{Server: server.Config{Damage: world.Reported}}, combat.Rifle)
	g.add(bot.Config{})
	must(t, g.World.Combat.SetHealth(g.add(bot.Config{Idle: true}), 1))
	g.RunUntil("Bob is hit", func() bool {
		g.Step()
		return len(fraytest.Events[world.Hit](g.Harness)) > 0
	})
	// Without his word the server would wait a second.
	if deaths := fraytest.Events[world.Death](g.Harness); len(deaths) != 1 || g.World.Name(deaths[0].Killer) != "Ann" {
		t.Errorf("got %+v, want Ann's kill", deaths)
	}
}

func TestTheSameSeedsGiveTheSameGame(t *testing.T) {
	transcript := func() []string {
		g := newGame(t, fraytest.Config{}, combat.Rifle, combat.Pistol, combat.Grenade)
		g.add(bot.Config{})
		g.add(bot.Config{})
		g.Advance(30 * time.Second)
		return g.Transcript()
	}
	if first, second := transcript(), transcript(); len(first) < 20 || !slices.Equal(first, second) {
		t.Errorf("first game:\n%q\nsecond game:\n%q", first, second)
	}
}

func TestAnIdleBotSaysItsLinesAndDoesNothingElse(t *testing.T) {
	g := newGame(t, fraytest.Config{}, combat.Rifle)
	g.add(bot.Config{Idle: true})
	bob := g.add(bot.Config{Idle: true, Say: []string{"hello", "again"}})
	g.Reset()
	if d := g.walked(bob, time.Minute); d != 0 {
		t.Errorf("walked %v m", d)
	}
	g.ExpectTranscript(`Bob said "hello"`, `Bob said "again"`)
}

func TestABotObeysWhatHoldsItBack(t *testing.T) {
	tests := map[string]struct {
		hold        func(w *world.World, id, body fray.ID) error
		least, most float32 // metres in 4 s
		shoots      bool
	}{
		"nothing":     {func(*world.World, fray.ID, fray.ID) error { return nil }, 12, 20.1, true},
		"speed limit": {func(w *world.World, id, _ fray.ID) error { return w.SetSpeed(id, 1) }, 2, 4, true},
		"freeze":      {func(w *world.World, id, _ fray.ID) error { return w.SetFrozen(id, true) }, 0, 0, false},
		"knock-out":   {func(w *world.World, id, _ fray.ID) error { return w.Carries.KnockOut(id, 0) }, 0, 0, false},
		// It stands for the 3 s of the grab, and then keeps the pace.
		"carry": {func(w *world.World, id, body fray.ID) error {
			return w.Carries.Start(carry.Order{Carrier: id, Body: body})
		}, 1, 3, false},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			g := newGame(t, fraytest.Config{}, combat.Rifle)
			ann, bob := g.add(bot.Config{}), g.add(bot.Config{Idle: true})
			must(t, g.World.Combat.SetHealth(bob, 200))
			must(t, test.hold(g.World, ann, bob))
			g.Advance(200 * time.Millisecond)
			g.Reset()
			if d := g.walked(ann, 4*time.Second); d < test.least || d > test.most {
				t.Errorf("walked %v m, want %v to %v", d, test.least, test.most)
			}
			if shots := len(fraytest.Events[world.Shot](g.Harness)); shots > 0 != test.shoots {
				t.Errorf("fired %d shots", shots)
			}
			fraytest.Expect[world.Refused](g.Harness)
		})
	}
}

func TestABotSparesTeammates(t *testing.T) {
	g := newGame(t, fraytest.Config{}, combat.Rifle)
	for range 2 {
		must(t, g.World.SetTeam(g.add(bot.Config{}), 1))
	}
	g.Advance(200 * time.Millisecond)
	g.Advance(20 * time.Second)
	fraytest.Expect[world.Shot](g.Harness)
}
