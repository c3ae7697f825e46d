package server

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"time"

	"github.com/fray/fray/internal/limit"
	"github.com/fray/fray/internal/setting"
	"github.com/fray/fray/server/internal/gate"
	"github.com/fray/fray/server/internal/match"
	"github.com/fray/fray/server/internal/replica"
	"github.com/fray/fray/wire/link"
	"github.com/fray/fray/world"
)

// Config holds a server's settings. The zero value works.
type Config struct {
	// TickRate is the number of ticks a second. Default 30; at most 240.
	TickRate int
	// Damage is the way in which clients tell of damage: [world.Resolved], the
	// default, or [world.Reported].
	Damage world.Way
	// RequireCarry refuses clients that cannot play a carry.
	RequireCarry bool

	// ViewRadius is how far a client sees. A character stays in view until it
	// is a tenth further. Default 200 m.
	ViewRadius float32
	// MaxInView is how many characters a client sees, nearest first. Default 200.
	MaxInView int
	// MaxArrivals is how many come into one client's view in a tick, and as many
	// objects. Default 16.
	MaxArrivals int
	// ObjectRadius is ViewRadius for objects. Default: the same.
	ObjectRadius float32
	// MaxObjectsInView is how many objects a client sees, nearest first. Default
	// 256; at most 16,384.
	MaxObjectsInView int

	// Login, if set, judges every client before it becomes a player. It runs
	// off the tick, so it may wait for a database, and must not touch the world
	// except through [Server.Do]. To show the player a sentence it returns a
	// *fray.Refusal; the text of any other error goes only to the log.
	Login func(ctx context.Context, login Login) (Account, error)
	// LoginTimeout is how long Login may take. Default 10 s.
	LoginTimeout time.Duration
	// MaxLogins is how many calls of Login may be running, overdue ones
	// included. Further clients are refused. Default 1,024.
	MaxLogins int
	// Go runs a call of Login off the tick. Default: in a new goroutine.
	Go func(task func())
	// Yield, if set, is called by [Server.Do] before it waits for a tick, with the
	// caller's context and a function that reports whether the wait is over. A Go
	// with few workers can block in it, and run other logins meanwhile.
	Yield func(ctx context.Context, ready func() bool)

	// MaxPerAddress is how many players may have joined from one IPv4 address or
	// IPv6 /64, those who are away included. Default 0: any number.
	MaxPerAddress int

	// ResumeWindow is how long a player stays in the world, away, after their
	// connection has timed out or been too slow. They come back with a secret from
	// that connection, for which Login is not asked, or by logging in to the same
	// account. Default 0: they leave at once. At most a day.
	ResumeWindow time.Duration

	// Key is the identity that clients can pin. Default: a new one.
	Key link.Key
	// Limits bounds each connection: its timeout, and its budgets. Twice its
	// MaxBacklog may wait for a player in the host's messages, and as much in chat.
	Limits link.Limits
	// HandshakeRate is the most key exchanges a second on each transport. Default 600.
	HandshakeRate int
	// Rand is the source of keys, tokens and secrets. Default crypto/rand; anything
	// predictable is for tests only.
	Rand io.Reader
	// Logger gets joins and leaves at the debug level, and failed logins as
	// warnings. Default [slog.Default].
	Logger *slog.Logger
}

func (c *Config) fill() (err error) {
	if c.Damage != world.Resolved && c.Damage != world.Reported {
		return fmt.Errorf("server: Config.Damage is %v; it must be resolved or reported", c.Damage)
	}
	if c.Go == nil {
		c.Go = func(task func()) { go task() }
	}
	c.Logger = cmp.Or(c.Logger, slog.Default())
	if c.Rand == nil {
		c.Rand = rand.Reader
	}
	if c.Key.IsZero() {
		c.Key, err = link.GenerateKey(c.Rand)
	}
	const viewRadius = 200
	return setting.First("server",
		err,
		setting.FillUpTo("TickRate", &c.TickRate, 30, 240),
		setting.Fill("ViewRadius", &c.ViewRadius, viewRadius),
		setting.Fill("MaxInView", &c.MaxInView, 200),
		setting.Fill("MaxArrivals", &c.MaxArrivals, 16),
		setting.Fill("ObjectRadius", &c.ObjectRadius, cmp.Or(c.ViewRadius, viewRadius)),
		setting.FillUpTo("MaxObjectsInView", &c.MaxObjectsInView, 256, 1<<14),
		setting.Fill("LoginTimeout", &c.LoginTimeout, 10*time.Second),
		setting.FillUpTo("MaxLogins", &c.MaxLogins, 1024, 1<<20),
		setting.Fill("MaxPerAddress", &c.MaxPerAddress, 0),
		setting.FillUpTo("ResumeWindow", &c.ResumeWindow, 0, 24*time.Hour),
	)
}

func (c *Config) forMatch() match.Config {
	return match.Config{ResumeWindow: c.ResumeWindow, MaxPerAddress: c.MaxPerAddress, Rand: c.Rand, Logger: c.Logger, Config: replica.Config{
		TickRate: c.TickRate, Reported: c.Damage == world.Reported,
		ViewRadius: c.ViewRadius, MaxInView: c.MaxInView, MaxArrivals: c.MaxArrivals,
		ObjectRadius: c.ObjectRadius, MaxObjectsInView: c.MaxObjectsInView,
		MaxBacklog: cmp.Or(c.Limits.MaxBacklog, limit.Backlog),
	}}
}

// forGate has a login's panic go to report.
func (c *Config) forGate(resumable bool, report func(error)) gate.Config {
	return gate.Config{
		Tick: c.tick(), Key: c.Key, Limits: c.Limits, HandshakeRate: c.HandshakeRate, Rand: c.Rand, Logger: c.Logger,
		Resumable: resumable, RequireCarry: c.RequireCarry, LoginTimeout: c.LoginTimeout, MaxLogins: c.MaxLogins, Go: c.Go,
		Login: guardLogin(c.Login), LoginFailed: func(err error) {
			if panicked, ok := errors.AsType[*world.PanicError](err); ok {
				report(panicked)
			}
		},
	}
}

func (c *Config) tick() time.Duration { return time.Second / time.Duration(c.TickRate) }
