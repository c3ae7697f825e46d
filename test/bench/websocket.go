package main

import (
	"context"
	"io"
	"net"
	"net/http"

	"github.com/coder/websocket"
)

// websocket is coder/websocket with no TLS and no compression, and a reading
// goroutine per client. Its contexts never end, which spares it a timer per call.
func init() { peers["websocket"] = peer{listenWebSocket, dialWebSocket} }

// readMessage skips a message without allocating, and returns its length.
func readMessage(conn *websocket.Conn) (int, error) {
	_, message, err := conn.Reader(context.Background())
	if err != nil {
		return 0, err
	}
	n, err := io.Copy(io.Discard, message)
	return int(n), err
}

func writeMessage(conn *websocket.Conn, message []byte) error {
	return conn.Write(context.Background(), websocket.MessageBinary, message)
}

type webSocketServer struct {
	audience[*websocket.Conn]
	listener net.Listener
	w        workload
}

func listenWebSocket(w workload) (server, string, error) {
	listener, err := net.Listen("tcp", loopback)
	if err != nil {
		return nil, "", err
	}
	return &webSocketServer{listener: listener, w: w}, "ws://" + listener.Addr().String(), nil
}

func (s *webSocketServer) serve(ctx context.Context) error {
	return s.broadcast(ctx, s.w, func() error { return http.Serve(s.listener, s) }, writeMessage)
}

func (s *webSocketServer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	conn, err := websocket.Accept(w, r, nil)
	if err != nil {
		return // the client reports it
	}
	s.add(conn)
	go func() { // returning frees the request and the handler's deep stack
		for {
			n, err := readMessage(conn)
			if err != nil {
				return // the next send reports it
			}
			s.received(1, n)
		}
	}()
}

func dialWebSocket(ctx context.Context, w workload, url string, _ int) (client, error) {
	conn, _, err := websocket.Dial(ctx, url, nil) //nolint:bodyclose // The response's body is the WebSocket.
	if err != nil {
		return nil, err
	}
	input := make([]byte, w.In)
	return newReadingClient(
		func() error { return writeMessage(conn, input) },
		func() error {
			_, err := readMessage(conn)
			return err
		},
	), nil
}
