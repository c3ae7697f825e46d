package link_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math/rand/v2"
	"net/netip"
	"runtime"
	"slices"
	"time"

	"github.com/fray/fray/wire"
	"github.com/fray/fray/wire/link"
)

const (
	tick = time.Second / 30

	kindFrame wire.Kind = 3
	kindShot  wire.Kind = 7
	kindChat  wire.Kind = 200
)

var (
	le         = binary.LittleEndian
	epoch      = time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	serverAddr = netip.MustParseAddrPort("192.0.2.1:7777")
	clientAddr = netip.MustParseAddrPort("198.51.100.1:50000")
	otherAddr  = netip.MustParseAddrPort("203.0.113.9:40000")
)

// tester is what testing.T, testing.B and rapid.T share.
type tester interface {
	Helper()
	Fatalf(format string, args ...any)
}

func check(t tester, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("unexpected error: %v", err)
	}
}

func wantErr(t tester, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Fatalf("got error %v, want %v", got, want)
	}
}

func want[T comparable](t tester, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}

func seeded(seed uint64) *rand.ChaCha8 {
	var key [32]byte
	le.PutUint64(key[:], seed)
	return rand.NewChaCha8(key)
}

func hostAddr(i int) netip.AddrPort {
	return netip.AddrPortFrom(netip.AddrFrom4([4]byte{10, byte(i >> 16), byte(i >> 8), byte(i)}), 5000)
}

func loopbackAddr(i int) netip.AddrPort {
	return netip.AddrPortFrom(netip.AddrFrom4([4]byte{127, 0, 0, 1}), uint16(10000+i))
}

func heapInUse() int {
	runtime.GC()
	var m runtime.MemStats
	runtime.ReadMemStats(&m)
	return int(m.HeapAlloc)
}

func copyOf(d link.Datagram) link.Datagram {
	d.Data = bytes.Clone(d.Data)
	return d
}

// weather is what the network does to each datagram.
type weather struct {
	loss, duplication float64
	delay, jitter     time.Duration
}

var storm = weather{loss: 0.3, duplication: 0.25, delay: 20 * time.Millisecond, jitter: 200 * time.Millisecond}

// end is a connection and what it has received.
type end struct {
	*link.Conn
	addr       netip.AddrPort // a client's own
	got        []link.Message
	unreliable []link.Message // given to every flush
}

func (e *end) collect() {
	for _, m := range e.Messages() {
		m.Body = bytes.Clone(m.Body)
		e.got = append(e.got, m)
	}
}

func (e *end) reliable() (bodies []string) {
	for _, m := range e.got {
		if m.Reliable {
			bodies = append(bodies, string(m.Body))
		}
	}
	return bodies
}

// packet is a datagram on its way. Addr is the client's, in both directions.
type packet struct {
	link.Datagram
	up bool
	at time.Time
}

// network runs a listener and its clients on a virtual clock.
type network struct {
	t        tester
	now      time.Time
	interval time.Duration
	weather  weather
	lose     func(packet) bool // sees every packet sent
	source   *rand.ChaCha8
	rand     *rand.Rand

	listener *link.Listener
	clients  []*end
	byAddr   map[netip.AddrPort]*end
	accepted []*end
	byConn   map[*link.Conn]*end
	flying   []packet
	drops    map[error]int // at the listener
	batch    link.Batch
}

func newNetwork(t tester, seed uint64, cfg link.ListenConfig) *network {
	t.Helper()
	n := &network{
		t: t, now: epoch, interval: tick, source: seeded(seed), rand: rand.New(rand.NewPCG(seed, 1)),
		byAddr: map[netip.AddrPort]*end{}, byConn: map[*link.Conn]*end{}, drops: map[error]int{},
	}
	if cfg.Rand == nil {
		cfg.Rand = n.source
	}
	var err error
	n.listener, err = link.NewListener(n.now, cfg)
	check(t, err)
	return n
}

// connected returns a quiet network with one connection.
func connected(t tester, seed uint64) (n *network, client, server *end) {
	t.Helper()
	n = newNetwork(t, seed, link.ListenConfig{})
	client, server = n.connect(clientAddr)
	return n, client, server
}

func (n *network) dial(from netip.AddrPort, cfg link.DialConfig) *end {
	n.t.Helper()
	if cfg.Rand == nil {
		cfg.Rand = n.source
	}
	conn, err := link.Dial(n.now, serverAddr, cfg)
	check(n.t, err)
	e := &end{Conn: conn, addr: from}
	n.clients, n.byAddr[from] = append(n.clients, e), e
	return e
}

