package link_test

import (
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/fray/fray/wire"
	"github.com/fray/fray/wire/link"
)

const unfinishedBound = 1 << 20

// hoard connects, and sends so many segments of a message that it never finishes.
func (n *network) hoard(host, first, segments, size int) (server *end) {
	n.t.Helper()
	peer, server := n.rawConnect(hostAddr(host))
	for i := range segments {
		check(n.t, peer.send(segment(framePart, first+i, kindChat, strings.Repeat("x", size))))
	}
	return server
}

func TestUnfinishedMessagesAreBoundedAllTogether(t *testing.T) {
	for name, c := range map[string]struct{ first, segments, size int }{
		"in order": {0, 63, 1024}, "after a gap": {1, 63, 1024}, "empty, after a gap": {1, 500, 0},
	} {
		n := newNetwork(t, 1, link.ListenConfig{MaxUnfinished: unfinishedBound, HandshakeRate: 1_000_000})
		const conns = 150
		before := heapInUse()
		for i := range conns {
			n.now = n.now.Add(time.Millisecond)
			n.hoard(i, c.first, c.segments, c.size)
		}
		if grown := heapInUse() - before; grown > unfinishedBound+conns*(4<<10) {
			t.Errorf("%s: the listener grew by %d bytes", name, grown)
		}
		wantErr(t, n.accepted[0].Err(), wire.CodeFull)
		check(t, n.accepted[conns-1].Err())
		runtime.KeepAlive(n)
	}
}

func TestLongLoginsGetThroughWhileOthersExhaustTheBound(t *testing.T) {
	for _, segments := range []int{5, 9, 63} {
		n := newNetwork(t, 1, link.ListenConfig{MaxUnfinished: unfinishedBound, HandshakeRate: 1_000_000})
		n.weather = weather{loss: 0.2, delay: 30 * time.Millisecond}
		hosts := 0
		for ; hosts < 250; hosts++ {
			n.hoard(hosts, 0, segments, 1024)
		}
		wantErr(t, n.accepted[0].Err(), wire.CodeFull)
		var honest []*end
		for i := range 10 {
			honest = append(honest, n.dial(loopbackAddr(i), link.DialConfig{}))
			check(t, honest[i].Send(kindChat, make([]byte, 9300)))
		}
		for _, client := range honest {
			n.until("the login", 8*time.Second, func() bool {
				hosts++
				n.hoard(hosts, 0, segments, 1024)
				check(t, client.Err())
				return client.Backlog() == 0
			})
		}
	}
}

func TestOnlyWhatTheListenerStillHoldsCountsAsUnfinished(t *testing.T) {
	n := newNetwork(t, 1, link.ListenConfig{MaxUnfinished: unfinishedBound, HandshakeRate: 1_000_000})
	var kept []*end
	for i := range 90 {
		switch i % 3 {
		case 0:
			kept = append(kept, n.hoard(i, 0, 63, 1024))
			n.listener.Detach(kept[len(kept)-1].Conn)
		case 1:
			client, server := n.connect(hostAddr(i))
			check(t, client.Send(kindChat, make([]byte, wire.MaxMessage)))
			n.until("the message", time.Second, func() bool { return len(server.got) == 1 })
			kept = append(kept, server)
		case 2:
			n.hoard(i, 0, 63, 1024).Close(n.now, kicked)
		}
		n.accepted = n.accepted[max(0, len(n.accepted)-30):]
	}
	for _, e := range kept {
		want(t, "closed for want of room", reasonOf(e).Code == wire.CodeFull, false)
	}
}

func TestUnfinishedMessagesHaveNoSharedBoundByDefault(t *testing.T) {
	n := newNetwork(t, 1, link.ListenConfig{HandshakeRate: 1_000_000})
	for i := range 200 {
		n.hoard(i, 0, 63, 1024)
	}
	for _, e := range n.accepted {
		check(t, e.Err())
	}
}
