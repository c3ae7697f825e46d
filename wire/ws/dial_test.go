package ws_test

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/fray/fray/wire/link"
	"github.com/fray/fray/wire/ws"
)

func TestDialOverTLSOutlivesItsContext(t *testing.T) {
	s := site{T: t}
	server, err := ws.NewServer(ws.ServerConfig{})
	s.must(err)
	web := httptest.NewTLSServer(server)
	defer web.Close()
	defer func() { s.must(server.Close()) }()

	ctx, cancel := context.WithCancel(t.Context())
	conn, addr, err := ws.Dial(ctx, strings.Replace(web.URL, "https", "wss", 1), ws.DialConfig{HTTPClient: web.Client()})
	cancel()
	s.must(err)
	defer func() { s.must(conn.Close()) }()
	if want := web.Listener.Addr().String(); addr.String() != want {
		t.Errorf("Dial returned %v, want %s", addr, want)
	}

	await := func(at link.Transport) []link.Datagram {
		for range 10_000 {
			got, err := at.Receive()
			if s.must(err); len(got) > 0 {
				return got
			}
			time.Sleep(time.Millisecond)
		}
		t.Fatal("nothing arrived")
		return nil
	}
	s.send(conn, addr, "echo")
	s.must(server.Send(await(server)))
	if got := await(conn)[0]; got.Addr != addr || string(got.Data) != "echo" {
		t.Errorf("got %q from %v, want echo from %v", got.Data, got.Addr, addr)
	}
}

func TestDialSaysWhyItFailed(t *testing.T) {
	withSite(t, ws.ServerConfig{}, func(s site) {
		for _, c := range []struct {
			url    string
			config ws.DialConfig
			want   string
		}{
			{"udp://game.test", ws.DialConfig{}, "scheme"},
			{siteURL, ws.DialConfig{IdleTimeout: -1}, "IdleTimeout"},
			{siteURL, ws.DialConfig{Header: http.Header{"Origin": {"https://other.test"}}}, "403"},
		} {
			c.config.HTTPClient = s.client
			if _, _, err := ws.Dial(s.Context(), c.url, c.config); err == nil || !strings.Contains(err.Error(), c.want) {
				s.Errorf("got %v, want an error about %s", err, c.want)
			}
		}
	})
}

func TestClientGivesUpOnASilentServer(t *testing.T) {
	withSite(t, ws.ServerConfig{}, func(s site) {
		conn, _ := s.dial(ws.DialConfig{IdleTimeout: 5 * time.Second})
		time.Sleep(4 * time.Second)
		s.expect(conn)
		time.Sleep(2 * time.Second)
		synctest.Wait()
		if _, err := conn.Receive(); err == nil || !strings.Contains(err.Error(), "idle timeout") {
			s.Errorf("got %v, want the idle timeout", err)
		}
	})
}

func TestClientCloseDeliversTheGoodbye(t *testing.T) {
	withSite(t, ws.ServerConfig{}, func(s site) {
		conn, _ := s.dial(ws.DialConfig{})
		for range 10 {
			s.send(conn, netip.AddrPort{}, "bye")
		}
		s.must(conn.Close())
		s.expect(s.server, strings.Fields(strings.Repeat("bye ", 10))...)
		if _, err := conn.Receive(); !errors.Is(err, net.ErrClosed) {
			s.Errorf("Receive after Close: %v", err)
		}
		if err := conn.Send(nil); !errors.Is(err, net.ErrClosed) {
			s.Errorf("Send after Close: %v", err)
		}
	})
}
