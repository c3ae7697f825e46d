package main

import (
	"context"
	"time"

	"github.com/xtaci/kcp-go/v5"

	"github.com/fray/fray/wire"
)

// kcp is kcp-go with no encryption and no error correction. Sessions are polled
// on the tick, which saves a goroutine and a wake-up for each.
func init() { peers["kcp"] = peer{listenKCP, dialKCP} }

// tuneKCP sets the library's low-latency mode, with its timer slowed to the
// tick: writes go out at once, and acknowledgements mostly ride with them.
func tuneKCP(session *kcp.UDPSession, w workload) {
	session.SetNoDelay(1, int(w.tick().Milliseconds()), 2, 1)
}

// exchangeKCP reads what has arrived into buf, counting it, and sends message.
func exchangeKCP(session *kcp.UDPSession, buf, message []byte) (datagrams, bytes int, err error) {
	for {
		n, err := session.TryRead(buf)
		if n == 0 || err != nil {
			break // the write reports a broken session
		}
		datagrams, bytes = datagrams+1, bytes+n
	}
	_, err = session.Write(message)
	return datagrams, bytes, err
}

type kcpServer struct {
	audience[*kcp.UDPSession]
	listener *kcp.Listener
	w        workload
}

func listenKCP(w workload) (server, string, error) {
	listener, err := kcp.ListenWithOptions(loopback, nil, 0, 0)
	if err != nil {
		return nil, "", err
	}
	return &kcpServer{listener: listener, w: w}, listener.Addr().String(), enlargeBuffers(listener)
}

func (s *kcpServer) serve(ctx context.Context) error {
	buf := make([]byte, wire.MaxDatagram)
	return s.broadcast(ctx, s.w, s.accept, func(session *kcp.UDPSession, update []byte) error {
		datagrams, bytes, err := exchangeKCP(session, buf, update)
		s.received(datagrams, bytes)
		return err
	})
}

func (s *kcpServer) accept() error {
	for {
		session, err := s.listener.AcceptKCP()
		if err != nil {
			return err
		}
		tuneKCP(session, s.w)
		s.add(session)
	}
}

type kcpClient struct {
	session    *kcp.UDPSession
	buf, input []byte
}

func dialKCP(_ context.Context, w workload, addr string, _ int) (client, error) {
	remote, socket, err := clientSocket(addr)
	if err != nil {
		return nil, err
	}
	session, err := kcp.NewConn2(remote, nil, 0, 0, socket)
	if err != nil {
		return nil, err
	}
	tuneKCP(session, w)
	return &kcpClient{session, make([]byte, w.Out), make([]byte, w.In)}, nil
}

func (c *kcpClient) step(time.Time) (int, error) {
	updates, _, err := exchangeKCP(c.session, c.buf, c.input)
	return updates, err
}
