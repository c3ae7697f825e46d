package combat

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/internal/refuse"
)

// maxShares is how many attackers a life remembers; the least recent makes way.
const maxShares = 32

// blame is all that can decide a life's killer.
type blame struct {
	last             Hit
	lastBy           *fighter // nil: nobody
	shares           []share
	stabbed, wrecked record
	blamed           record // for damage with no attacker
}

// record is a pending stealth kill, a vehicle killer record or a blame.
type record struct {
	author *fighter
	weapon fray.Weapon
	until  time.Time
}

type share struct {
	by     *fighter
	amount float32
	at     time.Time
}

// note makes hit the last damage.
func (b *blame) note(hit *Hit, by *fighter) {
	b.last, b.lastBy = *hit, by
	if by == nil {
		return
	}
	amount := hit.Health + hit.Armour
	for i := range b.shares {
		if sh := &b.shares[i]; sh.by == by {
			sh.amount, sh.at = sh.amount+amount, hit.At
			return
		}
	}
	if len(b.shares) == maxShares {
		oldest := slices.MinFunc(b.shares, func(x, y share) int { return x.at.Compare(y.at) })
		b.shares = slices.DeleteFunc(b.shares, func(sh share) bool { return sh.by == oldest.by })
	}
	b.shares = append(b.shares, share{by: by, amount: amount, at: hit.At})
}

// SetVehicleKiller records that author destroyed, with a weapon, the vehicle
// that victim is in. If victim dies within Config.VehicleLifetime, of whatever
// damage, the kill is the author's.
func (s *System) SetVehicleKiller(now time.Time, victim, author fray.ID, weapon fray.Weapon) error {
	v, a, err := s.creditParties(victim, author)
	if err = cmp.Or(err, s.weapons.checkOptional(weapon)); err == nil {
		v.wrecked = record{author: a, weapon: weapon, until: now.Add(s.cfg.VehicleLifetime)}
	}
	return err
}

// Blame makes author the attacker of all damage to victim that has none, such as
// a fall or a zone's, for as long as lasts or, if that is 0, for the life. Use it
// when one pushes or knocks down the other. A later blame replaces it, and
// blaming nobody ends it.
func (s *System) Blame(now time.Time, victim, author fray.ID, lasts time.Duration) error {
	var a *fighter
	v, err := s.unburied(victim)
	if !author.IsZero() {
		v, a, err = s.creditParties(victim, author)
	}
	if err = cmp.Or(err, refuse.UnlessDuration("duration", lasts)); err == nil {
		v.blamed = record{author: a, until: now.Add(cmp.Or(lasts, math.MaxInt64))}
	}
	return err
}

// blamedFor returns who answers for damage to victim that has no attacker, or nil.
func (s *System) blamedFor(victim *fighter) *fighter {
	if !victim.blamed.pending(s.ticked) {
		return nil
	}
	return s.stillHere(victim.blamed.author)
}

// creditParties finds someone who has yet to die, and another to credit for it.
func (s *System) creditParties(victim, author fray.ID) (v, a *fighter, err error) {
	if v, err = s.unburied(victim); err != nil {
		return nil, nil, err
	}
	if author == victim {
		return nil, nil, errSelf()
	}
	a, ok := s.look(author)
	if !ok {
		return nil, nil, errAttackerGone()
	}
	return v, a, nil
}

// LastDamage returns the last damage of a character's present life. It stands
// through his death, until Respawned or Forget.
func (s *System) LastDamage(id fray.ID) (Hit, bool) {
	if f := s.fighters.Get(id); f != nil && !f.last.Victim.IsZero() {
		return f.last, true
	}
	return Hit{}, false
}

// Attackers lists those who hurt a character in this life and could be credited
// for it now, most damage first. It answers for someone who is leaving, too.
// A life remembers its 32 latest attackers.
func (s *System) Attackers(now time.Time, id fray.ID) []Assist {
	f := s.fighters.Get(id)
	if f == nil {
		return nil
	}
	s.refresh(f)
	return s.assists(now, f, fray.ID{})
}

