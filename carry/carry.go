// Package carry knocks characters out and lets them carry one another, so that
// no sequence of events leaves anyone stuck.
//
// The host tells the system what befalls a character, before it changes its own
// tables: [System.Hit], [System.Died], [System.Teleported], [System.Respawned],
// [System.Begin] and [System.Forget]. The system ends whatever that interrupts.
// Every carry that starts ends exactly once, and so does every knock-out.
//
// The host keeps the places. It moves a carried body with its carrier, and puts
// it where the end event says.
package carry

import (
	"errors"
	"iter"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/internal/queue"
	"github.com/fray/fray/internal/refuse"
	"github.com/fray/fray/internal/table"
)

// The reasons that this package adds to those of package fray.
const (
	ErrBusy         fray.Reason = "busy" // with an activity
	ErrKnockedOut   fray.Reason = "knocked out"
	ErrCarrying     fray.Reason = "already carrying"
	ErrCarried      fray.Reason = "already carried"
	ErrNoCarry      fray.Reason = "no carry" // there is none to stop
	ErrUnsupported  fray.Reason = "client cannot carry"
	ErrGrabsOff     fray.Reason = "grabbing is off"
	ErrNotDown      fray.Reason = "not lying down"
	ErrNotGrabbable fray.Reason = "not grabbable"
)

// Body holds the facts that the host keeps about a character. Apart from name
// and place, the zero value is a living player in the world.
type Body struct {
	Name  string // for the sentences of refusals
	Kind  fray.Kind
	Place fray.Place
	Dead  bool
	// Absent is set while he is not in the world, such as before he spawns.
	Absent bool
	// Unsupported is set for a player whose client cannot play a carry.
	Unsupported bool
}

// Bodies is how a [System] asks the host for facts.
type Bodies interface {
	Body(fray.ID) (Body, bool)
}

// Status is a character's standing. The zero value is someone free.
type Status struct {
	// KnockedOut is set from a knock-out until the wake. Being carried alone
	// does not set it.
	KnockedOut bool
	// Crawl is the pace of someone knocked out who can still move, in metres a second.
	Crawl float32
	// Carry is the one that he is a party to, or zero.
	Carry             Carry
	Carrying, Carried bool
	// Ungrabbable is set if players cannot grab him.
	Ungrabbable bool
}

// Down reports whether he is drawn lying: knocked out, or carried.
func (s Status) Down() bool { return s.KnockedOut || s.Carried }

// Restrained reports whether he is unable to fight or act.
func (s Status) Restrained() bool { return s.Down() || s.Carrying }

// Still reports whether they are knocked out and cannot crawl.
func (s Status) Still() bool { return s.KnockedOut && s.Crawl == 0 }

// SpeedLimit is what the server holds someone who carries or crawls to, in metres
// a second: their pace and a quarter. For anyone else it is 0, which package
// spawn takes to mean their usual speed.
func (s Status) SpeedLimit() float32 {
	const slack = 1.25
	if s.Carrying {
		return s.Carry.Speed * slack
	}
	return s.Crawl * slack
}

// System holds the knock-outs, carries and activities of all characters.
//
// Its methods take the time and queue what happened. Call [System.Advance]
// every tick and drain [System.Events] after each call that can change a
// character; while 65,536 events wait, calls that start something refuse with
// [fray.ErrBacklog]. A System is not safe for concurrent use.
type System struct {
	cfg        Config
	host       Bodies
	characters table.Table[character]
	grabs      GrabRules
	events     queue.Queue[Event]
}

// character is kept only while some field is set.
type character struct {
	id          fray.ID
	knockedOut  bool
	wakeAt      time.Time // zero: until woken
	crawl       float32
	carry       *running // shared with the other party
	activities  []engagement
	ungrabbable bool
}

func (c *character) idle() bool {
	return !c.knockedOut && c.carry == nil && len(c.activities) == 0 && !c.ungrabbable
}

// New returns an empty system, or an error that names a bad field of cfg.
func New(host Bodies, cfg Config) (*System, error) {
	if host == nil {
		return nil, errors.New("carry: Bodies is nil")
	}
	if err := cfg.fill(); err != nil {
		return nil, err
	}
	s := &System{cfg: cfg, host: host}
	return s, s.SetGrabRules(GrabRules{})
}

// Advance lets timers fall due: sleepers wake, phases pass, activities lapse.
func (s *System) Advance(now time.Time) {
	for c := range s.characters.All {
		if r := c.carry; r != nil && r.Carrier == c.id {
			s.progress(now, r)
		}
	}
	for c := range s.characters.All {
		if c.knockedOut && due(now, c.wakeAt) {
			s.wake(c, WakeTimer)
		}
		c.lapse(now)
		if c.idle() {
			s.characters.Delete(c.id)
		}
	}
}

// Events drains what has happened, in order.
func (s *System) Events() iter.Seq[Event] { return s.events.Drain() }

// Status returns a character's standing.
func (s *System) Status(id fray.ID) Status {
	c := s.characters.Get(id)
	if c == nil {
		return Status{}
	}
	status := Status{KnockedOut: c.knockedOut, Crawl: c.crawl, Ungrabbable: c.ungrabbable}
	if r := c.carry; r != nil {
		status.Carry, status.Carrying, status.Carried = r.Carry, r.Carrier == id, r.Body == id
	}
	return status
}

// Len returns the number of characters about whom something is kept.
func (s *System) Len() int { return s.characters.Len() }

func (s *System) record(id fray.ID) *character {
	if c := s.characters.Get(id); c != nil {
		return c
	}
	return s.characters.Add(id, character{id: id})
}

// known returns the facts about someone who exists.
func (s *System) known(id fray.ID) (Body, error) {
	b, ok := s.host.Body(id)
	if !ok || id.IsZero() {
		return Body{}, refuse.Unknown(id)
	}
	if b.Name == "" {
		b.Name = "The " + b.Kind.String()
	}
	b.Dead = b.Dead || b.Kind == fray.Corpse
	return b, nil
}

// present returns the facts about someone in the world.
func (s *System) present(id fray.ID) (Body, error) {
	b, err := s.known(id)
	if err == nil && b.Absent {
		err = refuse.Because(fray.ErrNotInWorld, "%s is not in the world.", b.Name)
	}
	return b, err
}

// living returns the facts about someone alive in the world.
func (s *System) living(id fray.ID) (Body, error) {
	b, err := s.present(id)
	if err == nil && b.Dead {
		err = refuse.Because(fray.ErrDead, "%s is dead.", b.Name)
	}
	return b, err
}

// after returns the time that lies d from now, or zero, for never, if d is 0.
func after(now time.Time, d time.Duration) time.Time {
	if d == 0 {
		return time.Time{}
	}
	return now.Add(d)
}

func due(now, at time.Time) bool { return !at.IsZero() && !now.Before(at) }
