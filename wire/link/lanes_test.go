package link_test

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/fray/fray/wire"
	"github.com/fray/fray/wire/link"
)

func TestReliableMessagesOfEverySizeArriveWhole(t *testing.T) {
	n, client, server := connected(t, 1)
	n.weather = storm
	var sent []string
	for _, size := range []int{0, 1, 124, 125, 128, 129, 1023, 1024, 1025, 2048, wire.MaxMessage - 1, wire.MaxMessage} {
		body := make([]byte, size)
		_, _ = n.source.Read(body)
		sent = append(sent, string(body))
		check(t, client.Send(kindChat, body))
		check(t, server.Send(kindChat, body))
		clear(body) // Send has copied it
	}
	n.until("the acknowledgements", 20*time.Second, func() bool { return client.Backlog()+server.Backlog() == 0 })
	want(t, "the server got them", slices.Equal(server.reliable(), sent), true)
	want(t, "the client got them", slices.Equal(client.reliable(), sent), true)
}

func TestTooLargeMessagesAreRefusedAndHarmNothing(t *testing.T) {
	n, client, server := connected(t, 1)
	wantErr(t, client.Send(kindChat, make([]byte, wire.MaxMessage+1)), link.ErrTooLarge)
	want(t, "backlog", client.Backlog(), 0)
	var out link.Batch
	largest := strings.Repeat("x", link.MaxUnreliable)
	wantErr(t, client.Flush(n.now, &out, frameOf(largest+"x"), frameOf(largest)), link.ErrTooLarge)
	want(t, "datagrams", out.Len(), 1)
	want(t, "size", len(out.Datagrams()[0].Data), wire.MaxDatagram)
	check(t, n.deliver(out.Datagrams()[0]))
	want(t, "body", string(server.got[0].Body), largest)
}

func TestOneDatagramCarriesBothLanesUnreliableFirst(t *testing.T) {
	n := newNetwork(t, 1, link.ListenConfig{})
	peer, server := n.rawConnect(clientAddr)
	check(t, peer.send(segment(frameLast, 0, kindShot, "shot"), frame(99, []byte("from a later version")), unreliable(kindFrame, "frame")))
	want(t, "messages", fmt.Sprint(server.got), fmt.Sprint([]link.Message{frameOf("frame"), {Kind: kindShot, Body: []byte("shot"), Reliable: true}}))

	check(t, server.Send(kindChat, []byte("hi")))
	sent := n.flush(server, frameOf("a"), frameOf("b"))
	var kinds wire.KindSet
	kinds.Add(kindChat)
	kinds.Add(kindFrame)
	want(t, "datagrams", len(sent), 1)
	want(t, "kinds", sent[0].Kinds, kinds)
}

func TestMessagesBelongToTheLastReceive(t *testing.T) {
	n, ann, annAtServer := connected(t, 1)
	bob, bobAtServer := n.connect(otherAddr)
	check(t, n.deliver(n.flush(ann, frameOf("ann"))[0]))
	d := n.flush(bob, frameOf("bob"))[0]
	check(t, n.deliver(d))
	want(t, "Ann's messages", len(annAtServer.Messages()), 0)
	want(t, "Bob's messages", len(bobAtServer.Messages()), 1)
	wantErr(t, n.deliver(d), link.DropReplayed)
	want(t, "Bob's messages after a drop", len(bobAtServer.Messages()), 0)
}

func TestOvertakenMessageIsStaleByKind(t *testing.T) {
	n, client, server := connected(t, 1)
	early := n.flush(client, frameOf("1"), link.Message{Kind: kindChat})[0]
	late := n.flush(client, frameOf("2"), frameOf("3"))[0]
	check(t, n.deliver(late))
	check(t, n.deliver(early))
	var stale []bool
	for _, m := range server.got {
		stale = append(stale, m.Stale)
	}
	want(t, "stale", fmt.Sprint(stale), "[false false true false]")
}

