package combat

import (
	"cmp"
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
}

// record is a pending stealth kill or a vehicle killer record.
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
	v, err := s.unburied(victim)
	if err != nil {
		return err
	}
	if author == victim {
		return errSelf()
	}
	a, ok := s.look(author)
	if !ok {
		return errAttackerGone()
	}
	if err := s.weapons.checkOptional(weapon); err != nil {
		return err
	}
	v.wrecked = record{author: a, weapon: weapon, until: now.Add(s.cfg.VehicleLifetime)}
	return nil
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

// die ends a life and decides the killer. pose is the weapon in the victim's
// own hands, which stands in when nothing has hurt him.
func (s *System) die(now time.Time, f *fighter, pose fray.Weapon) {
	s.refresh(f)
	var d Death
	switch {
	case f.stabbed.pending(now):
		d = Death{Credit: ByStealth, Killer: s.credited(f, f.stabbed.author), Weapon: f.stabbed.weapon}
	case f.wrecked.pending(now):
		d = Death{Credit: ByVehicle, Killer: s.credited(f, f.wrecked.author), Weapon: f.wrecked.weapon}
	case f.last.Lethal || (!f.last.Victim.IsZero() && s.recent(now, f.last.At)):
		d = Death{Credit: ByLastDamage, Killer: s.credited(f, f.lastBy), Weapon: f.last.Weapon, Part: f.last.Part}
	default:
		d = Death{Credit: ByPose, Weapon: pose}
	}
	s.bury(now, f, d)
}

func (r *record) pending(now time.Time) bool { return r.author != nil && !now.After(r.until) }

func (s *System) bury(now time.Time, victim *fighter, d Death) {
	victim.health, victim.dead, victim.dyingUntil, victim.ailments = 0, true, time.Time{}, nil
	if victim.Leaving {
		return // he left before his death was due
	}
	d.Victim, d.Last, d.Assists = victim.id, victim.last, s.assists(now, victim, d.Killer)
	e := s.events.Extend()
	e.Kind, e.Death = EventDeath, d
}

func errSelf() error {
	return refuse.Because(fray.ErrSelf, "The attacker and the victim are the same.")
}

func errAttackerGone() error { return refuse.Because(ErrAttackerGone, "The attacker is gone.") }
