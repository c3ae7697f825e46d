package ws_test

import (
	"context"
	"encoding/binary"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"runtime"
	"strconv"
	"testing"
	"testing/synctest"
	"time"

	"github.com/coder/websocket"

	"github.com/fray/fray/wire"
	"github.com/fray/fray/wire/link"
	"github.com/fray/fray/wire/ws"
)

var le = binary.LittleEndian

// readUntil returns the messages up to and including last.
func (s site) readUntil(conn *websocket.Conn, last string) (got []string) {
	s.Helper()
	for len(got) == 0 || got[len(got)-1] != last {
		_, data, err := conn.Read(s.Context())
		s.must(err)
		got = append(got, string(data))
	}
	return got
}

func TestFullQueueDropsTheOldest(t *testing.T) {
	withSite(t, ws.ServerConfig{}, func(s site) {
		conn, addr := s.bare()
		for i := range 1000 {
			s.send(s.server, addr, strconv.Itoa(i))
			synctest.Wait()
		}
		if got := s.readUntil(conn, "999"); len(got) != 1+128 || got[1] != "872" {
			s.Errorf("got %v, want the one being written and the newest 128", got)
		}
	})
}

func TestStaleDatagramsMakeWayForNewer(t *testing.T) {
	withSite(t, ws.ServerConfig{}, func(s site) {
		conn, addr := s.bare()
		for i := range 20 {
			s.send(s.server, addr, strconv.Itoa(i))
			time.Sleep(100 * time.Millisecond)
		}
		if got := s.readUntil(conn, "19"); len(got) != 3 || got[1] != "18" {
			s.Errorf("got %v, want the one being written and those of the last 250 ms", got)
		}
	})
}

func TestDatagramForNoSocketIsMarked(t *testing.T) {
	withSite(t, ws.ServerConfig{}, func(s site) {
		_, addr := s.bare()
		batch := []link.Datagram{{Addr: addr}, {}, {Addr: addr, Data: make([]byte, wire.MaxDatagram+1)}}
		s.must(s.server.Send(batch))
		if batch[0].Unsent || !batch[1].Unsent || !batch[2].Unsent {
			s.Errorf("marked %v, %v and %v", batch[0].Unsent, batch[1].Unsent, batch[2].Unsent)
		}
	})
}

// overLoopback connects a bare WebSocket to a Server through real TCP. Its
// context only keeps a broken test from hanging.
func overLoopback(t *testing.T, receiveBuffer int) (site, context.Context, *websocket.Conn) {
	s := site{T: t}
	var err error
	s.server, err = ws.NewServer(ws.ServerConfig{})
	s.must(err)
	web := httptest.NewServer(s.server)
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	dial := func(ctx context.Context, network, addr string) (net.Conn, error) {
		conn, err := new(net.Dialer).DialContext(ctx, network, addr)
		if err == nil {
			err = conn.(*net.TCPConn).SetReadBuffer(receiveBuffer)
		}
		return conn, err
	}
	//nolint:bodyclose // The response's body is the WebSocket.
	conn, _, err := websocket.Dial(ctx, web.URL, &websocket.DialOptions{HTTPClient: &http.Client{Transport: &http.Transport{DialContext: dial}}})
	s.must(err)
	t.Cleanup(func() {
		cancel()
		_ = conn.CloseNow()
		s.must(s.server.Close())
		web.Close()
	})
	return s, ctx, conn
}

// relay sends a datagram from the client, and returns it once the server has it.
func (s site) relay(ctx context.Context, conn *websocket.Conn, data []byte) link.Datagram {
	s.Helper()
	s.must(conn.Write(ctx, websocket.MessageBinary, data))
	for {
		got, err := s.server.Receive()
		s.must(err)
		if len(got) > 0 {
			return got[0]
		}
		s.must(ctx.Err())
		time.Sleep(10 * time.Microsecond)
	}
}

func TestLittleThatIsStaleWaitsInTCP(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the sizes are Linux's")
	}
	s, ctx, conn := overLoopback(t, 32<<10)
	d := link.Datagram{Addr: s.relay(ctx, conn, nil).Addr, Data: make([]byte, wire.MaxDatagram)}
	const sent = 2000
	for i := range uint32(sent) {
		le.PutUint32(d.Data, i)
		s.must(s.server.Send([]link.Datagram{d}))
		if i%20 == 0 {
			time.Sleep(time.Millisecond) // for TCP to take all that it will
		}
	}
	read := 0
	for last := uint32(0); last != sent-1; read++ {
		_, data, err := conn.Read(ctx)
		s.must(err)
		last = le.Uint32(data)
	}
	// The reader's buffer, the segment that TCP was filling, and the queue.
	if read > 64+64+128 {
		t.Errorf("read %d datagrams to reach the newest", read)
	}
}

// The sockets are real, but both ends and the reader's throttle go by a virtual clock.
func TestSlowReaderSeesThePresentLessOften(t *testing.T) {
	const tick, bytesPerTick = time.Second / 30, 16_000 / 30 // 128 kbit/s
	s, ctx, socket := overLoopback(t, 256<<10)
	start := time.Unix(0, 0)
	listener, err := link.NewListener(start, link.ListenConfig{})
	s.must(err)
	client, err := link.Dial(start, netip.MustParseAddrPort("127.0.0.1:1"), link.DialConfig{})
	s.must(err)

	var (
		server       *link.Conn
		up, down     link.Batch
		unread       string // the newest datagram, which is never dropped
		credit, seen int
		worst        time.Duration
	)
	for age := tick; age < 15*time.Second; age += tick {
		now := start.Add(age)
		for credit = min(credit, 0) + bytesPerTick; credit > 0 && unread != ""; {
			_, data, err := socket.Read(ctx)
			s.must(err)
			if credit -= len(data); string(data) == unread {
				unread = ""
			}
			s.must(client.Receive(now, link.Datagram{Data: data}))
			for _, m := range client.Messages() {
				if age > 3*time.Second {
					seen, worst = seen+1, max(worst, age-time.Duration(le.Uint64(m.Body)))
				}
			}
		}
		s.must(client.Flush(now, &up, link.Message{Kind: wire.KindFrame}))
		for _, d := range up.Datagrams() {
			conn, err := listener.Receive(now, s.relay(ctx, socket, d.Data), &down)
			if s.must(err); conn != nil {
				server = conn
			}
		}
		if server != nil {
			snapshot := link.Message{Kind: wire.KindSnapshot, Body: make([]byte, link.MaxUnreliable)}
			le.PutUint64(snapshot.Body, uint64(age))
			s.must(server.Flush(now, &down, snapshot))
		}
		s.must(s.server.Send(down.Datagrams()))
		for _, d := range down.Datagrams() {
			unread = string(d.Data)
		}
		up.Reset()
		down.Reset()
	}
	t.Logf("%d snapshots in 12 s, at most %v old", seen, worst)
	if worst > 300*time.Millisecond || seen < 100 {
		t.Error("want at least 100, and none older than 300 ms")
	}
}
