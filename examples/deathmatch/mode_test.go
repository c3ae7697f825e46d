package main

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/client"
	"github.com/fray/fray/combat"
	"github.com/fray/fray/examples/bot"
	"github.com/fray/fray/fraytest"
	"github.com/fray/fray/server"
	"github.com/fray/fray/spawn"
	"github.com/fray/fray/wire"
	"github.com/fray/fray/world"
)

// game is the mode on a real server, with virtual time and a virtual network.
type game struct {
	*fraytest.Harness
	t     *testing.T
	match *match
	news  []string
}

func newGame(t *testing.T, way world.Way) *game {
	g := &game{t: t}
	m, err := newMatch(1, func(line string) { g.news = append(g.news, line) })
	g.must(err)
	g.match, g.Harness = m, fraytest.New(t, m.w, fraytest.Config{Server: server.Config{Damage: way}})
	return g
}

func inBothWays(t *testing.T, test func(t *testing.T, g *game)) {
	for _, way := range []world.Way{world.Resolved, world.Reported} {
		t.Run(way.String(), func(t *testing.T) { test(t, newGame(t, way)) })
	}
}

func (g *game) must(err error) {
	g.t.Helper()
	if err != nil {
		g.t.Fatal(err)
	}
}

func (g *game) enter(name, command string) *fraytest.Client {
	c := g.Join(name)
	g.must(c.Say(command))
	g.WaitAlive(c)
	return c
}

// shoot plays both ends of one rifle hit.
func (g *game) shoot(attacker, victim *fraytest.Client, part fray.BodyPart) {
	g.must(attacker.Shoot(combat.Rifle, victim.Self().Place.Pos))
	if !attacker.Reported() {
		g.must(attacker.Claim(victim.ID(), combat.Rifle, part))
	} else {
		g.must(victim.Report(client.Damage{Attacker: attacker.ID(), Weapon: combat.Rifle, Part: part, Amount: 25}))
		if victim.Self().Health == 0 {
			g.must(victim.Die())
		}
	}
	g.Advance(250 * time.Millisecond)
}

func (g *game) kill(attacker, victim *fraytest.Client, part fray.BodyPart) {
	g.WaitAlive(attacker, victim)
	g.Advance(protection + 100*time.Millisecond)
	g.RunUntil("the victim is dead", func() bool {
		g.shoot(attacker, victim, part)
		return victim.Self().Dead
	})
}

func lastChat(c *fraytest.Client) string {
	lines := fraytest.Received[*wire.Chat](c)
	return lines[len(lines)-1].Text
}

func TestNobodySpawnsUntilHeHasPickedATeam(t *testing.T) {
	g := newGame(t, world.Resolved)
	ann := g.Join("Ann")
	g.must(ann.Say("/team green"))
	g.Advance(time.Minute)
	if ann.Self().Spawned || lastChat(ann) != "The teams are red and blue." {
		t.Fatalf("spawned: %v; was told %q", ann.Self().Spawned, lastChat(ann))
	}
	g.must(ann.Say("/team Blue"))
	g.WaitAlive(ann)
	g.must(ann.Say("/team red"))
	g.Advance(time.Second)
	if me := ann.Self(); me.Team != blue || me.Place.Pos.X != 16 || lastChat(ann) != "You are on team blue already." {
		t.Errorf("Ann is on team %d at %v, and was told %q", me.Team, me.Place.Pos, lastChat(ann))
	}
}

func TestTeamAlonePicksTheSmallerOne(t *testing.T) {
	g := newGame(t, world.Resolved)
	g.enter("Ann", "/team red")
	g.enter("Bob", "/team red")
	for i, want := range []fray.Team{blue, blue, red} {
		if got := g.enter(bot.Name(2+i), "/team").Self().Team; got != want {
			t.Errorf("newcomer %d joined team %d, want %d", i, got, want)
		}
	}
}

