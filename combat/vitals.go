package combat

import (
	"cmp"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/internal/refuse"
)

// Status is a character's standing.
type Status struct {
	// Health is 0 from the lethal hit on. After a lethal report, Dead follows
	// with the death report or after Config.DeathWait.
	Health       float32
	Armour       float32
	Dead         bool
	Invulnerable bool
	// Settled is the Seq of the last report that these figures take account of.
	Settled uint32
	// Downed is set from a downing until the revive, death or respawn. Health is
	// then what it takes to finish them.
	Downed bool
}

// Status returns a character's standing.
func (s *System) Status(id fray.ID) (Status, bool) {
	if f := s.fighters.Get(id); f != nil {
		return Status{Health: f.health, Armour: f.armour, Dead: f.dead, Invulnerable: f.invulnerable, Settled: f.settled, Downed: f.down}, true
	}
	if _, ok := s.host.Fighter(id); ok && !id.IsZero() {
		return Status{Health: s.cfg.FullHealth}, true
	}
	return Status{}, false
}

// SetHealth sets the health of someone alive, up to Config.MaxHealth. Setting
// it to 0 is [System.Kill].
func (s *System) SetHealth(now time.Time, id fray.ID, health float32) error {
	if health == 0 {
		return s.Kill(now, id)
	}
	p, err := s.living(id)
	if err = cmp.Or(err, s.checkLevel("health", health)); err == nil {
		p.health = health
	}
	return err
}

// SetArmour sets the armour of someone alive, up to Config.MaxHealth.
func (s *System) SetArmour(id fray.ID, armour float32) error {
	p, err := s.living(id)
	if err = cmp.Or(err, s.checkLevel("armour", armour)); err == nil {
		p.armour = armour
	}
	return err
}

func (s *System) checkLevel(what string, v float32) error {
	if err := refuse.UnlessAmount(what, v); err != nil || v <= s.cfg.MaxHealth {
		return err
	}
	return refuse.Over(fray.ErrBadValue, v, s.cfg.MaxHealth, "The %s is too high (%v; %v at most).", what, v, s.cfg.MaxHealth)
}

// Heal adds to the health of someone alive, up to Config.FullHealth.
func (s *System) Heal(id fray.ID, amount float32) error {
	p, err := s.living(id)
	if err = cmp.Or(err, refuse.UnlessAmount("healing", amount)); err == nil {
		p.health = max(p.health, min(p.health+amount, s.cfg.FullHealth))
	}
	return err
}

// SetInvulnerable shields a character from all damage, or stops doing so. It
// outlasts his life, and does not stop [System.Kill].
func (s *System) SetInvulnerable(id fray.ID, on bool) error {
	p, err := s.known(id)
	if err == nil {
		p.invulnerable = on
	}
	return err
}

// Respawned starts a new life for someone dead or alive: full health, no armour,
// no weapons, and nothing remembered of who hurt him. Call it when a respawn
// is granted, and have [Fighters] give him as Absent until his Life has risen.
func (s *System) Respawned(id fray.ID) error {
	p, err := s.known(id)
	if err != nil {
		return err
	}
	s.endRevive(p, ReviveRespawned)
	p.lives++
	p.life = life{health: s.cfg.FullHealth, blame: blame{shares: p.shares[:0]}}
	p.arms = p.arms[:0]
	p.trail.clear()
	return nil
}

// Kill ends a life by the host's order, with no killer and no weapon. Someone who
// has taken a lethal hit, and is dying or downed, stays that attacker's kill.
func (s *System) Kill(now time.Time, id fray.ID) error {
	p, err := s.unburied(id)
	switch err = cmp.Or(err, s.events.CheckRoom()); {
	case err != nil:
	case p.fallen() || p.down:
		s.die(now, p, fray.NoWeapon)
	default:
		s.bury(now, p, verdict{credit: ByHost, weapon: fray.NoWeapon}, nil)
	}
	return err
}

// KillBy ends a life by the host's order and gives the kill to killer, whoever
// hurt the victim before. The weapon is in the catalog, or [fray.NoWeapon]. As
// always, a teammate is no killer.
func (s *System) KillBy(now time.Time, victim, killer fray.ID, weapon fray.Weapon) error {
	v, by, err := s.creditParties(victim, killer)
	if err = cmp.Or(err, s.weapons.checkOptional(weapon), s.events.CheckRoom()); err == nil {
		s.bury(now, v, verdict{credit: ByHost, author: by, weapon: weapon}, nil)
	}
	return err
}

// unburied finds someone in the world whose death has not been raised, though he
// may have taken his lethal hit.
func (s *System) unburied(id fray.ID) (*fighter, error) {
	p, err := s.known(id)
	switch {
	case err != nil:
		return nil, err
	case p.Absent:
		return nil, errNotInWorld()
	case p.dead:
		return nil, errDead()
	}
	return p, nil
}

// wound applies a checked hit, and queues its event. blamed is set if the hit
// had no attacker of its own.
func (s *System) wound(now time.Time, victim, attacker *fighter, hit *Hit, blamed bool) {
	hit.At = now
	if !hit.Blocked {
		victim.armour -= clamp(hit.Armour, victim.armour)
		if hit.Lethal = kills(hit.Health, victim.health); hit.Lethal {
			victim.health = 0
		} else {
			victim.health -= hit.Health
		}
		victim.note(hit, attacker)
		if s.cfg.BlameTime > 0 && attacker != nil && !blamed {
			victim.blamed = record{author: attacker, until: now.Add(s.cfg.BlameTime)}
		}
	}
	e := s.events.Extend()
	e.Kind, e.Hit = EventHit, *hit
	switch {
	case victim.patient == nil && !victim.down:
	case hit.Lethal && !s.canGoDown(victim):
		s.endRevive(victim, ReviveDied)
	case !hit.Blocked && hit.Type != fray.HitOverTime:
		s.endRevive(victim, ReviveHit)
	}
}
