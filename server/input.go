package server

import (
	"time"

	"github.com/fray/fray/carry"
	"github.com/fray/fray/combat"
	"github.com/fray/fray/spawn"
	"github.com/fray/fray/wire"
	"github.com/fray/fray/wire/link"
	"github.com/fray/fray/world"
)

// The reasons, beyond the link's, for which a message is dropped.
const (
	dropUnknown    = "unknown message"
	dropMalformed  = "malformed message"
	dropUnexpected = "unexpected message" // a server's, or out of turn
	dropStale      = "stale message"
)

// rewindMargin is how much further back than his round trip explains a client
// may say that he saw a victim. It covers jitter and a resend.
const rewindMargin = 200 * time.Millisecond

// input hands clients' messages to the world.
type input struct {
	world  *world.World
	cfg    *Config
	relay  *relay
	logins *logins
	meter  *meter

	// One message of each kind is decoded into again and again.
	scratch [256]wire.Message
}

func (in *input) handle(sess *session, m link.Message) {
	if sess.stage == ended {
		return
	}
	if in.scratch[m.Kind] == nil {
		in.scratch[m.Kind] = wire.New(m.Kind)
	}
	msg := in.scratch[m.Kind]
	switch {
	case msg == nil:
		in.meter.drop(dropUnknown)
	case m.Stale:
		in.meter.drop(dropStale)
	case !expected(sess.stage, m.Kind):
		in.meter.drop(dropUnexpected)
	case wire.Decode(m.Body, msg) != nil:
		in.meter.drop(dropMalformed)
	default:
		// The world counts, raises and tells its own refusals.
		if in.route(sess, msg, m.Reliable) != nil {
			in.meter.refused = true
		}
	}
}

func expected(at stage, kind wire.Kind) bool {
	switch kind {
	case wire.KindClientHello:
		return at == greeting
	case wire.KindFrame, wire.KindRequestSpawn, wire.KindShoot, wire.KindClaim, wire.KindDamageReport,
		wire.KindDeathReport, wire.KindSay, wire.KindGrab, wire.KindPutDown:
		return at == playing
	}
	return kind >= wire.KindCustom && at == playing
}

func (in *input) route(sess *session, msg wire.Message, reliable bool) error {
	to, id := in.world.Input, sess.player
	switch m := msg.(type) {
	case *wire.Frame:
		return to.Move(world.Frame{
			Frame:  spawn.Frame{Player: id, Warp: spawn.Warp(m.Warp), Pace: m.Pace, Pos: m.Pose.Pos, Heading: m.Pose.Heading},
			Weapon: m.Pose.Weapon, Extra: m.Pose.Extra,
		})
	case *wire.Shoot:
		return to.Shoot(combat.Shot{Attacker: id, Life: m.Life, Weapon: m.Weapon, Aim: m.Aim})
	case *wire.Claim:
		return in.claim(sess, m)
	case *wire.DamageReport:
		return to.Report(combat.Report{
			Victim: id, Life: m.Life, Seq: m.Seq, Attacker: m.Attacker,
			Weapon: m.Weapon, Part: m.Part, Health: m.Health, Armour: m.Armour,
		})
	case *wire.DeathReport:
		return to.ReportDeath(combat.DeathReport{Victim: id, Life: m.Life, Weapon: m.Pose.Weapon})
	case *wire.Say:
		return to.Say(id, m.Text)
	case *wire.Custom:
		return to.Message(world.Message{Player: id, Topic: m.Topic, Data: m.Data, Unreliable: !reliable})
	case *wire.ClientHello:
		in.logins.hello(sess, m)
		return nil
	}
	return in.routeByLife(sess, msg)
}

// routeByLife takes the messages whose life it is for the server to check.
func (in *input) routeByLife(sess *session, msg wire.Message) error {
	in.relay.deliver() // brings the session's lives up to date
	to, id := in.world.Input, sess.player
	switch m := msg.(type) {
	case *wire.RequestSpawn:
		if m.Life == sess.recalled {
			return to.RequestSpawn(id)
		}
	case *wire.Grab:
		if m.Life == sess.life {
			return to.Grab(id, m.Body)
		}
	case *wire.PutDown:
		if m.Life == sess.life {
			return in.putDown(sess, m)
		}
	}
	in.meter.drop(dropStale)
	return nil
}

func (in *input) claim(sess *session, m *wire.Claim) error {
	measured := sess.conn.RTT() + in.cfg.viewDelay() + rewindMargin
	claim := combat.Claim{
		Attacker: sess.player, Life: m.Life, Victim: m.Victim, VictimLife: m.VictimLife,
		Weapon: m.Weapon, Part: m.Part, Delay: min(in.world.Uptime()-m.Seen, measured),
	}
	if m.Stealth {
		return in.world.Input.ClaimStealth(claim)
	}
	return in.world.Input.Claim(claim)
}

func (in *input) putDown(sess *session, m *wire.PutDown) error {
	var rest *carry.Rest
	switch {
	case m.Failed:
		return in.world.Input.FailGrab(sess.player)
	case m.Placed:
		rest = &carry.Rest{Pos: m.Pos, Heading: m.Heading}
	}
	return in.world.Input.PutDown(sess.player, rest)
}
