package combat

import (
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/internal/refuse"
)

// Claim is an attacker's word that he hit someone.
type Claim struct {
	Attacker fray.ID
	Life     fray.Life // the attacker's
	Victim   fray.ID
	// VictimLife is the life of the victim that the attacker saw. Zero means
	// the present one.
	VictimLife fray.Life
	Weapon     fray.Weapon
	Part       fray.BodyPart
	// Delay is how long ago the victim was where the attacker saw him. It
	// counts up to Config.MaxRewind, plus the outage.
	Delay time.Duration
	// Outage is as in [Shot].
	Outage time.Duration
}

// WeighClaim checks a claim, and returns the blow for [System.Commit].
//
// It spends a hit of one of the attacker's recent shots with that weapon. If
// there is none, the claim is itself a use of the weapon, so a host need not call
// [System.Shoot] for a shot that hits at once. A weapon with a speed needs its
// shot, and one with a radius its area.
func (s *System) WeighClaim(now time.Time, c Claim) (b Blow, err error) {
	var h hearing
	if err = s.hear(now, &c, &h); err == nil {
		err = s.land(&h)
	}
	if err != nil {
		return Blow{}, s.counted(err)
	}
	w := h.weapon
	s.weigh(&b, h.victim, h.attacker, &Damage{Weapon: w.ID, Part: c.Part, Type: w.Type, Amount: w.DamageAt(h.evidence.Distance, c.Part)})
	if b.claimed = true; s.cfg.Evidence {
		b.Evidence = h.evidence
	}
	return b, nil
}

// hear runs the checks that every claim starts with, and fills in h.
func (s *System) hear(now time.Time, c *Claim, h *hearing) (err error) {
	h.now, h.outage = now, s.outage(c.Outage)
	h.sent = sentAt(now, h.outage)
	if h.attacker, err = s.known(c.Attacker); err != nil {
		return err
	}
	if c.Life != h.attacker.Life {
		return errStale()
	}
	if c.Victim == c.Attacker {
		return errSelf()
	}
	if h.victim, err = s.target(c.Victim); err != nil {
		return err
	}
	v := h.victim
	if c.VictimLife != 0 && c.VictimLife != v.Life {
		return errStale()
	}
	if err = checkPart(c.Part); err != nil {
		return err
	}
	if err = checkVulnerable(v); err != nil {
		return err
	}
	if err = s.checkOpposed(h.sent, h.attacker, v); err != nil {
		return err
	}
	if h.seen = v.Place.Pos; c.Delay > 0 {
		h.rewind = min(c.Delay-h.outage, s.cfg.MaxRewind) + h.outage
		h.seen = v.rewound(now, h.rewind)
	}
	h.weapon, err = s.weapons.find(c.Weapon)
	return err
}

// ClaimStealth checks a stealth kill and leaves it pending on the victim: if he
// dies within Config.StealthLifetime, the kill is the attacker's. It does no
// damage itself.
func (s *System) ClaimStealth(now time.Time, c Claim) error {
	return s.counted(s.claimStealth(now, &c))
}

func (s *System) claimStealth(now time.Time, c *Claim) error {
	var h hearing
	if err := s.hear(now, c, &h); err != nil {
		return err
	}
	a, v, w := h.attacker, h.victim, h.weapon
	if s.allied(a, v) {
		return errTeammate()
	}
	if w.Class == ClassUnarmed {
		return refuse.Because(ErrUnarmed, "A stealth kill needs a weapon.")
	}
	if _, err := wield(now, a, w); err != nil {
		return err
	}
	if m := s.attackerReaches(&h, s.cfg.StealthReach); !m.none() {
		return m.err()
	}
	if !a.stealth.AllowLate(now, s.stall.Late(now), s.cfg.StealthInterval, 0) {
		return refuse.Because(fray.ErrTooFast, "One stealth kill in %v is the most.", s.cfg.StealthInterval)
	}
	if a.patient != nil {
		s.endRevive(a, ReviveAttacked)
	}
	v.stabbed = record{author: a, weapon: w.ID, until: now.Add(s.cfg.StealthLifetime)}
	return nil
}
