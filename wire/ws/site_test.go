package ws_test

import (
	"bytes"
	"context"
	"net"
	"net/http"
	"net/netip"
	"testing"
	"testing/synctest"

	"github.com/coder/websocket"

	"github.com/fray/fray/wire/link"
	"github.com/fray/fray/wire/ws"
)

// siteURL is never resolved: a site's client reaches it through pipes.
const siteURL = "ws://game.test/"

// site is a Server behind a real HTTP server, in memory and on virtual time.
// Its pipes have no buffer, so a peer that does not read stalls a writer at once.
type site struct {
	*testing.T
	server *ws.Server
	client *http.Client
}

// withSite also fails the test if a goroutine outlives the Server's Close.
func withSite(t *testing.T, config ws.ServerConfig, test func(site)) {
	synctest.Test(t, func(t *testing.T) {
		s := site{T: t}
		var err error
		s.server, err = ws.NewServer(config)
		s.must(err)
		listener := pipes{make(chan net.Conn), make(chan struct{})}
		s.client = &http.Client{Transport: &http.Transport{DialContext: listener.dial, DisableKeepAlives: true}}
		web := &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			r.RemoteAddr = r.Header.Get("From")
			s.server.ServeHTTP(w, r)
		})}
		go func() { _ = web.Serve(listener) }()
		defer func() {
			s.must(s.server.Close())
			s.must(web.Close())
		}()
		test(s)
	})
}

type pipes struct {
	conns  chan net.Conn
	closed chan struct{}
}

func (p pipes) dial(context.Context, string, string) (net.Conn, error) {
	near, far := net.Pipe()
	p.conns <- far
	return near, nil
}

func (p pipes) Accept() (net.Conn, error) {
	select {
	case conn := <-p.conns:
		return conn, nil
	case <-p.closed:
		return nil, net.ErrClosed
	}
}

func (p pipes) Close() error   { close(p.closed); return nil }
func (p pipes) Addr() net.Addr { return &net.TCPAddr{} }

func (s site) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

// dial connects a Conn, and returns it with its address at the server.
func (s site) dial(config ws.DialConfig) (*ws.Conn, netip.AddrPort) {
	s.Helper()
	config.HTTPClient = s.client
	conn, _, err := ws.Dial(s.Context(), siteURL, config)
	s.must(err)
	s.Cleanup(func() { s.must(conn.Close()) })
	s.send(conn, netip.AddrPort{}, "hello")
	return conn, s.expect(s.server, "hello")[0].Addr
}

// open connects a bare WebSocket, which reads only when told to, and returns it
// with the HTTP status.
func (s site) open(header http.Header) (*websocket.Conn, int) {
	s.Helper()
	//nolint:bodyclose // The response's body is the WebSocket.
	conn, response, err := websocket.Dial(s.Context(), siteURL, &websocket.DialOptions{HTTPClient: s.client, HTTPHeader: header})
	if response == nil {
		s.Fatal(err)
	}
	if conn != nil {
		s.Cleanup(func() { _ = conn.CloseNow() })
	}
	synctest.Wait()
	return conn, response.StatusCode
}

// bare is open for a socket that must be accepted, with its address at the server.
func (s site) bare() (*websocket.Conn, netip.AddrPort) {
	s.Helper()
	conn, _ := s.open(nil)
	s.must(conn.Write(s.Context(), websocket.MessageBinary, []byte("hello")))
	return conn, s.expect(s.server, "hello")[0].Addr
}

func (s site) send(from link.Transport, to netip.AddrPort, text string) {
	s.Helper()
	data := []byte(text)
	s.must(from.Send([]link.Datagram{{Addr: to, Data: data}}))
	clear(data) // Send keeps none of it
}

// receive lets everything in flight arrive, and calls Receive once.
func (s site) receive(at link.Transport) []link.Datagram {
	s.Helper()
	synctest.Wait()
	got, err := at.Receive()
	s.must(err)
	return got
}

func (s site) expect(at link.Transport, want ...string) []link.Datagram {
	s.Helper()
	got := s.receive(at)
	if len(got) != len(want) {
		s.Fatalf("received %d datagrams, want %d", len(got), len(want))
	}
	for i := range got {
		if !bytes.Equal(got[i].Data, []byte(want[i])) {
			s.Fatalf("datagram %d is %q, want %q", i, got[i].Data, want[i])
		}
	}
	return got
}

func (s site) expectClosed(conn *websocket.Conn, want websocket.StatusCode) {
	s.Helper()
	if _, _, err := conn.Read(s.Context()); websocket.CloseStatus(err) != want {
		s.Errorf("got %v, want to be closed with %v", err, want)
	}
}

func (s site) expectStatus(header http.Header, want int) *websocket.Conn {
	s.Helper()
	conn, got := s.open(header)
	if got != want {
		s.Errorf("with %v: status %d, want %d", header, got, want)
	}
	return conn
}
