package udp_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/fray/fray/internal/udp"
	"github.com/fray/fray/wire"
	"github.com/fray/fray/wire/link"
)

// kit opens the sockets of one implementation for one test.
type kit struct {
	*testing.T
	listen func(string) (*udp.Socket, error)
	dial   func(context.Context, string) (*udp.Socket, netip.AddrPort, error)
}

func both(t *testing.T, test func(kit)) {
	t.Run("native", func(t *testing.T) { test(kit{t, udp.Listen, udp.Dial}) })
	t.Run("portable", func(t *testing.T) { test(kit{t, udp.ListenPortable, udp.DialPortable}) })
}

func (k kit) must(err error) {
	k.Helper()
	if err != nil {
		k.Fatal(err)
	}
}

func (k kit) server(addr string) *udp.Socket {
	k.Helper()
	s, err := k.listen(addr)
	k.must(err)
	k.Cleanup(func() { k.must(s.Close()) })
	return s
}

func (k kit) client(host string, server *udp.Socket) (*udp.Socket, netip.AddrPort) {
	k.Helper()
	s, peer, err := k.dial(k.Context(), fmt.Sprintf("%s:%d", host, server.Addr().Port()))
	k.must(err)
	k.Cleanup(func() { k.must(s.Close()) })
	return s, peer
}

func (k kit) eventually(what string, done func() bool) {
	k.Helper()
	for deadline := time.Now().Add(10 * time.Second); !done(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			k.Fatal("gave up waiting for " + what)
		}
	}
}

// receive waits for n datagrams, and scribbles on the originals as a caller may.
func (k kit) receive(s *udp.Socket, n int) (all []link.Datagram) {
	k.Helper()
	k.eventually("datagrams", func() bool {
		got, err := s.Receive()
		k.must(err)
		for _, d := range got {
			all = append(all, link.Datagram{Addr: d.Addr, Local: d.Local, Data: bytes.Clone(d.Data)})
			clear(d.Data)
		}
		clear(got)
		return len(all) >= n
	})
	return all
}

func (k kit) expect(s *udp.Socket, want ...link.Datagram) {
	k.Helper()
	got := k.receive(s, len(want))
	if !slices.EqualFunc(got, want, func(a, b link.Datagram) bool { return a.Addr == b.Addr && bytes.Equal(a.Data, b.Data) }) {
		k.Fatalf("received %v, want %v", got, want)
	}
}

func datagram(addr netip.AddrPort, text string) link.Datagram {
	return link.Datagram{Addr: addr, Data: []byte(text)}
}

func (k kit) exchange(server *udp.Socket, host string) {
	k.Helper()
	client, peer := k.client(host, server)
	k.must(client.Send([]link.Datagram{datagram(peer, "ping")}))
	k.expect(server, datagram(client.Addr(), "ping"))
	k.must(server.Send([]link.Datagram{datagram(client.Addr(), "pong")}))
	k.expect(client, datagram(peer, "pong"))
}

func TestEveryNameForThisMachineReachesTheServer(t *testing.T) {
	both(t, func(k kit) {
		for _, addr := range []string{"127.0.0.1:0", "localhost:0", ":0", "0.0.0.0:0"} {
			server := k.server(addr)
			for _, host := range []string{"127.0.0.1", "localhost", "", "0.0.0.0", "[::]", "[::ffff:127.0.0.1]"} {
				k.exchange(server, host)
			}
		}
	})
}

func TestIPv6AloneAndBesideIPv4(t *testing.T) {
	probe, err := net.ListenPacket("udp6", "[::1]:0")
	if err != nil {
		t.Skip("no IPv6:", err)
	}
	_ = probe.Close()
	both(t, func(k kit) {
		k.exchange(k.server("[::1]:0"), "[::1]")
		dual := k.server(":0")
		for _, host := range []string{"[::1]", "127.0.0.1", "[::1]"} {
			k.exchange(dual, host)
		}
	})
}

func TestBatchLargerThanOneSystemCallArrivesWhole(t *testing.T) {
	both(t, func(k kit) {
		server := k.server("127.0.0.1:0")
		client, peer := k.client("localhost", server)
		var up, down []link.Datagram
		for i := range 131 {
			text := strings.Repeat(strconv.Itoa(i%10), i)
			up, down = append(up, datagram(peer, text)), append(down, datagram(client.Addr(), text))
		}
		k.must(client.Send(up))
		k.expect(server, down...)
		k.must(server.Send(down))
		k.expect(client, up...)
	})
}

func TestIdleSocketReturnsNothing(t *testing.T) {
	both(t, func(k kit) {
		s := k.server("127.0.0.1:0")
		k.must(s.Send(nil))
		if got, err := s.Receive(); len(got) != 0 || err != nil {
			k.Errorf("Receive() = %v, %v", got, err)
		}
	})
}

func TestSendKeepsNoneOfTheBatch(t *testing.T) {
	both(t, func(k kit) {
		s := k.server("127.0.0.1:0")
		d := datagram(s.Addr(), "kept")
		k.must(s.Send([]link.Datagram{d}))
		clear(d.Data)
		k.expect(s, datagram(s.Addr(), "kept"))
	})
}

