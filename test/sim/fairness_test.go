package sim_test

// This file holds the model of who may hurt whom: trades, teams at the throw, blame and scaling.

import (
	"slices"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/combat"
	"github.com/fray/fray/world"
)

const blameLasts = 3 * time.Second

// shot is a use of a weapon, with those whom it must spare.
type shot struct {
	weapon fray.Weapon
	at     time.Time
	spares []fray.ID
}

func (m *model) trading(c *character) bool {
	return c.trades && m.s.w.Now().Sub(c.felledAt) <= m.s.worldCfg.Combat.TradeWindow
}

func (m *model) shot(e world.Shot) {
	c, now := m.get(e.Attacker), m.s.w.Now()
	able := c.alive() && c.free() && !c.frozen
	m.expect((able || m.trading(c)) && e.Life == c.number, "only the living and free use weapons, and those who trade")
	if !able {
		m.s.counts["traded"]++
	}
	if c.revive != nil && c.revive.Reviver == c.id {
		c.revive.attacked = true
	}
	used := shot{weapon: e.Weapon, at: now}
	for _, other := range m.present {
		if allied(c, other) && !m.s.worldCfg.Combat.FriendlyFire {
			used.spares = append(used.spares, other.id)
		}
	}
	c.shots = append(slices.DeleteFunc(c.shots, func(old shot) bool { return now.Sub(old.at) > 20*time.Second }), used)
}

func (m *model) refused(e world.Refused) {
	unable := e.Refusal.Reason == fray.ErrDead || e.Refusal.Reason == combat.ErrRestrained
	m.expect(e.Action != world.ActionShot || !unable || !m.trading(m.get(e.Who)), "someone whom a claim has just felled can shoot back")
}

// checkCause checks a hit that needs an earlier use of its weapon.
func (m *model) checkCause(h world.Hit, victim *character) {
	lasts := shotLife
	if h.Weapon == combat.Grenade {
		lasts = 5 * time.Second
	}
	lasts += m.s.stalledSince(m.s.w.Uptime() - catchUp)
	attacker := m.get(h.Attacker)
	m.expect(slices.ContainsFunc(attacker.shots, func(sh shot) bool {
		return sh.weapon == h.Weapon && h.At.Sub(sh.at) <= lasts+outageBound && !slices.Contains(sh.spares, victim.id)
	}), "a hit has a cause, from when its victim was no teammate")
	if allied(attacker, victim) && !m.s.worldCfg.Combat.FriendlyFire {
		m.s.counts["hit by a former enemy"]++
	}
}

// blamedFor returns who answers for a character's falls.
func (m *model) blamedFor(c *character) fray.ID {
	if by := m.all[c.blamed.author]; m.s.w.Now().Sub(c.blamed.at) > blameLasts || (by != nil && by.gone) {
		return fray.ID{}
	}
	if !c.blamed.author.IsZero() {
		m.s.counts["fall blamed"]++
	}
	return c.blamed.author
}

// checkFilters has the model look at hits before and after the host's filter, which it
// installs. With it come the handlers that steer fights toward the rules in this file.
func (s *sim) checkFilters(hosts func(world.Hit) world.Verdict) {
	world.On(s.w, s.hastenDeath)
	world.On(s.w, s.defect)
	world.On(s.w, func(e world.Connect) { s.bots[e.Name].watchArrivals() })
	var scaled *world.Hit
	s.w.Combat.Filter(func(h world.Hit) world.Verdict {
		// Here no filter has changed the blame yet, and with no events waiting the model is up to date.
		if s.model.catchUp(); h.Weapon == combat.Fall && s.w.Stats().Events == 0 && h.Attacker != s.model.blamedFor(s.model.get(h.Victim)) {
			s.failf("the fall %+v is not the doing of whoever is blamed", h)
		}
		if s.chance(0.1) {
			scaled = &h
			return world.Scale(2)
		}
		return world.Keep()
	})
	s.w.Combat.Filter(func(h world.Hit) world.Verdict {
		if before := scaled; before != nil {
			scaled = nil
			s.counts["scaled"]++
			if victim, _ := s.w.Character(h.Victim); !nearlyEqual(h.Amount(), 2*before.Amount()) || h.Armour != min(h.Amount(), victim.Armour) {
				s.failf("twice %+v is not %+v, on an armour of %v", *before, h, victim.Armour)
			}
		}
		return hosts(h)
	})
}

// hastenDeath has the host kill someone whose reported death has yet to come.
func (s *sim) hastenDeath(e world.Hit) {
	if s.stormy && s.reported && e.Lethal && s.chance(0.1) {
		s.note(given{"kill the dying", e.Victim})
		s.model.doom(e.Victim, true)
		defer s.model.doom(e.Victim, false)
		_ = s.w.Combat.Kill(e.Victim) // an earlier handler may have
	}
}

// defect has the host move the teammates at whom a shot is aimed to another team.
func (s *sim) defect(e world.Shot) {
	attacker, _ := s.w.Character(e.Attacker)
	if !s.stormy || attacker.Team == fray.NoTeam {
		return
	}
	for c := range s.w.Players() {
		if c.ID != e.Attacker && c.Team == attacker.Team && c.Place.Pos.Dist(e.Aim) < 2 && s.chance(0.5) {
			s.note(given{"defect", c.ID})
			team := 3 - c.Team
			_ = s.model.unless(s.w.SetTeam(c.ID, team), c.ID, func(c *character) { c.team = team })
		}
	}
}
