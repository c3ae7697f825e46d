package server_test

import (
	"fmt"
	"math/rand/v2"
	"net/netip"
	"runtime"
	"testing"
	"time"

	"github.com/fray/fray/client"
	"github.com/fray/fray/server"
	"github.com/fray/fray/test/workload"
	"github.com/fray/fray/wire/link"
)

// mailbox holds datagrams in memory that it reuses, so that it adds next to
// nothing to the cost of a tick.
type mailbox struct {
	held        []link.Datagram
	read, count int
}

func (m *mailbox) put(from netip.AddrPort, data []byte) {
	if m.read == m.count {
		m.read, m.count = 0, 0
	}
	if m.count == len(m.held) {
		m.held = append(m.held, link.Datagram{})
	}
	d := &m.held[m.count]
	d.Addr, d.Data = from, append(d.Data[:0], data...)
	m.count++
}

func (m *mailbox) Receive() ([]link.Datagram, error) {
	batch := m.held[m.read:min(m.read+64, m.count)]
	m.read += len(batch)
	return batch, nil
}

// exchange is the server's transport. A client's port is its index.
type exchange struct {
	mailbox
	lines []*line
}

func (x *exchange) Send(batch []link.Datagram) error {
	for i := range batch {
		x.lines[batch[i].Addr.Port()].put(batch[i].Addr, batch[i].Data)
	}
	return nil
}

// line is a client's transport.
type line struct {
	mailbox
	to   *exchange
	addr netip.AddrPort
}

func (l *line) Send(batch []link.Datagram) error {
	for i := range batch {
		l.to.put(l.addr, batch[i].Data)
	}
	return nil
}

// crowdedServer is a server in steady state under the benchmarks' workload.
type crowdedServer struct {
	*server.Server
	now     time.Time
	players []*workload.Player
}

func newCrowdedServer(tb testing.TB, players int, spacing float32, peaceful bool) *crowdedServer {
	return newServerThrough(tb, players, spacing, peaceful, func(t link.Transport) link.Transport { return t })
}

// newServerThrough is newCrowdedServer with its transport wrapped.
func newServerThrough(tb testing.TB, players int, spacing float32, peaceful bool, wrap func(link.Transport) link.Transport) *crowdedServer {
	w, err := workload.NewWorld(players, spacing)
	if err != nil {
		tb.Fatal(err)
	}
	w.OnError(func(err error) { tb.Error(err) })
	random := rand.NewChaCha8([32]byte{})
	srv, err := server.New(w, server.Config{TickRate: 20, HandshakeRate: 100_000, Rand: random})
	x := new(exchange)
	if err != nil || srv.Attach(wrap(x)) != nil {
		tb.Fatal(err)
	}
	s := &crowdedServer{Server: srv, now: time.Unix(0, 0)}
	for i := range players {
		l := &line{to: x, addr: netip.AddrPortFrom(netip.AddrFrom4([4]byte{127, 0, 0, 1}), uint16(i))}
		x.lines = append(x.lines, l)
		c, err := client.New(s.now, l, l.addr, client.Config{Name: fmt.Sprint("p", i), Rand: random})
		if err != nil {
			tb.Fatal(err)
		}
		s.players = append(s.players, &workload.Player{Client: c, Peaceful: peaceful})
	}
	// Datagrams do not arrive in the order of their connections.
	rand.New(random).Shuffle(players, func(i, j int) { s.players[i], s.players[j] = s.players[j], s.players[i] })
	for range 100 {
		s.stepClients(tb)
		s.stepServer(tb)
	}
	if got := s.Stats().Players; got != players {
		tb.Fatalf("%d of %d players joined", got, players)
	}
	return s
}

func (s *crowdedServer) stepClients(tb testing.TB) {
	s.now = s.now.Add(s.TickInterval())
	for _, p := range s.players {
		if err := p.Play(s.now); err != nil {
			tb.Fatal(err)
		}
	}
}

func (s *crowdedServer) stepServer(tb testing.TB) {
	if err := s.Step(s.now); err != nil {
		tb.Fatal(err)
	}
}

// BenchmarkTick times the server alone, with encryption and without sockets.
func BenchmarkTick(b *testing.B) {
	for _, c := range []struct {
		name    string
		players int
		spacing float32
	}{{"spread-1000", 1000, workload.Spread}, {"spread-10000", 10_000, workload.Spread}, {"one-spot-1000", 1000, 0}} {
		b.Run(c.name, func(b *testing.B) {
			s := newCrowdedServer(b, c.players, c.spacing, false)
			before := s.Stats()
			var spent time.Duration
			for b.Loop() {
				s.stepClients(b)
				start := time.Now()
				s.stepServer(b)
				spent += time.Since(start)
			}
			each, after, inView := float64(b.N*c.players), s.Stats(), 0
			for _, p := range s.players {
				peer, _ := s.Peer(p.Self().ID)
				inView += peer.InView
			}
			b.ReportMetric(float64(spent)/float64(b.N), "ns/op")
			b.ReportMetric(float64(spent)/each, "ns/player")
			b.ReportMetric(float64(after.BytesOut-before.BytesOut)/each, "B-out/player")
			b.ReportMetric(float64(after.DatagramsOut-before.DatagramsOut)/each, "datagrams/player")
			b.ReportMetric(float64(inView)/float64(c.players), "in-view")
		})
	}
}

func TestATickOfMovementAllocatesNothing(t *testing.T) {
	// They stand so that characters keep coming into view and leaving it.
	s := newCrowdedServer(t, 64, workload.Spread, true)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	for range 400 { // a lap, so that every list has reached its size
		s.stepClients(t)
		s.stepServer(t)
	}
	const ticks = 200
	var before, after runtime.MemStats
	allocating := 0
	for range ticks {
		s.stepClients(t)
		runtime.ReadMemStats(&before)
		s.stepServer(t)
		runtime.ReadMemStats(&after)
		if after.Mallocs > before.Mallocs {
			allocating++
		}
	}
	// The count is the whole process's, and a buffer may still grow once.
	if allocating > ticks/50 {
		t.Errorf("%d of %d ticks allocated", allocating, ticks)
	}
}