func TestMalformedFrameVoidsItsWholeDatagram(t *testing.T) {
	peer, server := newNetwork(t, 1, link.ListenConfig{}).rawConnect(clientAddr)
	for _, bad := range [][]byte{
		{frameUnreliable}, {frameUnreliable, 0}, {frameUnreliable, 2, 0}, {frameUnreliable, 0x80},
		append(bytes.Repeat([]byte{0xff}, 10), 1), frame(frameLast, []byte{0, 0}), frame(framePart, nil),
		frame(frameChallenge, make([]byte, 7)), frame(frameResponse, nil), frame(frameClose, []byte{0, 0}),
	} {
		wantErr(t, peer.send(unreliable(kindFrame, "x"), segment(frameLast, 0, kindChat, "x"), bad), link.DropMalformed)
	}
	want(t, "messages", len(server.got), 0)
	check(t, server.Err())
}

func TestAcknowledgementOfWhatWasNotSentIsIgnored(t *testing.T) {
	n := newNetwork(t, 1, link.ListenConfig{})
	peer, server := n.rawConnect(clientAddr)
	check(t, server.Send(kindChat, []byte("sent")))
	n.flush(server)
	check(t, server.Send(kindChat, []byte("queued")))
	backlog := server.Backlog()
	for _, peer.ack = range []uint16{2, 1000, 65535} {
		check(t, peer.send(frame(frameHeld, bytes.Repeat([]byte{0xff}, 100))))
		want(t, "backlog", server.Backlog(), backlog)
	}
	peer.ack = 1
	check(t, peer.send())
	want(t, "backlog", server.Backlog(), 5+len("queued"))
}

func TestRoomFillsTheDatagramExactly(t *testing.T) {
	n, client, server := connected(t, 1)
	want(t, "room when idle", server.Room(n.now), link.MaxUnreliable)
	n.weather = storm
	for i := range 600 {
		n.now = n.now.Add(tick)
		check(t, client.Send(kindChat, make([]byte, 200))) // so that the server has gaps to report
		check(t, server.Send(kindShot, make([]byte, i%150)))
		n.stepClients()
		for _, p := range n.arrivals(true) {
			_ = n.deliver(p.Datagram)
		}
		room := server.Room(n.now)
		sent := n.flush(server, link.Message{Kind: kindFrame, Body: make([]byte, room)})
		if room >= 127 && (len(sent) != 1 || len(sent[0].Data) != wire.MaxDatagram) {
			t.Fatalf("tick %d: a body of %d gave %d datagrams, the first of %d bytes", i, room, len(sent), len(sent[0].Data))
		}
		n.post(false, sent)
	}
	check(t, server.Send(kindChat, make([]byte, 5000)))
	want(t, "room behind a long message", server.Room(n.now), 0)
}

func TestSmallMessageRidesAlongUntilAcknowledged(t *testing.T) {
	n, client, server := connected(t, 1)
	check(t, client.Send(kindShot, make([]byte, 128)))
	check(t, client.Send(kindChat, make([]byte, 129)))
	n.flush(client)
	var last link.Datagram
	for range 10 {
		last = n.flush(client, frameOf("x"))[0]
		want(t, "the small one rides", last.Kinds.Has(kindShot), true)
		want(t, "the large one rides", last.Kinds.Has(kindChat), false)
	}
	want(t, "datagrams beside a full one", len(n.flush(client, frameOf(strings.Repeat("x", link.MaxUnreliable)))), 1)
	check(t, n.deliver(last))
	check(t, n.toClient(client, n.flush(server)[0]))
	want(t, "it rides once acknowledged", n.flush(client, frameOf("x"))[0].Kinds.Has(kindShot), false)
}

func TestRidersAreBounded(t *testing.T) {
	n, client, _ := connected(t, 1)
	for range 100 {
		check(t, client.Send(kindShot, make([]byte, 27)))
	}
	n.flush(client)
	want(t, "room", client.Room(n.now), link.MaxUnreliable-256)
}

