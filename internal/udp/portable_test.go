package udp

import (
	"net/netip"
	"testing"
)

func TestFullQueueDropsUntilTaken(t *testing.T) {
	for _, size := range []int{0, 1000} {
		q := queue{limit: 10 * (size + datagramCost)}
		for round := range 3 {
			for range 25 {
				q.push(netip.AddrPort{}, make([]byte, size))
			}
			if got := len(q.take()); got != 10 {
				t.Errorf("round %d kept %d datagrams of %d bytes, want 10", round, got, size)
			}
		}
	}
}

func TestTakenDatagramsSurviveLaterPushes(t *testing.T) {
	q := queue{limit: 1 << 10}
	for range 3 {
		q.take()
		q.push(netip.AddrPort{}, []byte("old"))
		taken := q.take()
		q.push(netip.AddrPort{}, []byte("new"))
		if got := string(taken[0].Data); got != "old" {
			t.Fatalf("taken datagram became %q", got)
		}
	}
}
