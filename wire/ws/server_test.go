package ws_test

import (
	"errors"
	"net"
	"net/http"
	"net/netip"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/coder/websocket"

	"github.com/fray/fray/wire"
	"github.com/fray/fray/wire/ws"
)

const accepted = http.StatusSwitchingProtocols

func TestDatagramsKeepTheirBoundariesBothWays(t *testing.T) {
	withSite(t, ws.ServerConfig{}, func(s site) {
		conn, addr := s.dial(ws.DialConfig{})
		texts := []string{"a", "", strings.Repeat("x", wire.MaxDatagram), "b"}
		for _, text := range append(texts, strings.Repeat("x", wire.MaxDatagram+1)) {
			s.send(conn, netip.AddrPort{}, text)
			s.send(s.server, addr, text)
		}
		s.expect(s.server, texts...)
		s.expect(conn, texts...)
		s.expect(s.server)
		s.expect(conn)
	})
}

func TestEachSocketHasItsOwnAddress(t *testing.T) {
	for from, ip := range map[string]string{
		"192.0.2.1:5000": "192.0.2.1", "[::ffff:192.0.2.1]:5000": "192.0.2.1", "2001:db8::1": "2001:db8::1", "@": "0.0.0.0",
	} {
		withSite(t, ws.ServerConfig{}, func(s site) {
			config := ws.DialConfig{Header: http.Header{"From": {from}}}
			ann, annAddr := s.dial(config)
			bob, bobAddr := s.dial(config)
			if annAddr == bobAddr || annAddr.Addr().String() != ip {
				s.Errorf("from %s: addresses %v and %v, want two at %s", from, annAddr, bobAddr, ip)
			}
			s.send(s.server, netip.AddrPort{}, "for nobody")
			s.send(s.server, bobAddr, "for Bob")
			s.expect(ann)
			s.expect(bob, "for Bob")
		})
	}
}

func TestOnlyAllowedOriginsConnect(t *testing.T) {
	for _, c := range []struct {
		patterns []string
		origin   string
		want     int
	}{
		{nil, "", accepted},
		{nil, "https://game.test", accepted},
		{nil, "https://game.test:8080", http.StatusForbidden},
		{nil, "https://other.test", http.StatusForbidden},
		{nil, "null", http.StatusForbidden},
		{[]string{"*.other.test"}, "https://play.other.test", accepted},
		{[]string{"*.other.test"}, "https://another.test", http.StatusForbidden},
		{[]string{"https://other.test"}, "http://other.test", http.StatusForbidden},
	} {
		withSite(t, ws.ServerConfig{OriginPatterns: c.patterns}, func(s site) {
			s.expectStatus(http.Header{"Origin": {c.origin}}, c.want)
		})
	}
}

func TestFullServerRefusesUntilASocketCloses(t *testing.T) {
	withSite(t, ws.ServerConfig{MaxConns: 1}, func(s site) {
		s.expectStatus(http.Header{"Origin": {"https://other.test"}}, http.StatusForbidden) // takes no place
		conn, _ := s.dial(ws.DialConfig{})
		s.expectStatus(nil, http.StatusServiceUnavailable)
		s.must(conn.Close())
		synctest.Wait()
		s.expectStatus(nil, accepted)
	})
}

func TestOneSubscriberCannotTakeEveryPlace(t *testing.T) {
	withSite(t, ws.ServerConfig{MaxConnsPerIP: 1}, func(s site) {
		from := func(ip string) http.Header { return http.Header{"From": {ip}} }
		first := s.expectStatus(from("192.0.2.1"), accepted)
		for _, ip := range []string{"192.0.2.2", "2001:db8::1", "2001:db8:0:1::1", "127.0.0.1", "127.0.0.1", "10.0.0.1", "10.0.0.1"} {
			s.expectStatus(from(ip), accepted)
		}
		s.expectStatus(from("192.0.2.1"), http.StatusTooManyRequests)
		s.expectStatus(from("2001:db8::2"), http.StatusTooManyRequests)
		s.must(first.CloseNow())
		synctest.Wait()
		s.expectStatus(from("192.0.2.1"), accepted)
	})
}

func TestUnreceivedDatagramsOfClosedSocketsAreBounded(t *testing.T) {
	withSite(t, ws.ServerConfig{MaxConns: 1}, func(s site) {
		for range 2 {
			conn := s.expectStatus(nil, accepted)
			s.must(conn.Write(s.Context(), websocket.MessageBinary, []byte("bye")))
			s.must(conn.CloseNow())
			synctest.Wait()
		}
		s.expectStatus(nil, http.StatusServiceUnavailable)
		s.expect(s.server, "bye", "bye")
		s.expectStatus(nil, accepted)
	})
}

func TestStalledPeerDelaysNobody(t *testing.T) {
	withSite(t, ws.ServerConfig{}, func(s site) {
		_, stalled := s.bare()
		ann, annAddr := s.dial(ws.DialConfig{})
		start := time.Now()
		for range 1000 {
			s.send(s.server, stalled, "unread")
		}
		s.send(s.server, annAddr, "for Ann")
		s.expect(ann, "for Ann")
		if waited := time.Since(start); waited != 0 {
			s.Errorf("waited %v", waited)
		}
	})
}