func (n *network) connect(from netip.AddrPort) (client, server *end) {
	n.t.Helper()
	before := len(n.accepted)
	client = n.dial(from, link.DialConfig{})
	n.until("the connection", 10*time.Second, func() bool { return len(n.accepted) > before })
	n.run(3 * tick)
	return client, n.accepted[before]
}

// move gives a client a new address, as a NAT might.
func (n *network) move(client *end, to netip.AddrPort) {
	delete(n.byAddr, client.addr)
	client.addr, n.byAddr[to] = to, client
}

// flush returns what e sends now, without sending it.
func (n *network) flush(e *end, unreliable ...link.Message) (sent []link.Datagram) {
	n.t.Helper()
	check(n.t, e.Flush(n.now, &n.batch, unreliable...))
	for _, d := range n.batch.Datagrams() {
		if len(d.Data) > wire.MaxDatagram {
			n.t.Fatalf("sent a datagram of %d bytes", len(d.Data))
		}
		if e.addr.IsValid() {
			d.Addr = e.addr
		}
		sent = append(sent, copyOf(d))
	}
	n.batch.Reset()
	return sent
}

func (n *network) post(up bool, datagrams []link.Datagram) {
	for _, d := range datagrams {
		p := packet{d, up, n.now}
		if n.lose != nil && n.lose(p) {
			continue
		}
		copies := 1
		if n.rand.Float64() < n.weather.duplication {
			copies++
		}
		for range copies {
			if n.rand.Float64() >= n.weather.loss {
				p.at = n.now.Add(n.weather.delay + time.Duration(n.rand.Float64()*float64(n.weather.jitter)))
				n.flying = append(n.flying, p)
			}
		}
	}
}

// toServer hands the listener a copy of d, and returns its answers.
func (n *network) toServer(d link.Datagram) (answers []link.Datagram, err error) {
	d = copyOf(d)
	defer clear(d.Data) // a transport reuses its buffers
	conn, err := n.listener.Receive(n.now, d, &n.batch)
	for _, answer := range n.batch.Datagrams() {
		answers = append(answers, copyOf(answer))
	}
	n.batch.Reset()
	if err != nil {
		n.drops[err]++
	}
	if conn != nil {
		if n.byConn[conn] == nil {
			n.byConn[conn] = &end{Conn: conn}
			n.accepted = append(n.accepted, n.byConn[conn])
		}
		n.byConn[conn].collect()
	}
	return answers, err
}

// deliver is toServer for a datagram that has no answer.
func (n *network) deliver(d link.Datagram) error {
	n.t.Helper()
	answers, err := n.toServer(d)
	want(n.t, "answers", len(answers), 0)
	return err
}

func (n *network) toClient(e *end, d link.Datagram) error {
	data := bytes.Clone(d.Data)
	defer clear(data)
	err := e.Receive(n.now, link.Datagram{Addr: serverAddr, Data: data})
	e.collect()
	return err
}

func (n *network) arrivals(up bool) (arrived []packet) {
	n.flying = slices.DeleteFunc(n.flying, func(p packet) bool {
		here := p.up == up && !p.at.After(n.now)
		if here {
			arrived = append(arrived, p)
		}
		return here
	})
	slices.SortStableFunc(arrived, func(a, b packet) int { return a.at.Compare(b.at) })
	return arrived
}

func (n *network) step() {
	n.now = n.now.Add(n.interval)
	n.stepClients()
	n.stepServer()
}

func (n *network) stepClients() {
	for _, p := range n.arrivals(false) {
		if e := n.byAddr[p.Addr]; e != nil {
			_ = n.toClient(e, p.Datagram)
		}
	}
	for _, e := range n.clients {
		n.post(true, n.flush(e, e.unreliable...))
	}
}

func (n *network) stepServer() {
	for _, p := range n.arrivals(true) {
		answers, _ := n.toServer(p.Datagram)
		n.post(false, answers)
	}
	for _, e := range n.accepted {
		n.post(false, n.flush(e, e.unreliable...))
	}
	n.listener.Advance(n.now)
}

func (n *network) run(d time.Duration) {
	for end := n.now.Add(d); n.now.Before(end); {
		n.step()
	}
}

// until steps until done, and returns how long that took.
func (n *network) until(what string, limit time.Duration, done func() bool) time.Duration {
	n.t.Helper()
	start := n.now
	for !done() {
		if n.now.Sub(start) > limit {
			n.t.Fatalf("still waiting for %s after %v", what, limit)
		}
		n.step()
	}
	return n.now.Sub(start)
}

func ended(e *end) func() bool { return func() bool { return e.Err() != nil } }

func frameOf(body string) link.Message { return link.Message{Kind: kindFrame, Body: []byte(body)} }
