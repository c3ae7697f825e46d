// Package spawn decides where and when a player enters the world, and how far
// he may move once he is in it.
//
// Nobody spawns by himself. The host arms a first spawn with [System.Spawn],
// the player's client asks for it with [System.Request], and he is alive from
// his first [System.Frame] after the grant:
//
//	PreSpawn --Spawn, Request--> Granted --Frame--> Alive --Died--> Dead
//	                                ^                                |
//	                                +------- delay, or Respawn ------+
//
// The host keeps the players' places. It stores each place that an event or an
// accepted frame gives it, and the package reads it back through [Players].
package spawn

import (
	"errors"
	"iter"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/internal/enum"
	"github.com/fray/fray/internal/queue"
	"github.com/fray/fray/internal/refuse"
	"github.com/fray/fray/internal/table"
)

// The reasons that this package adds to those of package fray.
const (
	ErrAlreadySpawned fray.Reason = "player already spawned"
	ErrAlreadyAdded   fray.Reason = "player already added"
	ErrUnknownSkin    fray.Reason = "unknown skin"
	ErrNotDead        fray.Reason = "not dead"
	ErrHeld           fray.Reason = "held in place"
)

// Player holds the facts that the host keeps about a player.
type Player struct {
	Place fray.Place
	Team  fray.Team
}

// Players is how a [System] asks the host for facts.
type Players interface {
	Player(fray.ID) (Player, bool)
}

// Phase is how far a player has come.
type Phase uint8

// The phases.
const (
	PreSpawn Phase = iota // connected, unseen and unhurtable
	Granted               // told where to spawn; no living frame yet
	Alive
	Dead
)

// String names the phase.
func (p Phase) String() string { return enum.Name(p, "prespawn", "granted", "alive", "dead") }

// InWorld reports whether a player is there for others, alive or dead. In the
// other phases he is what packages combat and carry call Absent.
func (p Phase) InWorld() bool { return p == Alive || p == Dead }

// Status is a player's standing.
type Status struct {
	Phase Phase
	Life  fray.Life
	Look  fray.Look
	Warp  Warp
	Pace  Pace
}

// System holds the spawn state of all players.
//
// Its methods take the time and queue what happened. Call [System.Advance]
// every tick and drain [System.Events] after each call that can change a
// player; while 65,536 events wait, such calls refuse with [fray.ErrBacklog].
// A System is not safe for concurrent use.
type System struct {
	cfg      Config
	host     Players
	players  table.Table[player]
	override *Point
	turns    turns
	ticked   time.Time // by the latest Advance, for the calls that take no time
	events   queue.Queue[Event]
}

type player struct {
	Status
	id       fray.ID
	deadline time.Time // when the phase runs out; zero for never
	motion   motion

	suspended bool
	timeLeft  time.Duration // of the phase, in place of the deadline while suspended
	drop      drop

	armed      bool
	grant      Grant  // armed, or the last one given
	home       *Point // his own spawn info
	deathPoint *Point // for this death only

	health, armour float32 // of each respawn
}

// New returns a system with no players, or an error that names a bad field of cfg.
func New(host Players, cfg Config) (*System, error) {
	if host == nil {
		return nil, errors.New("spawn: Players is nil")
	}
	if err := cfg.fill(); err != nil {
		return nil, err
	}
	return &System{cfg: cfg, host: host, turns: turns{}}, nil
}

// Add puts a newly connected player in PreSpawn.
func (s *System) Add(now time.Time, id fray.ID) error {
	if _, known := s.host.Player(id); !known || id.IsZero() {
		return refuse.Unknown(id)
	}
	if s.players.Get(id) != nil {
		return refuse.Because(ErrAlreadyAdded, "The player was added before.")
	}
	p := s.players.Add(id, player{id: id})
	p.Pace.Speed, p.motion.speed = s.cfg.Speed, s.cfg.Speed
	p.enter(PreSpawn, now, s.cfg.PreSpawnLimit)
	return nil
}

// Forget drops all that is kept about a player who left.
func (s *System) Forget(id fray.ID) { s.players.Delete(id) }

// Len returns the number of players about whom something is kept.
func (s *System) Len() int { return s.players.Len() }

// Status returns a player's standing.
func (s *System) Status(id fray.ID) (Status, bool) {
	if p := s.players.Get(id); p != nil {
		return p.Status, true
	}
	return Status{}, false
}

// Advance respawns the dead whose delay is over, and reports those who have
// overstayed a phase.
func (s *System) Advance(now time.Time) {
	s.ticked = now
	for p := range s.players.All {
		if p.deadline.IsZero() || now.Before(p.deadline) {
			continue
		}
		p.deadline = time.Time{}
		if p.Phase == Dead {
			s.respawn(now, p, s.choose(p, nil, false))
		} else {
			s.events.Push(Event{Kind: EventTimedOut, Player: p.id})
		}
	}
}

// Events drains what has happened, in order.
func (s *System) Events() iter.Seq[Event] { return s.events.Drain() }

// change finds a player for a call that may queue events.
func (s *System) change(id fray.ID) (*player, error) {
	p := s.players.Get(id)
	if p == nil {
		return nil, refuse.Unknown(id)
	}
	return p, s.events.CheckRoom()
}

// spawned is change for a call that needs the player out of PreSpawn.
func (s *System) spawned(id fray.ID) (*player, error) {
	p, err := s.change(id)
	if err == nil && p.Phase == PreSpawn {
		return nil, refuse.Because(fray.ErrNotInWorld, "The player has not spawned.")
	}
	return p, err
}

// facts returns what the host says of p, or zeros if it has dropped him
// without calling Forget.
func (s *System) facts(p *player) Player {
	facts, _ := s.host.Player(p.id)
	return facts
}

// enter starts a phase that lasts for limit, or for ever if that is 0.
func (p *player) enter(phase Phase, now time.Time, limit time.Duration) {
	p.Phase, p.deathPoint, p.drop = phase, nil, drop{}
	p.setDeadline(now, limit)
}
