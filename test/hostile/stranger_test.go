package hostile_test

import (
	"context"
	"slices"
	"testing"
	"time"

	"github.com/fray/fray/server"
	"github.com/fray/fray/test/check"
	"github.com/fray/fray/wire"
	"github.com/fray/fray/wire/link"
	"github.com/fray/fray/world"
)

// These attackers never become players.

func TestHostileHellosFromManyAddressesCostNoMemory(t *testing.T) {
	s := newScene(t, server.Config{})
	var sockets []*socket
	for range 2000 {
		sockets = append(sockets, s.socket())
	}
	answered := 0
	flood := func() {
		for i, socket := range sockets {
			answered += len(socket.read())
			s.unamplified(socket)
			socket.ChangeAddress()
			socket.sent, socket.got = 0, 0
			hello := s.hello()
			switch i % 4 {
			case 1:
				hello[5]++ // another version
			case 2:
				hello[40]++ // a guessed cookie
			case 3:
				hello = hello[:14] // shorter than a cookie
			}
			socket.write(hello)
		}
	}
	s.play(time.Second, flood)
	s.most.Handshakes = 0
	before := liveHeap()
	s.endure(2*time.Second, flood)
	s.atMost("bytes gained over 40,000 addresses", liveHeap()-before, 400_000)
	s.atLeast("answers", answered, 40_000)
	s.atMost("handshakes", s.most.Handshakes, 1)
	s.atMost("connections", s.most.Connections, crowd+1)
}

func TestHostileHalfFinishedHandshakesAreBoundedAndLockNobodyOut(t *testing.T) {
	s := newScene(t, server.Config{})
	var sockets []*socket
	for range 60 {
		sockets = append(sockets, s.socket())
	}
	hellos := map[[8]byte][]byte{} // by attempt
	s.endure(2*time.Second, func() {
		for _, socket := range sockets {
			for _, answer := range socket.read() {
				if answer[0] == 2 { // a cookie
					socket.write(slices.Replace(hellos[[8]byte(answer[1:])], 38, 58, answer[9:]...))
				}
			}
			for range 2 {
				hello := s.hello()
				hellos[[8]byte(hello[6:])] = hello
				socket.write(hello)
			}
		}
	})
	s.unamplified(sockets...)
	s.atLeast("hellos that had to wait", s.drops(link.DropRateLimited), 1000)
	s.atLeast("handshakes", s.most.Handshakes, 200)
	s.atMost("handshakes", s.most.Handshakes, 24*s.ticks)
	s.recover()
}

func TestHostileConnectionsThatSayNoHelloTakeNoSlotAndAreClosed(t *testing.T) {
	s := newScene(t, server.Config{})
	s.endure(time.Second, func() {
		for range 10 {
			s.dial()
		}
	})
	s.atLeast("connections", s.most.Connections, crowd+100)
	check.Equal(t, "players", s.World.Stats().Players, crowd+1)
	s.play(11*time.Second, lull) // they keep their connections alive
	check.Equal(t, "closed for their silence", s.disconnects(wire.CodeTimeout), len(s.peers))
	s.recover()
}

func TestHostileReplaysChangeNothing(t *testing.T) {
	s := newScene(t, server.Config{})
	type capture struct {
		from *socket
		data []byte
	}
	var tape []capture
	s.overhear(func(from *socket, data []byte) { tape = append(tape, capture{from, data}) })
	s.play(time.Second, lull)
	s.overhear(func(*socket, []byte) {})
	elsewhere, replays := s.socket(), 0
	s.endure(2*time.Second, func() {
		for _, c := range tape {
			c.from.write(c.data) // with the victim's own address
			elsewhere.write(c.data)
			replays += 2
		}
	})
	s.tick(lull)
	check.Equal(t, "dropped as replayed", s.drops(link.DropReplayed), replays)
	s.atMost("hits", s.hits, s.claims)
	check.Equal(t, "answers", len(elsewhere.read()), 0)
}

func TestHostileStolenTokenIsUselessWithoutTheKey(t *testing.T) {
	s := newScene(t, server.Config{})
	thief, forgeries := s.socket(), 0
	s.overhear(func(from *socket, data []byte) {
		// Far ahead: if it moved the replay window, the victim would be shut out.
		data[12]++
		thief.write(data)
		_ = from.Transport().Send([]link.Datagram{{Data: data}})
		forgeries += 2
	})
	s.endure(2*time.Second, lull)
	s.overhear(func(*socket, []byte) {})
	s.tick(lull)
	check.Equal(t, "dropped as forged", s.drops(link.DropForged), forgeries)
	s.atLeast("forgeries", forgeries, 2000)
	check.Equal(t, "answers", len(thief.read()), 0)
}

func TestHostileCopyThatOvertakesItsOriginalStealsNoConnection(t *testing.T) {
	s := newScene(t, server.Config{})
	thief := s.socket()
	s.overhear(func(_ *socket, data []byte) { thief.write(data) })
	s.endure(2*time.Second, lull)
	s.unamplified(thief)
	s.atLeast("bytes of challenges", thief.got, 1)
}

// hangingLogins returns a scene whose login hangs for a credential of "hang".
func hangingLogins(t *testing.T, heedsContext bool) (s *scene) {
	t.Helper()
	s = newScene(t, server.Config{
		MaxLogins: 64, LoginTimeout: 3 * time.Second,
		Login: func(ctx context.Context, login server.Login) (server.Account, error) {
			if string(login.Credential) != "hang" {
				return server.Account{}, nil
			}
			if !heedsContext {
				ctx = context.Background()
			}
			return server.Account{}, s.Sleep(ctx, 6*time.Second)
		},
	})
	return s
}

func TestHostileLoginsThatHangAreCappedAndHoldUpNobody(t *testing.T) {
	for name, heedsContext := range map[string]bool{"until cancelled": true, "past their cancelling": false} {
		t.Run(name, func(t *testing.T) {
			s := hangingLogins(t, heedsContext)
			world.On(s.World, func(e world.Connect) {
				if e.Name[0] != 'H' {
					t.Errorf("%s got in", e.Name)
				}
			})
			hang := func(count int) {
				for range count {
					s.greet("hang")
				}
			}
			hang(40)
			s.endure(time.Second, lull)
			hang(40)
			s.play(4*time.Second, lull)
			check.Equal(t, "the most logins at once", s.most.Logins, 64)
			check.Equal(t, "turned away", s.disconnects(wire.CodeFull), 16)
			check.Equal(t, "overdue", s.disconnects(wire.CodeLogin), 64)
			s.recover()
			s.admit(1, lull)
		})
	}
}
