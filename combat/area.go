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
	author *fighter
	weapon *Weapon
	place  fray.Place
	radius float32
	until  time.Time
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
		return refuse.Because(fray.ErrBadValue, "An area of %s needs a radius.", w.Name)
	}
	if err := refuse.UnlessDuration("lifetime", a.Lifetime); err != nil {
		return err
	}
	a.Place, err = s.cfg.Bounds.Check(a.Place)
	if err = cmp.Or(err, refuse.UnlessAmount("radius", a.Radius), s.checkAreaRoom(now)); err != nil {
		return err
	}
	s.addArea(now, author, w, a)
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

func (s *System) addArea(now time.Time, author *fighter, w *Weapon, a Area) {
	s.areas = append(s.areas, area{
		author: author,
		weapon: w,
		place:  a.Place,
		radius: cmp.Or(a.Radius, w.Radius),
		until:  now.Add(cmp.Or(a.Lifetime, w.Lifetime, s.cfg.ShotLifetime)),
	})
}

func (s *System) fadeAreas(now time.Time) {
	s.areas = slices.DeleteFunc(s.areas, func(a area) bool { return now.After(a.until) || a.author.forgotten })
}

// areaQuery asks for an area of an author that can hurt a victim.
type areaQuery struct {
	author  *fighter
	victim  *fighter
	named   *Weapon
	reaches func(centre fray.Place, radius float32) error
	paced   bool // whether a fire is held to one hit a second
}

// findArea returns the first area that fits q. Failing that it says why the
// last near miss does not, or returns neither.
func (s *System) findArea(now time.Time, q areaQuery) (*area, error) {
	var miss error
	for i := range s.areas {
		a := &s.areas[i]
		if a.author != q.author || !a.goesBy(q.named) || now.After(a.until) || !a.place.Meets(q.victim.Place) {
			continue
		}
		if !s.canHurt(now, a, &q) {
			continue
		}
		if miss = q.reaches(a.place, a.radius); miss == nil {
			return a, nil
		}
	}
	return nil, miss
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
	return a.weapon.Class == ClassFire && (!q.paced || trial.Allow(now, time.Second, s.cfg.ShotBurst))
}

// spendArea notes that a has hurt f.
func (s *System) spendArea(now time.Time, a *area, f *fighter) {
	i := a.victim(f)
	if i < 0 {
		i, a.hurt = len(a.hurt), append(a.hurt, areaVictim{who: f})
	}
	a.hurt[i].burns.Allow(now, time.Second, s.cfg.ShotBurst)
}
