package link_test

import (
	"bytes"
	"errors"
	"io"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/fray/fray/wire"
	"github.com/fray/fray/wire/link"
)

func TestHandshakeTakesTwoRoundTripsAndHidesMessages(t *testing.T) {
	n := newNetwork(t, 1, link.ListenConfig{})
	var types []byte
	n.lose = func(p packet) bool {
		types = append(types, p.Data[0])
		want(t, "the password is in clear", bytes.Contains(p.Data, []byte("hunter2")), false)
		return false
	}
	client := n.dial(clientAddr, link.DialConfig{Pin: n.listener.PublicKey()})
	check(t, client.Send(kindChat, []byte("hunter2")))
	want(t, "established at once", client.Established(), false)
	n.run(3 * tick)

	want(t, "datagram types", string(types), "\x01\x02\x01\x04\x05\x05")
	want(t, "established", client.Established(), true)
	want(t, "server key", client.ServerKey(), n.listener.PublicKey())
	want(t, "first message", n.accepted[0].reliable()[0], "hunter2")
	want(t, "client's address", n.accepted[0].Addr(), clientAddr)
	want(t, "server's address", client.Addr(), serverAddr)
}

func TestEveryClientConnectsOnceInAStorm(t *testing.T) {
	n := newNetwork(t, 2, link.ListenConfig{})
	n.weather = storm
	const clients = 200
	for i := range clients {
		n.dial(hostAddr(i), link.DialConfig{})
	}
	n.until("everyone", 5*time.Second, func() bool { return len(n.accepted) == clients })
	n.run(12 * time.Second)
	want(t, "connections made", len(n.accepted), clients)
	want(t, "connections alive", n.listener.Len(), clients)
}

func TestRepeatedHelloGetsTheSameWelcome(t *testing.T) {
	n := newNetwork(t, 1, link.ListenConfig{})
	d := n.provenHello(clientAddr, n.randomKey())
	first := n.answer(d, 4)
	n.run(5 * time.Second)
	want(t, "second welcome", string(n.answer(d, 4)), string(first))
	want(t, "half open", n.listener.HalfOpen(), 1)
	want(t, "connections", n.listener.Len(), 0)
}

func TestReplayOfAWholeSessionMakesNoConnection(t *testing.T) {
	n := newNetwork(t, 1, link.ListenConfig{})
	var recorded []packet
	n.lose = func(p packet) bool { recorded = append(recorded, p); return false }
	client, server := n.connect(clientAddr)
	check(t, client.Send(kindChat, []byte("once")))
	n.step()
	n.lose = nil
	replay := func() {
		for _, p := range recorded {
			if p.up {
				_, _ = n.toServer(p.Datagram)
			} else if n.toClient(client, p.Datagram) == nil && p.Data[0] != 5 {
				t.Fatalf("the client took a handshake datagram of type %d again", p.Data[0])
			}
		}
		want(t, "connections made", len(n.accepted), 1)
		want(t, "half open", n.listener.HalfOpen(), 0)
		want(t, "messages", len(server.got), 1)
	}
	replay()
	check(t, client.Err())
	client.Close(n.now, wire.Disconnect{Code: wire.CodeQuit})
	n.until("the release", time.Second, server.Done)
	for range 15 {
		replay()
		n.run(time.Second)
	}
}

func TestCookieIsBoundToAddressKeyAndTime(t *testing.T) {
	n := newNetwork(t, 1, link.ListenConfig{})
	key := n.randomKey()
	cookie := n.answer(hello(clientAddr, key, nil), 2)
	refused := func(why string, d link.Datagram) {
		t.Helper()
		answers, err := n.toServer(d)
		if !errors.Is(err, link.DropBadCookie) || len(answers) != 1 || answers[0].Data[0] != 2 || n.listener.HalfOpen() != 0 {
			t.Errorf("%s: got %v and %d answers, want a bad cookie and a new one", why, err, len(answers))
		}
	}
	refused("other host", hello(netip.AddrPortFrom(otherAddr.Addr(), clientAddr.Port()), key, cookie))
	refused("other port", hello(netip.AddrPortFrom(clientAddr.Addr(), 1), key, cookie))
	refused("other key", hello(clientAddr, n.randomKey(), cookie))
	for i := range cookie {
		bad := bytes.Clone(cookie)
		bad[i] ^= 1
		refused("flipped bit", hello(clientAddr, key, bad))
	}
	n.now = n.now.Add(10 * time.Second)
	refused("expired", hello(clientAddr, key, cookie))
}

