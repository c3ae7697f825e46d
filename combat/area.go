package combat

import (
	"cmp"
	"slices"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/internal/refuse"
)

// Limits on areas.
const (
	maxAreas       = 16_384
	maxAreaVictims = 1024
)

// Area is a cause that can hurt everyone around a place, such as an explosion
// or a fire. It hurts nobody by itself: it is what makes a report or a claim
// true. A fire can hurt a victim again and again, anything else once.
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
	who *fighter
	at  time.Time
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
	if a.Lifetime < 0 {
		return refuse.Because(fray.ErrBadValue, "The lifetime cannot be negative (%v).", a.Lifetime)
	}
	a.Place, err = s.cfg.Bounds.Check(a.Place)
	if err = cmp.Or(err, refuse.UnlessAmount("radius", a.Radius), s.checkAreaRoom(now)); err != nil {
		return err
	}
	s.addArea(now, author.fighter, w, a)
	s.retryWaiting(now)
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
	author *fighter
	victim party
	named  *Weapon
	dist   func(centre fray.Vec3) float32
	again  time.Duration // how soon a fire may hurt him again
}

// findArea returns the first area that fits q. Failing that it says why the
// last near miss does not, or returns neither. A victim knows that he was blown
// up but not by what, so the weapon that he names need only be of the area's class.
func (s *System) findArea(now time.Time, q areaQuery) (*area, error) {
	var miss error
	for i := range s.areas {
		a := &s.areas[i]
		fits := a.weapon == q.named || (a.weapon.Class == q.named.Class && q.named.Class.ambient() && q.named.Radius == 0)
		if a.author != q.author || !fits || now.After(a.until) || !a.place.Meets(q.victim.Place) {
			continue
		}
		if !a.canHurt(now, q.victim.fighter, q.again) {
			continue
		}
		if miss = s.checkRange(q.dist(a.place.Pos), a.radius); miss == nil {
			return a, nil
		}
	}
	return nil, miss
}

func (a *area) victim(f *fighter) int {
	return slices.IndexFunc(a.hurt, func(v areaVictim) bool { return v.who == f })
}

func (a *area) canHurt(now time.Time, f *fighter, again time.Duration) bool {
	i := a.victim(f)
	if i < 0 {
		return len(a.hurt) < maxAreaVictims
	}
	return a.weapon.Class == ClassFire && now.Sub(a.hurt[i].at) >= again
}

func (a *area) mark(now time.Time, f *fighter) {
	if i := a.victim(f); i >= 0 {
		a.hurt[i].at = now
		return
	}
	a.hurt = append(a.hurt, areaVictim{f, now})
}
