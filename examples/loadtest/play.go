package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/fray/fray/client"
	"github.com/fray/fray/examples/bot"
	"github.com/fray/fray/wire"
)

var errNeverJoined = errors.New("had no answer when the test ended")

// outcome is how one client fared.
type outcome struct {
	joinedIn time.Duration // 0 if it never did
	stats    client.Stats
	err      error
}

// play is the whole life of client number n.
func play(ctx context.Context, o options, n int, t *tally) (result outcome) {
	select {
	case <-time.After(o.ramp / time.Duration(o.clients) * time.Duration(n)):
	case <-ctx.Done():
	}
	dialled := time.Now()
	c, err := client.Dial(ctx, o.addr, client.Config{Name: fmt.Sprint("load", n)})
	if err != nil {
		if ctx.Err() != nil {
			err = errNeverJoined
		}
		return outcome{err: err}
	}
	result.joinedIn = time.Since(dialled)
	t.playing.Add(1)
	defer t.playing.Add(-1)

	cfg := bot.Config{Seed: o.seed + uint64(n)}
	if o.say != "" {
		cfg.Say = []string{o.say}
	}
	result.err = loop(ctx, c, bot.New(c, cfg), t)
	result.stats = c.Stats()
	result.err = cmp.Or(result.err, c.Close())
	return result
}

func loop(ctx context.Context, c *client.Client, brain *bot.Bot, t *tally) error {
	me, frames := c.Self().ID, time.NewTicker(c.TickInterval())
	defer frames.Stop()
	for counted := uint64(0); ; {
		now := time.Now()
		err := c.Step(now)
		for event := range c.Events() {
			err = cmp.Or(err, brain.Hear(event))
			// Several clients hear of each hit and death; the victim's counts it.
			switch e := event.(type) {
			case *wire.Hit:
				countIf(&t.hits, e.Victim == me)
			case *wire.Death:
				countIf(&t.deaths, e.Victim == me)
			case *wire.Refused:
				t.refusals.Add(1)
			}
		}
		if err = cmp.Or(err, brain.Think(now)); err != nil {
			return err
		}
		snapshots := c.Stats().Snapshots
		t.snapshots.Add(snapshots - counted)
		counted = snapshots
		select {
		case <-frames.C:
		case <-ctx.Done():
			return nil
		}
	}
}
