package link_test

import (
	"errors"
	"net/netip"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/fray/fray/wire"
	"github.com/fray/fray/wire/link"
)

func TestHelloFloodKeepsNoStateAndIsNotAmplified(t *testing.T) {
	n := newNetwork(t, 1, link.ListenConfig{})
	d := hello(clientAddr, n.randomKey(), nil)
	var out link.Batch
	i := 0
	allocs := testing.AllocsPerRun(20000, func() {
		i++
		d.Addr, d.Data[5], d.Data[40] = hostAddr(i), byte(1+i%2), byte(i%3) // some with another version, some with a bad cookie
		out.Reset()
		_, _ = n.listener.Receive(n.now, d, &out)
		if out.Len() != 1 || len(out.Datagrams()[0].Data) > len(d.Data) {
			t.Fatalf("hello %d got %v", i, out.Datagrams())
		}
	})
	want(t, "allocations per hello", allocs, 0)
	want(t, "half open", n.listener.HalfOpen(), 0)
	if welcome := n.answer(n.provenHello(clientAddr, n.randomKey()), 4); 9+len(welcome) > len(d.Data) {
		t.Errorf("the welcome is longer than the hello")
	}
}

func TestBadDatagramsAreDroppedByReason(t *testing.T) {
	n, client, server := connected(t, 1)
	good := hello(otherAddr, n.randomKey(), nil).Data
	for name, c := range map[string]struct {
		data []byte
		want link.Drop
	}{
		"empty":         {nil, link.DropMalformed},
		"unknown type":  {append([]byte{9}, good[1:]...), link.DropMalformed},
		"wrong magic":   {append([]byte("\x01FRAX"), good[5:]...), link.DropMalformed},
		"short hello":   {good[:127], link.DropMalformed},
		"short sealed":  {append([]byte{5}, make([]byte, 33)...), link.DropMalformed},
		"unknown token": {append([]byte{5}, make([]byte, 34)...), link.DropUnknownToken},
		"oversized":     {make([]byte, wire.MaxDatagram+1), link.DropOversized},
	} {
		d := link.Datagram{Addr: otherAddr, Data: c.data}
		if atServer, atClient := n.deliver(d), n.toClient(client, d); !errors.Is(atServer, c.want) || !errors.Is(atClient, c.want) {
			t.Errorf("%s: got %v at the server and %v at the client, want %v", name, atServer, atClient, c.want)
		}
	}
	wantErr(t, n.deliver(n.provenHello(otherAddr, make([]byte, 32))), link.DropMalformed) // a key of low order
	check(t, server.Err())
	check(t, client.Err())
}

func TestEveryDropHasItsOwnName(t *testing.T) {
	names := map[string]bool{}
	for d := link.DropMalformed; d <= link.DropNoRandomness; d++ {
		if name := d.Error(); name == "" || names[name] || strings.HasPrefix(name, "drop") {
			t.Errorf("drop %d is named %q", uint8(d), name)
		}
		names[d.Error()] = true
	}
	want(t, "unknown drop", link.Drop(200).Error(), "drop 200")
}

func TestAThousandClientsOfOneHostGetInWithoutStallingATick(t *testing.T) {
	n := newNetwork(t, 1, link.ListenConfig{})
	for i := range 1000 {
		n.dial(loopbackAddr(i), link.DialConfig{})
	}
	exchanges := 0
	took := n.until("everyone", 3750*time.Millisecond, func() bool {
		total := n.listener.HalfOpen() + n.listener.Len()
		if total-exchanges > 24 {
			t.Fatalf("%d key exchanges in one tick", total-exchanges)
		}
		exchanges = total
		return n.listener.Len() == 1000
	})
	t.Logf("all in after %v", took)
}

func TestHalfFinishedHandshakesAreBoundedAndExpire(t *testing.T) {
	const rate = 50
	n := newNetwork(t, 1, link.ListenConfig{HandshakeRate: rate})
	abandoned, most := n.halfOpen(otherAddr), 0
	for i := 0; n.now.Sub(epoch) < 12*time.Second; n.step() {
		for range 10 {
			i++
			_, _ = n.toServer(n.provenHello(hostAddr(i), n.randomKey()))
		}
		most = max(most, n.listener.HalfOpen())
	}
	if most < 9*rate || most > 10*rate+2 || n.drops[link.DropRateLimited] == 0 {
		t.Errorf("at most %d were half open, want ten seconds' worth: %d", most, 10*rate)
	}
	want(t, "connections", len(n.accepted), 0)
	wantErr(t, abandoned.send(), link.DropUnknownToken)
	n.run(10 * time.Second)
	want(t, "half open later", n.listener.HalfOpen(), 0)
}

