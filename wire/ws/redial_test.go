package ws_test

import (
	"crypto/sha1" //nolint:gosec // The opening handshake prescribes it.
	"encoding/base64"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/fray/fray/wire/ws"
)

// silentSite opens each WebSocket and then delivers nothing, as after a change of network.
type silentSite struct{ opened atomic.Int32 }

func (s *silentSite) RoundTrip(r *http.Request) (*http.Response, error) {
	s.opened.Add(1)
	near, far := net.Pipe()
	httptrace.ContextClientTrace(r.Context()).GotConn(httptrace.GotConnInfo{Conn: near})
	go func() { _, _ = io.Copy(io.Discard, far) }()
	accept := sha1.Sum([]byte(r.Header.Get("Sec-WebSocket-Key") + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11")) //nolint:gosec // As above.
	return &http.Response{StatusCode: http.StatusSwitchingProtocols, Body: near, Header: http.Header{
		"Connection": {"Upgrade"}, "Upgrade": {"websocket"}, "Sec-Websocket-Accept": {base64.StdEncoding.EncodeToString(accept[:])},
	}}, nil
}

func TestASilentSocketIsReplacedBeforeTheConnectionTimesOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var site silentSite
		transport, _, err := ws.Redial(t.Context(), "ws://127.0.0.1/", ws.DialConfig{HTTPClient: &http.Client{Transport: &site}})
		if err != nil {
			t.Fatal(err)
		}
		time.Sleep(9 * time.Second)
		if opened, err := site.opened.Load(), transport.Close(); opened != 2 || err != nil {
			t.Errorf("%d sockets were opened, and closing gave %v; want 2 and nil", opened, err)
		}
	})
}
