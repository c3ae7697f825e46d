package link_test

import (
	"net/netip"
	"testing"
	"time"

	"github.com/fray/fray/wire"
	"github.com/fray/fray/wire/link"
)

func TestEveryAnswerLeavesFromTheAddressThatWasDialled(t *testing.T) {
	// A client's new network may reach the server at another of its addresses.
	dialled := map[netip.AddrPort]netip.Addr{
		clientAddr: netip.MustParseAddr("192.0.2.7"), otherAddr: netip.MustParseAddr("192.0.2.8"), hostAddr(1): netip.MustParseAddr("192.0.2.9"),
	}
	n := newNetwork(t, 1, link.ListenConfig{MaxConns: 1})
	types := map[byte]bool{}
	n.lose = func(p packet) bool {
		if p.up {
			p.Local = dialled[p.Addr]
			n.flying = append(n.flying, p)
		} else {
			types[p.Data[0]] = true
			want(t, "local address", p.Local, dialled[p.Addr])
		}
		return p.up
	}
	client, server := n.connect(clientAddr)
	n.until("the refusal", time.Second, n.dial(hostAddr(1), link.DialConfig{}).Done)
	n.move(client, otherAddr)
	n.until("the move", time.Second, func() bool { return server.Addr() == otherAddr })
	server.Close(n.now, kicked)
	n.until("the close", time.Second, server.Done)
	wantErr(t, client.Err(), wire.CodeKicked)
	want(t, "types of answer", len(types), 4)
}
