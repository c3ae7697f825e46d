package world

import (
	"slices"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/carry"
	"github.com/fray/fray/combat"
	"github.com/fray/fray/internal/refuse"
)

// A player whose connection has ended can stay in the world for a time, away.
// Nothing about them changes but that they have no client.

// Away is raised when a player has lost their connection and stays in the world.
// One [Resume] or one [Leave] follows.
type Away struct {
	Player fray.ID
	// Reason is how the connection ended, and will be that of the Leave. It is
	// [LeaveReplaced] if a new connection is about to take over from a live one.
	Reason LeaveReason
	Stays  time.Duration // at most
}

// Resume is raised when a player who was away has a new connection. Their client
// has been told everything that the world knows, and none of the host's messages.
type Resume struct {
	Player   fray.ID
	Data     any    // as in [Newcomer]
	Received uint64 // as in [Newcomer]
}

// ResumeNotice says that the subject's effects from here on are for their new
// connection. If the old one is still open, end it.
type ResumeNotice struct{}

func (Away) event()          {}
func (Resume) event()        {}
func (ResumeNotice) notice() {}

// absence is one player's time away.
type absence struct {
	player *entry
	reason LeaveReason
	left   time.Duration
}

// Disconnect is [Input.Leave] for a player who may come back. They stay away for
// window, or for Config.LingerTime if that applies and is longer, and then leave
// for the given reason. With neither they leave now. Doing it for one who is
// away or leaving is harmless.
func (in *Input) Disconnect(id fray.ID, reason LeaveReason, window time.Duration) error {
	if err := refuse.UnlessDuration("window", window); err != nil {
		return err
	}
	w := in.w
	e := w.entry(id)
	if e == nil || e.kind != fray.Player || e.leaving {
		return in.Leave(id, reason) // which knows how to refuse these
	}
	if reason == LeaveQuit {
		w.forgetPastFight(e)
	}
	switch stays := max(window, w.lingerTime(e)); {
	case e.away:
	case stays == 0:
		return in.Leave(id, reason)
	default:
		w.goAway(e, reason.clean(), stays)
	}
	w.dispatch()
	return nil
}

// LingerTime returns Config.LingerTime.
func (w *World) LingerTime() time.Duration { return w.cfg.LingerTime }

// LoggedIn returns the player who has an account, be they away or not, or nobody.
func (w *World) LoggedIn(account string) fray.ID {
	if account != "" {
		for e := range w.players {
			if e.account == account {
				return e.id
			}
		}
	}
	return fray.ID{}
}

func (w *World) goAway(e *entry, reason LeaveReason, stays time.Duration) {
	if !e.downed { // the downed need no client to be revived
		w.stopRevive(e, combat.ReviveLeft)
	}
	e.backlog = Backlog{} // a full one would have every broadcast refused
	e.away, w.absences = true, append(w.absences, absence{e, reason, stays})
	w.must(w.spawn.SetSuspended(w.now, e.id, true))
	w.announce(e)
	w.raise(Away{Player: e.id, Reason: reason, Stays: stays})
}

// endAbsence is for a player who has come back or is leaving.
func (w *World) endAbsence(e *entry) {
	w.absences = slices.DeleteFunc(w.absences, func(a absence) bool { return a.player == e })
}

// expireAbsences lets dt pass for those who are away, and sees off the overdue.
func (w *World) expireAbsences(dt time.Duration) {
	var overdue []absence
	for i := range w.absences {
		a := &w.absences[i]
		if a.left -= dt; a.left <= 0 {
			overdue = append(overdue, *a)
		}
	}
	for _, a := range overdue {
		if a.player.downed && !a.player.leaving {
			// Leaving before they have bled out must not cost their attacker the kill.
			w.must(w.combat.Kill(w.now, a.player.id))
			w.settle()
		}
		if !a.player.leaving {
			w.dismiss(a.player, a.reason, "")
		}
	}
}

// returning names the player whom a newcomer takes over, or nobody.
func (w *World) returning(n Newcomer) fray.ID {
	if !n.Resumes.IsZero() {
		return n.Resumes
	}
	if e := w.entry(w.LoggedIn(n.Account)); e != nil && (e.away || w.lingerTime(e) > 0) {
		return e.id
	}
	return fray.ID{}
}

func (w *World) resume(id fray.ID, n Newcomer) error {
	e, err := w.targetOf(fray.Player, id)
	if err != nil {
		return err
	}
	if n.NoCarry && !e.noCarry && w.carry.Status(id).Restrained() {
		return refuse.Because(carry.ErrUnsupported, "You can only come back now with a client that supports carrying.")
	}
	if !e.away {
		// The handlers of Away run first, so that all they send is for the old connection.
		w.goAway(e, LeaveReplaced, 0)
		if w.dispatch(); e.leaving || !e.away {
			return refuse.Because(ErrLeaving, "You have been removed from the game.")
		}
	}
	if e.noSeats = n.NoSeats; n.NoSeats {
		w.unseat(e, SeatLeft)
		w.settle()
	}
	if e.noSpectating = n.NoSpectating; n.NoSpectating {
		w.Spectators.release(e, SpectateStopped)
	}
	w.endAbsence(e)
	e.away, e.noCarry = false, n.NoCarry
	w.must(w.spawn.SetSuspended(w.now, id, false))
	w.combat.RestartReports(id)
	w.tell(e, ResumeNotice{})
	w.tellStanding(e)
	w.announce(e) // last, as the client waits for it before it acts
	w.raise(Resume{Player: id, Data: n.Data, Received: n.Received})
	return nil
}
