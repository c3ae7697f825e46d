package main

import (
	"context"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

// crowd is a range of clients, and the time between their dials.
type crowd struct {
	first, count int
	interval     time.Duration
}

// startClients returns once every client has joined or ctx has ended. They play
// on, adding the updates that they receive to the count returned.
func startClients(ctx context.Context, j job, who crowd, fail context.CancelCauseFunc) *atomic.Int64 {
	var updates atomic.Int64
	joined := make([]atomic.Pointer[client], who.count)
	blame := func(index int, err error) {
		if err != nil {
			fail(fmt.Errorf("client %d: %w", who.first+index, err))
		}
	}
	takeTurns(ctx, j.Workload.tick(), who.count, func(index int) {
		if c := joined[index].Load(); c != nil {
			n, err := (*c).step(time.Now())
			updates.Add(int64(n))
			blame(index, err)
		}
	})
	var joining sync.WaitGroup
	for index := range who.count {
		joining.Go(func() {
			sleep(ctx, time.Duration(index)*who.interval)
			c, err := dialPatiently(ctx, j, who.first+index)
			if blame(index, err); err == nil {
				joined[index].Store(&c)
			}
		})
	}
	joining.Wait()
	return &updates
}

// takeTurns calls step for each index once a tick, in the background, until ctx
// ends. Real clients are not in step, so the calls are spread over the tick.
//
// When time is short, all miss the same number of ticks. With a goroutine for
// each, Go's scheduler would leave some waiting until the server timed them out.
func takeTurns(ctx context.Context, tick time.Duration, count int, step func(index int)) {
	lanes, start := min(runtime.GOMAXPROCS(0), count), time.Now()
	for lane := range lanes {
		go func() {
			for lap := start; ctx.Err() == nil; lap = lap.Add(tick) {
				lap = lap.Add(time.Since(lap).Truncate(tick)) // a missed tick is not made up for
				for index := lane; index < count; index += lanes {
					time.Sleep(time.Until(lap.Add(tick * time.Duration(index) / time.Duration(count))))
					step(index)
				}
			}
		}()
	}
}

// dialPatiently tries again, as a server that is falling behind may turn a client away.
func dialPatiently(ctx context.Context, j job, index int) (c client, err error) {
	const tries, pause = 20, 250 * time.Millisecond
	for range tries {
		if c, err = peers[j.Peer].dial(ctx, j.Workload, j.Addr, index); err == nil || ctx.Err() != nil {
			break
		}
		sleep(ctx, pause)
	}
	return c, err
}
