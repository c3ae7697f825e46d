package udp_test

import (
	"net"
	"net/netip"
	"testing"
	"time"

	"github.com/fray/fray/internal/udp"
	"github.com/fray/fray/wire/link"
)

func TestAnswersLeaveFromTheAddressThatWasDialled(t *testing.T) {
	k := kit{t, udp.Listen, udp.Dial}
	hosts := []string{"127.0.0.2", "127.0.0.1", "127.9.9.9"}
	if probe, err := net.ListenPacket("udp6", "[::1]:0"); err == nil {
		k.must(probe.Close())
		hosts = append(hosts, "::1", "127.0.0.3")
	}
	ipv4Only, err := udp.ListenIPv4()
	k.must(err)
	defer ipv4Only.Close() //nolint:errcheck // Close has its own test.
	for server, hosts := range map[*udp.Socket][]string{k.server(":0"): hosts, ipv4Only: hosts[:3]} {
		var clients []*net.UDPConn
		for _, host := range hosts {
			// A connected socket, like a router, takes answers from that address only.
			client, err := net.DialUDP("udp", nil, &net.UDPAddr{IP: net.ParseIP(host), Port: int(server.Addr().Port())})
			k.must(err)
			defer client.Close() //nolint:errcheck // Only the test's own socket.
			_, err = client.Write([]byte(host))
			k.must(err)
			clients = append(clients, client)
		}
		batch := k.receive(server, len(hosts))
		for _, d := range batch {
			if d.Local.String() != string(d.Data) {
				t.Errorf("a datagram for %s came to %v", d.Data, d.Local)
			}
		}
		k.must(server.Send(batch))
		for i, client := range clients {
			buf := make([]byte, 64)
			k.must(client.SetReadDeadline(time.Now().Add(10 * time.Second)))
			if n, err := client.Read(buf); err != nil || string(buf[:n]) != hosts[i] {
				t.Errorf("dialled %s and got %q, %v", hosts[i], buf[:n], err)
			}
		}
	}
}

func TestSocketForOneAddressNamesNone(t *testing.T) {
	k := kit{t, udp.Listen, udp.Dial}
	s := k.server("127.0.0.2:0")
	k.must(s.Send([]link.Datagram{{Addr: s.Addr(), Local: netip.MustParseAddr("127.0.0.3")}}))
	if d := k.receive(s, 1)[0]; d.Local.IsValid() || d.Addr != s.Addr() {
		t.Errorf("got a datagram from %v to %v", d.Addr, d.Local)
	}
}
