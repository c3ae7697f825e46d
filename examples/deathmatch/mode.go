package main

import (
	"strings"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/carry"
	"github.com/fray/fray/combat"
	"github.com/fray/fray/spawn"
	"github.com/fray/fray/world"
)

const (
	killsToWin   = 20
	protection   = time.Second // after each spawn, or until he shoots
	intermission = 4 * time.Second
)

// match is the game: a team deathmatch in rounds. It knows nothing of sockets
// or bots, so a test plays it just as main does.
type match struct {
	*board
	w        *world.World
	paused   bool               // between two rounds
	shielded map[fray.ID]func() // cancels the timer that ends his protection
}

// newMatch sets up a world for the game. Each line of news goes to report.
func newMatch(seed uint64, report func(line string)) (*match, error) {
	w, err := world.New(world.Config{
		Seed:       seed,
		Bounds:     arena,
		Spawn:      spawn.Config{Policy: bases(), RespawnDelay: 3 * time.Second, Speed: 8},
		CorpseTime: 15 * time.Second,
		FightTime:  2 * time.Second, // nobody can pick up a body this soon after a hit
	})
	if err != nil {
		return nil, err
	}
	m := &match{w: w, board: newBoard(w, report), shielded: map[fray.ID]func(){}}
	world.On(w, func(e world.Connect) { m.welcome(e.Player) })
	world.On(w, func(e world.Resume) { m.welcome(e.Player) }) // their game may have restarted
	world.On(w, m.equip)
	world.On(w, m.score)
	world.On(w, func(e world.Shot) { m.unshield(e.Attacker) })
	world.On(w, func(e world.Leave) { m.unshield(e.Player) })
	w.Combat.Filter(headshots)
	if _, err := w.Chat.Handle("team", m.pickTeam); err != nil {
		return nil, err
	}
	w.After(0, m.beginRound) // in the first tick
	return m, w.Carries.SetGrabRules(carry.GrabRules{Enabled: true})
}

// A newcomer waits in PreSpawn until he has picked a team.
func (m *match) welcome(id fray.ID) {
	if player, _ := m.w.Character(id); player.Team == fray.NoTeam {
		m.tell(id, "Pick a team: /team red, /team blue, or /team for the smaller one.")
	}
}

func (m *match) pickTeam(c world.Command) {
	player, _ := m.w.Character(c.Player)
	team, known := teamNamed(strings.ToLower(c.Args))
	switch {
	case player.Team != fray.NoTeam:
		m.tell(c.Player, "You are on team "+teams[player.Team].name+" already.")
		return
	case c.Args == "":
		team = smallerTeam(m.w)
	case !known:
		m.tell(c.Player, "The teams are red and blue.")
		return
	}
	check(m.w, m.w.SetTeam(c.Player, team), m.w.SetFrozen(c.Player, m.paused), m.w.Spawns.Spawn(c.Player, spawn.Order{}))
	m.enlist(c.Player, team)
}

func (m *match) equip(e world.Spawn) {
	m.unshield(e.Who)
	m.shielded[e.Who] = m.w.After(protection, func() { m.unshield(e.Who) })
	check(m.w,
		m.w.Combat.SetInvulnerable(e.Who, true),
		m.w.Combat.Give(e.Who, combat.Rifle, 120),
		m.w.Combat.Give(e.Who, combat.Grenade, 2),
	)
}

func (m *match) unshield(id fray.ID) {
	if cancel, ok := m.shielded[id]; ok {
		cancel()
		delete(m.shielded, id)
		check(m.w, m.w.Combat.SetInvulnerable(id, false))
	}
}

// headshots count double, before armour. A filter only sees resolved hits: in the
// reported way the victim has taken the damage already.
func headshots(hit world.Hit) world.Verdict {
	if hit.Part == fray.Head {
		return world.Scale(2)
	}
	return world.Keep()
}

func (m *match) score(e world.Death) {
	if m.paused {
		return // by a grenade that was in the air as the round ended
	}
	if team := m.record(e); m.points[team] >= killsToWin {
		m.endRound(team)
		m.pause(true)
		m.w.After(intermission, m.restart)
	}
}

func (m *match) restart() {
	m.beginRound()
	m.pause(false)
	for p := range m.w.Players() {
		if p.Phase != spawn.PreSpawn {
			check(m.w, m.w.Spawns.Respawn(p.ID, nil))
		}
	}
}

func (m *match) pause(on bool) {
	m.paused = on
	for p := range m.w.Players() {
		check(m.w, m.w.SetFrozen(p.ID, on))
	}
}
