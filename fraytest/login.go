package fraytest

import (
	"context"
	"slices"
	"time"
)

// loginPatience is the real time that a login may take without calling Sleep.
const loginPatience = 30 * time.Second

// logins runs the server's logins one at a time, each until it returns or
// sleeps, so that their order is the same in every run.
type logins struct {
	h        *Harness
	paused   chan struct{} // a login has returned, or has begun to sleep
	sleepers []sleeper
}

type sleeper struct {
	ctx   context.Context
	until time.Time
	wake  chan struct{}
}

// Sleep makes a login slow: it returns nil when d of virtual time has passed,
// or ctx's error if that comes first. Only the goroutine of a call of
// server.Config.Login may call it.
//
// The harness waits for a login that does not sleep, so to the game it takes
// one tick, however long it really takes.
func (h *Harness) Sleep(ctx context.Context, d time.Duration) error {
	l := &h.logins
	wake := make(chan struct{})
	l.sleepers = append(l.sleepers, sleeper{ctx: ctx, until: h.now.Add(d), wake: wake})
	l.paused <- struct{}{}
	<-wake
	return ctx.Err()
}

func (l *logins) run(login func()) {
	if l.paused == nil {
		l.paused = make(chan struct{}, 1)
	}
	go func() {
		defer func() { l.paused <- struct{}{} }()
		login()
	}()
	l.await()
}

func (l *logins) await() {
	select {
	case <-l.paused:
	case <-time.After(loginPatience):
		l.h.t.Fatalf("fraytest: a login has not returned in %v of real time; one that is slow or hangs must call Harness.Sleep", loginPatience)
	}
}

// wake lets the sleepers go on whose time has come.
func (l *logins) wake() {
	var due []sleeper
	l.sleepers = slices.DeleteFunc(l.sleepers, func(s sleeper) bool {
		over := s.ctx.Err() != nil || !l.h.now.Before(s.until)
		if over {
			due = append(due, s)
		}
		return over
	})
	for _, s := range due {
		close(s.wake)
		l.await()
	}
}
