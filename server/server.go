// Package server puts a world on the network: it admits clients, hands their
// input to the world, and streams the world back to them.
//
// [Server.ListenAndServe] is all that most hosts need. [Server.Serve] takes any
// transports, and [Server.Step] is the core that both of them, and package
// fraytest, drive.
//
// The goroutine that serves or steps owns the world, and runs its handlers.
// Other goroutines reach the world through [Server.Do].
package server

import (
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/wire"
	"github.com/fray/fray/wire/link"
	"github.com/fray/fray/world"
)

// ErrClosed is returned by a server that has shut down.
var ErrClosed = errors.New("server: closed")

// Server serves one world. Do, Drain, Stats, PublicKey and TickInterval are
// safe for any goroutine; the other methods are for the one that owns the world.
type Server struct {
	cfg   Config
	world *world.World

	ports  []*port
	logins *logins // from a hello to a player
	input  *input  // from a player to the world
	relay  *relay  // from the world to the players
	meter  meter

	lastStep time.Time
	tasks    chan *task
	closed   chan struct{}
	serving  atomic.Bool
	busy     bool // game code may be running
	stopping bool // and has asked for a shutdown

	empty   chan struct{}
	emptied sync.Once
}

// New returns a server for w, or an error that names a bad field of cfg. It
// opens no socket.
func New(w *world.World, cfg Config) (*Server, error) {
	if w == nil {
		return nil, errors.New("server: the world is nil")
	}
	if err := cfg.fill(); err != nil {
		return nil, err
	}
	if way := w.Input.Way(); way != world.Resolved && way != cfg.Damage {
		return nil, fmt.Errorf("server: Config.Damage is %v, but the world's way was set to %v", cfg.Damage, way)
	}
	s := &Server{
		cfg: cfg, world: w,
		tasks: make(chan *task, maxTasks), closed: make(chan struct{}), empty: make(chan struct{}),
	}
	// Package link knows which of its settings are bad.
	if _, err := s.newListener(); err != nil {
		return nil, err
	}
	s.relay = newRelay(w, &s.cfg, &s.meter)
	s.logins = &logins{world: w, cfg: &s.cfg, relay: s.relay, results: make(chan loginResult, cfg.MaxLogins)}
	s.input = &input{world: w, cfg: &s.cfg, relay: s.relay, logins: s.logins, meter: &s.meter}
	world.On(w, func(world.Refused) { s.meter.refused = true })
	return s, w.Input.SetWay(cfg.Damage)
}

// PublicKey returns the key that clients can pin.
func (s *Server) PublicKey() link.PublicKey { return s.cfg.Key.Public() }

// TickInterval returns the time between ticks.
func (s *Server) TickInterval() time.Duration { return s.cfg.tick() }

// Step is one tick: it advances the world, takes what the attached transports
// have received, runs what Do has queued, and sends each client its share.
//
// The world's clock moves by the time since the last step, but by no more than
// a quarter of a second or two ticks, and by one tick if now went backward. So
// neither a stalled process nor a changed clock times anyone out. An error
// means that a transport is broken.
func (s *Server) Step(now time.Time) error {
	return s.exclusively(func() error { return s.step(now) })
}

// exclusively does work that calls game code, which must neither step the
// server nor shut it down under the work's feet.
func (s *Server) exclusively(work func() error) error {
	switch {
	case s.isClosed():
		return ErrClosed
	case s.busy:
		return errors.New("server: Step was called from within a tick")
	}
	s.busy = true
	defer func() { s.busy = false }()
	err := work()
	if s.busy = false; s.stopping {
		s.Shutdown()
	}
	return err
}

func (s *Server) step(now time.Time) error {
	started := time.Now() // for Stats alone
	s.world.Advance(s.elapsed(now))
	s.logins.advance()
	err := s.receive()
	s.runTasks()
	s.world.Advance(0)
	s.relay.deliver()
	s.relay.stream.update()
	err = errors.Join(err, s.flush())
	if s.logins.draining.Load() && s.relay.players.count == 0 {
		s.emptied.Do(func() { close(s.empty) })
	}
	s.publish(time.Since(started))
	return err
}

func (s *Server) elapsed(now time.Time) time.Duration {
	tick, dt := s.cfg.tick(), now.Sub(s.lastStep)
	if s.lastStep.IsZero() || dt < 0 {
		dt = tick
	}
	s.lastStep = now
	return min(dt, max(250*time.Millisecond, 2*tick))
}

// Drain makes the server refuse newcomers from now on. The channel is closed
// once the last player has left.
func (s *Server) Drain() <-chan struct{} {
	s.logins.draining.Store(true)
	return s.empty
}

// Shutdown tells the clients, raises their leave events, and cancels the
// logins that are running. Serve does it by itself; a host that calls Step does
// it last. Called by game code, it takes effect at the end of the tick. It
// closes no transport, and doing it twice is harmless.
func (s *Server) Shutdown() {
	if s.stopping = true; s.busy || s.isClosed() {
		return
	}
	close(s.closed)
	w := s.world
	w.Advance(0)
	s.relay.deliver()
	var players []fray.ID
	for sess := range s.sessions {
		if !sess.player.IsZero() {
			players = append(players, sess.player)
		}
		s.relay.disconnect(sess, wire.CodeShutdown, "The server is shutting down.")
	}
	_ = s.flush() // a broken transport has nobody left to tell
	for _, id := range players {
		_ = w.Input.Leave(id, world.LeaveShutdown) // an earlier handler may have kicked him
		s.relay.deliver()
	}
	// A tick handles only so many events, and the leaves must not be left over.
	for try := 0; try < 100 && w.Stats().Events > 0; try++ {
		w.Advance(time.Nanosecond)
		s.relay.deliver()
	}
	s.emptied.Do(func() { close(s.empty) })
	s.publishCounts()
}

func (s *Server) isClosed() bool {
	select {
	case <-s.closed:
		return true
	default:
		return false
	}
}