func (s *System) assists(now time.Time, victim *fighter, killer fray.ID) []Assist {
	var list []Assist
	for _, sh := range victim.shares {
		if sh.by.id != killer && s.recent(now, sh.at) && !s.credited(victim, sh.by).IsZero() {
			list = append(list, Assist{Attacker: sh.by.id, Amount: sh.amount})
		}
	}
	slices.SortStableFunc(list, func(a, b Assist) int { return cmp.Compare(b.Amount, a.Amount) })
	return list
}

func (s *System) recent(now, at time.Time) bool {
	return s.cfg.MaxDamageAge == 0 || now.Sub(at) <= s.cfg.MaxDamageAge
}

// credited returns the ID of by, or nobody if he has left or joined the victim's team.
func (s *System) credited(victim *fighter, by *fighter) fray.ID {
	if by == nil || by.forgotten {
		return fray.ID{}
	}
	if s.refresh(by); by.Leaving || by.Team.Allied(victim.Team) {
		return fray.ID{}
	}
	return by.id
}

// verdict is who felled someone and how, before the killer is checked.
type verdict struct {
	credit Credit
	author *fighter // nil: nobody
	weapon fray.Weapon
	part   fray.BodyPart
}

// decide finds what has felled f. pose is the weapon in the victim's own hands,
// which stands in when nothing has hurt them.
func (s *System) decide(now time.Time, f *fighter, pose fray.Weapon) verdict {
	switch {
	case f.stabbed.pending(now):
		return verdict{credit: ByStealth, author: f.stabbed.author, weapon: f.stabbed.weapon}
	case f.wrecked.pending(now):
		return verdict{credit: ByVehicle, author: f.wrecked.author, weapon: f.wrecked.weapon}
	case f.fallen() || (!f.last.Victim.IsZero() && s.recent(now, f.last.At)):
		return verdict{credit: ByLastDamage, author: f.lastBy, weapon: f.last.Weapon, part: f.last.Part}
	}
	return verdict{credit: ByPose, weapon: pose}
}

// doomed reports whether a record waits to decide the killer.
func (b *blame) doomed(now time.Time) bool { return b.stabbed.pending(now) || b.wrecked.pending(now) }

// die ends a life and decides the killer. pose is as for decide.
func (s *System) die(now time.Time, f *fighter, pose fray.Weapon) {
	s.refresh(f)
	end := s.decide(now, f, pose)
	if !f.down {
		s.bury(now, f, end, nil)
		return
	}
	var finisher *fighter
	if f.fallen() || f.doomed(now) {
		finisher = s.stillHere(end.author)
	}
	// The finisher gets the kill only if whoever downed the victim cannot.
	if finisher == nil || !s.credited(f, f.downedBy.author).IsZero() {
		end = f.downedBy
		end.credit = ByDowning
	}
	s.bury(now, f, end, finisher)
}

func (r *record) pending(now time.Time) bool { return r.author != nil && !now.After(r.until) }

func (s *System) bury(now time.Time, victim *fighter, v verdict, finisher *fighter) {
	s.endRevive(victim, ReviveDied)
	victim.health, victim.dead, victim.down, victim.dyingUntil, victim.ailments = 0, true, false, time.Time{}, nil
	if victim.Leaving {
		return // he left before his death was due
	}
	d := Death{Victim: victim.id, Killer: s.credited(victim, v.author), Weapon: v.weapon, Part: v.part, Credit: v.credit, Last: victim.last}
	d.Assists = s.assists(now, victim, d.Killer)
	if finisher != nil {
		d.Finisher = finisher.id
	}
	e := s.events.Extend()
	e.Kind, e.Death = EventDeath, d
}

func errSelf() error {
	return refuse.Because(fray.ErrSelf, "The attacker and the victim are the same.")
}

func errAttackerGone() error { return refuse.Because(ErrAttackerGone, "The attacker is gone.") }
