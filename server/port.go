package server

import (
	"errors"
	"fmt"

	"github.com/fray/fray/internal/cache"
	"github.com/fray/fray/internal/table"
	"github.com/fray/fray/wire/link"
)

const (
	// maxGreeting is how many connections a transport holds beyond its players.
	maxGreeting = 8192
	// maxStrays is how many datagrams a step reads beyond its connections'
	// share, so that a flood cannot stretch a tick without end.
	maxStrays = 16_384
	// sendBatch is how many datagrams are sent at a time: few enough to stay in
	// the processor's cache.
	sendBatch = 64
)

var errNilTransport = errors.New("server: the transport is nil")

// port is a transport with its connections.
type port struct {
	transport link.Transport
	listener  *link.Listener
	batch     link.Batch
	sessions  []*session // by the index of their connection
}

// Attach adds a transport for Step to serve. Several can serve one world.
func (s *Server) Attach(t link.Transport) error {
	switch {
	case t == nil:
		return errNilTransport
	case s.isClosed():
		return ErrClosed
	}
	listener, err := s.newListener()
	if err == nil {
		s.ports = append(s.ports, &port{transport: t, listener: listener})
	}
	return err
}

func (s *Server) newListener() (*link.Listener, error) {
	listener, err := link.NewListener(s.world.Now(), link.ListenConfig{
		Key: s.cfg.Key, Rand: s.cfg.Rand, Limits: s.cfg.Limits, HandshakeRate: s.cfg.HandshakeRate,
		MaxConns: s.world.MaxSlots() + maxGreeting,
	})
	if err != nil {
		return nil, fmt.Errorf("server: %w", err)
	}
	return listener, nil
}

// sessions yields every session, closing ones included.
func (s *Server) sessions(yield func(*session) bool) {
	for _, p := range s.ports {
		for _, sess := range p.sessions {
			if sess != nil && !yield(sess) {
				return
			}
		}
	}
}

// receive handles what has arrived on every transport.
func (s *Server) receive() error {
	for _, p := range s.ports {
		for left := maxStrays + 4*p.listener.Len(); left > 0; {
			datagrams, err := p.transport.Receive()
			if err != nil {
				return fmt.Errorf("server: receiving: %w", err)
			}
			if len(datagrams) == 0 {
				break
			}
			left -= len(datagrams)
			p.listener.Prefetch(datagrams)
			for i := range datagrams {
				s.accept(p, &datagrams[i])
			}
			// The outbox is bounded, and a burst of input must not fill it.
			s.relay.deliver()
		}
	}
	return nil
}

func (s *Server) accept(p *port, d *link.Datagram) {
	s.meter.traffic.DatagramsIn++
	s.meter.traffic.BytesIn += uint64(len(d.Data))
	conn, err := p.listener.Receive(s.world.Now(), *d, &p.batch)
	if err != nil {
		s.meter.drop(err.Error())
	}
	if conn == nil {
		return
	}
	p.sessions = table.Reach(p.sessions, conn.Index())
	sess := p.sessions[conn.Index()]
	if sess == nil {
		sess = &session{conn: conn}
		p.sessions[conn.Index()] = sess
		s.logins.expect(sess)
	}
	for _, m := range conn.Messages() {
		s.input.handle(sess, m)
	}
	s.relay.reap(sess)
}

// flush sends each client its datagrams for this tick.
func (s *Server) flush() (err error) {
	for _, p := range s.ports {
		err = errors.Join(err, s.flushPort(p))
	}
	for _, sess := range s.relay.players.ended {
		s.relay.reap(sess)
	}
	clear(s.relay.players.ended)
	s.relay.players.ended = s.relay.players.ended[:0]
	return err
}

func (s *Server) flushPort(p *port) error {
	now := s.world.Now()
	p.listener.Advance(now)
	for i, sess := range p.sessions {
		if sess == nil {
			continue
		}
		p.prefetchAfter(i)
		if sess.stage == playing {
			s.relay.stream.snapshot(sess)
		}
		if err := sess.conn.Flush(now, &p.batch, sess.unreliable...); err != nil {
			s.world.ReportError(err)
		}
		sess.unreliable = sess.unreliable[:0]
		if sess.stage != ended && sess.conn.Err() != nil {
			s.relay.players.ended = append(s.relay.players.ended, sess)
		}
		if sess.conn.Done() {
			p.sessions[i] = nil
		}
		if p.batch.Len() >= sendBatch {
			if err := s.send(p); err != nil {
				return err
			}
		}
	}
	return s.send(p)
}

// prefetchAfter readies the sessions whose flushes come next.
func (p *port) prefetchAfter(i int) {
	if i+2 < len(p.sessions) {
		cache.Fetch(p.sessions[i+2])
	}
	if i+1 < len(p.sessions) && p.sessions[i+1] != nil {
		cache.FetchSlice(p.sessions[i+1].view.slots)
	}
}

func (s *Server) send(p *port) error {
	datagrams := p.batch.Datagrams()
	if len(datagrams) == 0 {
		return nil
	}
	defer p.batch.Reset()
	for i := range datagrams {
		s.meter.traffic.BytesOut += uint64(len(datagrams[i].Data))
	}
	s.meter.traffic.DatagramsOut += uint64(len(datagrams))
	if err := p.transport.Send(datagrams); err != nil {
		return fmt.Errorf("server: sending: %w", err)
	}
	return nil
}
