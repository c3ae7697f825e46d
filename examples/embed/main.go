// Embed shows an existing server, with its own player numbers and its own
// protocol, adopting packages spawn, combat and carry and nothing else.
//
// The server is in server.go, and the glue in rules.go and events.go. This file
// plays a story on virtual time and prints the lines that pass: those with ">"
// come from a client.
package main

import (
	"fmt"
	"io"
	"log"
	"os"
	"time"
)

// The server's own numbers for its players.
const ann, bob, cat = 0, 417, 9_000_000_000

func main() {
	s, err := newServer(os.Stdout)
	if err != nil {
		log.Fatal(err)
	}
	gather(s)
	story(s)
	chase(s)
}

func newServer(out io.Writer) (*server, error) {
	s := &server{players: map[int64]*player{}, out: out}
	return s, adoptRules(s)
}

// say plays a client that sends lines.
func say(s *server, id int64, lines ...string) {
	for _, line := range lines {
		s.send("%d> %s", id, line)
		s.receive(id, line)
	}
}

func gather(s *server) {
	say(s, ann, "join Ann", "ready", "move 1 0 0")
	say(s, bob, "join Bob", "ready", "move 1 2 0")
	say(s, cat, "join Cat", "ready", "move 1 12 0")
}

func story(s *server) {
	// Ann and Bob fight, and her third blow knocks him out.
	say(s, bob, "strike 0")
	for range 3 {
		s.run(time.Second)
		say(s, ann, "strike 417")
	}
	say(s, bob, "strike 0")

	// Cat picks him up, but cannot run with him.
	say(s, cat, "lift 417", "move 1 3 0", "lift 417")
	s.run(4 * time.Second)
	say(s, cat, "move 1 20 0", "move 2 6 0")

	// He bleeds to death on the way. The kill is Ann's, and he starts anew.
	s.run(7 * time.Second)
	say(s, bob, "move 4 0 0")
}

// chase shows rewind. Ann runs away from Cat, whose client sees her late.
func chase(s *server) {
	for x := range 7 {
		s.run(100 * time.Millisecond)
		say(s, ann, fmt.Sprintf("move 1 %d 0", 6+x))
	}
	say(s, cat, "strike 0", "strike 0 300")
}
