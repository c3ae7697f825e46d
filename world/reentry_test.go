package world_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/carry"
	"github.com/fray/fray/combat"
	"github.com/fray/fray/spawn"
	"github.com/fray/fray/world"
)

// meddler makes random calls, from outside and from every kind of game code.
// Most are refused, which is as much a part of the test as those that pass.
type meddler struct {
	*game
	rng    *rand.Rand
	budget int // of calls from game code, so that chains end
	joined int
}

func (m *meddler) anyone() fray.ID {
	if m.rng.IntN(3) > 0 {
		return m.InSlot(m.rng.Uint32N(5))
	}
	return m.InSlot(uint32(m.MaxSlots()) + m.rng.Uint32N(5))
}

func (m *meddler) act(a, b fray.ID) {
	c, _ := m.Character(a)
	x := m.rng.Float32() * 3
	arrive := func() error {
		_, _ = m.Spawns.Spawn(a, spawn.Order{}), m.Input.RequestSpawn(a)
		return m.move(a, x)
	}
	start := func() error { return m.Carries.Start(carry.Order{Carrier: a, Body: b}) }
	acts := []func() error{
		arrive, arrive, arrive, arrive, arrive, start, start, start, start, start,
		func() error {
			m.joined++
			_, err := m.Input.Join(world.Newcomer{Name: fmt.Sprint("P", m.joined)})
			return err
		},
		func() error { _, err := m.NPCs.Create(world.NPC{Place: at(x)}); return err },
		func() error { return m.Kick(a, "") },
		func() error { return m.NPCs.Destroy(a) },
		func() error { return m.NPCs.Walk(a, fray.Vec3{X: x}, 0) },
		func() error { return m.Combat.Kill(a) },
		func() error { return m.Combat.Give(a, combat.Pistol, 1) },
		func() error { return m.hurt(a, b, 40) },
		func() error { return m.bleed(a, b, 30) },
		func() error { return m.fall(a, 100) },
		func() error { return m.Input.Shoot(combat.Shot{Attacker: a, Life: c.Life}) },
		func() error { return m.Input.Report(combat.Report{Victim: a, Life: c.Life, Attacker: b, Health: 60}) },
		func() error { return m.Input.Claim(combat.Claim{Attacker: a, Life: c.Life, Victim: b}) },
		func() error { return m.Spawns.Respawn(a, nil) },
		func() error { return m.Spawns.Recall(a) },
		func() error { return m.Teleport(a, at(x)) },
		func() error { return m.SetFrozen(a, x < 1) },
		func() error { return m.Carries.KnockOut(a, 2*time.Second) },
		func() error { return m.Carries.Begin(a, carry.Riding, time.Second) },
		func() error { return m.Carries.Stop(carry.Stop{Who: a}) },
		func() error { return m.Input.Grab(a, b) },
		func() error { return m.Input.Say(a, "hi") },
	}
	_ = acts[m.rng.IntN(len(acts))]()
}

// meddle acts on the parties of whatever is going on, either way round.
func (m *meddler) meddle(a, b fray.ID) {
	if m.budget--; m.budget < 0 {
		return
	}
	if m.rng.IntN(2) == 0 {
		a, b = b, a
	}
	m.act(a, b)
}

func (m *meddler) checkPairs() {
	for c := range m.Characters() {
		if c.Carrying {
			body := m.get(c.Carry.Body)
			equal(m.game, "the body's carry", body.Carry, c.Carry)
			equal(m.game, "the body's place", body.Place, c.Place)
		}
		if c.Carrying || c.KnockedOut {
			equal(m.game, "phase of someone carrying or knocked out", c.Phase, spawn.Alive)
		}
	}
}

// play runs one seed, removes everyone, and returns the events and how many
// carries there were.
func play(t *testing.T, seed uint64) (log []string, carries int) {
	cfg := world.Config{CorpseTime: 3 * time.Second, MaxCorpses: 2, NoFights: true}
	cfg.Roster.MaxSlots, cfg.Roster.MaxEntities = 5, 5
	m := &meddler{game: newGame(t, cfg), rng: rand.New(rand.NewPCG(seed, 0))}
	m.ok(m.Carries.SetGrabRules(carry.GrabRules{Enabled: true}))
	type span struct {
		what string
		who  fray.ID
	}
	open := map[span]bool{}
	mark := func(what string, who fray.ID, starts bool) {
		equal(m.game, what+" is open", open[span{what, who}], !starts)
		if open[span{what, who}] = true; !starts {
			delete(open, span{what, who})
		}
	}
	world.On(m.World, func(event world.Event) {
		m.checkPairs()
		a, b := m.anyone(), m.anyone()
		switch e := event.(type) {
		case world.Connect:
			mark("visit", e.Player, true)
		case world.Leave:
			mark("visit", e.Player, false)
		case world.KnockOut:
			mark("knock-out", e.Who, true)
		case world.Wake:
			mark("knock-out", e.Who, false)
		case world.CarryStart:
			a, b, carries = e.Carrier, e.Body, carries+1
			mark("carry", a, true)
			mark("carry", b, true)
		case world.CarryEnd:
			a, b = e.Carrier, e.Body
			mark("carry", a, false)
			mark("carry", b, false)
		case world.Hit:
			if a, b = m.get(e.Victim).ID, e.Attacker; !b.IsZero() {
				m.get(b)
			}
		case world.Death:
			a, b = m.get(e.Victim).ID, e.Killer
		}
		m.meddle(a, b)
	})
	m.Combat.Filter(func(h world.Hit) world.Verdict { m.checkPairs(); m.meddle(h.Victim, h.Attacker); return world.Keep() })
	m.Carries.Approve(func(c carry.Carry) bool { m.meddle(c.Carrier, c.Body); return true })
	m.Chat.Filter(func(s world.Said) (string, bool) { m.meddle(s.Player, m.anyone()); return s.Text, true })
	stop := m.Every(time.Second, func() { m.meddle(m.anyone(), m.anyone()) })
	for step := 0; step < 1500 && !t.Failed(); step++ {
		m.budget = 4
		m.act(m.anyone(), m.anyone())
		m.Advance(time.Duration(m.rng.IntN(3)) * 100 * time.Millisecond)
		m.checkClients()
		m.effects = nil
		equal(m.game, "too many corpses", m.Stats().Corpses > 2, false)
	}
	stop()
	m.budget = 0
	for c := range m.Players() {
		m.ok(m.Kick(c.ID, ""))
	}
	for c := range m.Characters() {
		m.ok(m.NPCs.Destroy(c.ID))
	}
	m.Advance(0)
	m.drain()
	equal(m.game, "unended", len(open), 0)
	equal(m.game, "what is left", m.Stats(), world.Stats{})
	return m.log, carries
}

func TestGameCodeMayCallAnythingAtAnyPoint(t *testing.T) {
	total := 0
	for seed := range uint64(20) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			_, carries := play(t, seed)
			total += carries
		})
	}
	if total < 200 {
		t.Errorf("only %d carries were tried", total)
	}
}

func TestTheSameCallsGiveTheSameEvents(t *testing.T) {
	first, _ := play(t, 99)
	if second, _ := play(t, 99); !slices.Equal(first, second) {
		t.Error("two runs of one seed differ")
	}
}