func TestOneSourceCannotCrowdOutHandshakes(t *testing.T) {
	for name, c := range map[string]struct{ flooder, honest func(int) netip.AddrPort }{
		"one socket of the same host": {func(int) netip.AddrPort { return loopbackAddr(-1) }, loopbackAddr},
		"every port of a host":        {loopbackAddr, hostAddr},
		"every port of five hosts": {func(i int) netip.AddrPort {
			return netip.AddrPortFrom(hostAddr(1000+i%5).Addr(), uint16(i))
		}, hostAddr},
		"every address of a /64": {func(i int) netip.AddrPort {
			return netip.AddrPortFrom(netip.AddrFrom16([16]byte{0x20, 1, 0x0d, 0xb8, 14: byte(i >> 8), 15: byte(i)}), 1)
		}, hostAddr},
	} {
		t.Run(name, func(t *testing.T) {
			n := newNetwork(t, 1, link.ListenConfig{})
			for i := range 50 {
				n.dial(c.honest(i), link.DialConfig{})
			}
			for i := 0; n.listener.Len() < 50; {
				if n.now = n.now.Add(tick); n.now.Sub(epoch) > time.Second {
					t.Fatalf("only %d honest clients are in", n.listener.Len())
				}
				for range 50 { // the flood always comes first
					i++
					_, _ = n.toServer(n.provenHello(c.flooder(i), n.randomKey()))
				}
				n.stepClients()
				n.stepServer()
			}
		})
	}
}

func TestFloodingClientIsThrottledThenDroppedAlone(t *testing.T) {
	n, flooder, server := connected(t, 1)
	honest, honestServer := n.connect(otherAddr)
	honest.unreliable = []link.Message{frameOf("walk")}
	start, steps, throttledFirst := n.now, 0, false
	for ; flooder.Err() == nil && steps < 300; steps++ {
		for range 100 {
			n.post(true, n.flush(flooder, frameOf("x")))
		}
		n.step()
		throttledFirst = throttledFirst || n.drops[link.DropThrottled] > 0 && server.Err() == nil
	}
	wantErr(t, server.Err(), wire.CodeFlooding)
	wantErr(t, flooder.Err(), wire.CodeFlooding)
	want(t, "throttled first", throttledFirst, true)
	if allowed := 400 * (4 + n.now.Sub(start).Seconds()); float64(len(server.got)) > allowed {
		t.Errorf("%d messages got through, want at most %.0f", len(server.got), allowed)
	}
	want(t, "honest frames", len(honestServer.got), steps)
}

func TestManyMessagesInFewDatagramsSpendTheBudget(t *testing.T) {
	n := newNetwork(t, 1, link.ListenConfig{})
	peer, server := n.rawConnect(clientAddr)
	stuffed := []byte(strings.Repeat(string(unreliable(kindFrame, "")), 380))
	for range 100 {
		_ = peer.send(stuffed)
	}
	if got := len(server.got); got < 12000 || got > 4*400*8+380 {
		t.Errorf("%d messages got through at once, want about 12,800", got)
	}
}

func TestFastClientAndStalledServerStayWithinTheBudget(t *testing.T) {
	n, client, server := connected(t, 1)
	n.interval = time.Second / 144
	client.unreliable = []link.Message{frameOf(strings.Repeat("x", 48))}
	shots := 0
	for range 4 {
		for range 3 * 144 {
			n.now = n.now.Add(n.interval)
			check(t, client.Send(kindShot, []byte("bang")))
			shots++
			n.stepClients()
		}
		n.run(2 * time.Second)
	}
	check(t, server.Err())
	want(t, "throttled", n.drops[link.DropThrottled], 0)
	want(t, "shots", len(server.reliable()), shots)
}

func TestReplaysAndForgeriesCostTheRealClientNothing(t *testing.T) {
	n, client, server := connected(t, 1)
	genuine := n.flush(client, frameOf("real"))[0]
	check(t, n.deliver(genuine))
	genuine.Addr = otherAddr
	forged := copyOf(genuine) // the token without the key
	for i := range uint32(5000) {
		wantErr(t, n.deliver(genuine), link.DropReplayed)
		le.PutUint32(forged.Data[9:], 1000+i)
		wantErr(t, n.deliver(forged), link.DropForged)
	}
	n.lose = func(p packet) bool { want(t, "address", p.Addr, clientAddr); return false }
	check(t, n.deliver(n.flush(client, frameOf("still here"))[0]))
	n.run(time.Second)
	check(t, server.Err())
	want(t, "messages", len(server.got), 2)
}

func TestStolenTokenCannotFinishAHandshake(t *testing.T) {
	n := newNetwork(t, 1, link.ListenConfig{})
	peer, thief := n.halfOpen(clientAddr), n.halfOpen(otherAddr)
	thief.token = peer.token
	wantErr(t, thief.send(), link.DropForged)
	want(t, "connections", n.listener.Len(), 0)
	check(t, peer.send())
	want(t, "connections", n.listener.Len(), 1)
}

