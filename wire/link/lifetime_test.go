package link_test

import (
	"errors"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/fray/fray/wire"
	"github.com/fray/fray/wire/link"
)

var kicked = wire.Disconnect{Code: wire.CodeKicked, Text: "no camping"}

func wantReason(t tester, e *end, reason wire.Disconnect) {
	t.Helper()
	got, ok := errors.AsType[*wire.Disconnect](e.Err())
	if !ok || *got != reason {
		t.Fatalf("ended with %v, want %v", e.Err(), &reason)
	}
}

func TestIdleConnectionSendsOnlyKeepalives(t *testing.T) {
	n, client, server := connected(t, 1)
	before := server.Stats()
	n.run(time.Minute)
	sent := server.Stats().DatagramsSent - before.DatagramsSent
	if sent < 110 || sent > 120 || server.Stats().BytesSent-before.BytesSent != 35*sent {
		t.Errorf("sent %d datagrams in a minute, want two empty ones a second", sent)
	}
	n.weather = storm
	n.run(time.Hour)
	check(t, client.Err())
	check(t, server.Err())
}

func TestOnlyFreshAuthenticDatagramsKeepAConnectionAlive(t *testing.T) {
	n, client, server := connected(t, 1)
	last := n.flush(client, frameOf("x"))[0]
	check(t, n.deliver(last))
	check(t, server.Send(kindChat, []byte("unanswered")))
	forged := n.flush(client, frameOf("x"))[0]
	forged.Data[20] ^= 1
	n.lose = func(packet) bool { return true }
	took := n.until("the timeout", 10*time.Second, func() bool {
		_, _ = n.deliver(last), n.deliver(forged)
		return server.Done()
	})
	want(t, "waited 10 s", took >= 10*time.Second, true)
	wantErr(t, server.Err(), wire.CodeTimeout)
	wantErr(t, client.Err(), wire.CodeTimeout)
	want(t, "connections", n.listener.Len(), 0)
}

func TestClockSetBackNeitherEndsNorFreezesAConnection(t *testing.T) {
	n, client, server := connected(t, 1)
	n.now, n.flying = n.now.Add(-time.Hour), nil
	n.run(30 * time.Second)
	check(t, server.Err())
	check(t, client.Err())
	n.clients = nil
	n.until("the timeout", 11*time.Second, server.Done)
}

func TestConnectionEndsBeforeANonceRepeats(t *testing.T) {
	n, client, server := connected(t, 1)
	client.unreliable = []link.Message{frameOf("x")}
	link.SkipToLastSequence(client.Conn, 5)
	n.until("the end", time.Second, server.Done)
	wantErr(t, server.Err(), wire.CodeTimeout)
	want(t, "frames", len(server.got), 5)
}

func TestAKeySealsAtMostTwoToThe28Datagrams(t *testing.T) {
	n, client, server := connected(t, 1)
	client.unreliable = []link.Message{frameOf("x")}
	link.SkipToLastSequence(client.Conn, 5)
	n.lose = func(p packet) bool {
		want(t, "a sequence is below 2^28", le.Uint32(p.Data[9:]) < 1<<28, true)
		return !p.up // so that the close takes as long as it can
	}
	n.until("the end", 4*time.Second, func() bool { return client.Done() && server.Done() })

	// A peer with a higher limit is stopped from this end.
	peer, server := n.rawConnect(otherAddr)
	peer.sequence = 1<<28 - 1<<20
	check(t, peer.send())
	n.step()
	wantReason(t, server, wire.Disconnect{Code: wire.CodeTimeout, Text: "the connection has used all its sequence numbers"})
}

func TestCloseDeliversMessagesThenTheReasonInAStorm(t *testing.T) {
	for seed := range uint64(100) {
		n, receiver, closer := connected(t, seed)
		if seed%2 == 0 {
			receiver, closer = closer, receiver
		}
		n.weather = storm
		sent := []string{"one", strings.Repeat("two", 2000), "three"}
		for _, body := range sent {
			check(t, closer.Send(kindChat, []byte(body)))
		}
		closer.Close(n.now, kicked)
		n.until("both ends", 3100*time.Millisecond, func() bool { return closer.Done() && receiver.Done() })
		wantReason(t, closer, kicked)
		wantReason(t, receiver, kicked)
		want(t, "the messages came", slices.Equal(receiver.reliable(), sent), true)
		want(t, "connections", n.listener.Len(), 0)
	}
}

func TestCloseIsQuickOnAGoodLinkAndBoundedOnADeadOne(t *testing.T) {
	n, _, server := connected(t, 1)
	server.Close(n.now, kicked)
	n.until("the close", tick, server.Done)

	n, _, server = connected(t, 1)
	n.clients = nil
	server.Close(n.now, kicked)
	want(t, "lingered", n.until("the close", 3*time.Second, server.Done) >= 3*time.Second, true)
}

func TestAnyDatagramOfASingleLastFlushIsEnough(t *testing.T) {
	for survivor := range 3 {
		n, client, server := connected(t, 1)
		check(t, server.Send(kindChat, make([]byte, 500)))
		n.flush(server) // lost
		check(t, server.Send(kindChat, []byte("bye")))
		server.Close(n.now, kicked)
		check(t, n.toClient(client, n.flush(server)[survivor]))
		wantReason(t, client, kicked)
		want(t, "messages", len(client.got), 2)
	}
}

func TestReasonArrivesThoughTheQueueCannot(t *testing.T) {
	n, client, server := connected(t, 1)
	for range 7 {
		check(t, server.Send(kindChat, make([]byte, wire.MaxMessage)))
	}
	server.Close(n.now, kicked)
	n.post(false, n.flush(server))
	n.accepted = nil // the process has gone
	n.until("the reason", 3100*time.Millisecond, client.Done)
	wantReason(t, client, kicked)
}

