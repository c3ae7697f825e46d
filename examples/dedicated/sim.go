package main

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"os"
	"slices"
	"time"

	"github.com/fray/fray/fraytest"
	"github.com/fray/fray/world"
)

// simulate plays on virtual time and an in-memory network. The server and the
// bots' clients are the real ones.
func simulate(ctx context.Context, o *options, std streams) (err error) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	var w *world.World
	log := newLogger(std.err, func() string { return fmt.Sprintf("%8.3f", w.Uptime().Seconds()) })
	if w, err = newWorld(o, log); err != nil {
		return err
	}
	g, err := loadGame(w, o.mode, std.out, log)
	if err != nil {
		return err
	}

	t := &simT{log: log}
	defer t.finish(&err)
	defer g.mode.Close()
	cfg := o.server
	cfg.Logger = log
	cfg.HandshakeRate = 100 * (o.bots + 1) // all bots at once, so that none is overtaken
	h := fraytest.New(t, w, fraytest.Config{Server: cfg, Seed: w.Seed(), NoRecord: true, AllowErrors: true})
	think := dialBots(h, botConfigs(o))

	con := newConsole(ctx, g, std.in, stop)
	con.resume = min(time.Second, o.length/2) // when the bots have spawned
	con.patience = patienceFor(std.in)
	for con.poll(); w.Uptime() < o.length && ctx.Err() == nil; con.poll() {
		h.Step()
		think()
	}
	return nil
}

// patienceFor says how long a simulation stands still for the next line of its
// input. Waiting puts each line on the same tick in every run; the limit is
// for a pipe that stays open with nothing to say.
func patienceFor(in io.Reader) time.Duration {
	if f, ok := in.(*os.File); ok {
		switch info, err := f.Stat(); {
		case err != nil || info.Mode()&os.ModeCharDevice != 0:
			return 0
		case info.Mode().IsRegular():
			return forever
		}
	}
	return 500 * time.Millisecond
}

// simT is a [fraytest.T] for use outside a test.
type simT struct {
	log      *slog.Logger
	cleanups []func()
	fatal    error
}

func (*simT) Helper()                             {}
func (*simT) Failed() bool                        { return false }
func (t *simT) Cleanup(fn func())                 { t.cleanups = append(t.cleanups, fn) }
func (t *simT) Logf(format string, args ...any)   { t.log.Info(fmt.Sprintf(format, args...)) }
func (t *simT) Errorf(format string, args ...any) { t.log.Error(fmt.Sprintf(format, args...)) }

func (t *simT) Fatalf(format string, args ...any) {
	t.fatal = fmt.Errorf(format, args...)
	panic(t.fatal)
}

// finish, when deferred, turns a call of Fatalf into *err, and cleans up.
func (t *simT) finish(err *error) {
	if t.fatal != nil {
		_ = recover()
		*err = t.fatal
	}
	for _, cleanup := range slices.Backward(t.cleanups) {
		cleanup()
	}
}
