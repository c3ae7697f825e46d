package sim_test

// This file plays a game of vehicles, spectators and secrets. Its model is in fleet_model_test.go.

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/carry"
	"github.com/fray/fray/client"
	"github.com/fray/fray/combat"
	"github.com/fray/fray/fraytest"
	"github.com/fray/fray/server"
	"github.com/fray/fray/spawn"
	"github.com/fray/fray/test/check"
	"github.com/fray/fray/wire"
	"github.com/fray/fray/world"
)

const (
	fleetPlayers = 12
	fleetThings  = 8 // objects and NPCs
	fleetSpeed   = 30
)

var fleetMustHappen = []string{
	"got out", "mode", "switched", "died", "left", "busy", "wrecked", "destroyed", "moved", "respawned", "knocked out",
	"view: stopped", "view: switched", "view: spawned", "view: left", "view: target gone",
	"asked for a seat", "asked to follow", "driven by a player", "driven by an NPC", "moved by the host", "corrected",
	"resumed in a seat", "resumed as a spectator", "secret heard", "word heard", "compared in a seat", "compared as a spectator",
}

// TestSimulationOfSeatsSpectatorsAndGroups is TestSimulation for those three.
func TestSimulationOfSeatsSpectatorsAndGroups(t *testing.T) {
	chosenSeeds().thinned().play(t, fleetMustHappen, func(t *testing.T, seed uint64) map[string]int {
		f := playFleet(t, seed)
		if seed%replayEvery == 1 {
			f.expectSameAs(playFleet(t, seed).sim)
		}
		return f.counts
	})
}

// fleet is one run. Of a sim it uses the harness, the dice and the journal.
type fleet struct {
	*sim
	fleetModel
	crew   [fleetPlayers]*crewMember
	things []fray.ID
	joined int
}

type crewMember struct {
	*fraytest.Client
	goal fray.Vec3
	owed map[string]bool // the words that were sent to a group that it was in
}

func playFleet(t *testing.T, seed uint64) *fleet {
	cfg := world.Config{Spawn: spawn.Config{RespawnDelay: 4 * time.Second}, Carry: carry.Config{GrabTime: time.Second}}
	if seed%2 == 0 {
		cfg.Combat.Downed = downedRules
	}
	h := check.Serve(t, cfg, fraytest.Config{Seed: seed, NoRecord: true, Server: server.Config{
		TickRate: 10, ViewRadius: viewRadius, ObjectRadius: viewRadius, ResumeWindow: time.Minute,
	}})
	f := &fleet{sim: &sim{Harness: h, Rand: rand.New(rand.NewPCG(seed, 1)), t: t, w: h.World, counts: map[string]int{}}}
	f.startModel()
	f.startHost()
	for range stormCount {
		f.weather(true)
		f.play(stormLength)
		f.weather(false)
		f.expectViewsToHeal()
	}
	f.expectNothingLeft()
	return f
}

func (f *fleet) play(d time.Duration) {
	for range d / f.Server.TickInterval() {
		if f.stormy {
			f.tendCrew()
			f.host()
		}
		f.Step()
		f.checkTick()
		f.stopIfFailed()
	}
}

func (f *fleet) weather(stormy bool) {
	f.stormy = stormy
	for _, c := range f.crew {
		if c != nil {
			c.SetNetwork(f.network())
		}
	}
}

func (f *fleet) network() fraytest.Network {
	if !f.stormy {
		return fraytest.Network{}
	}
	return fraytest.Network{Loss: pick(f.sim, 0, 0.05, 0.15), Reorder: 0.2, Duplicate: 0.1, Delay: f.upTo(100 * time.Millisecond), Jitter: 50 * time.Millisecond}
}

func (f *fleet) tendCrew() {
	for i, c := range f.crew {
		switch {
		case c == nil || c.Err() != nil:
			f.joined++
			f.dial(i, client.Config{Name: fmt.Sprint("Bot", f.joined)})
		case !c.Joined():
		case c.Secret() != "" && !c.Resuming() && f.every(40*time.Second):
			f.countStanding("resumed", c)
			c.Vanish()
			f.dial(i, client.Config{Name: c.Self().Name, Secret: c.Secret()})
		default:
			f.act(c)
		}
	}
}

func (f *fleet) dial(i int, cfg client.Config) {
	if i == 0 {
		cfg.Without = ^wire.CanCarry
	}
	c := &crewMember{Client: f.Dial(cfg), owed: map[string]bool{}}
	c.OnEvent = func(m wire.Message) { f.hear(c, m, i == 0) }
	c.SetNetwork(f.network())
	f.crew[i] = c
}

func (f *fleet) countStanding(what string, c *crewMember) {
	if c.Self().Seat.Taken() {
		f.counts[what+" in a seat"]++
	}
	if _, _, ok := c.Spectating(); ok {
		f.counts[what+" as a spectator"]++
	}
}

