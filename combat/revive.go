package combat

import (
	"cmp"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/internal/refuse"
)

// Revive is one character helping up another who is downed.
type Revive struct {
	Reviver fray.ID
	Victim  fray.ID
}

// ReviveReason says why a revive ended.
type ReviveReason string

// The reasons. A host may pass others to [System.StopRevive].
const (
	ReviveDone       ReviveReason = "done"
	ReviveOrdered    ReviveReason = "mode"       // the host stopped it, or revived the victim itself
	ReviveLetGo      ReviveReason = "let go"     // the reviver's own wish
	ReviveTooFar     ReviveReason = "too far"    // out of reach or sight, or in another interior or world
	ReviveHit        ReviveReason = "hit"        // either was hurt, other than over time
	ReviveAttacked   ReviveReason = "attacked"   // the reviver used a weapon
	ReviveRestrained ReviveReason = "restrained" // the reviver can no longer act
	ReviveCarried    ReviveReason = "carried"    // the victim was picked up
	ReviveTeams      ReviveReason = "teams"      // one that was asked for, by who is no longer a teammate
	ReviveDied       ReviveReason = "died"
	ReviveRespawned  ReviveReason = "respawned"
	ReviveLeft       ReviveReason = "left"
)

// Everyone in view hears of each revive, so asks are paced.
const askInterval, askBurst = 500 * time.Millisecond, 8

// revive is one that is under way. The zero value is none.
type revive struct {
	by    *fighter
	done  time.Time
	asked bool
}

// StartRevive has one character start to revive another, by the host's order and
// whatever their teams. The reviver must be able to fight and within reach, and
// stay so for Config.Downed.ReviveTime. Starting the same one again changes nothing.
func (s *System) StartRevive(now time.Time, r Revive) error { return s.startRevive(now, r, false) }

// AskRevive is StartRevive at a player's own wish. The two must be on one team,
// or both on none.
func (s *System) AskRevive(now time.Time, r Revive) error {
	if s.cfg.Downed.NoAsking {
		return s.counted(refuse.Because(ErrNoAsking, "Players cannot revive each other here."))
	}
	return s.counted(s.startRevive(now, r, true))
}

func (s *System) startRevive(now time.Time, r Revive, asked bool) error {
	by, err := s.known(r.Reviver)
	if err != nil {
		return err
	}
	if r.Reviver == r.Victim {
		return refuse.Because(fray.ErrSelf, "Nobody can revive themselves.")
	}
	v, err := s.downedTarget(r.Victim)
	switch {
	case err != nil:
		return err
	case v.revive.by == by:
		return nil
	case by.Absent || by.fallen() || by.restrained():
		return refuse.Because(ErrRestrained, "The reviver cannot act now.")
	case asked && by.Team != v.Team:
		return refuse.Because(ErrNotTeammate, "Only a teammate can revive them.")
	case v.revive.by != nil:
		return refuse.Because(ErrReviving, "Someone is reviving them already.")
	case by.patient != nil:
		return refuse.Because(ErrReviving, "The reviver is reviving someone else.")
	case !by.Place.Meets(v.Place):
		return errElsewhere()
	}
	if m := s.inReach(&by.Place, v.Place.Pos, s.cfg.Downed.ReviveReach); !m.none() {
		return m.err()
	}
	if !now.Before(v.bleedsOut) {
		return errDead() // or else one revive after another would keep them alive
	}
	if asked && !by.asks.AllowLate(now, s.stall.Late(now), askInterval, (askBurst-1)*askInterval) {
		return refuse.Because(fray.ErrTooFast, "You are starting revives too fast.")
	}
	v.revive, by.patient = revive{by: by, done: now.Add(s.cfg.Downed.ReviveTime), asked: asked}, v
	s.events.Push(Event{Kind: EventReviveStarted, Revive: r})
	return nil
}

func (s *System) downedTarget(id fray.ID) (*fighter, error) {
	v, err := s.target(id)
	if err == nil && !v.down {
		return nil, refuse.Because(ErrNotDowned, "They are not downed.")
	}
	return v, err
}

// StopRevive ends the revive that a character is either party to, and reports
// whether there was one. An empty reason is [ReviveOrdered].
func (s *System) StopRevive(id fray.ID, why ReviveReason) bool {
	f := s.fighters.Get(id)
	return f != nil && s.endRevive(f, cmp.Or(why, ReviveOrdered))
}

// Revive gets someone downed up at once. Its Reviver is only passed on in the
// event, and may be nobody.
func (s *System) Revive(now time.Time, r Revive) error {
	v, err := s.downedTarget(r.Victim)
	if err != nil {
		return err
	}
	if !r.Reviver.IsZero() {
		if _, err := s.known(r.Reviver); err != nil {
			return err
		}
	}
	s.endRevive(v, ReviveOrdered)
	s.getUp(now, v, r.Reviver)
	return nil
}

// endRevive ends the revive that f is a party to, and reports whether there was one.
func (s *System) endRevive(f *fighter, why ReviveReason) bool {
	v := cmp.Or(f.patient, f)
	by := v.revive.by
	if by == nil {
		return false
	}
	by.patient, v.revive = nil, revive{}
	s.events.Push(Event{Kind: EventReviveEnded, Revive: Revive{Reviver: by.id, Victim: v.id}, Ended: why})
	return true
}

func (s *System) continueRevive(now time.Time, v *fighter) {
	by := v.revive.by
	s.refresh(v)
	s.refresh(by)
	switch {
	case v.Leaving || by.Leaving || v.Absent || by.Absent:
		s.endRevive(v, ReviveLeft)
	case by.Restrained:
		s.endRevive(v, ReviveRestrained)
	case v.revive.asked && by.Team != v.Team:
		s.endRevive(v, ReviveTeams)
	case !by.Place.Meets(v.Place) || !s.inReach(&by.Place, v.Place.Pos, s.cfg.Downed.ReviveReach).none():
		s.endRevive(v, ReviveTooFar)
	case !now.Before(v.revive.done):
		s.endRevive(v, ReviveDone)
		s.getUp(now, v, by.id)
	}
}

func (s *System) getUp(now time.Time, v *fighter, by fray.ID) {
	v.downing = downing{deafUntil: now.Add(s.cfg.DeathWait)}
	v.health, v.trades = s.cfg.Downed.ReviveHealth, false
	s.events.Push(Event{Kind: EventRevived, Revive: Revive{Reviver: by, Victim: v.id}})
}
