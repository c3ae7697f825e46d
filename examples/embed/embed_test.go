package main

import (
	"flag"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

var update = flag.Bool("update", false, "rewrite testdata/story.txt")

// gathered returns a server where all three have spawned, and what it sends.
func gathered(t *testing.T) (*server, *strings.Builder) {
	t.Helper()
	var out strings.Builder
	s, err := newServer(&out)
	if err != nil {
		t.Fatal(err)
	}
	gather(s)
	return s, &out
}

// expect checks that the server has sent these lines in this order, and
// forgets what it has sent.
func expect(t *testing.T, out *strings.Builder, lines ...string) {
	t.Helper()
	rest := out.String()
	for _, line := range lines {
		var found bool
		if _, rest, found = strings.Cut(rest, line); !found {
			t.Fatalf("%q is missing or out of order in:\n%s", line, out)
		}
	}
	out.Reset()
}

func TestStory(t *testing.T) {
	const golden = "testdata/story.txt"
	s, out := gathered(t)
	story(s)
	if *update {
		if err := os.WriteFile(golden, []byte(out.String()), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(golden)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(strings.ReplaceAll(string(want), "\r\n", "\n"), out.String()); diff != "" {
		t.Errorf("the story changed (-want +got):\n%s", diff)
	}
	expect(t, out, "down 417 true", "carry 9000000000 417: grab", "target died", "down 417 false", "dead 417: killed by Ann", "spawned 417")
}

func TestStrikeIsJudgedWhereTheAttackerSawTheVictim(t *testing.T) {
	s, out := gathered(t)
	story(s)
	out.Reset()
	chase(s)
	expect(t, out, "strike 0\n", "Out of range (6.0 m", "strike 0 300", "hurt 0 by Cat: 35")

	s.run(time.Second)
	say(s, cat, "strike 0 60000")
	expect(t, out, "Out of range (6.0 m")
}

func TestBodyWalksAgainHoweverTheCarryEnds(t *testing.T) {
	for reason, end := range map[string]func(*server){
		"put down":     func(s *server) { say(s, ann, "drop") },
		"carrier left": func(s *server) { say(s, ann, "quit") },
		"hit":          func(s *server) { say(s, cat, "move 1 1 0", "strike 0") },
	} {
		s, out := gathered(t)
		say(s, ann, "lift 417")
		say(s, bob, "move 2 9 9")
		end(s)
		s.run(5 * time.Second)
		expect(t, out, "carry 0 417: "+reason, "place 417 3 0 1")
		say(s, bob, "move 3 10 1")
		if got := *s.players[bob]; got != (player{"Bob", 10, 1}) {
			t.Errorf("after %q Bob is %v", reason, got)
		}
	}
}

func TestCarrierHasHerSpeedBackWhenHerLoadQuits(t *testing.T) {
	s, out := gathered(t)
	say(s, ann, "lift 417")
	say(s, bob, "quit")
	expect(t, out, "pace 0 3", "target left", "pace 0 18", "left 417")
}

func TestNewcomerWithTheKillersNumberGetsNoCredit(t *testing.T) {
	s, out := gathered(t)
	for range 3 {
		s.run(time.Second)
		say(s, ann, "strike 417")
	}
	say(s, ann, "quit", "join Dan")
	s.run(6 * time.Second)
	expect(t, out, "dead 417: killed by nobody")
}

func TestClientThatNeverMovesIsDropped(t *testing.T) {
	s, out := gathered(t)
	say(s, 5, "join Dan", "ready")
	s.run(30 * time.Second)
	expect(t, out, "left 5")
}

func TestBadLinesAreRefused(t *testing.T) {
	s, out := gathered(t)
	say(s, 5, "strike 0", "join \x1b[2J")
	expect(t, out, "refused 5", "refused 5")
	for _, line := range []string{"", "join Again", "move 1 NaN 0", "strike 0", "strike 5", "lift x", "drop"} {
		say(s, ann, line)
		expect(t, out, "refused 0")
	}
}
