package main

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/fray/fray/wire/link"
)

// tally is what the clients count together.
type tally struct {
	playing                           atomic.Int64
	snapshots, hits, deaths, refusals atomic.Uint64
	printedSnapshots                  uint64

	mu       sync.Mutex
	outcomes []outcome
}

func countIf(n *atomic.Uint64, condition bool) {
	if condition {
		n.Add(1)
	}
}

func (t *tally) finish(o outcome) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.outcomes = append(t.outcomes, o)
}

func (t *tally) printProgress(w io.Writer, elapsed time.Duration, clients int) {
	snapshots := t.snapshots.Load()
	fmt.Fprintf(w, "%4.0fs  %d/%d playing  %d snapshots/s  %d hits  %d deaths  %d refusals\n",
		elapsed.Seconds(), t.playing.Load(), clients, snapshots-t.printedSnapshots, t.hits.Load(), t.deaths.Load(), t.refusals.Load())
	t.printedSnapshots = snapshots
}

// printSummary returns an error if any client failed. All have finished.
func (t *tally) printSummary(w io.Writer, elapsed time.Duration, clients int) error {
	var joins, trips []time.Duration
	var total link.Stats
	failures, failed := map[string]int{}, 0
	for _, o := range t.outcomes {
		if o.joinedIn > 0 {
			joins, trips = append(joins, o.joinedIn), append(trips, o.stats.RTT)
		}
		if o.err != nil {
			failures[o.err.Error()]++
			failed++
		}
		total.DatagramsReceived += o.stats.DatagramsReceived
		total.DatagramsLost += o.stats.DatagramsLost
		total.BytesReceived += o.stats.BytesReceived
		total.BytesSent += o.stats.BytesSent
	}
	fmt.Fprintf(w, "joined      %d of %d\n", len(joins), clients)
	if len(joins) > 0 {
		perClient := 1000 * float64(len(joins)) * elapsed.Seconds()
		fmt.Fprintf(w, "join time   %s\n", spread(joins))
		fmt.Fprintf(w, "round trip  %s\n", spread(trips))
		fmt.Fprintf(w, "received    %d snapshots; %.2f%% of datagrams lost\n", t.snapshots.Load(), 100*total.Loss())
		fmt.Fprintf(w, "traffic     %.1f kB/s down and %.1f kB/s up for each client\n",
			float64(total.BytesReceived)/perClient, float64(total.BytesSent)/perClient)
		fmt.Fprintf(w, "fighting    %d hits, %d deaths, %d refusals\n", t.hits.Load(), t.deaths.Load(), t.refusals.Load())
	}
	for _, why := range slices.Sorted(maps.Keys(failures)) {
		fmt.Fprintf(w, "failed      %d: %s\n", failures[why], why)
	}
	if failed > 0 {
		return fmt.Errorf("%d of %d clients failed", failed, clients)
	}
	return nil
}

func spread(times []time.Duration) string {
	slices.Sort(times)
	at := func(percent int) time.Duration { return times[(len(times)-1)*percent/100].Round(time.Millisecond) }
	return fmt.Sprintf("median %v, p99 %v, longest %v", at(50), at(99), at(100))
}
