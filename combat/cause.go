package combat

import (
	"slices"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/internal/refuse"
)

const (
	maxShots       = 128 // unspent ones of an attacker; the oldest makes way
	maxFormerTeams = 8
)

// cause is what a shot and an area have in common.
type cause struct {
	weapon *Weapon
	place  fray.Place
	team   fray.Team // its author's, when it was made
	serial uint64    // rises with each cause in the system
	until  time.Time
}

// shot is a use that can still hurt someone.
type shot struct {
	cause
	left int // hits
	// It was made between these times: before it arrived if an outage held it up,
	// or if it stands for an older one that it may have overtaken.
	earliest, arrived time.Time
	heldUp            bool
}

// strike is a hit by a shot that can pass through several victims.
type strike struct {
	shot   uint64 // its serial
	victim *fighter
}

// formerTeam is a team that someone was on up to the cause with a serial.
type formerTeam struct {
	team   fray.Team
	serial uint64
}

// fillCause fills in a cause where it is kept, which spares every shot two copies.
func (s *System) fillCause(c *cause, author *fighter, w *Weapon, at *fray.Place, until time.Time) {
	s.causes++
	c.weapon, c.place, c.team, c.serial, c.until = w, *at, author.Team, s.causes, until
}

// keepShot records a use, and returns its index.
func (s *System) keepShot(now time.Time, a *fighter, w *Weapon, outage time.Duration) int {
	if len(a.shots) > 0 {
		// One that has run out is kept for as long as an outage may hold up its hit.
		faded := now.Add(-s.cfg.MaxOutage)
		for i := len(a.shots) - 1; i >= 0; i-- {
			if faded.After(a.shots[i].until) || (i == 0 && len(a.shots) == maxShots) {
				a.dropShot(i)
			}
		}
	}
	until := now.Add(s.cfg.ShotLifetime)
	if w.flies() {
		until = until.Add(w.longestFlight(w.Range + s.cfg.Slack))
	}
	a.shots = append(a.shots, shot{})
	sh := &a.shots[len(a.shots)-1]
	s.fillCause(&sh.cause, a, w, &a.Place, until)
	sh.left, sh.earliest, sh.arrived, sh.heldUp = w.hitsPerUse(), sentAt(now, outage), now, outage > 0
	return len(a.shots) - 1
}

// nextShot returns the index, from start on, of a shot with w that was live at
// sent and has a hit left for victim, or -1.
func (f *fighter) nextShot(sent time.Time, start int, w *Weapon, victim *fighter) int {
	for i := start; i < len(f.shots); i++ {
		if f.canSpend(&f.shots[i], sent, w, victim) {
			return i
		}
	}
	return -1
}

func (f *fighter) canSpend(sh *shot, sent time.Time, w *Weapon, victim *fighter) bool {
	return sh.weapon == w && sh.place.Meets(victim.Place) && !sent.After(sh.until) && f.canStrike(sh, victim)
}

// canStrike reports whether some pellet of sh has yet to pass through victim.
func (f *fighter) canStrike(sh *shot, victim *fighter) bool {
	if sh.weapon.Victims <= 1 {
		return true
	}
	left := max(sh.weapon.Pellets, 1)
	for _, st := range f.strikes {
		if st == (strike{sh.serial, victim}) {
			left--
		}
	}
	return left > 0
}

// spendShot uses one of a shot's hits on victim.
func (f *fighter) spendShot(i int, victim *fighter) {
	sh := &f.shots[i]
	if sh.left--; sh.left == 0 {
		f.dropShot(i)
	} else if sh.weapon.Victims > 1 {
		f.strikes = append(f.strikes, strike{sh.serial, victim})
	}
}

func (f *fighter) dropShot(i int) {
	if sh := &f.shots[i]; sh.weapon.Victims > 1 {
		f.strikes = slices.DeleteFunc(f.strikes, func(st strike) bool { return st.shot == sh.serial })
	}
	f.shots = slices.Delete(f.shots, i, i+1)
}