func TestEndlessMessageEndsTheConnection(t *testing.T) {
	n := newNetwork(t, 1, link.ListenConfig{})
	peer, server := n.rawConnect(clientAddr)
	for i := range 64 {
		check(t, peer.send(segment(framePart, i, kindChat, strings.Repeat("x", 1024))))
	}
	check(t, server.Err())
	check(t, peer.send(segment(framePart, 64, kindChat, "x")))
	wantErr(t, server.Err(), wire.CodeProtocol)
	want(t, "messages", len(server.got), 0)
}

func TestMessageThatChangesKindEndsTheConnection(t *testing.T) {
	peer, server := newNetwork(t, 1, link.ListenConfig{}).rawConnect(clientAddr)
	check(t, peer.send(segment(framePart, 0, kindChat, "a"), segment(frameLast, 1, kindShot, "b")))
	wantErr(t, server.Err(), wire.CodeProtocol)
}

func TestSegmentsAfterAGapThatNeverFillsAreBounded(t *testing.T) {
	n := newNetwork(t, 1, link.ListenConfig{})
	peer, server := n.rawConnect(clientAddr)
	before := heapInUse()
	for i := range 1000 {
		check(t, peer.send(segment(framePart, 1+i, kindChat, strings.Repeat("x", 1100))))
	}
	if grown := heapInUse() - before; grown > 128<<10 {
		t.Errorf("the connection grew by %d bytes", grown)
	}
	want(t, "messages", len(server.got), 0)
	runtime.KeepAlive(n)
}

func TestPeerThatNeverAcknowledgesIsDroppedAsSlow(t *testing.T) {
	n := newNetwork(t, 1, link.ListenConfig{})
	peer, server := n.rawConnect(clientAddr)
	check(t, server.Send(kindChat, []byte("anyone?")))
	took := n.until("the drop", 16*time.Second, func() bool {
		check(t, peer.send())
		return server.Err() != nil
	})
	wantErr(t, server.Err(), wire.CodeSlow)
	want(t, "waited 15 s", took >= 15*time.Second, true)
	n.until("the release", 4*time.Second, server.Done)
}

func TestOverfullQueueEndsTheConnectionWithAReason(t *testing.T) {
	for _, c := range []struct{ size, fit int }{{wire.MaxMessage, 7}, {0, 16384}} {
		n, client, server := connected(t, 1)
		body := make([]byte, c.size)
		for range c.fit {
			check(t, server.Send(kindChat, body))
		}
		wantErr(t, server.Send(kindChat, body), wire.CodeSlow)
		want(t, "backlog", server.Backlog(), 0)
		n.until("the reason", 2*tick, ended(client))
		wantErr(t, client.Err(), wire.CodeSlow)
	}
}

func TestOutputBudgetPacesEachLaneByItself(t *testing.T) {
	const rate = 16 << 10
	n := newNetwork(t, 1, link.ListenConfig{Limits: link.Limits{OutputRate: rate}})
	client, server := n.connect(clientAddr)
	server.unreliable = []link.Message{frameOf(strings.Repeat("x", 1020))} // 30 KiB a second
	check(t, server.Send(kindChat, make([]byte, 64<<10)))
	took := n.until("the message", 4500*time.Millisecond, func() bool { return len(client.reliable()) == 1 })
	if took < 3500*time.Millisecond {
		t.Errorf("64 KiB took %v at 16 KiB a second", took)
	}
	if frames := len(client.got) - 1; frames < 60 || frames > 72 || server.Stats().Withheld == 0 {
		t.Errorf("%d frames came and %d were withheld in %v, want 16 a second", frames, server.Stats().Withheld, took)
	}
}

func TestUnacknowledgedDataIsWindowedAndResentEverMoreSlowly(t *testing.T) {
	n := newNetwork(t, 1, link.ListenConfig{Limits: link.Limits{OutputRate: 16 << 20}})
	_, server := n.rawConnect(clientAddr)
	for range 4 {
		check(t, server.Send(kindChat, make([]byte, wire.MaxMessage)))
	}
	const window = 63 // frames of 1,030 bytes in 64 KiB
	want(t, "datagrams in the first flush", len(n.flush(server)), window)
	n.run(9 * time.Second)
	want(t, "rounds of resends", server.Stats().Resends/window, 12) // 300 + 375 + ... + 1,125 ms is 8.55 s
}

func TestListenerForgetsClientsThatHaveGone(t *testing.T) {
	n := newNetwork(t, 1, link.ListenConfig{})
	wave := func(first int) int {
		for i := range 500 {
			n.now = n.now.Add(2 * time.Millisecond)
			n.answer(n.provenHello(hostAddr(first+i), n.randomKey()), 4)
		}
		n.run(11 * time.Second)
		return heapInUse()
	}
	wave(0)
	before := wave(500)
	wave(1000)
	wave(1500)
	if grown := wave(2000) - before; grown > 32<<10 {
		t.Errorf("the listener grew by %d bytes", grown)
	}
	runtime.KeepAlive(n)
}
