package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/carry"
	"github.com/fray/fray/combat"
	"github.com/fray/fray/spawn"
	"github.com/fray/fray/world"
)

const (
	lobbyTime   = 5 * time.Second // from when someone is there
	landingTime = 5 * time.Second // for a client to spawn
	fightTime   = 2 * time.Second // nobody can pick up a teammate this soon after a hit
)

// match is the game. It knows nothing of sockets or bots, so a test plays it as main does.
type match struct {
	w       *world.World
	rand    *rand.Rand
	report  func(line string)
	playing bool          // false in the lobby
	clock   time.Duration // since the lobby opened, or the squads landed
	squads  []fray.Team   // those that are still in
	circle  fray.ZoneID   // outside it is the storm
}

func newMatch(seed uint64, report func(line string)) (*match, error) {
	w, err := world.New(world.Config{
		Seed:  seed,
		Spawn: spawn.Config{ManualRespawn: true, Speed: 8},
		Combat: combat.Config{
			Weapons: weapons,
			Downed:  combat.DownedRules{BleedOut: 20 * time.Second, Crawl: 0.8, ReviveTime: 3 * time.Second},
		},
		Carry:      carry.Config{GrabTime: time.Second, PutTime: time.Second / 2},
		FightTime:  fightTime,
		LingerTime: 30 * time.Second, // whoever quits while down stays to bleed out
	})
	if err != nil {
		return nil, err
	}
	m := &match{w: w, rand: rand.New(rand.NewPCG(seed, 0)), report: report}
	w.Every(time.Second, m.everySecond)
	world.On(w, m.pickUp)
	world.On(w, m.dropWeapons)
	world.On(w, func(world.Downed) { m.eliminate() })
	world.On(w, func(world.Death) { m.eliminate() })
	world.On(w, func(world.Leave) { m.eliminate() })
	world.On(w, func(e world.Away) { m.check(w.Seats.Unseat(e.Player)) }) // so that another can drive
	w.Seats.Approve(m.mayRide)
	w.Spectators.Approve(func(s world.Spectator) bool { return m.mayWatch(s.Player, s.Target) })
	w.Carries.Approve(func(c carry.Carry) bool { return m.team(c.Carrier).Allied(m.team(c.Body)) })
	w.Chat.Route(m.listeners)
	return m, w.Carries.SetGrabRules(carry.GrabRules{Enabled: true, Speed: 3.5})
}

func (m *match) everySecond() {
	m.clock += time.Second
	switch {
	case m.playing && len(m.squads) <= 1:
		m.finish()
	case m.playing:
		m.benchStragglers()
		m.blowStorm()
		m.aimSpectators()
	case len(m.present()) == 0:
		m.clock = 0
	case m.clock >= lobbyTime:
		m.start()
	}
}

func (m *match) start() {
	m.playing, m.clock = true, 0
	players := m.present()
	m.formSquads(players)
	m.prepareIsland()
	m.announce("The match begins. Players: %d. Squads: %d.", len(players), len(m.squads))
}

// finish names the winner, clears the island and opens the lobby again.
func (m *match) finish() {
	if len(m.squads) == 0 {
		m.announce("winner: nobody, as the last squads fell together")
	} else {
		m.announce("winner: %s", squadName(m.w, m.squads[0]))
	}
	m.playing, m.clock, m.squads = false, 0, nil
	for p := range m.w.Players() {
		m.bench(p.ID)
	}
	for o := range m.w.Objects.All() {
		m.check(m.w.Objects.Destroy(o.ID))
	}
	m.check(m.w.Zones.Destroy(m.circle))
}

func (m *match) announce(format string, args ...any) {
	line := fmt.Sprintf(format, args...)
	m.report(line)
	m.check(m.w.Chat.Broadcast(world.Line{Text: line}))
}

func (m *match) check(errs ...error) { m.w.ReportError(errors.Join(errs...)) }