// act ignores the errors of its calls, which only say that the connection is not up.
func (f *fleet) act(c *crewMember) {
	me := c.Self()
	if way := c.goal.Sub(me.Place.Pos); way.Len() < 4 {
		c.goal = f.spot()
	} else if me.Alive() {
		_ = c.Move(wire.Pose{Pos: me.Place.Pos.Add(way.Scale(me.SpeedLimit / 20 / way.Len())), Heading: way.Heading()})
	}
	if !f.every(time.Second) {
		return
	}
	switch n := f.IntN(20); {
	case !me.Alive():
		_ = c.Spectate(pick(f.sim, fray.ID{}, fray.ID{}, me.ID, f.anyone()))
	case n < 12:
		_ = c.GetIn(f.thing(), uint16(f.IntN(3)))
	case n < 14:
		_ = c.GetOut()
	case n < 15:
		_ = c.MoveTo(me.Place.Pos.Add(fray.Vec3{X: 400}))
	default:
		_ = c.Say(f.newWord())
	}
}

func (f *fleet) startHost() {
	w := f.w
	world.On(w, func(e world.SpawnRequest) {
		w.After(f.upTo(2*time.Second), func() { _ = w.Spawns.Spawn(e.Player, spawn.Order{At: f.point()}) }) // they may be gone
	})
	world.On(w, func(e world.SeatStart) { f.meddleNowAndThen(e.Who, e.Vehicle) })
	world.On(w, func(e world.SeatEnd) { f.meddleNowAndThen(e.Who, e.Vehicle) })
	world.On(w, func(e world.SpectateStart) { f.meddleNowAndThen(e.Player, e.Target) })
	world.On(w, func(e world.SpectateEnd) { f.meddleNowAndThen(e.Player, e.Target) })
	world.On(w, func(e world.Death) { _ = w.Spectators.Follow(e.Victim, f.anyone()) }) // either may be unfit
	w.Seats.Approve(func(e world.SeatStart) bool {
		f.counts["asked for a seat"]++
		f.meddleNowAndThen(e.Who, e.Vehicle)
		return f.chance(0.9)
	})
	w.Spectators.Approve(func(s world.Spectator) bool {
		f.counts["asked to follow"]++
		f.meddleNowAndThen(s.Player, s.Target)
		return f.chance(0.7)
	})
	w.Chat.Route(func(said world.Said) world.Group {
		to := f.newAudience(said.Player, true)
		f.address(said.Text, to, said.Player)
		return to.group
	})
}

func (f *fleet) host() {
	f.things = slices.DeleteFunc(f.things, func(id fray.ID) bool { _, here := f.placeOf(id); return !here })
	if len(f.things) < fleetThings {
		id, err := f.w.Objects.Create(world.ObjectOrder{Place: f.point().In(0)})
		if f.chance(0.6) {
			f.must(f.w.Objects.Destroy(id))
			id, err = f.w.NPCs.Create(world.NPC{Place: f.point().In(0)})
		}
		f.must(errors.Join(err, f.equip(id)))
		f.things = append(f.things, id)
	}
	f.meddle(pick(f.sim, f.anyone(), f.anyone(), f.thing()))
}

func (f *fleet) equip(id fray.ID) error {
	return f.w.Seats.SetVehicle(id, world.Vehicle{
		Seats: pick(f.sim, 1, 3, 3), Speed: pick[float32](f.sim, 0, 5, fleetSpeed, fleetSpeed), Activity: pick(f.sim, carry.Riding, carry.InCart),
		Open: f.chance(0.9), Reach: viewRadius, Locked: f.chance(0.1),
	})
}

func (f *fleet) anyone() fray.ID { return f.w.InSlot(f.Uint32N(fleetPlayers)) }

func (f *fleet) thing() fray.ID { return pick(f.sim, append(f.things, fray.ID{})...) }

func (f *fleet) meddleNowAndThen(a, b fray.ID) {
	if f.stormy && f.depth < 3 && f.chance(0.15) {
		f.meddle(pick(f.sim, a, b))
	}
}

func (f *fleet) meddle(id fray.ID) {
	order := choose(f.sim, fleetOrders)
	f.note(given{order.name, id})
	f.depth++
	_ = order.do(f, id) // most orders are for some kinds and states only
	f.depth--
	f.entitle()
}

