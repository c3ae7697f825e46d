package combat

import (
	"cmp"
	"math"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/internal/refuse"
)

// Report is a victim's word that he was hit.
type Report struct {
	Victim fray.ID
	Life   fray.Life // the victim's
	// Seq rises with each report of a life, so that a duplicate can be told.
	// Zero skips that check.
	Seq uint32
	// Attacker is nobody for a fall, drowning, or an ownerless or
	// self-inflicted fire, blast or collision.
	Attacker fray.ID
	Weapon   fray.Weapon
	Part     fray.BodyPart
	Health   float32 // lost
	Armour   float32 // lost
	// Outage is as in [Shot], for the victim's connection.
	Outage time.Duration
}

// DeathReport is a victim's word that he has died. It never names a killer.
type DeathReport struct {
	Victim fray.ID
	Life   fray.Life
	Weapon fray.Weapon // of his last pose
}

// Report checks a report and applies it as it stands. Nil means that it was
// accepted, or that it waits for its shot; if it is refused after waiting, that
// is an [EventRefused]. Up to 128 of a victim's reports can wait.
func (s *System) Report(now time.Time, r Report) error { return s.counted(s.report(now, &r)) }

func (s *System) report(now time.Time, r *Report) error {
	v, err := s.reporter(r)
	if err != nil {
		return err
	}
	var miss error
	if len(v.held) == 0 {
		causeless, err := s.judge(now, v, r)
		if !causeless {
			v.settled = v.heard
			return err
		}
		miss = err
	}
	attacker, _ := s.look(r.Attacker)
	return s.hold(v, heldReport{report: *r, by: attacker, miss: miss, until: now.Add(s.cfg.ShotWait)})
}

// reporter finds the living victim of a fresh report.
func (s *System) reporter(r *Report) (*fighter, error) {
	v, err := s.target(r.Victim)
	switch {
	case err != nil:
		s.dismiss(r)
		return nil, err
	case r.Life != v.Life:
		return nil, errStale()
	case r.Seq != 0 && r.Seq <= v.heard:
		return nil, refuse.Because(ErrDuplicate, "That hit was reported before.")
	}
	v.heard = max(v.heard, r.Seq)
	return v, nil
}

// dismiss settles the report of someone who cannot be hurt now, as he is dead or
// has yet to arrive. Otherwise his client would go on counting the loss.
func (s *System) dismiss(r *Report) {
	v, ok := s.look(r.Victim)
	if !ok || r.Life != v.Life {
		return
	}
	if v.heard = max(v.heard, r.Seq); len(v.held) == 0 {
		v.settled = v.heard
	}
}

// judge runs the remaining checks on a report and applies it if it passes.
// causeless is set when it lacks only a cause, which may yet arrive.
func (s *System) judge(now time.Time, v *fighter, r *Report) (causeless bool, err error) {
	if err := s.checkReport(v, r); err != nil {
		return false, err
	}
	var attacker *fighter
	var weapon *Weapon
	var hit Hit
	if r.Attacker.IsZero() {
		if weapon, err = s.ambientWeapon(r.Weapon); err != nil {
			return false, err
		}
		attacker = s.blamedFor(v)
	} else {
		outage := s.outage(r.Outage)
		if attacker, err = s.opponent(sentAt(now, outage), r.Attacker, v); err != nil {
			return false, err
		}
		named, err := s.weapons.find(r.Weapon)
		if err != nil {
			return false, err
		}
		if weapon, err = s.spendCause(now, attacker, v, named, r.Health+r.Armour, outage, &hit.Evidence); err != nil {
			return weapon == nil, err
		}
	}
	hit.Victim, hit.Weapon, hit.Part, hit.Type, hit.Health, hit.Armour = r.Victim, weapon.ID, r.Part, weapon.Type, r.Health, r.Armour
	if attacker != nil {
		hit.Attacker = attacker.id
	}
	if !s.cfg.Evidence {
		hit.Evidence = Evidence{}
	}
	s.wound(now, v, attacker, &hit, r.Attacker.IsZero())
	switch {
	case !v.fallen():
	case s.canGoDown(v):
		s.goDown(now, v, fray.NoWeapon)
	default:
		v.dyingUntil = now.Add(s.cfg.DeathWait)
	}
	return false, nil
}

