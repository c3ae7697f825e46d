package link_test

import (
	"bytes"
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/fray/fray/wire"
	"github.com/fray/fray/wire/link"
)

func wantDrop(t *testing.T, err error) {
	t.Helper()
	if _, ok := errors.AsType[link.Drop](err); err != nil && !ok {
		t.Fatalf("%v is not a Drop", err)
	}
}

// FuzzHandshake gives one datagram to a listener and to a client that is
// dialling it. The seeds are the real datagrams of that same handshake.
func FuzzHandshake(f *testing.F) {
	n := newNetwork(f, 1, link.ListenConfig{})
	n.lose = func(p packet) bool { f.Add(p.Data); return false }
	n.connect(clientAddr)

	f.Fuzz(func(t *testing.T, data []byte) {
		n := newNetwork(t, 1, link.ListenConfig{})
		client := n.dial(clientAddr, link.DialConfig{Pin: n.listener.PublicKey()})
		d := link.Datagram{Addr: clientAddr, Data: data}
		answers, err := n.toServer(d)
		wantDrop(t, err)
		if len(answers) > 1 || len(answers) == 1 && len(answers[0].Data) > len(data) {
			t.Fatalf("%d bytes were answered with %v", len(data), answers)
		}
		want(t, "connections", n.listener.Len(), 0)
		wantDrop(t, n.toClient(client, d))
		if refused := client.Err() != nil && data[0] == 3; !refused && !client.Established() {
			n.until("the handshake", time.Second, func() bool { return n.listener.Len() == 1 })
		}
	})
}

// FuzzSealed has a client with the keys send anything at all. The input is a
// series of datagrams, each a control byte, a length and a plaintext.
func FuzzSealed(f *testing.F) {
	script := func(control byte, ack byte, frames ...[]byte) []byte {
		plain := append([]byte{1, 0, 1, 0, ack, 0}, slices.Concat(frames...)...)
		return append([]byte{control, byte(len(plain))}, plain...)
	}
	f.Add(script(0, 1, unreliable(kindFrame, "x"), segment(frameLast, 0, kindChat, "y")))
	f.Add(append(script(1, 0, segment(frameLast, 1, kindChat, "b"), frame(frameHeld, []byte{5})), script(0, 2, segment(framePart, 0, kindChat, "a"))...))
	f.Add(script(2, 0, frame(frameChallenge, make([]byte, 8)), frame(frameResponse, make([]byte, 8))))
	f.Add(append(script(4, 0, frame(frameClose, []byte{1, 0, 1, 'x'})), script(8, 0, frame(frameClosed, nil))...))

	f.Fuzz(func(t *testing.T, input []byte) {
		n := newNetwork(t, 1, link.ListenConfig{})
		peer, server := n.rawConnect(clientAddr)
		check(t, server.Send(kindChat, make([]byte, 3000)))
		n.step()
		for len(input) >= 2 {
			control, size := input[0], min(int(input[1]), len(input)-2)
			plain := input[2 : 2+size]
			input = input[2+size:]

			peer.sequence += 2
			d := peer.sealed(peer.sequence-3*uint32(control&1), plain)
			if control&2 != 0 {
				d.Addr = otherAddr
			}
			if control&4 != 0 {
				_ = server.Send(kindShot, plain)
			}
			if control&8 != 0 {
				server.Close(n.now, kicked)
			}
			before := len(server.got)
			err := n.deliver(d)
			wantDrop(t, err)
			if err != nil && len(server.got) != before {
				t.Fatalf("a datagram dropped as %v delivered a message", err)
			}
			n.run(time.Duration(control>>4) * tick)
		}
		for _, m := range server.got {
			want(t, "a message is too long", len(m.Body) > wire.MaxMessage, false)
		}
		n.interval = time.Second
		n.until("the release", 12*time.Second, server.Done)
		want(t, "connections", n.listener.Len(), 0)
	})
}

func FuzzKeyFile(f *testing.F) {
	f.Add(readFile(f, keyFixture))
	f.Fuzz(func(t *testing.T, text []byte) {
		var key link.Key
		if key.UnmarshalText(text) != nil {
			want(t, "a failed read left a key", key.IsZero(), true)
			return
		}
		want(t, "the file names the key", bytes.Contains(bytes.ToLower(text), []byte(key.Public().String())), true)
	})
}
