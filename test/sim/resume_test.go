package sim_test

import (
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/carry"
	"github.com/fray/fray/combat"
	"github.com/fray/fray/fraytest"
	"github.com/fray/fray/server"
	"github.com/fray/fray/spawn"
	"github.com/fray/fray/test/check"
	"github.com/fray/fray/wire/link"
	"github.com/fray/fray/world"
)

const (
	personCount  = 8
	shortTimeout = 2 * time.Second
	resumeWindow = time.Minute // longer than anyone is kept from coming back
)

var mustBeResumed = []string{
	"tunnel", "crash", "second login", "twice at once", "quit", "mid-grab", "mid-death", "mid-login", "mid-resume",
	"away: timeout", "away: replaced", "away: quit", "leave: quit", "leave: kicked", "killed while away",
	"back dead", "back carried", "back carrying", "back downed", "back in PreSpawn", "back with a grant",
	"message resent by the host", "message resent by a client", "view compared",
}

// TestSimulationOfResuming drops, resumes and replaces connections at random and
// at the worst moments. No player may be lost, no message lost or doubled, and
// every view must heal.
func TestSimulationOfResuming(t *testing.T) {
	chosenSeeds().play(t, mustBeResumed, func(t *testing.T, seed uint64) map[string]int {
		c := newChurn(t, seed)
		for range stormCount {
			c.storm()
			c.heal()
		}
		c.expectNothingLeft()
		return c.counts
	})
}

// churn is one run. It borrows the dice and the journal of a sim.
type churn struct {
	*sim
	people    []*person
	stays     map[fray.ID]*stay
	processes []*process
}

// stay is what the events say about one player.
type stay struct {
	person  *person
	away    bool
	greeted bool   // a client has had a secret for them
	sent    uint32 // the host's numbered messages
}

func newChurn(t *testing.T, seed uint64) *churn {
	s := &sim{t: t, Rand: rand.New(rand.NewPCG(seed, 1)), counts: map[string]int{}}
	c := &churn{sim: s, stays: map[fray.ID]*stay{}}
	s.Harness = check.Serve(t, world.Config{
		Spawn:      spawn.Config{RespawnDelay: time.Second},
		Combat:     combat.Config{Downed: combat.DownedRules{BleedOut: pick(s, 0, 5*time.Second, 5*time.Second)}},
		Carry:      carry.Config{GrabTime: time.Second, PutTime: time.Second / 2},
		LingerTime: resumeWindow, FightTime: time.Second,
	}, fraytest.Config{Seed: seed, NoRecord: true, Server: server.Config{
		TickRate: 10, ResumeWindow: resumeWindow, Limits: link.Limits{Timeout: shortTimeout}, Login: c.login,
		Damage: []world.Way{world.Resolved, world.Reported}[seed%2],
	}})
	s.w = s.World
	s.must(s.w.Carries.SetGrabRules(carry.GrabRules{Enabled: true, Range: 6}))
	world.On(s.w, c.judge)
	for i := range personCount {
		c.people = append(c.people, &person{churn: c, name: fmt.Sprint("Person", i), hasAccount: i%2 == 0})
	}
	return c
}

func (c *churn) login(ctx context.Context, l server.Login) (server.Account, error) {
	c.named(l.Name).ambush("mid-login")
	return server.Account{ID: string(l.Credential)}, c.Sleep(ctx, c.upTo(time.Second))
}

func (c *churn) named(name string) *person {
	return c.people[slices.IndexFunc(c.people, func(p *person) bool { return p.name == name })]
}

func (c *churn) expect(ok bool, rule string) {
	if !ok {
		c.failf("the last event broke a rule: %s", rule)
	}
}

func (c *churn) judge(event world.Event) {
	c.note(event)
	switch e := event.(type) {
	case world.Connect:
		c.expect(c.stays[e.Player] == nil, "a player connects once")
		c.stays[e.Player] = &stay{person: c.named(e.Name)}
	case world.SpawnRequest:
		c.w.After(c.upTo(time.Second), func() { _ = c.w.Spawns.Spawn(e.Player, spawn.Order{}) }) // they may have left
	case world.Away:
		c.counts["away: "+string(e.Reason)]++
		c.expect(!c.stays[e.Player].away, "only a player who is here goes away")
		c.stays[e.Player].away = true
	case world.Resume:
		c.welcomeBack(e)
	case world.Leave:
		c.counts["leave: "+string(e.Reason)]++
		st := c.stays[e.Player]
		c.expect(e.Reason == world.LeaveQuit || e.Reason == world.LeaveKicked || !c.stormy && c.people == nil || !st.greeted && !st.person.hasAccount,
			"no player is lost who has a way back")
		delete(c.stays, e.Player)
	case world.CarryStart:
		c.stays[pick(c.sim, e.Carrier, e.Body)].person.ambush("mid-grab")
	case world.Death:
		if c.stays[e.Victim].person.ambush("mid-death"); c.stays[e.Victim].away {
			c.counts["killed while away"]++
		}
	case world.Message:
		from := c.processes[binary.BigEndian.Uint32(e.Data)]
		from.arrived++
		c.expect(binary.BigEndian.Uint32(e.Data[4:]) == from.arrived && from.ID() == e.Player, "a client's messages arrive once each, in order")
	}
}

