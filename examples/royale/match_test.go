package main

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/fray/fray"
	"github.com/fray/fray/combat"
	"github.com/fray/fray/fraytest"
	"github.com/fray/fray/spawn"
	"github.com/fray/fray/wire"
	"github.com/fray/fray/world"
)

// game is a match under test, whose players do only what the test says.
type game struct {
	*fraytest.Harness
	*match
	t    *testing.T
	news []string
}

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func lobby(t *testing.T) *game {
	g := &game{t: t}
	var err error
	g.match, err = newMatch(1, func(line string) { g.news = append(g.news, line) })
	must(t, err)
	g.Harness = fraytest.New(t, g.w, fraytest.Config{Server: serverConfig, Patience: 5 * time.Minute})
	return g
}

// landed starts a match of Ann and Cat against Bob and Dan, who stand together in the middle.
func landed(t *testing.T) (g *game, ann, bob, cat, dan *fraytest.Client) {
	g = lobby(t)
	ann, bob, cat, dan = g.Join("Ann"), g.Join("Bob"), g.Join("Cat"), g.Join("Dan")
	g.WaitAlive(ann, bob, cat, dan)
	g.put(fray.Place{}, ann, bob, cat, dan)
	g.Reset()
	return g, ann, bob, cat, dan
}

// do lets the clients' actions reach the server, and its answers come back.
func (g *game) do(errs ...error) {
	g.t.Helper()
	must(g.t, errs...)
	g.Advance(300 * time.Millisecond)
}

func (g *game) put(at fray.Place, players ...*fraytest.Client) {
	for _, c := range players {
		must(g.t, g.w.Teleport(c.ID(), at))
	}
	g.do()
}

// fell deals a lethal hit.
func (g *game) fell(victim, attacker *fraytest.Client) error {
	return g.w.Combat.Deal(combat.Damage{Victim: victim.ID(), Attacker: attacker.ID(), Weapon: bow, Amount: 100})
}

func (g *game) of(c *fraytest.Client) world.Character {
	character, _ := g.w.Character(c.ID())
	return character
}

// find returns an object of a type, and puts some players at it.
func (g *game) find(sort fray.ObjectType, players ...*fraytest.Client) world.Object {
	g.t.Helper()
	for o := range g.w.Objects.All() {
		if o.Type == sort {
			g.put(o.Place, players...)
			return o
		}
	}
	g.t.Fatalf("there is no %s", objectNames[sort])
	return world.Object{}
}

