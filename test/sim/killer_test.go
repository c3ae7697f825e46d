package sim_test

import (
	"math"
	"slices"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/combat"
	"github.com/fray/fray/spawn"
	"github.com/fray/fray/world"
)

// life is the model of one life: all that can decide its killer.
type life struct {
	number           fray.Life // 0 before a player's first spawn
	health           float32
	hits             []world.Hit // that took something
	stabbed, wrecked record
	fell             time.Time // at the lethal hit
	dead             bool
}

// record is a pending stealth kill or a vehicle killer record.
type record struct {
	author fray.ID
	weapon fray.Weapon
	at     time.Time
}

func (l *life) alive() bool { return l.number > 0 && !l.dead && l.fell.IsZero() }

func (l *life) last() (hit world.Hit) {
	if len(l.hits) > 0 {
		hit = l.hits[len(l.hits)-1]
	}
	return hit
}

func nearlyEqual(a, b float32) bool { return math.Abs(float64(a-b)) < 0.01 }

func (m *model) hit(h world.Hit) {
	victim := m.get(h.Victim)
	m.expect(victim.alive(), "only the living are hit")
	m.expect(h.Attacker != h.Victim && (h.Amount() > 0) != h.Blocked, "a hit is another's, and takes something unless it is blocked")
	if h.Part != fray.NoPart { // the host's own damage names none
		m.clientsHit(h, victim)
	}
	if h.Blocked {
		return
	}
	victim.hits = append(victim.hits, h)
	victim.health = max(victim.health-h.Health, 0)
	m.expect(h.Lethal == (victim.health == 0) || victim.health < 0.01 && victim.health > 0, "a hit is lethal if it takes the last health")
	if h.Lethal {
		victim.fell = h.At
	}
}

// clientsHit checks a hit that a client told of.
func (m *model) clientsHit(h world.Hit, victim *character) {
	s := m.s
	if !s.reported || victim.bot == nil {
		s.counts["claimed hit"]++
		return
	}
	s.counts["reported hit"]++
	reports := &victim.bot.reports
	i := slices.IndexFunc(*reports, func(r report) bool { return r.Amount == h.Amount() })
	if i < 0 {
		m.expect(false, "a hit on a player is a report of his, once and in order")
		return
	}
	r := (*reports)[i]
	*reports = (*reports)[i+1:]
	m.expect(r.life == victim.number, "a report counts only in the life in which it was made")
	m.expect(r.Attacker == h.Attacker && r.Weapon == h.Weapon && r.Part == h.Part, "a hit is as it was reported")
	if !h.Attacker.IsZero() {
		attacker, lasts := m.get(h.Attacker), 1500*time.Millisecond
		if h.Weapon == combat.Grenade {
			lasts = 5 * time.Second
		}
		lasts += s.stalledSince(s.w.Uptime() - catchUp)
		m.expect(h.At.Sub(attacker.shots[h.Weapon]) <= lasts+2*time.Second, "a reported hit has a cause")
		m.expect(s.worldCfg.Combat.FriendlyFire || !allied(attacker, victim) || h.At.Sub(attacker.joined) < 7*time.Second || h.At.Sub(victim.joined) < 7*time.Second, "teammates do not hurt each other")
	}
}

func allied(a, b *character) bool { return a.team != 0 && a.team == b.team }

func (m *model) death(d world.Death) {
	victim := m.get(d.Victim)
	m.expect(victim.number > 0 && !victim.dead, "a life ends once")
	m.expect(victim.free(), "a carry and a knock-out end before the death")
	m.expect(victim.doomed || !victim.fell.IsZero() || (m.s.reported && victim.bot != nil), "a death has a cause")
	want, suspect := m.verdict(victim)
	if d.Credit != want.Credit || d.Killer != want.Killer || d.Weapon != want.Weapon || d.Part != want.Part || d.Last != want.Last {
		m.s.failf("the death is %+v, want %+v", d, want)
	}
	m.checkAssists(victim, d)
	victim.dead, victim.health, victim.touched = true, 0, true

	m.s.counts["killer by "+d.Credit.String()]++
	switch {
	case suspect == d.Killer:
	case m.all[suspect].gone:
		m.s.counts["killer had left"]++
	default:
		m.s.counts["killer was a teammate"]++
	}
}

// verdict decides a death by the rules. suspect is the killer before he is checked.
func (m *model) verdict(victim *character) (d world.Death, suspect fray.ID) {
	pending := func(r record) bool { return m.s.w.Now().Sub(r.at) <= 5*time.Second }
	switch last := victim.last(); {
	case victim.doomed && victim.fell.IsZero():
		d = world.Death{Credit: combat.ByHost, Weapon: fray.NoWeapon}
	case pending(victim.stabbed):
		d, suspect = world.Death{Credit: combat.ByStealth, Weapon: victim.stabbed.weapon}, victim.stabbed.author
	case pending(victim.wrecked):
		d, suspect = world.Death{Credit: combat.ByVehicle, Weapon: victim.wrecked.weapon}, victim.wrecked.author
	case len(victim.hits) > 0 && m.recent(last):
		d, suspect = world.Death{Credit: combat.ByLastDamage, Weapon: last.Weapon, Part: last.Part}, last.Attacker
	default:
		d = world.Death{Credit: combat.ByPose, Weapon: poseWeapon}
	}
	if m.creditable(suspect, victim) {
		d.Killer = suspect
	}
	d.Last = combat.Hit(victim.last())
	return d, suspect
}

func (m *model) recent(h world.Hit) bool {
	limit := m.s.worldCfg.Combat.MaxDamageAge
	return limit == 0 || m.s.w.Now().Sub(h.At) <= limit
}

func (m *model) creditable(id fray.ID, victim *character) bool {
	if c := m.all[id]; id.IsZero() || (c != nil && c.gone) {
		return false
	}
	return !allied(m.get(id), victim)
}

func (m *model) checkAssists(victim *character, d world.Death) {
	amounts, want := map[fray.ID]float32{}, map[fray.ID]float32{}
	for _, h := range victim.hits {
		amounts[h.Attacker] += h.Amount()
		if h.Attacker != d.Killer && m.recent(h) && m.creditable(h.Attacker, victim) {
			want[h.Attacker] = amounts[h.Attacker]
		}
	}
	m.s.counts["assist"] += len(want)
	wrong := func(a combat.Assist) bool { return !nearlyEqual(a.Amount, want[a.Attacker]) }
	if len(d.Assists) != len(want) || slices.ContainsFunc(d.Assists, wrong) {
		m.s.failf("the assists are %v, want %v", d.Assists, want)
	}
}

// checkLife returns the rule that the state of someone in the world breaks, if any.
func (c *character) checkLife(s *sim, actual *world.Character) (broken string) {
	last, _ := s.w.Combat.LastDamage(c.id)
	switch {
	case actual.Life != c.number || (actual.Phase == spawn.Dead) != c.dead:
		return "the events tell of every spawn and death"
	case !nearlyEqual(actual.Health, c.health):
		return "health is what the hits have left"
	case last != combat.Hit(c.last()):
		return "the last damage is the last hit of this life"
	case !c.dead && !c.fell.IsZero() && s.w.Now().Sub(c.fell) > time.Second:
		return "a death comes within a second of the lethal hit"
	}
	return ""
}