func TestFloodingPeerStarvesNobody(t *testing.T) {
	withSite(t, ws.ServerConfig{}, func(s site) {
		flooder, _ := s.bare()
		ann, annAddr := s.dial(ws.DialConfig{})
		go func() {
			for range 1000 {
				_ = flooder.Write(s.Context(), websocket.MessageBinary, []byte("flood"))
			}
		}()
		for range 3 {
			synctest.Wait()
			s.send(ann, netip.AddrPort{}, "from Ann")
			if got := s.receive(s.server); len(got) != 64+1 || got[64].Addr != annAddr {
				s.Fatalf("received %d datagrams, want one queue of the flood and then Ann's", len(got))
			}
		}
	})
}

func TestTooLongMessageIsCountedAndClosesTheSocket(t *testing.T) {
	withSite(t, ws.ServerConfig{}, func(s site) {
		conn, _ := s.bare()
		s.must(conn.Write(s.Context(), websocket.MessageBinary, []byte(strings.Repeat("x", 3000))))
		s.expect(s.server, strings.Repeat("x", wire.MaxDatagram+1))
		s.expectClosed(conn, websocket.StatusMessageTooBig)
	})
}

func TestTextMessageClosesTheSocket(t *testing.T) {
	withSite(t, ws.ServerConfig{}, func(s site) {
		conn, _ := s.bare()
		s.must(conn.Write(s.Context(), websocket.MessageText, []byte("hello")))
		s.expect(s.server)
		s.expectClosed(conn, websocket.StatusUnsupportedData)
	})
}

func TestSilentSocketIsClosedAfterTheIdleTimeout(t *testing.T) {
	withSite(t, ws.ServerConfig{}, func(s site) {
		conn, _ := s.bare()
		time.Sleep(29 * time.Second)
		s.must(conn.Write(s.Context(), websocket.MessageBinary, []byte("still here")))
		start := time.Now()
		s.expectClosed(conn, websocket.StatusPolicyViolation)
		if waited := time.Since(start); waited != 30*time.Second {
			s.Errorf("closed after %v of silence, want 30s", waited)
		}
	})
}

func TestPeerThatTalksButNeverReadsIsClosed(t *testing.T) {
	withSite(t, ws.ServerConfig{IdleTimeout: 5 * time.Second}, func(s site) {
		conn, addr := s.bare()
		s.send(s.server, addr, "unread")
		start := time.Now()
		for time.Since(start) < time.Minute && conn.Write(s.Context(), websocket.MessageBinary, nil) == nil {
			time.Sleep(700 * time.Millisecond)
		}
		if waited := time.Since(start); waited < 5*time.Second || waited > 7*time.Second {
			s.Errorf("closed after %v, want the timeout and up to a second more", waited)
		}
	})
}

func TestCloseDeliversTheGoodbyeAndWaitsASecondAtMost(t *testing.T) {
	withSite(t, ws.ServerConfig{}, func(s site) {
		s.bare() // never answers the closing handshake
		_, stalled := s.bare()
		ann, annAddr := s.dial(ws.DialConfig{})
		s.send(s.server, stalled, "bye")
		for range 10 {
			s.send(s.server, annAddr, "bye")
		}
		start := time.Now()
		s.must(s.server.Close())
		if waited := time.Since(start); waited != time.Second {
			s.Errorf("Close took %v, want 1s", waited)
		}

		s.send(ann, netip.AddrPort{}, "too late")
		s.expect(ann, strings.Fields(strings.Repeat("bye ", 10))...)
		if _, err := ann.Receive(); websocket.CloseStatus(err) != websocket.StatusNormalClosure {
			s.Errorf("the client got %v, want a normal closure", err)
		}
		if _, err := s.server.Receive(); !errors.Is(err, net.ErrClosed) {
			s.Errorf("Receive after Close: %v", err)
		}
		if err := s.server.Send(nil); !errors.Is(err, net.ErrClosed) {
			s.Errorf("Send after Close: %v", err)
		}
		s.expectStatus(nil, http.StatusServiceUnavailable)
	})
}

func TestBadConfigIsRefusedByFieldName(t *testing.T) {
	for _, c := range []struct {
		field  string
		config ws.ServerConfig
	}{
		{"OriginPatterns", ws.ServerConfig{OriginPatterns: []string{"game.[test"}}},
		{"MaxConns ", ws.ServerConfig{MaxConns: -1}},
		{"MaxConns ", ws.ServerConfig{MaxConns: 65536}},
		{"MaxConnsPerIP", ws.ServerConfig{MaxConnsPerIP: -1}},
		{"IdleTimeout", ws.ServerConfig{IdleTimeout: -1}},
	} {
		if _, err := ws.NewServer(c.config); err == nil || !strings.Contains(err.Error(), c.field) {
			t.Errorf("%+v: got %v, want an error about %s", c.config, err, c.field)
		}
	}
}
