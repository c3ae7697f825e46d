package sim_test

import (
	"fmt"
	"slices"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/combat"
)

// fighter is the model of one in a shootout.
type fighter struct {
	index     int
	id        fray.ID
	team      fray.Team
	path      []float32 // where they were at each beat
	stride    float32
	favourite *combat.Weapon

	uses    []*use
	spent   [8]int                        // rounds, by weapon
	due     map[fray.Weapon]time.Duration // the next use of each, at its rate
	drawn   *combat.Weapon
	drawnAt time.Duration

	blamed   fray.ID
	blamedAt time.Duration
}

func (f *fighter) at(ago time.Duration) float32 { return f.path[len(f.path)-1-int(ago/beat)] }

// use is an accepted use of a weapon.
type use struct {
	weapon            *combat.Weapon
	from              float32 // for a bomb, where it lands
	earliest, arrived time.Duration
	heldUp            bool
	spares            [fighterCount]bool // the teammates of that moment
	hits              [fighterCount]int
}

// attack is the terms of a shot, a claim or a report.
type attack struct {
	by, on        *fighter
	weapon        *combat.Weapon
	delay, outage time.Duration
}

func (a attack) String() string {
	return fmt.Sprintf("of %v on %v with %s (delay %v, outage %v)", a.by.id, a.on.id, a.weapon.Name, a.delay, a.outage)
}

// late is the part of the outage that counts.
func (a attack) late() time.Duration { return min(a.outage, outageBound) }

func gap(a, b float32) float32 { return max(a-b, b-a) }

func flightOver(w *combat.Weapon, metres float32) time.Duration {
	if w.Speed == 0 {
		return w.Flight
	}
	return time.Duration(float64(metres/w.Speed) * float64(time.Second))
}

func damageOf(w *combat.Weapon, distance float32, part fray.BodyPart) float32 {
	amount := w.Damage
	if f := w.Falloff; f.End > 0 {
		beyond := min(max(distance, f.Start), f.End) - f.Start
		amount -= w.Damage * (1 - f.Least) * beyond / (f.End - f.Start)
	}
	if w.Parts[part] > 0 {
		amount *= w.Parts[part]
	}
	return amount
}

// use records a use, or returns nil if it comes too early for its rate or for its draw.
func (s *shootout) use(act attack, aim float32) *use {
	a, w, made := act.by, act.weapon, s.now-act.late()
	drawn := max(made, a.drawnAt)
	if a.drawn != nil && a.drawn != w {
		drawn = max(made, a.drawnAt+w.Draw)
	}
	if max(drawn, a.due[w.ID]) > s.now+shotBurst {
		return nil
	}
	a.due[w.ID], a.drawn, a.drawnAt = max(made, a.due[w.ID])+w.Interval, w, drawn
	a.spent[w.ID]++

	u := &use{weapon: w, from: a.at(0), earliest: made, arrived: s.now, heldUp: made < s.now}
	if w.Radius > 0 {
		u.from = aim
	}
	for i := range s.fighters {
		u.spares[i] = a.team != 0 && a.team == s.fighters[i].team
	}
	a.uses = append(slices.DeleteFunc(a.uses, func(u *use) bool { return s.now-u.arrived > 10*time.Second }), u)
	return u
}

func (u *use) exhausted() bool {
	total := 0
	for _, n := range u.hits {
		total += n
	}
	return u.weapon.Radius == 0 && total == max(u.weapon.Pellets, 1)*max(u.weapon.Victims, 1)
}

// open reports whether u is live, and has a hit left for the victim.
func (s *shootout) open(u *use, act attack) bool {
	w, lasts := u.weapon, shotLife
	if w.Radius > 0 {
		lasts = w.Lifetime
	}
	return w == act.weapon && !u.exhausted() && u.hits[act.on.index] < max(w.Pellets, 1) &&
		s.now-act.late() <= u.arrived+flightOver(w, w.Range+slack)+lasts
}

