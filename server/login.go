package server

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"net/netip"
	"slices"
	"sync/atomic"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/wire"
	"github.com/fray/fray/world"
)

const (
	// greetingTimeout is how long a new connection may take to say hello.
	greetingTimeout = 10 * time.Second
	maxName         = 1 << 10 // bytes, before the roster's rule
	maxCredential   = 8 << 10
)

// Login is a client's request to play. Nothing in it is checked yet.
type Login struct {
	Name       string // valid UTF-8, up to 1 KiB
	Credential []byte // up to 8 KiB; empty for a guest
	Addr       netip.AddrPort
}

// Account is who a client has proved to be.
type Account struct {
	// ID is empty for a guest. A second login with one ID replaces the first.
	ID string
	// Name, if set, replaces the name that he asked for.
	Name string
	// Data is whatever else the login found out, such as a saved game. It comes
	// back in [world.Connect].
	Data any
}

// logins takes connections from their hello to a place in the world.
type logins struct {
	world *world.World
	cfg   *Config
	relay *relay

	draining atomic.Bool // newcomers are refused
	pending  []*session  // greeting or logging in
	running  int         // calls of Config.Login whose results have not been taken
	results  chan loginResult
}

type loginResult struct {
	sess     *session
	newcomer world.Newcomer
	err      error
}

// expect starts the wait for a new connection's hello.
func (l *logins) expect(sess *session) {
	sess.deadline = l.world.Now().Add(greetingTimeout)
	l.pending = append(l.pending, sess)
}

func (l *logins) hello(sess *session, hello *wire.ClientHello) {
	newcomer := world.Newcomer{Name: hello.Name, NoCarry: hello.Capabilities&wire.CanCarry == 0}
	switch {
	case len(hello.Name) > maxName:
		l.relay.disconnect(sess, wire.CodeName, "The name is too long.")
	case len(hello.Credential) > maxCredential:
		l.relay.disconnect(sess, wire.CodeLogin, "The credential is too long.")
	case l.cfg.RequireCarry && newcomer.NoCarry:
		l.relay.disconnect(sess, wire.CodeUnsupported, "This server needs a client that supports carrying.")
	case l.cfg.Login == nil || l.draining.Load():
		l.admit(sess, newcomer)
	case l.running == l.cfg.MaxLogins:
		l.relay.disconnect(sess, wire.CodeFull, "Too many players are logging in. Try again in a moment.")
	default:
		l.start(sess, newcomer, Login{Name: hello.Name, Credential: bytes.Clone(hello.Credential), Addr: sess.conn.Addr()})
	}
}

func (l *logins) start(sess *session, newcomer world.Newcomer, login Login) {
	// The deadline is on the world's clock, so it is the tick that cancels.
	ctx, cancel := context.WithCancel(context.Background())
	sess.stage, sess.deadline, sess.cancelLogin = loggingIn, l.world.Now().Add(l.cfg.LoginTimeout), cancel
	l.running++
	l.cfg.Go(func() {
		// A login that ends its goroutine, as t.Fatal does, must free its place too.
		result := loginResult{sess: sess, err: errors.New("Config.Login did not return")}
		defer func() { l.results <- result }()
		var account Account
		var err error
		panicked := catch("Config.Login", func() { account, err = l.cfg.Login(ctx, login) })
		newcomer.Account, newcomer.Name, newcomer.Data = account.ID, cmp.Or(account.Name, newcomer.Name), account.Data
		result.newcomer, result.err = newcomer, cmp.Or(panicked, err)
	})
}

// advance takes the results that are in, and gives up on those that are overdue.
func (l *logins) advance() {
	for range len(l.results) {
		l.finish(<-l.results)
	}
	now := l.world.Now()
	l.pending = slices.DeleteFunc(l.pending, func(sess *session) bool {
		switch overdue := !now.Before(sess.deadline); {
		case overdue && sess.stage == greeting:
			l.relay.disconnect(sess, wire.CodeTimeout, "The client sent no hello.")
		case overdue && sess.stage == loggingIn:
			l.relay.disconnect(sess, wire.CodeLogin, "The login took too long.")
		}
		return sess.stage >= playing
	})
}

func (l *logins) finish(r loginResult) {
	l.running--
	if panicked, ok := errors.AsType[*world.PanicError](r.err); ok {
		l.world.ReportError(panicked)
	}
	if r.sess.stage != loggingIn {
		return // he has gone, or was overdue
	}
	r.sess.cancelLogin()
	refusal, refused := errors.AsType[*fray.Refusal](r.err)
	switch {
	case r.err == nil:
		l.admit(r.sess, r.newcomer)
	case refused:
		l.relay.disconnect(r.sess, wire.CodeLogin, refusal.Error())
	default:
		l.cfg.Logger.Warn("login failed", "addr", r.sess.conn.Addr(), "err", r.err)
		l.relay.disconnect(r.sess, wire.CodeLogin, "The login failed.")
	}
}

// admit makes a player of a session, if the world will have him.
func (l *logins) admit(sess *session, newcomer world.Newcomer) {
	if l.draining.Load() {
		l.relay.disconnect(sess, wire.CodeShutdown, "The server takes no new players.")
		return
	}
	w := l.world
	id, err := w.Input.Join(newcomer)
	if err != nil {
		l.relay.disconnect(sess, joinCode(err), err.Error())
		return
	}
	sess.stage, sess.player = playing, id
	// A connect handler may have kicked him, and then the world has no name for him.
	name := cmp.Or(w.Name(id), newcomer.Name)
	l.cfg.Logger.Debug("player joined", "player", id, "name", name, "addr", sess.conn.Addr())
	l.relay.welcome(sess, &wire.ServerHello{
		Player: id, Name: name, Reported: l.cfg.Damage == world.Reported,
		TickRate: uint16(l.cfg.TickRate), ViewDelay: l.cfg.viewDelay(), Time: w.Uptime(),
	})
}

func joinCode(err error) wire.DisconnectCode {
	if errors.Is(err, fray.ErrFull) || errors.Is(err, fray.ErrBacklog) {
		return wire.CodeFull
	}
	return wire.CodeName
}

// wait gives cancelled logins a while to return.
func (l *logins) wait(patience time.Duration) {
	timeout := time.After(patience)
	for ; l.running > 0; l.running-- {
		select {
		case <-l.results:
		case <-timeout:
			l.cfg.Logger.Warn("logins ignore their cancelled context", "running", l.running)
			return
		}
	}
}