func TestTooLongDatagramComesBackTooLong(t *testing.T) {
	both(t, func(k kit) {
		s := k.server("127.0.0.1:0")
		for _, size := range []int{wire.MaxDatagram, wire.MaxDatagram + 1, 5000} {
			k.must(s.Send([]link.Datagram{{Addr: s.Addr(), Data: make([]byte, size)}}))
			if got, want := len(k.receive(s, 1)[0].Data), min(size, wire.MaxDatagram+1); got != want {
				k.Errorf("%d bytes came back as %d, want %d", size, got, want)
			}
		}
	})
}

func TestBadDatagramIsMarkedAndDoesNotStopTheBatch(t *testing.T) {
	both(t, func(k kit) {
		s := k.server("127.0.0.1:0")
		var batch, want []link.Datagram
		for i, bad := range []link.Datagram{
			datagram(netip.AddrPortFrom(s.Addr().Addr(), 0), "no port"),
			datagram(netip.AddrPort{}, "no address"),
			datagram(netip.AddrPortFrom(netip.IPv6Loopback(), s.Addr().Port()), "wrong family"),
			{Addr: s.Addr(), Data: make([]byte, 70_000)},
		} {
			good := datagram(s.Addr(), strconv.Itoa(i))
			batch, want = append(batch, bad, good, bad), append(want, good)
		}
		k.must(s.Send(batch))
		k.expect(s, want...)
		for i, d := range batch {
			// Only the native driver hears at once what the system refuses.
			certain := i%3 == 1 || !d.Addr.IsValid() || runtime.GOOS == "linux" && strings.HasSuffix(k.Name(), "native")
			if certain && d.Unsent != (i%3 != 1) {
				k.Errorf("datagram %d has Unsent = %v", i, d.Unsent)
			}
		}
	})
}

func TestClientOutlivesARefusal(t *testing.T) {
	both(t, func(k kit) {
		gone := k.server("127.0.0.1:0")
		client, peer := k.client("localhost", gone)
		k.must(gone.Close())
		k.must(client.Send([]link.Datagram{datagram(peer, "anyone?"), datagram(client.Addr(), "alive")}))
		k.expect(client, datagram(client.Addr(), "alive"))
	})
}

func TestPortInUseIsNamed(t *testing.T) {
	both(t, func(k kit) {
		addr := k.server("127.0.0.1:0").Addr().String()
		_, err := k.listen(addr)
		want := fmt.Sprintf("listen on UDP %q: address already in use", addr)
		if !errors.Is(err, syscall.EADDRINUSE) || err.Error() != want {
			k.Errorf("got %v, want %s", err, want)
		}
	})
}

func TestBadAddressIsNamed(t *testing.T) {
	both(t, func(k kit) {
		for _, addr := range []string{"7777", "127.0.0.1:70000", "::1:7777"} {
			if _, err := k.listen(addr); err == nil || !strings.Contains(err.Error(), addr) {
				k.Errorf("listen on %q: %v", addr, err)
			}
		}
		for _, addr := range []string{"", "localhost", "localhost:", "localhost:0", "localhost:70000"} {
			if _, _, err := k.dial(k.Context(), addr); err == nil || !strings.Contains(err.Error(), strconv.Quote(addr)) {
				k.Errorf("dial %q: %v", addr, err)
			}
		}
	})
}

func TestDialObeysItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, _, err := udp.Dial(ctx, "127.0.0.1:7777"); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want context.Canceled", err)
	}
}

func TestCloseSendsTheLastWordAndFreesEverything(t *testing.T) {
	both(t, func(k kit) {
		other := k.server("127.0.0.1:0")
		before := runtime.NumGoroutine()
		s := k.server("127.0.0.1:0")
		k.must(s.Send([]link.Datagram{datagram(other.Addr(), "bye")}))
		k.must(s.Close())
		k.must(s.Close())
		k.expect(other, datagram(s.Addr(), "bye"))
		k.eventually("goroutines to end", func() bool { return runtime.NumGoroutine() <= before })
		if _, err := s.Receive(); !errors.Is(err, net.ErrClosed) {
			k.Errorf("Receive after Close: %v", err)
		}
		if err := s.Send(nil); !errors.Is(err, net.ErrClosed) {
			k.Errorf("Send after Close: %v", err)
		}
		k.server(s.Addr().String())
	})
}

func TestReceiveBufferIsWhatWasGranted(t *testing.T) {
	text, err := os.ReadFile("/proc/sys/net/core/rmem_max")
	if err != nil {
		t.Skip("the system's limit is unknown:", err)
	}
	both(t, func(k kit) {
		limit, err := strconv.Atoi(strings.TrimSpace(string(text)))
		k.must(err)
		if got, want := k.server("127.0.0.1:0").ReceiveBuffer(), 2*min(limit, 4<<20); got != want {
			k.Errorf("got %d bytes, want %d", got, want)
		}
	})
}