// ChangingTeam tells the system that the host is about to change a character's
// team. What is in the air then is judged by the team that they were on when it
// was fired. Without this call that still holds for the attacker's team, but not
// for the victim's.
func (s *System) ChangingTeam(id fray.ID) {
	if s.causes == 0 {
		return
	}
	f, ok := s.look(id)
	if !ok {
		return
	}
	if n := len(f.teams); n > 0 && f.teams[n-1].serial == s.causes {
		return // nothing was fired while they were on this one
	}
	if len(f.teams) == maxFormerTeams {
		f.teams = slices.Delete(f.teams, 0, 1)
	}
	f.teams = append(f.teams, formerTeam{f.Team, s.causes})
}

// spares reports whether victim was on the side of c when it was made.
func (s *System) spares(c *cause, victim *fighter) bool {
	if s.cfg.FriendlyFire {
		return false
	}
	for _, former := range victim.teams {
		if former.serial >= c.serial {
			return c.team.Allied(former.team)
		}
	}
	return c.team.Allied(victim.Team)
}

func (s *System) allied(a, v *fighter) bool { return !s.cfg.FriendlyFire && a.Team.Allied(v.Team) }

// checkOpposed refuses an attacker who has nothing that could hurt v. A teammate
// may have fired before they were on one team.
func (s *System) checkOpposed(sent time.Time, a, v *fighter) error {
	if !a.Place.Meets(v.Place) {
		return errElsewhere()
	}
	if !s.allied(a, v) {
		return nil
	}
	hostile := func(c *cause) bool { return !sent.After(c.until) && !s.spares(c, v) }
	for i := range a.shots {
		if hostile(&a.shots[i].cause) {
			return nil
		}
	}
	for i := range s.areas {
		if s.areas[i].author == a && hostile(&s.areas[i].cause) {
			return nil
		}
	}
	return errTeammate()
}

// miss says why a cause does not account for a hit. The zero value is no miss.
// Unlike an error it allocates nothing, as the next cause may still fit.
type miss struct {
	reason     fray.Reason
	got, limit float32
}

func (m miss) none() bool { return m.reason == "" }

func (m miss) err() error {
	switch m.reason {
	case fray.ErrTooFar:
		return refuse.Over(m.reason, m.got, m.limit, "Out of range (%.1f m; %v m at most).", m.got, m.limit)
	case ErrTooSoon:
		return refuse.Over(m.reason, m.got, m.limit, "It cannot have landed yet (%.2f s; %.2f s at least).", m.got, m.limit)
	case ErrNoSight:
		return refuse.Because(m.reason, "Something is in the way.")
	case ErrTeammate:
		return errTeammate()
	}
	return nil
}

func (s *System) inRange(dist, reach float32) miss {
	if most := reach + s.cfg.Slack; !(dist <= most) { // NaN fails
		return miss{fray.ErrTooFar, dist, most}
	}
	return miss{}
}

func (s *System) inReach(from *fray.Place, to fray.Vec3, reach float32) miss {
	m := s.inRange(from.Pos.Dist(to), reach)
	if m.none() && s.cfg.Sight != nil && !s.cfg.Sight(*from, to) {
		m.reason = ErrNoSight
	}
	return m
}

// inTime misses if a claim comes sooner after its use than the flight takes. The
// use may have been held up on its way, so the two get the allowance for bunching.
func (s *System) inTime(elapsed, flight time.Duration) miss {
	if least := flight - s.cfg.ShotBurst; elapsed < least {
		return miss{ErrTooSoon, float32(elapsed.Seconds()), float32(least.Seconds())}
	}
	return miss{}
}

// outage brings the host's word on an outage within the limit, and adds the host's own stall.
func (s *System) outage(d time.Duration) time.Duration {
	return min(max(d, 0), s.cfg.MaxOutage) + s.stall.Late(s.ticked)
}

// sentAt is the earliest at which something that arrives now was sent. Nearly
// always there was no outage, and time.Time.Add is too slow to call for nothing.
func sentAt(now time.Time, outage time.Duration) time.Time {
	if outage == 0 {
		return now
	}
	return now.Add(-outage)
}

func errElsewhere() error {
	return refuse.Because(fray.ErrElsewhere, "The two are in different interiors or worlds.")
}

func errTeammate() error { return refuse.Because(ErrTeammate, "Teammates cannot hurt each other.") }

func errNoCause(w *Weapon) error {
	return refuse.Because(ErrNoCause, "No use of %s accounts for that hit.", w.label())
}
