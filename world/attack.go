package world

import (
	"cmp"

	"github.com/fray/fray"
	"github.com/fray/fray/combat"
	"github.com/fray/fray/internal/enum"
	"github.com/fray/fray/internal/refuse"
)

// Way says whose word on damage is taken from clients.
type Way uint8

// The ways.
const (
	// Resolved takes the attacker's claim, and the server works out the damage.
	// A report that names no attacker is taken as a request, and a death report
	// ends no life.
	Resolved Way = iota
	// Reported takes the victim's word. NPCs and players who are away have no
	// client to speak for them, so claims on them are still taken.
	Reported
	// BothWays takes either, for a host whose own protocol needs it. No server does.
	BothWays
)

// String names the way.
func (w Way) String() string { return enum.Name(w, "resolved", "reported", "both") }

// Way returns the way in which damage is taken from clients.
func (in *Input) Way() Way { return in.way }

// SetWay picks the way, which is [Resolved] at first. It is for a host with its
// own protocol: a server sets it from its config.
func (in *Input) SetWay(way Way) error {
	if way > BothWays {
		return refuse.Because(fray.ErrBadValue, "There is no way of damage %d.", way)
	}
	in.way = way
	return nil
}

// Shoot takes a use of a weapon, and shows it to those who see the attacker.
func (in *Input) Shoot(shot combat.Shot) error {
	w := in.w
	err := in.spending(shot.Attacker, shot.Weapon, func() error { return w.combat.Shoot(w.now, shot) })
	if err == nil {
		shot.Outage = 0 // it is about the connection, not about what happened
		w.raise(Shot(shot))
		w.post(Effect{Audience: ToViewers, Subject: shot.Attacker, Notice: Shot(shot)})
	}
	return in.done(Refused{Who: shot.Attacker, Action: ActionShot, Weapon: shot.Weapon}, err)
}

// Claim takes an attacker's word that he hit someone, through the damage filters.
func (in *Input) Claim(claim combat.Claim) error {
	w := in.w
	var blow combat.Blow
	err := in.spending(claim.Attacker, claim.Weapon, func() (err error) {
		victim := w.entry(claim.Victim)
		if in.way == Reported && victim != nil && victim.kind == fray.Player && !victim.away && victim.id != claim.Attacker {
			return refuse.Because(combat.ErrWrongWay, "This server takes hits from the victim, not from the attacker.")
		}
		if err := cmp.Or(victim.checkNoCorpse(), w.bus.checkDepth()); err != nil {
			return err
		}
		claim.Delay = w.rewindFor(&claim)
		blow, err = w.combat.WeighClaim(w.now, claim)
		return err
	})
	if err == nil {
		w.settle() // the filters must see the end of a revive that the attack broke off
		err = w.Combat.land(blow)
	}
	return in.done(Refused{Who: claim.Attacker, Action: ActionClaim, Other: claim.Victim, Weapon: claim.Weapon}, err)
}

// spending runs an attack, and tells the attacker of a round that it spent.
func (in *Input) spending(id fray.ID, weapon fray.Weapon, attack func() error) error {
	w := in.w
	e, err := w.fighter(id)
	if err != nil {
		return err
	}
	before, _ := w.combat.Ammo(id, weapon)
	err = attack()
	if after, _ := w.combat.Ammo(id, weapon); after != before {
		w.tellItem(e, weapon)
	}
	return err
}

// ClaimStealth takes a stealth kill, in either way, and raises [Stealth].
func (in *Input) ClaimStealth(claim combat.Claim) error {
	w := in.w
	_, err := w.fighter(claim.Attacker)
	if err = cmp.Or(err, w.entry(claim.Victim).checkNoCorpse()); err == nil {
		claim.Delay = w.rewindFor(&claim)
		err = w.combat.ClaimStealth(w.now, claim)
	}
	if err == nil {
		kill := Stealth{Attacker: claim.Attacker, Victim: claim.Victim, Weapon: claim.Weapon}
		if !w.cfg.NoFights {
			w.noteFight(claim.Victim, w.cfg.FightTime)
		}
		w.raise(kill)
		w.post(Effect{Audience: ToSubjectAndViewers, Subject: claim.Victim, Also: claim.Attacker, Notice: kill})
	}
	return in.done(Refused{Who: claim.Attacker, Action: ActionStealth, Other: claim.Victim, Weapon: claim.Weapon}, err)
}

// Report takes a victim's word that he was hit. Nil means that it was accepted
// or waits for its shot. After a refusal he is sent the server's health.
func (in *Input) Report(report combat.Report) error {
	w := in.w
	e, err := w.targetOf(fray.Player, report.Victim)
	if err == nil {
		e.told = VitalsNotice{}
	}
	switch {
	case err != nil:
	case in.way == Resolved:
		err = in.request(e, report)
	default:
		err = w.combat.Report(w.now, report)
	}
	w.settle()
	if err != nil {
		in.refuseReport(report, err)
	}
	w.dispatchInput()
	return err
}

// request takes a report as a wish to be hurt. The victim hears the result even
// if a filter cancels it, as his client may have applied it already.
func (in *Input) request(victim *entry, report combat.Report) error {
	w := in.w
	if err := w.bus.checkDepth(); err != nil {
		return err
	}
	blow, err := w.combat.WeighReport(report)
	if err != nil {
		return err
	}
	if err = w.Combat.land(blow); err == nil && !victim.leaving {
		w.tellVitals(victim)
	}
	return err
}

func (in *Input) refuseReport(report combat.Report, err error) {
	e := in.refuse(Refused{Who: report.Victim, Action: ActionReport, Other: report.Attacker, Weapon: report.Weapon}, err)
	if e != nil {
		e.told = VitalsNotice{} // the report may have waited while others were answered
		in.w.tellVitals(e)
	}
}

// ReportDeath takes a victim's word that he has died.
func (in *Input) ReportDeath(report combat.DeathReport) error {
	w := in.w
	_, err := w.targetOf(fray.Player, report.Victim)
	switch {
	case err != nil:
	case in.way == Resolved:
		err = refuse.Because(combat.ErrWrongWay, "This server decides who dies.")
	default:
		err = w.combat.ReportDeath(w.now, report)
	}
	return in.done(Refused{Who: report.Victim, Action: ActionDeath, Weapon: report.Weapon}, err)
}
