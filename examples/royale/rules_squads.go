package main

import (
	"slices"

	"github.com/fray/fray"
	"github.com/fray/fray/spawn"
	"github.com/fray/fray/world"
)

const squadSize = 3

// present lists the players who have a connection.
func (m *match) present() []world.Character {
	return slices.DeleteFunc(slices.Collect(m.w.Players()), func(p world.Character) bool { return p.Away })
}

// formSquads deals the players out evenly, and lands each squad at its camp.
func (m *match) formSquads(players []world.Character) {
	count := max(2, (len(players)+squadSize-1)/squadSize)
	for i, p := range players {
		squad := fray.Team(1 + i%count)
		if i < count {
			m.squads = append(m.squads, squad)
		}
		at := spawn.Point{Pos: m.around(camp(squad, count), 5).Pos}
		m.check(m.w.SetTeam(p.ID, squad), m.w.Spawns.Spawn(p.ID, spawn.Order{At: &at}))
	}
}

// bench has a player wait for the next match, as a latecomer does.
func (m *match) bench(id fray.ID) { m.check(m.w.Spawns.Recall(id), m.w.SetTeam(id, fray.NoTeam)) }

// benchStragglers keeps a player from winning by never landing.
func (m *match) benchStragglers() {
	for p := range m.w.Players() {
		if m.clock == landingTime && !p.InWorld() {
			m.bench(p.ID)
			m.eliminate()
		}
	}
}

// eliminate puts out each squad that has nobody left standing, and ends its downed.
func (m *match) eliminate() {
	standing := map[fray.Team]bool{}
	for p := range m.w.Players() {
		standing[p.Team] = standing[p.Team] || p.Phase != spawn.Dead && !p.Downed
	}
	m.squads = slices.DeleteFunc(m.squads, func(squad fray.Team) bool { return !standing[squad] })
	for p := range m.w.Players() {
		if p.Downed && !standing[p.Team] {
			m.check(m.w.Combat.Kill(p.ID)) // whoever downed them gets the kill
		}
	}
}

// mayWatch keeps the dead to their own squad for as long as they could help it.
func (m *match) mayWatch(player, target fray.ID) bool {
	other, _ := m.w.Character(target)
	return other.Alive() && (other.Team == m.team(player) || !slices.Contains(m.squads, m.team(player)))
}

// aimSpectators gives the dead and the latecomers someone to follow.
func (m *match) aimSpectators() {
	for p := range m.w.Players() {
		if now, _ := m.w.Spectators.Get(p.ID); !p.Alive() && !m.mayWatch(p.ID, now.Target) {
			_ = m.w.Spectators.Next(p.ID) // refused if there is nobody, or the client cannot spectate
		}
	}
}

// listeners keeps chat within a squad during a match.
func (m *match) listeners(s world.Said) world.Group {
	if m.playing {
		return world.TeamOf(s.Player)
	}
	return world.Everyone()
}

func (m *match) team(id fray.ID) fray.Team {
	c, _ := m.w.Character(id)
	return c.Team
}