func (g *game) equal(what string, got, want any) {
	g.t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		g.t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func (g *game) wantWinner(want string) {
	g.t.Helper()
	g.RunUntil("the end", func() bool { return !g.playing })
	g.equal("the last news", g.news[len(g.news)-1], "winner: "+want)
}

func (g *game) watched(c *fraytest.Client) string {
	target, _, _ := c.Spectating()
	return g.w.Name(target)
}

func TestTheLobbyWaitsForAPlayerAndThenDealsEvenSquads(t *testing.T) {
	g := lobby(t)
	g.Advance(time.Minute)
	var players []*fraytest.Client
	for _, name := range strings.Fields("Ann Bob Cat Dan Eve Fay Gus") {
		players = append(players, g.Join(name))
	}
	g.Advance(time.Second)
	g.equal("news before the countdown ends", len(g.news), 0)
	g.WaitAlive(players...)
	var squads []fray.Team
	for _, c := range players {
		squads = append(squads, g.of(c).Team)
	}
	g.equal("squads", squads, []fray.Team{1, 2, 3, 1, 2, 3, 1})
	from := g.of(players[0]).Place.Pos
	if mate, foe := from.Dist(g.of(players[3]).Place.Pos), from.Dist(g.of(players[1]).Place.Pos); mate > 10 || foe < 100 {
		t.Errorf("a teammate landed %v m away, and a foe %v m", mate, foe)
	}
}

func TestThoseWhoQuitOrDropInTheLobbyDoNotHoldUpTheMatch(t *testing.T) {
	g := lobby(t)
	quitter, ann, dropped := g.Join("Quitter"), g.Join("Ann"), g.Join("Dropped")
	dropped.Vanish() // too late for the server to notice before the start
	g.do(quitter.Close())
	g.WaitAlive(ann)
	g.equal("news", g.news, []string{"The match begins. Players: 2. Squads: 2."})
	g.Advance(landingTime + time.Second)
	g.equal("once the time to land is up", g.news[len(g.news)-1], "winner: squad 1 (Ann)")
	g.Advance(2 * time.Second) // for the server to notice the silence

	g.RunUntil("the next match", func() bool { return g.playing })
	g.equal("with Dropped away", g.news[len(g.news)-1], "The match begins. Players: 1. Squads: 1.")
}

func TestALatecomerWatchesAndPlaysTheNextMatchOnAFreshIsland(t *testing.T) {
	g, ann, bob, cat, dan := landed(t)
	objects := g.w.Objects.Len()
	eve := g.Join("Eve")
	g.Advance(2 * time.Second)
	g.equal("Eve's phase", g.of(eve).Phase, spawn.PreSpawn)
	g.equal("Eve watches", g.watched(eve), "Ann")

	g.do(g.w.Combat.Give(ann.ID(), bow, 1), g.fell(bob, ann), g.fell(dan, ann))
	g.wantWinner("squad 1 (Ann, Cat)")
	g.WaitAlive(ann, bob, cat, dan, eve)
	g.equal("objects, zones, and Ann's weapons", []int{g.w.Objects.Len(), g.w.Zones.Len(), len(ann.Inventory())}, []int{objects, 1, 0})
}

func TestLootArmsAndHeals(t *testing.T) {
	g, ann, bob, _, _ := landed(t)
	g.do(ann.Use(g.find(shotgun, ann).ID))
	g.do(ann.Use(g.find(bow, ann).ID))
	g.equal("Ann's rounds", ann.Inventory(), map[fray.Weapon]uint32{shotgun: 12, bow: 12})
	g.do(g.w.Combat.SetHealth(bob.ID(), 20), bob.Use(g.find(medkit, bob).ID))
	g.equal("Bob's health", g.of(bob).Health, float32(70))
}

func TestTheDeadDropTheirWeaponsWithTheRoundsLeft(t *testing.T) {
	g, ann, bob, _, _ := landed(t)
	g.do(g.w.Combat.Give(bob.ID(), bow, 7), g.w.Combat.Kill(bob.ID()))
	for o := range g.w.Objects.Near(fray.Place{}, 2) {
		g.do(ann.Use(o.ID))
	}
	g.equal("Ann's rounds", ann.Inventory(), map[fray.Weapon]uint32{bow: 7})
}

func TestAShotHasSixPelletsAndAnArrowMustFly(t *testing.T) {
	g, ann, bob, _, dan := landed(t)
	g.put(fray.Place{Pos: fray.Vec3{X: 55}}, dan)
	g.do(g.w.Combat.Give(ann.ID(), shotgun, 1), g.w.Combat.Give(ann.ID(), bow, 1), ann.Shoot(shotgun, fray.Vec3{}))
	for range 7 {
		must(t, ann.Claim(bob.ID(), shotgun, fray.Torso))
	}
	g.do(ann.Shoot(bow, fray.Vec3{X: 55}), ann.Claim(dan.ID(), bow, fray.Torso))
	g.equal("Bob's and Dan's health", []float32{g.of(bob).Health, g.of(dan).Health}, []float32{64, 100})
	g.Advance(time.Second)
	g.do(ann.Claim(dan.ID(), bow, fray.Torso))
	g.equal("Dan's health", g.of(dan).Health, float32(65))
}

func TestTheStormHurtsOnlyThoseOutsideTheCircle(t *testing.T) {
	g, ann, bob, _, _ := landed(t)
	g.put(fray.Place{Pos: fray.Vec3{X: 190}}, ann)
	g.RunUntil("the circle to shrink", func() bool { return len(g.news) > 1 })
	g.equal("Ann's health at first", g.of(ann).Health, float32(100))
	g.Advance(16 * time.Second)
	circle := slices.Collect(bob.Zones())[0].Region
	if circle.Radius != 100 || g.of(ann).Health == 100 || g.of(bob).Health < 100 {
		t.Errorf("with a radius of %v, Ann has %v and Bob %v", circle.Radius, g.of(ann).Health, g.of(bob).Health)
	}
}

func TestTheVeryCentreIsNoShelterInTheEnd(t *testing.T) {
	g, ann, bob, cat, dan := landed(t)
	for g.playing && g.clock < 3*time.Minute {
		circle, _ := g.w.Zones.Get(g.circle)
		g.put(circle.Target.Centre, ann, bob, cat, dan)
	}
	g.equal("the last news", g.news[len(g.news)-1], "winner: nobody, as the last squads fell together")
}

func TestOnlyTheirSquadCarriesAndRevivesTheDowned(t *testing.T) {
	g, ann, bob, cat, _ := landed(t)
	g.do(g.fell(ann, bob))
	g.Advance(fightTime)
	g.do(bob.Grab(ann.ID()), bob.Revive(ann.ID()))
	g.equal("Bob's refusals", len(fraytest.Received[*wire.Refused](bob)), 2)
	g.do(cat.Grab(ann.ID()))
	g.equal("Ann's carrier", ann.Self().CarriedBy, cat.ID())
	g.do(cat.PutDown(nil))
	g.RunUntil("Ann to lie", func() bool { return !g.of(ann).Carried })
	g.do(cat.Revive(ann.ID()))
	g.Advance(3 * time.Second)
	fraytest.Expect(g.Harness, world.Revived{Reviver: cat.ID(), Victim: ann.ID()})
}

func TestASquadWithNobodyStandingDiesAtOnce(t *testing.T) {
	g, ann, bob, cat, dan := landed(t)
	g.do(g.fell(bob, ann))
	g.equal("Bob is down", g.of(bob).Downed, true)
	g.do(g.fell(dan, cat))
	var kills []string
	for _, e := range fraytest.Events[world.Death](g.Harness) {
		kills = append(kills, g.w.Name(e.Killer)+" killed "+g.w.Name(e.Victim))
	}
	g.equal("kills", kills, []string{"Ann killed Bob", "Cat killed Dan"})
	g.wantWinner("squad 1 (Ann, Cat)")
}

// exits are the ways in which a player goes.
var exits = map[string]func(*fraytest.Client){
	"quits": func(c *fraytest.Client) { _ = c.Close() },
	"drops": (*fraytest.Client).Vanish,
}

func TestQuittingOrDroppingWhileDownSavesNobody(t *testing.T) {
	for name, goes := range exits {
		t.Run(name, func(t *testing.T) {
			g, ann, bob, _, _ := landed(t)
			g.do(g.fell(bob, ann))
			goes(bob)
			g.RunUntil("a death", func() bool { return len(fraytest.Events[world.Death](g.Harness)) > 0 })
			death := fraytest.Events[world.Death](g.Harness)[0]
			g.equal("victim and killer", []string{g.w.Name(death.Victim), g.w.Name(death.Killer)}, []string{"Bob", "Ann"})
		})
	}
}

func TestNobodyWinsIfTheLastTwoShootEachOther(t *testing.T) {
	g, ann, bob, cat, dan := landed(t)
	g.do(cat.Close(), dan.Close())
	for attacker, victim := range map[*fraytest.Client]*fraytest.Client{ann: bob, bob: ann} {
		must(t, g.w.Combat.Give(attacker.ID(), shotgun, 1), g.w.Combat.SetHealth(victim.ID(), 1))
		must(t, attacker.Shoot(shotgun, fray.Vec3{}), attacker.Claim(victim.ID(), shotgun, fray.Torso))
	}
	g.wantWinner("nobody, as the last squads fell together")
}

func TestASquadIsOutWhenItsLastStandingMemberQuits(t *testing.T) {
	g, ann, bob, _, dan := landed(t)
	g.do(g.fell(bob, ann), dan.Close())
	g.equal("deaths", len(fraytest.Events[world.Death](g.Harness)), 1)
	g.wantWinner("squad 1 (Ann, Cat)")
}

func TestACarTakesOneSquadAtATime(t *testing.T) {
	g, ann, bob, cat, _ := landed(t)
	ride := g.find(car, ann, bob, cat)
	g.do(ann.GetIn(ride.ID, 0))
	g.do(bob.GetIn(ride.ID, 0), cat.GetIn(ride.ID, 0))
	g.equal("occupants", g.w.Seats.Occupants(ride.ID), []fray.ID{ann.ID(), cat.ID()})
	g.Advance(time.Second)
	to := ride.Place.Ahead(18) // further than anyone can run in one step
	g.do(ann.MoveTo(to))
	g.equal("the passenger's place", g.of(cat).Place.Pos, to)
}

func TestAPassengerTakesOverFromADriverWhoQuitsOrDrops(t *testing.T) {
	for name, goes := range exits {
		t.Run(name, func(t *testing.T) {
			g, ann, _, cat, _ := landed(t)
			ride := g.find(car, ann, cat)
			g.do(ann.GetIn(ride.ID, 1), cat.GetIn(ride.ID, 2))
			goes(ann)
			g.Advance(11 * time.Second)
			g.do(cat.GetIn(ride.ID, 1))
			g.equal("Cat drives", cat.Self().Seat.Driving, true)
		})
	}
}

func TestTheDeadWatchOnlyTheirSquadUntilItIsOut(t *testing.T) {
	g := lobby(t)
	var players []*fraytest.Client
	for _, name := range strings.Fields("Ann Bob Cat Dan Eve Fay Gus") {
		players = append(players, g.Join(name))
	}
	g.WaitAlive(players...)
	ann, bob, dan, gus := players[0], players[1], players[3], players[6]
	dies := func(c *fraytest.Client) {
		must(t, g.w.Combat.Kill(c.ID()))
		g.Advance(1500 * time.Millisecond)
	}
	dies(ann)
	g.do(ann.Spectate(bob.ID()))
	g.equal("Ann watches", g.watched(ann), "Dan")
	dies(dan)
	g.equal("after Dan's death", g.watched(ann), "Gus")
	dies(gus)
	g.do(ann.Spectate(bob.ID()))
	g.equal("once the squad is out", g.watched(ann), "Bob")
}

func TestChatIsForAllInTheLobbyAndForTheSquadInAMatch(t *testing.T) {
	g := lobby(t)
	ann, bob, cat := g.Join("Ann"), g.Join("Bob"), g.Join("Cat")
	heard := func() []int {
		g.do()
		g.Reset()
		g.do(ann.Say("hello"))
		return []int{len(fraytest.Received[*wire.Chat](bob)), len(fraytest.Received[*wire.Chat](cat))}
	}
	g.equal("in the lobby", heard(), []int{1, 1})
	g.WaitAlive(ann, bob, cat)
	g.equal("in the match", heard(), []int{0, 1})
}
