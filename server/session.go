package server

import (
	"bytes"
	"context"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/internal/table"
	"github.com/fray/fray/wire/link"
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
	p.bySlot = table.Reach(p.bySlot, int(sess.player.Slot))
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