func TestShotsArriveQuicklyUnderLoss(t *testing.T) {
	for _, moving := range []bool{true, false} {
		n, client, server := connected(t, 3)
		n.weather = weather{loss: 0.25, delay: 100 * time.Millisecond}
		if moving {
			client.unreliable = []link.Message{frameOf("x")}
		}
		const shots = 1000
		late := 0
		for range shots {
			server.got = nil
			check(t, client.Send(kindShot, make([]byte, 40)))
			took := n.until("the shot", 5*time.Second, func() bool { return len(server.reliable()) == 1 })
			if took > n.weather.delay+2*tick+300*time.Millisecond {
				late++
			}
			n.run(400 * time.Millisecond)
		}
		if late > shots/200 {
			t.Errorf("moving=%v: %d of %d shots were over 300 ms late", moving, late, shots)
		}
	}
}

func TestResendIsTimedByTheRoundTrip(t *testing.T) {
	for _, delay := range []time.Duration{10 * time.Millisecond, 250 * time.Millisecond} {
		n, client, server := connected(t, 1)
		n.interval, n.weather.delay = 5*time.Millisecond, delay
		client.unreliable, server.unreliable = []link.Message{frameOf("x")}, []link.Message{frameOf("x")}
		n.run(3 * time.Second)
		for _, e := range []*end{client, server} {
			if (e.RTT() - 2*delay).Abs() > 2*time.Millisecond {
				t.Errorf("RTT is %v, want %v", e.RTT(), 2*delay)
			}
		}
		var sends []time.Time
		n.lose = func(p packet) bool {
			if p.Kinds.Has(kindChat) {
				sends = append(sends, p.at)
			}
			return p.Kinds.Has(kindChat) && len(sends) == 1
		}
		check(t, server.Send(kindChat, make([]byte, 500)))
		n.run(3 * time.Second)
		want(t, "sends", len(sends), 2)
		want(t, "resends counted", server.Stats().Resends, 1)
		if wait := sends[1].Sub(sends[0]); wait < 2*delay || wait > 2*delay+70*time.Millisecond {
			t.Errorf("resent after %v with a round trip of %v", wait, 2*delay)
		}
	}
}

func TestOnlyTheLostSegmentIsResent(t *testing.T) {
	n, client, server := connected(t, 1)
	check(t, server.Send(kindChat, make([]byte, 20<<10)))
	n.post(false, n.flush(server)[1:])
	n.run(time.Second)
	want(t, "messages", len(client.got), 1)
	want(t, "resends", server.Stats().Resends, 1)
}

func TestSegmentNumbersWrapAround(t *testing.T) {
	n, client, server := connected(t, 1)
	n.weather = weather{loss: 0.2, duplication: 0.2, jitter: 100 * time.Millisecond}
	const total = 2<<16 + 1000
	sent, received := 0, 0
	n.until("every message", 10*time.Minute, func() bool {
		for ; sent < total && server.Backlog() < 8000; sent++ {
			check(t, server.Send(kindShot, []byte(strconv.Itoa(sent))))
		}
		for _, m := range client.got {
			if string(m.Body) != strconv.Itoa(received) {
				t.Fatalf("message %d is %q", received, m.Body)
			}
			received++
		}
		client.got = client.got[:0]
		return received == total
	})
}

func TestStatsCountTrafficAndLoss(t *testing.T) {
	n, client, server := connected(t, 1)
	before := server.Stats()
	var held link.Datagram
	for i := range 100 {
		if d := n.flush(client, frameOf("12345"))[0]; i%4 == 0 {
			held = d
		} else {
			check(t, n.deliver(d))
		}
	}
	want(t, "lost", server.Stats().DatagramsLost, 25)
	check(t, n.deliver(held))
	got := server.Stats()
	want(t, "lost once one came late", got.DatagramsLost, 24)
	want(t, "received", got.DatagramsReceived-before.DatagramsReceived, 76)
	want(t, "bytes received", got.BytesReceived-before.BytesReceived, 76*43)
	want(t, "sent", client.Stats().DatagramsSent, got.DatagramsReceived+24)
	want(t, "bytes sent", client.Stats().BytesSent, got.BytesReceived+24*43)
	want(t, "loss", got.Loss(), 24/float64(client.Stats().DatagramsSent))
	want(t, "loss of nothing", link.Stats{}.Loss(), 0)
}