func TestWrongPinEndsBeforeAnythingIsSealed(t *testing.T) {
	n := newNetwork(t, 1, link.ListenConfig{})
	n.lose = func(p packet) bool {
		want(t, "a sealed datagram was sent", p.Data[0] == 5, false)
		return false
	}
	client := n.dial(clientAddr, link.DialConfig{Pin: link.PublicKey{1}})
	client.unreliable = []link.Message{frameOf("x")}
	check(t, client.Send(kindChat, []byte("password")))
	n.run(time.Second)
	wantErr(t, client.Err(), wire.CodeKey)
	want(t, "done", client.Done(), true)
	want(t, "established", client.Established(), false)
	want(t, "key that was offered", client.ServerKey(), n.listener.PublicKey())
}

func TestVersionMismatchReachesTheClient(t *testing.T) {
	n := newNetwork(t, 1, link.ListenConfig{})
	client := n.dial(clientAddr, link.DialConfig{})
	d := n.flush(client)[0]
	d.Data[5] = 2
	answers, err := n.toServer(d)
	wantErr(t, err, link.DropVersion)
	want(t, "version in the refusal", answers[0].Data[10], wire.Version)
	answers[0].Data[10] = 9
	check(t, n.toClient(client, answers[0]))
	wantErr(t, client.Err(), wire.CodeVersion)
	want(t, "reason", client.Err().Error(), `version mismatch: "the server speaks version 9 and this client version 1"`)
}

func TestFullListenerRefusesWithAReason(t *testing.T) {
	n := newNetwork(t, 1, link.ListenConfig{MaxConns: 1})
	late := n.halfOpen(hostAddr(1))
	first, server := n.connect(clientAddr)
	wantErr(t, late.send(), link.DropFull)
	second := n.dial(otherAddr, link.DialConfig{})
	n.until("the refusal", time.Second, second.Done)
	wantErr(t, second.Err(), wire.CodeFull)

	first.Close(n.now, wire.Disconnect{Code: wire.CodeQuit})
	n.until("the release", time.Second, server.Done)
	check(t, late.send())
}

func TestBadAnswersDoNotSpoilAHandshake(t *testing.T) {
	n := newNetwork(t, 1, link.ListenConfig{})
	client := n.dial(clientAddr, link.DialConfig{})
	cookies, _ := n.toServer(n.flush(client)[0])
	check(t, n.toClient(client, cookies[0]))
	welcomes, _ := n.toServer(n.flush(client)[0])
	welcome := welcomes[0].Data
	for i := range welcome {
		if n.toClient(client, link.Datagram{Data: welcome[:i]}) == nil {
			t.Fatalf("a welcome cut to %d bytes was taken", i)
		}
		bad := bytes.Clone(welcome)
		bad[i] ^= 0x10
		if n.toClient(client, link.Datagram{Data: bad}) == nil {
			t.Fatalf("a welcome with byte %d changed was taken", i)
		}
	}
	strangersRefusal := []byte("\x03notyours\x05\x01")
	wantErr(t, n.toClient(client, link.Datagram{Data: strangersRefusal}), link.DropUnknownToken)
	wantErr(t, n.toClient(client, link.Datagram{Data: append([]byte{5}, make([]byte, 40)...)}), link.DropUnknownToken)
	check(t, n.toClient(client, cookies[0]))
	check(t, n.toClient(client, welcomes[0]))
	want(t, "established", client.Established(), true)
}

func TestDialTimesOut(t *testing.T) {
	n := newNetwork(t, 1, link.ListenConfig{})
	n.lose = func(packet) bool { return true }
	client := n.dial(clientAddr, link.DialConfig{Limits: link.Limits{Timeout: 2 * time.Second}})
	took := n.until("the timeout", 3*time.Second, client.Done)
	wantErr(t, client.Err(), wire.CodeTimeout)
	want(t, "waited 2 s", took >= 2*time.Second, true)
}

func TestHellosBackOff(t *testing.T) {
	n := newNetwork(t, 1, link.ListenConfig{})
	n.interval = time.Millisecond
	var sent []time.Time
	n.lose = func(p packet) bool { sent = append(sent, p.at); return true }
	n.until("the timeout", 11*time.Second, n.dial(clientAddr, link.DialConfig{}).Done)
	want(t, "enough hellos to reach the longest wait", len(sent) > 14, true)
	for i, at := range sent[1:] {
		least := 100 * time.Millisecond << min(i/4, 2)
		if wait := at.Sub(sent[i]); wait < least || wait > 2*least {
			t.Errorf("hello %d came after %v, want %v to %v", i+1, wait, least, 2*least)
		}
	}
}

