package main

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestADisturbedTrialFinishesAndSaysSo(t *testing.T) {
	for name, c := range map[string]struct {
		busy      bool
		failures  int
		otherWork float64
		yields    []bool // of each attempt
		says      string
	}{
		"a quiet machine":           {yields: []bool{true}},
		"a busy machine":            {busy: true, yields: []bool{false}, says: "the machine was busy"},
		"work in the window":        {otherWork: float64(runtime.NumCPU()), yields: []bool{true}, says: "other work took"},
		"work that starves clients": {failures: 1, yields: []bool{true, false}, says: "after: client 7: timeout"},
		"a fault that stays":        {failures: 2, yields: []bool{true, false}},
	} {
		var yields []bool
		r, err := trialDespiteOtherWork(t.Context(), job{}, c.busy, func(_ context.Context, j job) (result, error) {
			if yields = append(yields, j.Yield); len(yields) <= c.failures {
				return result{}, errors.New("client 7: timeout")
			}
			return result{otherWork: c.otherWork}, nil
		})
		if !slices.Equal(yields, c.yields) || (err != nil) != (c.failures == 2) {
			t.Errorf("%s: the attempts yielded %v and ended with %v, want %v", name, yields, err, c.yields)
		}
		if err == nil && ((r.disturbance == "") != (c.says == "") || !strings.Contains(r.disturbance, c.says)) {
			t.Errorf("%s: the disturbance is %q, want %q", name, r.disturbance, c.says)
		}
	}
}

func TestOtherWorkIsWhatTheTrialDidNotUse(t *testing.T) {
	served := reply{
		Start: sample{Machine: parseMachineCPU("cpu  100 10 50 9000 70 7 30 5 0 0\ncpu0 1 1")},
		End:   sample{Machine: parseMachineCPU("cpu  300 60 100 9900 99 9 90 55 0 0\ncpu0 1 1"), Clock: 2 * time.Second, CPU: time.Second / 2},
	}
	played := reply{End: sample{Clock: 4 * time.Second, CPU: 2 * time.Second}}
	if got := otherWork(served, played); got != 0.75 {
		t.Errorf("got %v cores, want 1.5 less 0.25 and 0.5", got)
	}
}

func TestAWorkerThatFailsSaysWhy(t *testing.T) {
	_, err := trial(t.Context(), job{Peer: subject, Workload: workload{Clients: 1, Rate: -1}})
	if err == nil || !strings.Contains(err.Error(), "the server failed") || !strings.Contains(err.Error(), "TickRate") {
		t.Errorf("got %v, want the server's own error", err)
	}
}

func TestReportCountsTheDisturbedTrials(t *testing.T) {
	var out strings.Builder
	err := report(&out, options{peers: []string{"floor", "quic"}}, map[string][]result{
		"floor": {{}, {disturbance: "other work took 1.0 cores"}},
		"quic":  {{}, {}},
	})
	if want := "1 of 4 trials were disturbed, so do not rely on these figures:\n  floor, round 2: other work took 1.0 cores\n"; err != nil || !strings.Contains(out.String(), want) {
		t.Errorf("got %v and:\n%s\nwant it to have:\n%s", err, &out, want)
	}
}