func (c *churn) welcomeBack(e world.Resume) {
	st := c.stays[e.Player]
	c.expect(st.away, "only a player who is away comes back")
	st.away = false
	for n := uint32(e.Received) + 1; n <= st.sent; n++ {
		c.counts["message resent by the host"]++
		c.must(c.w.Send(world.Message{Player: e.Player, Data: numbered(n)}))
	}
	who, _ := c.w.Character(e.Player)
	for how, so := range map[string]bool{
		"dead": who.Phase == spawn.Dead, "carried": who.Carried, "carrying": who.Carrying, "downed": who.Downed,
		"in PreSpawn": who.Phase == spawn.PreSpawn, "with a grant": who.Phase == spawn.Granted,
	} {
		if so {
			c.counts["back "+how]++
		}
	}
	st.person.ambush("mid-resume")
}

// meddle gives an order about a player, away or not. Many are refused, which is fine.
func (c *churn) meddle(id fray.ID) {
	w := c.w
	_ = choose(c.sim, []weighted[func() error]{
		{"send", 60, func() error {
			c.stays[id].sent++
			c.must(w.Send(world.Message{Player: id, Data: numbered(c.stays[id].sent)}))
			return nil
		}},
		{"give", 10, func() error { return w.Combat.Give(id, pick(c.sim, arsenal...), c.IntN(9)) }},
		{"take", 5, func() error { return w.Combat.Take(id, pick(c.sim, arsenal...)) }},
		{"state", 10, func() error { return w.State.Set(id, "mood", pick(c.sim, "", "sad", "glad")) }},
		{"global", 5, func() error { return w.State.SetGlobal("round", pick(c.sim, "", "1", "2")) }},
		{"team", 3, func() error { return w.SetTeam(id, fray.Team(c.IntN(3))) }},
		{"knock out", 8, func() error { return w.Carries.KnockOut(id, time.Second+c.upTo(6*time.Second)) }},
		{"hurt", 12, func() error { return w.Combat.Deal(combat.Damage{Victim: id, Weapon: fray.NoWeapon, Amount: 60}) }},
		{"teleport", 2, func() error { return w.Teleport(id, fray.Place{Pos: c.near(fray.Vec3{}, 3)}) }},
		{"respawn", 2, func() error { return w.Spawns.Respawn(id, nil) }},
		{"recall", 2, func() error {
			if who, _ := w.Character(id); who.Phase == spawn.PreSpawn {
				return nil // it would withdraw their spawn
			}
			return w.Spawns.Recall(id)
		}},
		{"kick", 1, func() error { return w.Kick(id, "") }},
	}).do()
}

func (c *churn) step() {
	for _, p := range c.people {
		p.live()
	}
	for who := range c.w.Players() {
		if c.stormy && c.every(time.Second/2) {
			c.meddle(who.ID)
		}
	}
	c.Step()
	away := 0
	for who := range c.w.Players() {
		c.expect(who.Away == c.stays[who.ID].away, "the events tell who is away")
		if who.Away {
			away++
		}
	}
	if stats := c.Server.Stats(); stats.Away != away || stats.Players != len(c.stays) {
		c.failf("the server counts %d players and %d away, and the events %d and %d", stats.Players, stats.Away, len(c.stays), away)
	}
	c.stopIfFailed()
}

func (c *churn) storm() {
	c.stormy = true
	for end := c.Now().Add(stormLength); c.Now().Before(end); {
		c.step()
	}
	c.stormy = false
}

func (c *churn) stepUntil(what string, check func() error) {
	for end := c.Now().Add(2 * resumeWindow); ; c.step() {
		if err := check(); err == nil {
			return
		} else if c.Now().After(end) {
			c.failf("waited in vain until %s: %v", what, err)
		}
	}
}

// heal waits for a tick at which everyone is back, and knows all that they should.
func (c *churn) heal() {
	c.stepUntil("every view matches the server's", func() (err error) {
		for _, p := range c.people {
			if len(p.running) != 1 || !p.running[0].Joined() || p.running[0].Resuming() || c.stays[p.running[0].ID()] == nil {
				return fmt.Errorf("%s has %d clients, and is not back", p.name, len(p.running))
			}
			err = cmp.Or(err, check.View(c.w, p.running[0].Client, 200), p.running[0].checkCaughtUp())
		}
		return err
	})
	c.counts["view compared"] += len(c.people)
}

func (pr *process) checkCaughtUp() error {
	w, id, items := pr.w, pr.ID(), map[fray.Weapon]uint32{}
	for _, item := range w.Combat.Inventory(id) {
		items[item.Weapon] = uint32(item.Ammo)
	}
	_, downed := pr.Downed(id)
	switch me, _ := w.Character(id); {
	case me.Away || !me.InWorld() || me.Downed != downed || !maps.Equal(pr.Inventory(), items):
		return fmt.Errorf("%s holds %v and is downed: %t, want %v of %+v", pr.name, pr.Inventory(), downed, items, me)
	case pr.heard != pr.stays[id].sent || pr.arrived != pr.sent:
		return fmt.Errorf("%s has message %d of %d, and the server their message %d of %d", pr.name, pr.heard, pr.stays[id].sent, pr.arrived, pr.sent)
	}
	return nil
}

// expectNothingLeft crashes every client, after which nothing may be kept.
func (c *churn) expectNothingLeft() {
	for _, p := range c.people {
		p.running[0].Vanish()
	}
	c.people = nil
	c.stepUntil("the server is empty", func() error {
		if w, srv := c.w.Stats(), c.Server.Stats(); w != (world.Stats{}) || srv.Players+srv.Away+srv.Connections > 0 {
			return fmt.Errorf("the world has %+v and the server %+v", w, srv)
		}
		return nil
	})
}