// Where an order has two calls, one is for characters and one for objects.
var fleetOrders = []weighted[func(*fleet, fray.ID) error]{
	{"seat", 14, func(f *fleet, id fray.ID) error {
		return f.w.Seats.Seat(world.SeatOrder{Who: id, Vehicle: f.thing(), Number: f.IntN(3)})
	}},
	{"hire a driver", 3, func(f *fleet, id fray.ID) error {
		driver := f.thing()
		return cmp.Or(f.w.Seats.Seat(world.SeatOrder{Who: driver, Vehicle: id, Number: world.DriverSeat}), f.w.NPCs.Walk(driver, f.spot(), 0))
	}},
	{"unseat", 2, func(f *fleet, id fray.ID) error { return f.w.Seats.Unseat(id) }},
	{"equip", 4, (*fleet).equip},
	{"wreck", 2, func(f *fleet, id fray.ID) error { return f.w.Seats.Wreck(id, f.anyone(), combat.Grenade) }},
	{"hurt", 8, func(f *fleet, id fray.ID) error {
		return f.w.Combat.Deal(combat.Damage{Victim: id, Weapon: combat.Explosion, Amount: 120})
	}},
	{"knock out", 2, func(f *fleet, id fray.ID) error { return f.w.Carries.KnockOut(id, time.Second) }},
	{"busy", 2, func(f *fleet, id fray.ID) error {
		return f.w.Carries.Begin(id, pick(f.sim, carry.Falling, carry.Riding), time.Second)
	}},
	{"stop riding", 1, func(f *fleet, id fray.ID) error { return f.w.Carries.End(id, carry.Riding) }},
	{"carry", 3, func(f *fleet, id fray.ID) error {
		f.w.After(2*time.Second, func() { _ = f.w.Carries.Stop(carry.Stop{Who: id, Immediate: true}) }) // it may be over
		return f.w.Carries.Start(carry.Order{Carrier: id, Body: pick(f.sim, f.anyone(), f.thing())})
	}},
	{"freeze", 2, func(f *fleet, id fray.ID) error { return f.w.SetFrozen(id, f.chance(0.2)) }},
	{"teleport", 4, func(f *fleet, id fray.ID) error {
		to := f.point().In(pick[uint32](f.sim, 0, 0, 0, 1))
		return errors.Join(f.w.Teleport(id, to), f.w.Objects.Teleport(id, to))
	}},
	{"move", 10, func(f *fleet, id fray.ID) error {
		to, _ := f.placeOf(id)
		to.Pos = f.spot()
		return errors.Join(f.w.NPCs.Walk(id, to.Pos, 10), f.w.Objects.Move(id, to, pick(f.sim, 0, time.Second)))
	}},
	{"respawn", 3, func(f *fleet, id fray.ID) error { return f.w.Spawns.Respawn(id, f.point()) }},
	{"recall", 1, func(f *fleet, id fray.ID) error {
		f.w.After(3*time.Second, func() { _ = f.w.Spawns.Spawn(id, spawn.Order{At: f.point()}) }) // they may be gone
		return f.w.Spawns.Recall(id)
	}},
	{"remove", 2, func(f *fleet, id fray.ID) error {
		return errors.Join(f.w.Kick(id, ""), f.w.NPCs.Destroy(id), f.w.Objects.Destroy(id))
	}},
	{"follow", 4, func(f *fleet, id fray.ID) error { return f.w.Spectators.Follow(id, pick(f.sim, f.anyone(), f.thing())) }},
	{"watch", 2, func(f *fleet, id fray.ID) error { return f.w.Spectators.Watch(id, f.point().In(f.Uint32N(2))) }},
	{"hide", 6, func(f *fleet, id fray.ID) error {
		watching, _ := f.w.Spectators.Get(id)
		return f.w.Views.SetWeight(id, cmp.Or(watching.Target, pick(f.sim, f.anyone(), f.thing())), pick(f.sim, world.Hidden, 1))
	}},
	{"change team", 6, func(f *fleet, id fray.ID) error { return f.w.SetTeam(id, fray.Team(f.IntN(3))) }},
	{"keep a secret", 10, (*fleet).keepSecret},
	{"send a word", 6, (*fleet).sendWord},
}

// expectViewsToHeal stills the world, and waits until every client knows all that it should.
func (f *fleet) expectViewsToHeal() {
	for _, id := range f.things {
		_ = f.w.NPCs.Halt(id) // it may be an object
	}
	f.play(2 * time.Second)
	f.await("every view matches the server's", func() error {
		for _, c := range f.crew {
			me, here := f.w.Character(c.ID())
			if !here || c.Err() != nil {
				continue
			}
			watching, spectates := f.w.Spectators.Get(me.ID)
			if spectates {
				me.Place = watching.Place
			}
			err := f.checkSecrets(c)
			if c != f.crew[0] { // which knows neither seats nor objects
				err = errors.Join(err, check.View(f.w, c.Client, viewRadius), check.Objects(f.w, c.Client, me.Place, viewRadius))
			}
			if err != nil {
				return fmt.Errorf("%s (%v): %w", me.Name, me.ID, err)
			}
			f.countStanding("compared", c)
		}
		return nil
	})
}

func (f *fleet) await(what string, done func() error) {
	for end := f.Now().Add(10 * time.Second); done() != nil; f.play(f.Server.TickInterval()) {
		if f.Now().After(end) {
			f.failf("waited in vain until %s: %v", what, done())
		}
	}
}

// expectNothingLeft has everyone go, after which nothing may be kept.
func (f *fleet) expectNothingLeft() {
	for c := range f.w.Characters() {
		_, _ = f.w.Kick(c.ID, ""), f.w.NPCs.Destroy(c.ID) // whichever they are
	}
	for o := range f.w.Objects.All() {
		f.must(f.w.Objects.Destroy(o.ID))
	}
	f.await("the world is empty", func() error {
		if n := f.w.Stats(); n != (world.Stats{}) || len(f.seated)+len(f.watching) > 0 {
			return fmt.Errorf("it has %+v, and the model %v and %v", n, f.seated, f.watching)
		}
		return nil
	})
}