func TestARushOfAThousandGetsInUnderLoss(t *testing.T) {
	n := newNetwork(t, 1, link.ListenConfig{})
	n.weather = weather{loss: 0.3, delay: 30 * time.Millisecond}
	for i := range 1000 {
		n.dial(hostAddr(i), link.DialConfig{})
	}
	n.run(5 * time.Second)
	if got := n.listener.Len(); got < 990 {
		t.Errorf("%d were in after 5 s", got)
	}
	n.until("the last", 5*time.Second, func() bool { return n.listener.Len() == 1000 })
}

func TestNewConnectionFromTheSameAddressStartsAfresh(t *testing.T) {
	n, oldClient, oldServer := connected(t, 1)
	check(t, oldClient.Send(kindChat, []byte("old")))
	check(t, oldServer.Send(kindChat, []byte("old")))
	lateUp, lateDown := n.flush(oldClient)[0], n.flush(oldServer)[0]
	n.clients = nil

	client, server := n.connect(clientAddr)
	_ = n.deliver(lateUp)
	wantErr(t, n.toClient(client, lateDown), link.DropUnknownToken)
	check(t, client.Send(kindChat, []byte("new")))
	n.run(time.Second)
	want(t, "at the server", strings.Join(server.reliable(), ","), "new")
	want(t, "at the client", len(client.got), 0)
}

// Each end's own randomness is enough, even if the other repeats itself.
func TestKeysDifferAcrossRestarts(t *testing.T) {
	key, err := link.GenerateKey(seeded(1))
	check(t, err)
	firstSealed := func(serverSeed uint64) []byte {
		n := newNetwork(t, 7, link.ListenConfig{Key: key, Rand: seeded(serverSeed)})
		peer := n.halfOpen(clientAddr)
		return peer.sealed(0, make([]byte, 32)).Data[13:45] // the key stream
	}
	want(t, "same randomness, same key stream", bytes.Equal(firstSealed(1), firstSealed(1)), true)
	want(t, "after a restart, same key stream", bytes.Equal(firstSealed(1), firstSealed(2)), false)
}

func TestSameSeedGivesTheSameBytes(t *testing.T) {
	play := func() (all []byte) {
		n := newNetwork(t, 5, link.ListenConfig{})
		n.weather = storm
		n.lose = func(p packet) bool { all = append(all, p.Data...); return false }
		for i := range 5 {
			check(t, n.dial(hostAddr(i), link.DialConfig{}).Send(kindChat, make([]byte, 3000)))
		}
		n.run(3 * time.Second)
		n.move(n.clients[0], otherAddr)
		n.run(3 * time.Second)
		return all
	}
	want(t, "two runs are equal", slices.Equal(play(), play()), true)
}

func TestBadConfigIsRejectedByFieldName(t *testing.T) {
	for field, cfg := range map[string]link.ListenConfig{
		"MaxConns":          {MaxConns: -1},
		"MaxUnfinished":     {MaxUnfinished: 1000},
		"HandshakeRate":     {HandshakeRate: 1},
		"Limits.Timeout":    {Limits: link.Limits{Timeout: 10}},
		"Limits.InputRate":  {Limits: link.Limits{InputRate: -5}},
		"Limits.OutputRate": {Limits: link.Limits{OutputRate: 100}},
		"Limits.MaxBacklog": {Limits: link.Limits{MaxBacklog: 1 << 30}},
	} {
		if _, err := link.NewListener(epoch, cfg); err == nil || !strings.Contains(err.Error(), field) {
			t.Errorf("NewListener with a bad %s: got %v", field, err)
		}
		_, err := link.Dial(epoch, serverAddr, link.DialConfig{Limits: cfg.Limits})
		if cfg.Limits != (link.Limits{}) && (err == nil || !strings.Contains(err.Error(), field)) {
			t.Errorf("Dial with a bad %s: got %v", field, err)
		}
	}
	if _, err := link.Dial(epoch, netip.AddrPort{}, link.DialConfig{}); err == nil {
		t.Error("dialled no address")
	}
}

func TestFailingRandomnessIsReported(t *testing.T) {
	_, err := link.Dial(epoch, serverAddr, link.DialConfig{Rand: strings.NewReader("")})
	wantErr(t, err, io.EOF)
	for _, size := range []int64{0, 32} {
		_, err = link.NewListener(epoch, link.ListenConfig{Rand: io.LimitReader(seeded(1), size)})
		wantErr(t, err, io.EOF)
	}
	for _, size := range []int64{64, 96} {
		n := newNetwork(t, 1, link.ListenConfig{Rand: io.LimitReader(seeded(1), size)})
		wantErr(t, n.deliver(n.provenHello(clientAddr, n.randomKey())), link.DropNoRandomness)
	}
}
