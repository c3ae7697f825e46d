package main

import (
	"io"
	"strings"
	"testing"
)

func healthyRun() result {
	run := result{vanished: 5, last: sample{Joins: 20, Leaves: 20, Deaths: 3, Timeouts: 5, LongestGap: stallTime, MostTicks: tickRate + 1}}
	for i := range 100 {
		run.samples = append(run.samples, sample{Heap: min(i, 20)<<16 + i%7<<12, Goroutines: 4 + i%10/9})
	}
	return run
}

func TestARunThatWarmsUpAndThenWobblesPasses(t *testing.T) {
	run := healthyRun()
	if err := run.judge(io.Discard); err != nil {
		t.Error(err)
	}
}

func TestEachFaultFailsTheRunByName(t *testing.T) {
	for name, spoil := range map[string]func(*result){
		"heap": func(r *result) {
			for i := range r.samples {
				r.samples[i].Heap += i << 12
			}
		},
		"goroutines": func(r *result) {
			for i := range r.samples {
				r.samples[i].Goroutines += i / 50
			}
		},
		"play":                func(r *result) { r.last.Leaves-- },
		"timeouts":            func(r *result) { r.last.Timeouts++ },
		"stall":               func(r *result) { r.last.LongestGap = 0 },
		"ticks":               func(r *result) { r.last.MostTicks = 2 * tickRate },
		"left in the world":   func(r *result) { r.last.World.CombatRecords = 1 },
		"errors in game code": func(r *result) { r.last.Failure = "panic" },
		"3 samples":           func(r *result) { r.samples = r.samples[:3] },
	} {
		run := healthyRun()
		spoil(&run)
		if err := run.judge(io.Discard); err == nil || !strings.HasPrefix(err.Error(), name) {
			t.Errorf("with a fault in %s, got %v", name, err)
		}
	}
}