// checkReport runs the checks that need no attacker.
func (s *System) checkReport(v *fighter, r *Report) error {
	if r.Attacker == r.Victim {
		return errSelf()
	}
	total := r.Health + r.Armour
	if !(r.Health >= 0 && r.Armour >= 0 && total > 0 && total <= math.MaxFloat32) { // written so that NaN fails
		return refuse.Because(ErrNoLoss, "A hit must be a finite loss (health %v, armour %v).", r.Health, r.Armour)
	}
	if err := s.checkLoss(total, s.weapons.get(r.Weapon)); err != nil {
		return err
	}
	if err := checkPart(r.Part); err != nil {
		return err
	}
	return checkVulnerable(v)
}

func (s *System) checkLoss(total float32, w *Weapon) error {
	most := s.cfg.MaxLoss
	if w != nil && w.MaxLoss > 0 {
		most = min(most, w.MaxLoss)
	}
	if total > most {
		return refuse.Over(ErrTooMuch, total, most, "Too much damage (%v; %v at most).", total, most)
	}
	return nil
}

func checkPart(part fray.BodyPart) error {
	if part > fray.Head {
		return refuse.Over(ErrBadPart, int(part), int(fray.Head), "There is no body part %d.", part)
	}
	return nil
}

func checkVulnerable(v *fighter) error {
	if v.invulnerable {
		return refuse.Because(ErrInvulnerable, "They cannot be hurt.")
	}
	return nil
}

func (s *System) ambientWeapon(id fray.Weapon) (*Weapon, error) {
	w, err := s.weapons.find(id)
	if err == nil && !w.Class.ambient() {
		return nil, refuse.Because(ErrNeedsAttacker, "A hit with %s needs an attacker.", w.label())
	}
	return w, err
}

// WeighReport takes a report that names no attacker as a wish to be hurt, for a
// host that resolves damage itself. It runs a report's checks, and returns the
// blow for [System.Commit].
func (s *System) WeighReport(r Report) (Blow, error) {
	b, err := s.request(&r)
	return b, s.counted(err)
}

func (s *System) request(r *Report) (Blow, error) {
	v, err := s.reporter(r)
	if err != nil {
		return Blow{}, err
	}
	v.settled = v.heard
	if err := s.checkReport(v, r); err != nil {
		return Blow{}, err
	}
	if !r.Attacker.IsZero() {
		return Blow{}, refuse.Because(ErrWrongWay, "This server takes hits from the attacker, not from the victim.")
	}
	w, err := s.ambientWeapon(r.Weapon)
	if err != nil {
		return Blow{}, err
	}
	var b Blow
	s.weigh(&b, v, nil, &Damage{Weapon: w.ID, Part: r.Part, Type: w.Type, Amount: r.Health + r.Armour})
	return b, nil
}

// ReportDeath ends a life on the victim's word. It waits behind any of his
// reports that wait.
//
// With Config.Downed it downs someone who stands, and changes nothing for someone
// downed who has health left: a client cannot know that its lethal hit did not kill.
func (s *System) ReportDeath(now time.Time, r DeathReport) error {
	return s.counted(s.reportDeath(now, r))
}

func (s *System) reportDeath(now time.Time, r DeathReport) error {
	v, err := s.unburied(r.Victim)
	if err = cmp.Or(err, s.events.CheckRoom()); err != nil {
		return err
	}
	if r.Life != v.Life {
		return errStale()
	}
	if s.weapons.get(r.Weapon) == nil {
		r.Weapon = fray.NoWeapon
	}
	if len(v.held) > 0 {
		return s.hold(v, heldReport{death: true, report: Report{Life: r.Life, Weapon: r.Weapon}})
	}
	s.takeDeathWord(now, v, r.Weapon)
	return nil
}