func TestAKillIsAnnouncedAndScored(t *testing.T) {
	inBothWays(t, func(t *testing.T, g *game) {
		ann, bob, eve := g.enter("Ann", "/team red"), g.enter("Bob", "/team blue"), g.enter("Eve", "/team red")
		g.Advance(2 * protection)
		g.shoot(eve, bob, fray.Torso)
		g.kill(ann, bob, fray.Head)

		const line = "Ann killed Bob (rifle, head), assisted by Eve"
		if !slices.Contains(g.news, line) || lastChat(eve) != line {
			t.Errorf("the news is %q and the chat %q, want %q", g.news, lastChat(eve), line)
		}
		hud := map[string]string{"arena": "80", "round": "1", "goal": "20", "red": "1", "blue": "0"}
		state := bob.GlobalState()
		if delete(state, "carry"); !maps.Equal(state, hud) || bob.State(ann.ID())["kills"] != "1" {
			t.Errorf("Bob has %v of the world and %v of Ann", state, bob.State(ann.ID()))
		}
		g.Server.Shutdown()
		const want = `Round 1: red 1, blue 0. Rounds won: red 0, blue 0.

PLAYER  TEAM  KILLS  DEATHS  ASSISTS
Ann     red   1      0       0
Eve     red   0      0       1
Bob     blue  0      1       0
`
		if got := g.match.scoreboard(); got != want {
			t.Errorf("scoreboard:\n%s\nwant:\n%s", got, want)
		}
	})
}

func TestAFallScoresForNobody(t *testing.T) {
	inBothWays(t, func(t *testing.T, g *game) {
		ann := g.enter("Ann", "/team")
		g.Advance(2 * protection)
		g.must(ann.Report(client.Damage{Weapon: combat.Fall, Amount: 100}))
		g.Advance(2 * time.Second)
		if state := ann.GlobalState(); lastChat(ann) != "Ann died (fall)" || state["red"] != "0" || state["blue"] != "0" {
			t.Errorf("chat %q, state %v", lastChat(ann), state)
		}
	})
}

func TestAResolvedHeadshotCountsDouble(t *testing.T) {
	g := newGame(t, world.Resolved)
	ann, bob := g.enter("Ann", "/team"), g.enter("Bob", "/team")
	g.Advance(2 * protection)
	g.shoot(ann, bob, fray.Head)
	if got := bob.Self().Health; got != 50 {
		t.Errorf("Bob has %v health, want 50", got)
	}
}

func TestAHeadshotOnArmourCountsDoubleToo(t *testing.T) {
	g := newGame(t, world.Resolved)
	ann, bob := g.enter("Ann", "/team"), g.enter("Bob", "/team")
	g.Advance(2 * protection)
	if err := g.World.Combat.SetArmour(bob.ID(), 40); err != nil {
		t.Fatal(err)
	}
	g.shoot(ann, bob, fray.Head)
	if me := bob.Self(); me.Health != 90 || me.Armour != 0 {
		t.Errorf("Bob has %v health and %v armour, want 90 and 0", me.Health, me.Armour)
	}
}

func TestProtectionLastsUntilItsTimeIsUpOrHeShoots(t *testing.T) {
	inBothWays(t, func(t *testing.T, g *game) {
		ann, bob := g.enter("Ann", "/team"), g.enter("Bob", "/team")
		g.shoot(ann, bob, fray.Torso)
		g.shoot(bob, ann, fray.Torso)
		if a, b := ann.Self().Health, bob.Self().Health; a != 75 || b != 100 {
			t.Errorf("Ann, who shot first, has %v health and Bob %v; want 75 and 100", a, b)
		}
		eve := g.enter("Eve", "/team")
		g.Advance(protection - 200*time.Millisecond)
		early := eve.Self().Invulnerable
		g.Advance(400 * time.Millisecond)
		if late := eve.Self().Invulnerable; !early || late {
			t.Errorf("protected just before the end: %v; just after: %v", early, late)
		}
	})
}

