package udp

import (
	"net/netip"
	"testing"

	"github.com/fray/fray/wire/link"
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

func TestWhatOverflowsTheSendQueueIsMarked(t *testing.T) {
	p := portable{out: queue{limit: 10 * datagramCost}} // with no writer to empty it
	batch := make([]link.Datagram, 25)
	for i := range batch {
		batch[i].Addr = netip.MustParseAddrPort("127.0.0.1:1")
	}
	if err := p.Send(batch); err != nil {
		t.Fatal(err)
	}
	for i, d := range batch {
		if d.Unsent != (i >= 10) {
			t.Errorf("datagram %d has Unsent = %v", i, d.Unsent)
		}
	}
}
