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
}

// Status returns a character's standing.
func (s *System) Status(id fray.ID) (Status, bool) {
	if f := s.fighters.Get(id); f != nil {
		return Status{Health: f.health, Armour: f.armour, Dead: f.dead, Invulnerable: f.invulnerable, Settled: f.settled}, true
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
	p.lives++
	p.life = life{health: s.cfg.FullHealth, blame: blame{shares: p.shares[:0]}}
	p.arms = p.arms[:0]
	p.trail.clear()
	return nil
}

// Kill ends a life by the host's order, with no killer and no weapon.
func (s *System) Kill(now time.Time, id fray.ID) error {
	p, err := s.unburied(id)
	if err = cmp.Or(err, s.events.CheckRoom()); err == nil {
		s.bury(now, p, Death{Weapon: fray.NoWeapon, Credit: ByHost})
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

// wound applies a checked hit, and queues its event.
func (s *System) wound(now time.Time, victim, attacker *fighter, hit *Hit) {
	hit.At = now
	if !hit.Blocked {
		victim.armour -= clamp(hit.Armour, victim.armour)
		if hit.Lethal = kills(hit.Health, victim.health); hit.Lethal {
			victim.health = 0
		} else {
			victim.health -= hit.Health
		}
		victim.note(hit, attacker)
	}
	e := s.events.Extend()
	e.Kind, e.Hit = EventHit, *hit
}
