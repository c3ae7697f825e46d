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
	var credited *Weapon
	if r.Attacker.IsZero() {
		if credited, err = s.ambientWeapon(r.Weapon); err != nil {
			return false, err
		}
	} else {
		if attacker, err = s.opponent(r.Attacker, v); err != nil {
			return false, err
		}
		named, err := s.weapons.find(r.Weapon)
		if err != nil {
			return false, err
		}
		if credited, err = s.spendCause(now, attacker, v, named, r.Health+r.Armour); err != nil {
			return credited == nil, err
		}
	}
	s.wound(now, v, attacker, &Hit{
		Victim: r.Victim, Attacker: r.Attacker, Weapon: credited.ID, Part: r.Part, Type: credited.Type,
		Health: r.Health, Armour: r.Armour,
	})
	if v.fallen() {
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
		return nil, refuse.Because(ErrNeedsAttacker, "A hit with %s needs an attacker.", w.Name)
	}
	return w, err
}

// opponent finds an attacker who may hurt v.
func (s *System) opponent(id fray.ID, v *fighter) (*fighter, error) {
	a, ok := s.look(id)
	if !ok {
		return nil, errAttackerGone()
	}
	return a, s.checkOpposed(a, v)
}

func (s *System) checkOpposed(a, v *fighter) error {
	switch {
	case !a.Place.Meets(v.Place):
		return refuse.Because(fray.ErrElsewhere, "The two are in different interiors or worlds.")
	case !s.cfg.FriendlyFire && a.Team.Allied(v.Team):
		return refuse.Because(ErrTeammate, "Teammates cannot hurt each other.")
	}
	return nil
}

// spendCause uses up the shot or area behind a reported loss, and returns the
// weapon to credit. With an error, the weapon is nil if no cause was found.
func (s *System) spendCause(now time.Time, a *fighter, v *fighter, named *Weapon, loss float32) (*Weapon, error) {
	var miss error
	for i := a.nextShot(now, 0, named, v.Place); i >= 0; i = a.nextShot(now, i+1, named, v.Place) {
		if miss = s.checkPassed(now, v, a.shots[i].from.Pos, named.Range); miss == nil {
			a.spendShot(i)
			return named, nil
		}
	}
	found, areaMiss := s.findArea(now, areaQuery{
		author: a, victim: v, named: named,
		reaches: func(centre fray.Place, radius float32) error { return s.checkPassed(now, v, centre.Pos, radius) },
	})
	if found == nil {
		return nil, cmp.Or(miss, areaMiss, errNoCause(named))
	}
	if err := s.checkLoss(loss, found.weapon); err != nil {
		return found.weapon, err
	}
	s.spendArea(now, found, v)
	return found.weapon, nil
}

// checkPassed refuses unless v has lately been within reach of a point. He has
// moved on since the hit that he reports.
func (s *System) checkPassed(now time.Time, v *fighter, point fray.Vec3, reach float32) error {
	dist := v.Place.Pos.Dist(point)
	if dist > reach {
		dist = min(dist, v.nearest(now, s.cfg.MaxRewind, point))
	}
	return s.checkRange(dist, reach)
}

func errNoCause(w *Weapon) error {
	return refuse.Because(ErrNoCause, "No use of %s accounts for that hit.", w.Name)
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
	b.weigh(v, nil, &Damage{Weapon: w.ID, Part: r.Part, Type: w.Type, Amount: r.Health + r.Armour})
	return b, nil
}

// ReportDeath ends a life on the victim's word. It waits behind any of his
// reports that wait.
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
	s.die(now, v, r.Weapon)
	return nil
}
