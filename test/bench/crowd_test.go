package main

import (
	"context"
	"runtime"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

func TestClientsShareAShortageOfTimeAlike(t *testing.T) {
	const tick, ticks, each = 50 * time.Millisecond, 100, 10
	// Each lane has ten clients, so at 10 ms a step there is time for every other tick.
	for cost, want := range map[time.Duration]int{0: ticks, 10 * time.Millisecond: ticks / 2} {
		synctest.Test(t, func(t *testing.T) {
			ctx, stop := context.WithCancel(t.Context())
			var mu sync.Mutex
			steps := make([]int, each*runtime.GOMAXPROCS(0))
			takeTurns(ctx, tick, len(steps), func(index int) {
				mu.Lock()
				steps[index]++
				mu.Unlock()
				time.Sleep(cost)
			})
			time.Sleep(ticks*tick - 1)
			stop()
			mu.Lock()
			least, most := slices.Min(steps), slices.Max(steps)
			mu.Unlock()
			if least < want-1 || most > want {
				t.Errorf("at %v a step, the clients got from %d to %d, want %d", cost, least, most, want)
			}
			time.Sleep(time.Minute) // for the last lap
		})
	}
}