func TestEndedConnectionTakesAndDeliversNothing(t *testing.T) {
	n, client, server := connected(t, 1)
	server.Close(n.now, kicked)
	server.Close(n.now, wire.Disconnect{Code: wire.CodeShutdown})
	wantErr(t, server.Send(kindChat, nil), wire.CodeKicked)
	check(t, client.Send(kindChat, nil))
	late := n.flush(client, frameOf("x"))[0]
	check(t, n.deliver(late))
	server.unreliable = []link.Message{frameOf("x")}
	n.run(time.Second)
	want(t, "messages", len(server.got)+len(client.got), 0)
	wantReason(t, client, kicked)
	want(t, "datagrams once done", len(n.flush(server))+len(n.flush(client)), 0)
	wantErr(t, n.deliver(late), link.DropUnknownToken)
}

func TestBothEndsMayCloseAtOnce(t *testing.T) {
	n, client, server := connected(t, 1)
	client.Close(n.now, wire.Disconnect{Code: wire.CodeQuit})
	server.Close(n.now, kicked)
	n.until("both ends", 2*tick, func() bool { return client.Done() && server.Done() })
	wantErr(t, client.Err(), wire.CodeQuit)
	wantReason(t, server, kicked)
}

func TestCloseDuringTheHandshakeIsImmediate(t *testing.T) {
	n := newNetwork(t, 1, link.ListenConfig{})
	client := n.dial(clientAddr, link.DialConfig{})
	client.Close(n.now, wire.Disconnect{Code: wire.CodeQuit})
	want(t, "done", client.Done(), true)
	want(t, "datagrams", len(n.flush(client)), 0)
}

func TestLongReasonIsCutBetweenCharacters(t *testing.T) {
	n, client, server := connected(t, 1)
	server.Close(n.now, wire.Disconnect{Code: wire.CodeKicked, Text: strings.Repeat("€", 1000)})
	n.until("the reason", time.Second, client.Done)
	wantReason(t, client, wire.Disconnect{Code: wire.CodeKicked, Text: strings.Repeat("€", 170)})
}

func TestIndexesAreDenseAndReusedOnlyWhenDone(t *testing.T) {
	n := newNetwork(t, 1, link.ListenConfig{})
	index := func(host int) int { _, server := n.rawConnect(hostAddr(host)); return server.Index() }
	for i := range 3 {
		want(t, "index", index(i), i)
	}
	n.accepted[1].Close(n.now, kicked)
	want(t, "index while one closes", index(3), 3)
	n.until("the release", 4*time.Second, n.accepted[1].Done)
	want(t, "index once it is done", index(4), 1)
	want(t, "next index", index(5), 4)
}

func TestConnectionFollowsAClientThatMoves(t *testing.T) {
	for seed := range uint64(20) {
		n, client, server := connected(t, seed)
		if seed > 0 { // the first is idle
			n.weather, client.unreliable = storm, []link.Message{frameOf("x")}
		}
		n.move(client, otherAddr)
		check(t, server.Send(kindChat, []byte("still there?")))
		n.until("the message", 5*time.Second, func() bool { return len(client.got) == 1 })
		want(t, "address", server.Addr(), otherAddr)
	}
}

func TestUnprovenAddressGetsNoStreamAndNoMoreThanItSent(t *testing.T) {
	n := newNetwork(t, 1, link.ListenConfig{})
	peer, server := n.rawConnect(clientAddr)
	server.unreliable = []link.Message{frameOf(strings.Repeat("x", 600))}
	peer.addr = otherAddr // spoofed: the peer never sees the challenge
	in, out := 0, 0
	n.lose = func(p packet) bool {
		if p.Addr == otherAddr {
			out += len(p.Data)
			want(t, "kinds sent to the new address", p.Kinds, wire.KindSet{})
			want(t, "sent more than came", out > in, false)
		}
		return true
	}
	for i := range 20 {
		d := peer.datagram()
		if i > 10 {
			d = peer.datagram(frame(frameResponse, make([]byte, 8)))
		}
		in += len(d.Data)
		check(t, n.deliver(d))
		n.run(time.Second)
	}
	want(t, "challenged", out > 0, true)
	want(t, "address", server.Addr(), clientAddr)
}

func TestOnlyTheNewestDatagramFromTheChallengedAddressMovesAConnection(t *testing.T) {
	n := newNetwork(t, 1, link.ListenConfig{})
	peer, server := n.rawConnect(clientAddr)
	from := func(addr netip.AddrPort, frames ...[]byte) link.Datagram {
		peer.addr = addr
		return peer.datagram(append(frames, unreliable(kindFrame, "long enough to answer"))...)
	}
	old := from(otherAddr)
	check(t, n.deliver(from(clientAddr)))
	check(t, n.deliver(old))
	for _, d := range n.flush(server) {
		want(t, "address after an old datagram", d.Addr, clientAddr)
	}

	check(t, n.deliver(from(otherAddr)))
	challenge := n.flush(server)[0]
	want(t, "challenged address", challenge.Addr, otherAddr)
	response := frame(frameResponse, peer.plaintext(challenge)[8:])
	old = from(otherAddr, response)
	check(t, n.deliver(from(clientAddr, response)))
	check(t, n.deliver(old))
	want(t, "address after a misplaced and an old response", server.Addr(), clientAddr)
	check(t, n.deliver(from(otherAddr, response)))
	want(t, "address", server.Addr(), otherAddr)
}
