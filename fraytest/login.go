package fraytest

import (
	"context"
	"slices"
	"time"

	"github.com/fray/fray/server"
)

const (
	// loginPatience is the real time that a login may take without calling Sleep.
	loginPatience = 30 * time.Second
	// freeCalls is how many of a login's calls of Do in a row take no time. After
	// that it may be waiting for the game to change, so time must pass.
	freeCalls = 8
)

// logins runs the server's logins between ticks and one at a time, each until it
// returns or sleeps, so that their order is the same in every run.
type logins struct {
	h        *Harness
	paused   chan struct{} // a login has returned, or has begun to sleep
	turns    []func()      // each starts or wakes a login
	sleepers []sleeper
	running  bool // a login has the turn
	closed   bool
}

type sleeper struct {
	ready func() bool
	wake  chan struct{}
}

// Sleep makes a login slow: it returns nil when d of virtual time has passed,
// or an error if ctx is done or the test ends first. Only the goroutine of a
// call of server.Config.Login may call it.
//
// The harness waits for a login that does not sleep, so to the game it takes
// one tick, however long it really takes. A login may also call the server's Do.
func (h *Harness) Sleep(ctx context.Context, d time.Duration) error {
	h.t.Helper()
	l := &h.logins
	if !l.running {
		h.t.Fatalf("fraytest: Sleep is for logins; a test lets time pass with Advance")
	}
	until := h.now.Add(d)
	s := sleeper{ready: func() bool { return l.closed || ctx.Err() != nil || !h.now.Before(until) }, wake: make(chan struct{})}
	if !s.ready() {
		l.sleepers = append(l.sleepers, s)
		l.paused <- struct{}{}
		<-s.wake
	}
	if ctx.Err() == nil && h.now.Before(until) {
		return server.ErrClosed
	}
	return ctx.Err()
}

// adopt makes a server hand its logins to l.
func (l *logins) adopt(cfg *server.Config) {
	cfg.Go = func(login func()) {
		l.turns = append(l.turns, func() {
			go func() {
				defer func() { l.paused <- struct{}{} }()
				login()
			}()
		})
	}
}

// wake gives a turn to each login that is new, or has slept enough.
func (l *logins) wake() {
	for l.awaitTurnsEnd() {
		l.sleepers = slices.DeleteFunc(l.sleepers, func(s sleeper) bool {
			ready := s.ready()
			if ready {
				l.turns = append(l.turns, func() { close(s.wake) })
			}
			return ready
		})
		if len(l.turns) == 0 {
			return
		}
		turn := l.turns[0]
		l.turns, l.running = l.turns[1:], true
		turn()
	}
}

// awaitTurnsEnd waits until no login has the turn. A login that calls Do is given
// a tick in which no time passes. It reports false if the login keeps the turn,
// to wait for the next real tick.
func (l *logins) awaitTurnsEnd() bool {
	if !l.running {
		return true
	}
	// Nothing announces a call of Do, so look for one now and then.
	look, patience := time.NewTicker(100*time.Microsecond), time.After(loginPatience)
	defer look.Stop()
	for calls := 0; ; {
		select {
		case <-l.paused:
			l.running = false
			return true
		case <-patience:
			l.h.t.Fatalf("fraytest: a login has not returned in %v of real time; one that is slow or hangs must call Harness.Sleep", loginPatience)
		case <-look.C:
			if l.h.Server.Stats().Waiting == 0 {
				continue
			}
			if calls++; calls > freeCalls {
				return false
			}
			_ = l.h.Server.Step(l.h.now) // it fails only once closed, and then Do has returned
		}
	}
}

// close lets every login run to its end.
func (l *logins) close() {
	l.closed = true
	l.wake()
}
