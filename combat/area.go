package combat

import (
	"cmp"
	"slices"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/internal/pace"
	"github.com/fray/fray/internal/refuse"
)

// Limits on areas.
const (
	maxAreas       = 16_384
	maxAreaVictims = 1024
	maxSpareLists  = 64
)

// Area is a cause that can hurt everyone around a place, such as an explosion
// or a fire. It hurts nobody by itself: it is what makes a report or a claim
// true. A fire can hurt a victim again and again (by claims, once a second),
// anything else once. One area hurts at most 1,024 characters.
type Area struct {
	Author   fray.ID
	Weapon   fray.Weapon // the one to credit, such as the grenade
	Place    fray.Place
	Radius   float32       // 0: the weapon's
	Lifetime time.Duration // 0: the weapon's
}

type area struct {
	cause
	author *fighter
	radius float32
	// It starts a flight after it was thrown, at the earliest.
	thrown time.Time
	flight time.Duration
	hurt   []areaVictim
}

type areaVictim struct {
	who   *fighter
	burns pace.Limiter
}

// AddArea records an area that the host knows of, such as a barrel that
// someone shot. At most 16,384 exist at a time.
func (s *System) AddArea(now time.Time, a Area) error {
	author, ok := s.look(a.Author)
	if !ok {
		return errAttackerGone()
	}
	w, err := s.weapons.find(a.Weapon)
	if err != nil {
		return err
	}
	if a.Radius == 0 && w.Radius == 0 {
		return refuse.Because(fray.ErrBadValue, "An area of %s needs a radius.", w.label())
	}
	if err := refuse.UnlessDuration("lifetime", a.Lifetime); err != nil {
		return err
	}
	a.Place, err = s.cfg.Bounds.Check(a.Place)
	if err = cmp.Or(err, refuse.UnlessAmount("radius", a.Radius), s.checkAreaRoom(now)); err != nil {
		return err
	}
	s.addArea(now, author, w, a).thrown = now
	s.retryWaiting(now, author)
	return nil
}

func (s *System) checkAreaRoom(now time.Time) error {
	if len(s.areas) == maxAreas {
		s.fadeAreas(now)
	}
	if len(s.areas) == maxAreas {
		return refuse.Over(fray.ErrFull, maxAreas+1, maxAreas, "There are too many explosions and fires.")
	}
	return s.events.CheckRoom()
}

// addArea adds an area whose lifetime starts at a given time.
func (s *System) addArea(starts time.Time, author *fighter, w *Weapon, a Area) *area {
	until := starts.Add(cmp.Or(a.Lifetime, w.Lifetime, s.cfg.ShotLifetime))
	added := area{author: author, radius: cmp.Or(a.Radius, w.Radius)}
	s.fillCause(&added.cause, author, w, &a.Place, until)
	if n := len(s.spare); n > 0 {
		added.hurt, s.spare = s.spare[n-1], s.spare[:n-1]
	}
	s.areas = append(s.areas, added)
	return &s.areas[len(s.areas)-1]
}

// throw adds the area of a use.
func (s *System) throw(now time.Time, author *fighter, w *Weapon, aim fray.Vec3, outage time.Duration) {
	at, dist := author.Place, author.Place.Pos.Dist(aim)
	at.Pos = aim
	a := s.addArea(now.Add(w.longestFlight(dist)), author, w, Area{Place: at})
	a.thrown, a.flight = now.Add(-outage), w.longestFlight(dist-s.cfg.Slack)
}

// fadeAreas drops the areas that were over by a given time.
func (s *System) fadeAreas(by time.Time) {
	s.areas = slices.DeleteFunc(s.areas, func(a area) bool {
		faded := by.After(a.until) || a.author.forgotten
		if faded && a.hurt != nil && len(s.spare) < maxSpareLists {
			clear(a.hurt)
			s.spare = append(s.spare, a.hurt[:0])
		}
		return faded
	})
}

// areaQuery asks for an area of an author that can hurt a victim.
type areaQuery struct {
	author *fighter
	victim *fighter
	named  *Weapon
	outage time.Duration
	paced  bool // whether a fire is held to one hit a second
}

// findArea returns the first area that answers q and fits. Failing that it says
// why the last near miss does not, or returns neither.
func (s *System) findArea(now time.Time, q *areaQuery, fits func(*area) miss) (found *area, last miss) {
	sent := now.Add(-q.outage)
	for i := range s.areas {
		a := &s.areas[i]
		switch {
		case a.author != q.author || !a.goesBy(q.named) || sent.After(a.until) || !a.place.Meets(q.victim.Place):
		case !s.canHurt(now, a, q):
		case s.spares(&a.cause, q.victim):
			last = miss{reason: ErrTeammate}
		default:
			if last = fits(a); last.none() {
				return a, last
			}
		}
	}
	return nil, last
}

// goesBy reports whether named can mean a. A victim knows that he was blown up
// or burnt but not by what, so he may name just the kind of damage.
func (a *area) goesBy(named *Weapon) bool {
	return a.weapon == named || (a.weapon.Class == named.Class && named.Class.spreads() && named.Radius == 0)
}

func (a *area) victim(f *fighter) int {
	return slices.IndexFunc(a.hurt, func(v areaVictim) bool { return v.who == f })
}

func (s *System) canHurt(now time.Time, a *area, q *areaQuery) bool {
	i := a.victim(q.victim)
	if i < 0 {
		return len(a.hurt) < maxAreaVictims
	}
	trial := a.hurt[i].burns
	return a.weapon.Class == ClassFire && (!q.paced || s.burn(now, &trial, q.outage))
}

// spendArea notes that a has hurt f.
func (s *System) spendArea(now time.Time, a *area, f *fighter, outage time.Duration) {
	i := a.victim(f)
	if i < 0 {
		i, a.hurt = len(a.hurt), append(a.hurt, areaVictim{who: f})
	}
	s.burn(now, &a.hurt[i].burns, outage)
}

// burn counts a hit by a fire, unless it comes too soon after the one before.
func (s *System) burn(now time.Time, burns *pace.Limiter, outage time.Duration) bool {
	return burns.Allow(now.Add(-outage), time.Second, s.cfg.ShotBurst+outage)
}
