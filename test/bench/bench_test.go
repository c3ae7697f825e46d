package main

import (
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
)

// TestMain lets the test binary stand in for the program as a worker.
func TestMain(m *testing.M) {
	if os.Getenv(roleVariable) != "" {
		main()
		return
	}
	m.Run()
}

func TestEveryPeerCarriesTrafficBothWays(t *testing.T) {
	for _, name := range peerNames() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := workload{Clients: 8, Rate: 20, In: minDatagram, Out: 1200}
			r, err := trial(t.Context(), job{Peer: name, Workload: w, Warmup: 200 * time.Millisecond, Window: 500 * time.Millisecond})
			if err != nil {
				t.Fatal(err)
			}
			if r.micros <= 0 || r.deliveredIn <= 0 || r.deliveredOut <= 0 {
				t.Errorf("got %+v, want CPU time and deliveries", r)
			}
		})
	}
}

func TestRunReportsAndProfilesTheChosenPeers(t *testing.T) {
	dir := t.TempDir()
	var out strings.Builder
	args := strings.Fields("-peers udpconn,floor -clients 4 -rounds 1 -warmup 200ms -window 500ms -cpuprofile")
	if err := run(t.Context(), append(args, dir), &out, io.Discard); err != nil {
		t.Fatal(err)
	}
	if !regexp.MustCompile(`bytes out\nfloor .*\nudpconn .*\n($|\n\d of 2 trials were disturbed.*\n(  .*\n)+$)`).MatchString(out.String()) {
		t.Errorf("want a row for each peer and no ratios, got:\n%s", &out)
	}
	if profile, err := os.ReadFile(filepath.Join(dir, "floor.prof")); len(profile) == 0 {
		t.Errorf("no profile: %v", err)
	}
}

func TestFrayAlsoPlaysTheStillWorkload(t *testing.T) {
	var out strings.Builder
	if err := run(t.Context(), strings.Fields("-peers fray -clients 4 -rounds 1 -warmup 200ms -window 500ms"), &out, io.Discard); err != nil {
		t.Fatal(err)
	}
	if !regexp.MustCompile(`\nbytes moving [1-9]\d*\nbytes still [1-9]\d*\n$`).MatchString(out.String()) {
		t.Errorf("want it to end with the bytes of both workloads, got:\n%s", &out)
	}
	var o options
	if moving, still := o.job(subject), o.job(stillSubject); moving.Workload.MostlyStill || !still.Workload.MostlyStill {
		t.Errorf("the jobs are %+v and %+v", moving, still)
	}
}

func TestServerThatFallsBehindLooksNoCheaper(t *testing.T) {
	// Of the 20 ticks due, it ran 10.
	served := reply{
		Start:  sample{Clock: time.Second, CPU: time.Second, Traffic: traffic{Ticks: 5, In: 5, Out: 5, BytesIn: 5, BytesOut: 5}},
		End:    sample{Clock: 2 * time.Second, CPU: 1007 * time.Millisecond, Traffic: traffic{Ticks: 15, In: 1505, Out: 1005, BytesIn: 75_005, BytesOut: 600_005}},
		Memory: 300_000,
	}
	played := reply{End: sample{Clock: time.Second, Traffic: traffic{In: 1000}}}
	got, err := summarize(workload{Clients: 100, Rate: 20}, served, played)
	want := result{micros: 7, memory: 3000, deliveredIn: 0.75, deliveredOut: 0.5, bytesIn: 50, bytesOut: 600, bytesPerTick: 600}
	if got != want || err != nil {
		t.Errorf("got %+v, %v; want %+v", got, err, want)
	}
	if _, err := summarize(workload{Clients: 100, Rate: 20}, reply{}, played); err == nil {
		t.Error("a server that did nothing got a result")
	}
}

func TestReportEndsWithRatiosAndBytesOfMedians(t *testing.T) {
	var out strings.Builder
	err := report(&out, options{peers: []string{"fray", "floor", "quic"}}, map[string][]result{
		"fray":       {{micros: 90, bytesPerTick: 250}, {micros: 14.2, bytesPerTick: 900}, {micros: 1, bytesPerTick: 240}},
		"fray-still": {{bytesPerTick: 104.6}},
		"floor":      {{micros: 9}, {micros: 11}},
		"quic":       {{micros: 71}},
	})
	if want := "\nratio fray/floor 1.42\nratio fray/quic 0.20\nbytes moving 250\nbytes still 105\n"; err != nil || !strings.HasSuffix(out.String(), want) {
		t.Errorf("got %v and:\n%s\nwant it to end with:%s", err, &out, want)
	}
}

func TestSizesFollowFrayUnlessGiven(t *testing.T) {
	for args, want := range map[string][2]int{"": {61, 712}, "-in 48": {48, 712}, "-out 100": {61, 100}} {
		o, err := parseOptions(strings.Fields(args), io.Discard)
		o.follow(result{bytesIn: 60.7, bytesOut: 712.2})
		if got := [2]int{o.workload.In, o.workload.Out}; got != want || err != nil {
			t.Errorf("%q: got %v, %v; want %v", args, got, err, want)
		}
	}
}

func TestBadFlagIsNamed(t *testing.T) {
	for _, args := range []string{"-clients 0", "-rate 0", "-in 27", "-out 1201", "-rounds 0", "-still -1", "-warmup -1s", "-window 1ms", "-peers tcp", "extra"} {
		words := strings.Fields(args)
		if _, err := parseOptions(words, io.Discard); err == nil || !strings.Contains(err.Error(), words[0]) {
			t.Errorf("%s: got %v", args, err)
		}
	}
}
