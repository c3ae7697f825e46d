package server

import (
	"bytes"
	"context"
	"errors"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/wire"
	"github.com/fray/fray/wire/link"
	"github.com/fray/fray/world"
)

// maxUnreliable is how many unreliable messages wait for one client's flush.
// More are lost, as they might be on the way.
const maxUnreliable = 256

// stage is how far a session has come.
type stage uint8

const (
	greeting  stage = iota // waits for the ClientHello
	loggingIn              // waits for Config.Login
	playing
	ended
)

// session is one connection, and the player behind it once there is one.
type session struct {
	conn       *link.Conn
	stage      stage
	player     fray.ID
	unreliable []link.Message
	view       view

	life     fray.Life // of his last grant
	recalled fray.Life // the life that his last recall ended

	deadline    time.Time // of the greeting or the login
	cancelLogin context.CancelFunc
}

func (sess *session) send(m link.Message) {
	switch {
	case m.Reliable:
		// A full queue ends the connection, which the next flush notices.
		_ = sess.conn.Send(m.Kind, m.Body)
	case len(sess.unreliable) < maxUnreliable:
		m.Body = bytes.Clone(m.Body)
		sess.unreliable = append(sess.unreliable, m)
	}
}

// players finds the sessions that are playing.
type players struct {
	bySlot []*session
	count  int
	ended  []*session // whose connections a flush found over
}

func (p *players) add(sess *session) {
	if short := int(sess.player.Slot) + 1 - len(p.bySlot); short > 0 {
		p.bySlot = append(p.bySlot, make([]*session, short)...)
	}
	p.bySlot[sess.player.Slot] = sess
	p.count++
}

func (p *players) remove(sess *session) {
	p.bySlot[sess.player.Slot] = nil
	p.count--
}

// inSlot returns the session of the player in a slot, or nil.
func (p *players) inSlot(slot uint32) *session {
	if int(slot) < len(p.bySlot) {
		return p.bySlot[slot]
	}
	return nil
}

// of returns the session of id, or nil if he has none.
func (p *players) of(id fray.ID) *session {
	if sess := p.inSlot(id.Slot); sess != nil && sess.player == id {
		return sess
	}
	return nil
}

// disconnect ends a session from this side. The world is told by the caller,
// unless it was the world that asked.
func (s *Server) disconnect(sess *session, code wire.DisconnectCode, why string) {
	sess.conn.Close(s.world.Now(), wire.Disconnect{Code: code, Text: why})
	s.end(sess)
}

// end lets go of all that a session holds but its connection.
func (s *Server) end(sess *session) {
	if sess.stage == ended {
		return
	}
	switch sess.stage {
	case playing:
		s.stream.leave(sess)
		s.players.remove(sess)
	case loggingIn:
		sess.cancelLogin()
	}
	if gone, ok := errors.AsType[*wire.Disconnect](sess.conn.Err()); ok {
		s.meter.disconnect(gone.Code)
	}
	s.cfg.Logger.Debug("connection ended", "player", sess.player, "addr", sess.conn.Addr(), "reason", sess.conn.Err())
	sess.stage, sess.player = ended, fray.ID{}
}

// reap tells the world of a connection that has ended by itself.
func (s *Server) reap(sess *session) {
	err := sess.conn.Err()
	if err == nil || sess.stage == ended {
		return
	}
	id := sess.player
	s.end(sess)
	if !id.IsZero() {
		// He may have been kicked, and be gone already.
		_ = s.world.Input.Leave(id, leaveReason(err))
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
