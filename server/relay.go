package server

import (
	"errors"

	"github.com/fray/fray"
	"github.com/fray/fray/internal/cache"
	"github.com/fray/fray/wire"
	"github.com/fray/fray/wire/link"
	"github.com/fray/fray/world"
)

// relay keeps the sessions in step with the world: it passes the world's
// effects to their audiences, and ends a session when either side has.
type relay struct {
	world *world.World
	cfg   *Config
	meter *meter

	players players
	stream  stream
	out     encoder
}

func newRelay(w *world.World, cfg *Config, meter *meter) *relay {
	r := &relay{world: w, cfg: cfg, meter: meter, out: encoder{report: w.ReportError}}
	r.stream = newStream(w, cfg, &r.players, &r.out)
	return r
}

// deliver empties the world's outbox into the clients' queues.
func (r *relay) deliver() {
	for effect := range r.world.Outbox() {
		r.apply(&effect)
	}
}

// welcome starts a new player's stream with his hello. The outbox may hold
// effects from before he joined, among them the drop of his slot's last holder,
// so he starts to listen at the first that is addressed to him.
func (r *relay) welcome(sess *session, hello *wire.ServerHello) {
	r.out.send(sess, hello)
	id, listening := sess.player, false
	for effect := range r.world.Outbox() {
		if !listening && effect.Subject == id {
			listening = true
			r.players.add(sess)
		}
		r.apply(&effect)
	}
}

func (r *relay) apply(e *world.Effect) {
	subject := r.players.of(e.Subject)
	switch n := e.Notice.(type) {
	case world.GoneNotice:
		r.stream.remove(e.Subject)
	case world.DropNotice:
		if subject != nil {
			r.disconnect(subject, disconnectCode(n.Reason), n.Text)
		}
	case world.GrantNotice:
		if subject != nil {
			subject.life = n.Life
		}
	case world.RecallNotice:
		if subject != nil {
			subject.recalled = n.Life
		}
	}
	if m := r.message(e); m != nil {
		if encoded, ok := r.out.encode(m); ok {
			r.sendTo(e, subject, encoded)
		}
	}
}

// sendTo sends m to the audience of e, and to nobody twice.
func (r *relay) sendTo(e *world.Effect, subject *session, m link.Message) {
	var audience []*session
	switch e.Audience {
	case world.ToEveryone:
		audience = r.players.bySlot
	case world.ToViewers, world.ToSubjectAndViewers:
		audience = r.stream.viewers(e.Subject)
		for _, sess := range audience {
			cache.Fetch(sess.conn)
		}
	}
	also := r.players.of(e.Also)
	if also != nil {
		also.send(m)
	}
	if subject != nil && subject != also && (e.Audience == world.ToSubject || e.Audience == world.ToSubjectAndViewers) {
		subject.send(m)
	}
	for _, sess := range audience {
		if sess != nil && sess != also {
			sess.send(m)
		}
	}
}

// disconnect ends a session from this side. The world is told by the caller,
// unless it was the world that asked.
func (r *relay) disconnect(sess *session, code wire.DisconnectCode, why string) {
	sess.conn.Close(r.world.Now(), wire.Disconnect{Code: code, Text: why})
	r.end(sess)
}

// end lets go of all that a session holds but its connection.
func (r *relay) end(sess *session) {
	if sess.stage == ended {
		return
	}
	switch sess.stage {
	case playing:
		r.stream.leave(sess)
		r.players.remove(sess)
	case loggingIn:
		sess.cancelLogin()
	}
	if gone, ok := errors.AsType[*wire.Disconnect](sess.conn.Err()); ok {
		r.meter.disconnect(gone.Code)
	}
	r.cfg.Logger.Debug("connection ended", "player", sess.player, "addr", sess.conn.Addr(), "reason", sess.conn.Err())
	sess.stage, sess.player = ended, fray.ID{}
}

// reap tells the world of a connection that has ended by itself.
func (r *relay) reap(sess *session) {
	err := sess.conn.Err()
	if err == nil || sess.stage == ended {
		return
	}
	id := sess.player
	r.end(sess)
	if !id.IsZero() {
		// He may have been kicked, and be gone already.
		_ = r.world.Input.Leave(id, leaveReason(err))
	}
}

func leaveReason(err error) world.LeaveReason {
	switch {
	case errors.Is(err, wire.CodeTimeout):
		return world.LeaveTimeout
	case errors.Is(err, wire.CodeFlooding), errors.Is(err, wire.CodeSlow), errors.Is(err, wire.CodeProtocol):
		return world.LeaveDropped
	}
	return world.LeaveQuit // whatever else a client says as it goes
}

func disconnectCode(reason world.LeaveReason) wire.DisconnectCode {
	switch reason {
	case world.LeaveTimeout:
		return wire.CodeTimeout
	case world.LeaveReplaced:
		return wire.CodeReplaced
	case world.LeaveShutdown:
		return wire.CodeShutdown
	}
	return wire.CodeKicked
}
