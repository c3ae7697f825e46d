package main

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/fray/fray/world"
)

// sample is the server's state at one moment. Counts run from its start.
type sample struct {
	At                              time.Duration
	Heap, Goroutines, Connections   int // the heap in live bytes
	Joins, Leaves, Deaths, Timeouts int
	World                           world.Stats
	LongestGap                      time.Duration // between two ticks
	MostTicks                       int           // in any one second
	Failure                         string        // the first error in game code
}

func (s sample) String() string {
	return fmt.Sprintf("%6v %8d %6d %7d %9d %11d", s.At.Round(time.Second), s.World.Players, s.Joins, s.Deaths, s.Heap>>10, s.Goroutines)
}

// result is what a run has seen.
type result struct {
	samples  []sample // while the crowd played
	last     sample   // once it had gone
	vanished int
}

// judge writes the figures, and returns all that is wrong with them. It compares
// the last quarter of the run with the second, as the first warms up.
func (r *result) judge(out io.Writer) error {
	quarter := len(r.samples) / 4
	if quarter == 0 {
		return fmt.Errorf("%d samples are too few to judge", len(r.samples))
	}
	early, late, last := r.samples[quarter:2*quarter], r.samples[len(r.samples)-quarter:], r.last
	heap, goroutines := func(s sample) int { return s.Heap }, func(s sample) int { return s.Goroutines }
	var failures []error
	check := func(ok bool, format string, args ...any) {
		line, verdict := fmt.Sprintf(format, args...), "ok  "
		if !ok {
			failures, verdict = append(failures, errors.New(line)), "FAIL"
		}
		fmt.Fprintln(out, verdict, line)
	}
	before, after := median(early, heap), median(late, heap)
	check(after <= before+before/10, "heap: %d KiB, then %d KiB (a tenth more at most)", before>>10, after>>10)
	before, after = median(early, goroutines), median(late, goroutines)
	check(after <= before, "goroutines: %d, then %d", before, after)
	check(last.Joins == last.Leaves && last.Deaths > 0, "play: %d joins, %d leaves, %d deaths", last.Joins, last.Leaves, last.Deaths)
	check(last.Timeouts <= r.vanished, "timeouts: %d, for %d clients that vanished", last.Timeouts, r.vanished)
	check(last.LongestGap > serverTimeout, "stall: %v without a tick", last.LongestGap.Round(time.Millisecond))
	// A late tick, and the one that waited behind it, fall into the next second.
	check(last.MostTicks <= tickRate+2, "ticks: at most %d in a second, at a rate of %d", last.MostTicks, tickRate)
	held := last.World
	// A corpse outlasts its owner.
	check(held.Players == 0 && max(held.SpawnRecords, held.CombatRecords, held.CarryRecords) <= held.Corpses, "left in the world: %+v", held)
	check(last.Failure == "", "errors in game code: %q", last.Failure)
	return errors.Join(failures...)
}

func median(samples []sample, of func(sample) int) int {
	values := make([]int, len(samples))
	for i, s := range samples {
		values[i] = of(s)
	}
	slices.Sort(values)
	return values[len(values)/2]
}
