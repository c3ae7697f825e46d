package udp

import (
	"net"
	"net/netip"
	"runtime"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/fray/fray/wire/link"
)

func TestStructsMatchTheKernels(t *testing.T) {
	if got, want := unsafe.Sizeof(mmsghdr{}), 8*unsafe.Sizeof(uintptr(0)); got != want {
		t.Errorf("mmsghdr is %d bytes, want %d", got, want)
	}
	if got := unsafe.Sizeof(sockaddr{}); got != unix.SizeofSockaddrInet6 {
		t.Errorf("sockaddr is %d bytes, want %d", got, unix.SizeofSockaddrInet6)
	}
}

func TestLinkLocalAddressKeepsItsZone(t *testing.T) {
	first, err := net.InterfaceByIndex(1)
	if err != nil {
		t.Skip(err)
	}
	want := netip.AddrPortFrom(netip.MustParseAddr("fe80::1").WithZone(first.Name), 7777)
	var s sockaddr
	if !s.set(want, true, new(zones)) || s.scope != 1 {
		t.Fatalf("%v has scope %d, want 1", want, s.scope)
	}
	if got := s.get(new(zones)); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestNativeSocketNeedsNoGoroutineAndNoAllocation(t *testing.T) {
	before := runtime.NumGoroutine()
	s, err := Listen("127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close() //nolint:errcheck // Close has its own test.
	if got := runtime.NumGoroutine(); got > before {
		t.Errorf("%d goroutines, was %d", got, before)
	}
	batch := make([]link.Datagram, 100)
	for i := range batch {
		batch[i] = link.Datagram{Addr: s.Addr(), Data: make([]byte, 48)}
	}
	received := 0
	allocations := testing.AllocsPerRun(10, func() {
		err = s.Send(batch)
		for got := batch; len(got) > 0 && err == nil; received += len(got) {
			got, err = s.Receive()
		}
	})
	if allocations != 0 || received == 0 || err != nil {
		t.Errorf("%v allocations a run, %d datagrams received, error %v", allocations, received, err)
	}
}

func TestBrokenDescriptorIsAnError(t *testing.T) {
	b := batched{fd: -1, in: newMessages(1), out: newMessages(1)}
	if _, err := b.Receive(); err == nil {
		t.Error("Receive succeeded")
	}
	if b.Send([]link.Datagram{{Addr: netip.MustParseAddrPort("127.0.0.1:1")}}) == nil {
		t.Error("Send succeeded")
	}
}
