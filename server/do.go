package server

import (
	"context"
	"runtime/debug"
	"sync/atomic"

	"github.com/fray/fray/internal/offtick"
	"github.com/fray/fray/world"
)

// maxTasks is how many calls of Do can be queued; further ones wait for room.
const maxTasks = 1024

type task struct {
	fn      func(*world.World)
	claimed atomic.Bool // by the tick to run it, or by Do to give it up
	done    chan error
}

// Do runs fn in the next tick, on the goroutine that owns the world, and waits
// until fn and the handlers of its events have run. If it returns ctx's error
// or [ErrClosed], fn has not run and never will. A panic in fn comes back as a
// *[world.PanicError].
//
// Handlers own the world already; one that called Do would wait for itself.
func (s *Server) Do(ctx context.Context, fn func(*world.World)) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	t := &task{fn: fn, done: make(chan error, 1)}
	for queue := s.tasks; ; queue = nil {
		var err error
		select {
		case queue <- t:
			offtick.Await(ctx, func() bool { return len(t.done) > 0 || ctx.Err() != nil || s.isClosed() })
			continue
		case err := <-t.done:
			return err
		case <-ctx.Done():
			err = ctx.Err()
		case <-s.closed:
			err = ErrClosed
		}
		if t.claimed.CompareAndSwap(false, true) {
			return err
		}
		return <-t.done
	}
}

func (s *Server) runTasks() {
	for range len(s.tasks) {
		if t := <-s.tasks; t.claimed.CompareAndSwap(false, true) {
			err := catch("a function passed to Do", func() { t.fn(s.world) })
			s.world.Advance(0)
			s.relay.deliver() // the outbox is bounded, and many tasks must not fill it
			t.done <- err
		}
	}
}

// catch runs the host's code and returns its panic.
func catch(what string, fn func()) (err error) {
	defer func() {
		if v := recover(); v != nil {
			err = &world.PanicError{In: what, Value: v, Stack: debug.Stack()}
		}
	}()
	fn()
	return nil
}
