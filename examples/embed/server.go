package main

import (
	"fmt"
	"io"
	"regexp"
	"time"
)

// This file is the server as it was before Fray: its own player table and its
// own protocol, one line per message. It imports nothing of Fray's.

var plainName = regexp.MustCompile(`^\w{1,24}$`)

type player struct {
	name string
	x, y float32
}

// game is what the protocol asks of the rules. See rules.go.
type game interface {
	join(id int64) error
	ready(id int64) error
	move(id int64, warp uint32, x, y float32) error
	strike(id, victim int64, delay time.Duration) error
	lift(id, body int64) error
	drop(id int64) error
	quit(id int64)
	tick()
}

type server struct {
	players map[int64]*player
	game    game
	now     time.Time
	out     io.Writer // stands for all the clients' connections
}

// receive handles a line from the client with the given number.
func (s *server) receive(id int64, line string) {
	if err := s.dispatch(id, line); err != nil {
		s.send("refused %d: %v", id, err)
	}
}

func (s *server) dispatch(id int64, line string) error {
	var (
		name  string
		other int64
		warp  uint32
		x, y  float32
		ago   uint16
	)
	is := func(format string, args ...any) bool {
		_, err := fmt.Sscanf(line, format, args...)
		return err == nil
	}
	switch joined := s.players[id] != nil; {
	case !joined && is("join %s", &name) && plainName.MatchString(name):
		s.players[id] = &player{name: name}
		return s.game.join(id)
	case !joined:
		return fmt.Errorf("join with a plain name, not %q", line)
	case line == "ready":
		return s.game.ready(id)
	case is("move %d %g %g", &warp, &x, &y):
		return s.game.move(id, warp, x, y)
	case is("strike %d %d", &other, &ago): // how many milliseconds old the client's view is
		return s.game.strike(id, other, time.Duration(ago)*time.Millisecond)
	case is("strike %d", &other):
		return s.game.strike(id, other, 0)
	case is("lift %d", &other):
		return s.game.lift(id, other)
	case line == "drop":
		return s.game.drop(id)
	case line == "quit":
		s.remove(id)
		return nil
	}
	return fmt.Errorf("cannot read %q", line)
}

func (s *server) remove(id int64) {
	s.game.quit(id)
	delete(s.players, id)
	s.send("left %d", id)
}

// run lets time pass, at ten ticks a second.
func (s *server) run(d time.Duration) {
	const tick = 100 * time.Millisecond
	for range d / tick {
		s.now = s.now.Add(tick)
		s.game.tick()
	}
}

func (s *server) send(format string, args ...any) {
	fmt.Fprintf(s.out, "%s   %s\n", s.now.Format("04:05.0"), fmt.Sprintf(format, args...))
}