func TestARoundEndsAtTheGoalAndTheNextStartsAfresh(t *testing.T) {
	inBothWays(t, func(t *testing.T, g *game) {
		ann, bob := g.enter("Ann", "/team red"), g.enter("Bob", "/team blue")
		for range killsToWin - 1 {
			g.must(g.World.Combat.SetInvulnerable(bob.ID(), false))
			g.must(g.World.Combat.Deal(combat.Damage{Attacker: ann.ID(), Victim: bob.ID(), Weapon: combat.Rifle, Amount: 100}))
			g.must(g.World.Spawns.Respawn(bob.ID(), nil))
			g.WaitAlive(bob)
		}
		g.kill(ann, bob, fray.Torso)
		if got := lastChat(ann); got != "Team red wins round 1 (red 20, blue 0)" || ann.GlobalState()["winner"] != "red" {
			t.Errorf("chat %q, state %v", got, ann.GlobalState())
		}
		eve := g.enter("Eve", "/team")
		if !ann.Self().Frozen || !eve.Self().Frozen {
			t.Error("somebody can move between rounds")
		}
		g.Advance(intermission)
		state := ann.GlobalState()
		if state["round"] != "2" || state["red"] != "0" || state["winner"] != "" {
			t.Errorf("state %v, want a new round", state)
		}
		if me := ann.Self(); me.Frozen || me.Life != 2 || ann.Inventory()[combat.Rifle] != 120 {
			t.Errorf("Ann is %+v with %v, want her free and rearmed", me, ann.Inventory())
		}
	})
}

func TestAKillerCanCarryTheCorpseAway(t *testing.T) {
	g := newGame(t, world.Resolved)
	ann, bob := g.enter("Ann", "/team"), g.enter("Bob", "/team")
	g.must(g.World.Teleport(ann.ID(), fray.Place{Pos: fray.Vec3{X: 15}}))
	g.kill(ann, bob, fray.Torso)
	corpse := fraytest.Events[world.Corpse](g.Harness)[0].Corpse
	g.Advance(2 * time.Second)
	g.must(ann.Grab(corpse))
	g.Advance(time.Second)
	if got := ann.Self().Carrying; got != corpse {
		t.Errorf("Ann carries %v, want %v: %q", got, corpse, g.Transcript())
	}
}

func TestWhoeverQuitsLeavesTheScoreboard(t *testing.T) {
	g := newGame(t, world.Resolved)
	g.must(g.enter("Ann", "/team").Close())
	g.Advance(2 * protection)
	if board := g.match.scoreboard(); strings.Contains(board, "Ann") || !slices.Contains(g.news, "Ann left (quit)") {
		t.Errorf("news %q, scoreboard:\n%s", g.news, board)
	}
}

func TestBotsKillAtOnceAndPlayAWholeRound(t *testing.T) {
	inBothWays(t, func(t *testing.T, g *game) {
		var bots []*bot.Bot
		for _, cfg := range squad(8, 1) {
			c := g.Dial(client.Config{Name: cfg.Name})
			b := bot.New(c.Client, cfg)
			c.OnEvent = func(m wire.Message) { g.must(b.Hear(m)) }
			bots = append(bots, b)
		}
		playUntil := func(news string) {
			g.RunUntil(news, func() bool {
				for _, b := range bots {
					g.must(b.Think(g.Now()))
				}
				return slices.ContainsFunc(g.news, func(line string) bool { return strings.Contains(line, news) })
			})
		}
		playUntil(" killed ")
		if took := g.World.Uptime(); took > 3*time.Second {
			t.Errorf("the first kill took %v", took)
		}
		playUntil("Round 2")
		playUntil("(grenade)")
		// Only what is on its way as a life or a round begins or ends is refused.
		crossed := []fray.Reason{fray.ErrDead, combat.ErrInvulnerable, combat.ErrRestrained, spawn.ErrHeld}
		for _, r := range fraytest.Events[world.Refused](g.Harness) {
			if !slices.Contains(crossed, r.Refusal.Reason) {
				t.Errorf("an honest bot was refused: %+v", r)
			}
		}
	})
}