// reach finds the victim, as the attacker saw them or last heard of them, from the first place that can.
func (a attack) reach(from ...float32) (combat.Evidence, bool) {
	rewinds, most := []time.Duration{min(a.delay, maxRewind+a.late())}, a.weapon.Range+slack
	if a.late() > rewinds[0] {
		rewinds = append(rewinds, a.late())
	}
	if a.weapon.Radius > 0 {
		most = a.weapon.Radius + slack
	}
	for _, x := range from {
		for _, rewind := range rewinds {
			if to := a.on.at(rewind); gap(x, to) <= most {
				return combat.Evidence{From: fray.Vec3{X: x}, To: fray.Vec3{X: to}, Distance: gap(x, to), Rewind: rewind}, true
			}
		}
	}
	return combat.Evidence{}, false
}

// way is where the attacker is, and has been during the outage.
func (a attack) way() (places []float32) {
	for n := range 5 {
		places = append(places, a.by.at(a.late()/4*time.Duration(n)))
	}
	return places
}

// lands reports whether a claim can be a hit of u.
func (s *shootout) lands(u *use, act attack) (combat.Evidence, bool) {
	w, from := u.weapon, []float32{u.from}
	if w.Radius == 0 && (w.Speed == 0 || u.heldUp) {
		from = append(from, act.way()...)
	}
	e, ok := act.reach(from...)
	if w.Speed > 0 || w.Radius > 0 {
		ok = ok && s.now+shotBurst >= u.earliest+flightOver(w, e.Distance-slack)
	}
	if w.Speed > 0 {
		ok = ok && s.now-act.late() <= u.arrived+flightOver(w, e.Distance+slack)+shotLife
	}
	return e, ok
}

func (s *shootout) judgeClaim(act attack) (combat.Evidence, bool) {
	a, w, spared := act.by, act.weapon, false
	for i, u := range a.uses {
		if !s.open(u, act) {
			continue
		}
		e, ok := s.lands(u, act)
		if spared = u.spares[act.on.index]; ok && !spared {
			u.hits[act.on.index]++
			if w.Speed > 0 {
				return s.overtaken(act, e, u, a.uses[i+1:]), true
			}
			return measured(act, e, a.uses[i+1:]), true
		}
	}
	// With no use that fits, the claim can be one of a weapon that needs no time.
	e, ok := act.reach(act.way()...)
	if !ok || w.Speed > 0 || w.Radius > 0 || (a.team != 0 && a.team == act.on.team) || (spared && w.Flight > 0) {
		return e, false
	}
	u := s.use(act, 0)
	if u != nil {
		u.hits[act.on.index]++
	}
	return e, u != nil
}

// overtaken lets the latest projectile that can have landed in place of spent stand for it.
func (s *shootout) overtaken(act attack, e combat.Evidence, spent *use, later []*use) combat.Evidence {
	for _, u := range slices.Backward(later) {
		if nearer, ok := s.lands(u, act); ok && s.open(u, act) && !u.spares[act.on.index] {
			u.earliest = min(u.earliest, spent.earliest)
			return nearer
		}
	}
	return e
}

// measured takes the evidence of a weapon that hits at once from its latest use, if that reaches.
func measured(act attack, e combat.Evidence, later []*use) combat.Evidence {
	for _, u := range slices.Backward(later) {
		if u.weapon != act.weapon || u.exhausted() {
			continue
		}
		if nearer, ok := act.reach(u.from); ok && flightOver(u.weapon, 1) == 0 {
			return nearer
		}
		break
	}
	return e
}

func (s *shootout) judgeReport(act attack) bool {
	most := act.weapon.Range + slack
	if act.weapon.Radius > 0 {
		most = act.weapon.Radius + slack
	}
	path := act.on.path
	lately := path[len(path)-1-int((maxRewind+act.late())/beat):]
	for _, u := range act.by.uses {
		if s.open(u, act) && !u.spares[act.on.index] && slices.ContainsFunc(lately, func(x float32) bool { return gap(x, u.from) <= most }) {
			u.hits[act.on.index]++
			return true
		}
	}
	return false
}
