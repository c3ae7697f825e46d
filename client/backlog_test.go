package client_test

import (
	"crypto/rand"
	"net/netip"
	"testing"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/client"
	"github.com/fray/fray/fraytest"
	"github.com/fray/fray/wire"
	"github.com/fray/fray/wire/link"
	"github.com/fray/fray/world"
)

func TestAMessageThatThereIsNoRoomForIsRefusedAndTheConnectionGoesOn(t *testing.T) {
	for size, fit := range map[int]int{64 << 10: 7, 1025: 506, 1024: 509, 125: 4002} {
		h := serve(t, fraytest.Config{})
		ann, arrived := h.Spawn("Ann", fray.Vec3{}), 0
		world.On(h.World, func(world.Message) { arrived++ })
		send := func() error { return ann.Send(&wire.Custom{Data: make([]byte, size)}) }
		for range fit {
			noError(t, send())
		}
		wantError(t, send(), fray.ErrBacklog)
		h.Advance(time.Second)
		noError(t, send())
		h.RunUntil("all have arrived", func() bool { return arrived == fit+1 })
		noError(t, ann.Err())
	}
}

// scriptedServer is a client's transport, and sends it what no real server would.
type scriptedServer struct {
	listener *link.Listener
	conn     *link.Conn
	out      link.Batch
	now      time.Time
}

func (s *scriptedServer) Send(batch []link.Datagram) error {
	for _, d := range batch {
		if conn, _ := s.listener.Receive(s.now, d, &s.out); conn != nil {
			s.conn = conn
		}
	}
	return nil
}

func (s *scriptedServer) Receive() ([]link.Datagram, error) {
	batch := s.out
	s.out = link.Batch{}
	return batch.Datagrams(), nil
}

func TestPartsJoinOnlyAReliableMessageAndOnlyUpToItsLimit(t *testing.T) {
	now, addr := time.Unix(0, 0), netip.MustParseAddrPort("127.0.0.1:7777")
	key, err := link.GenerateKey(rand.Reader)
	noError(t, err)
	listener, err := link.NewListener(now, link.ListenConfig{Key: key})
	noError(t, err)
	s := &scriptedServer{listener: listener, now: now}
	c, err := client.New(now, s, addr, client.Config{Name: "Ann"})
	noError(t, err)
	var got []string
	run := func(unreliable ...link.Message) {
		for range 60 {
			s.now = s.now.Add(time.Second / 30)
			if s.conn != nil {
				noError(t, s.conn.Flush(s.now, &s.out, unreliable...))
				unreliable = nil
			}
			noError(t, c.Step(s.now))
			for m := range c.Events() {
				if custom, ok := m.(*wire.Custom); ok {
					got = append(got, string(custom.Data))
				}
			}
		}
	}
	run()
	hello, err := wire.Append(nil, &wire.ServerHello{TickRate: 30})
	noError(t, err, s.conn.Send(wire.KindServerHello, hello), s.conn.Send(wire.KindPart, []byte("one ")))
	run()
	run(link.Message{Kind: wire.KindCustom, Body: []byte("between")}, link.Message{Kind: wire.KindPart, Body: []byte("stray ")})
	noError(t, s.conn.Send(wire.KindPart, []byte("two ")), s.conn.Send(wire.KindCustom, []byte("three")))
	noError(t, s.conn.Send(wire.KindPart, make([]byte, wire.MaxMessage)), s.conn.Send(wire.KindCustom, []byte("!")))
	noError(t, s.conn.Send(wire.KindCustom, []byte("next")))
	run()
	wantEqual(t, "the messages", got, []string{"between", "one two three", "next"})
}

func TestNoMoreThan16384MessagesWaitInAClient(t *testing.T) {
	ann := serve(t, fraytest.Config{}).Spawn("Ann", fray.Vec3{})
	for range 16_384 {
		noError(t, ann.Send(&wire.Custom{}))
	}
	wantError(t, ann.Say("Hello?"), fray.ErrBacklog)
	noError(t, ann.Err())
}
