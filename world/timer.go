package world

import (
	"cmp"
	"container/heap"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/internal/refuse"
)

const maxTimers = 1 << 20

// After calls fn once, when d has passed on the world's clock, unless cancel is
// called first. Timers run in the order in which they are due, with the clock
// at that time. A d under a millisecond counts as one.
//
// A world holds up to 1,048,576 timers. One more is reported as an error and
// never runs.
func (w *World) After(d time.Duration, fn func()) (cancel func()) { return w.startTimer(d, false, fn) }

// Every is After for a timer that repeats until it is cancelled.
func (w *World) Every(d time.Duration, fn func()) (cancel func()) { return w.startTimer(d, true, fn) }

// EveryTick calls fn at the end of each [World.Advance] that moved the clock.
func (w *World) EveryTick(fn func(dt time.Duration)) (cancel func()) {
	cancelled := false // like a timer, and unlike a handler, it stops at once
	remove := w.timers.everyTick.add(func(dt time.Duration) {
		if !cancelled {
			fn(dt)
		}
	})
	return func() {
		cancelled = true
		remove()
	}
}

type timers struct {
	heap      timerHeap
	started   uint64
	everyTick callbacks[func(time.Duration)]
}

type timer struct {
	due    time.Time
	period time.Duration // 0: once
	order  uint64        // breaks ties
	index  int           // in the heap; -1 once it is out
	fn     func()
}

func (w *World) startTimer(d time.Duration, repeat bool, fn func()) (cancel func()) {
	ts := &w.timers
	if len(ts.heap) == maxTimers {
		w.ReportError(refuse.Over(fray.ErrFull, maxTimers+1, maxTimers, "A world cannot hold more than %d timers.", maxTimers))
		return func() {}
	}
	d = max(d, time.Millisecond)
	ts.started++
	t := &timer{due: w.now.Add(d), order: ts.started, fn: fn}
	if repeat {
		t.period = d
	}
	heap.Push(&ts.heap, t)
	return func() {
		if t.index >= 0 {
			heap.Remove(&ts.heap, t.index)
		}
	}
}

// runTimers runs the timers that are due by end.
func (w *World) runTimers(end time.Time) {
	ts := &w.timers
	for ran := 0; len(ts.heap) > 0 && !ts.heap[0].due.After(end); ran++ {
		if ran == w.cfg.MaxEventsPerTick {
			w.bus.overrun()
			return
		}
		t := ts.heap[0]
		if t.due.After(w.now) {
			w.now = t.due
		}
		if t.period > 0 {
			t.due = w.now.Add(t.period)
			heap.Fix(&ts.heap, 0)
		} else {
			heap.Pop(&ts.heap)
		}
		w.bus.guard("a timer", t.fn)
		w.dispatch()
	}
}

type timerHeap []*timer

func (h timerHeap) Len() int { return len(h) }

func (h timerHeap) Less(i, j int) bool {
	return cmp.Or(h[i].due.Compare(h[j].due), cmp.Compare(h[i].order, h[j].order)) < 0
}

func (h timerHeap) Swap(i, j int) {
	h[i], h[j] = h[j], h[i]
	h[i].index, h[j].index = i, j
}

func (h *timerHeap) Push(x any) {
	t := x.(*timer)
	t.index = len(*h)
	*h = append(*h, t)
}

func (h *timerHeap) Pop() any {
	end := len(*h) - 1
	t := (*h)[end]
	(*h)[end], t.index = nil, -1
	*h = (*h)[:end]
	return t
}
