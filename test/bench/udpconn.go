package main

import (
	"context"
	"net"
	"net/netip"

	"github.com/fray/fray/wire"
)

// udpconn is the usual Go UDP server: a goroutine that reads a net.UDPConn, and
// a write per client on the tick.
func init() {
	peers["udpconn"] = peer{listenUDPConn, func(ctx context.Context, w workload, addr string, _ int) (client, error) {
		return dialUDP(ctx, w, addr)
	}}
}

type udpConnServer struct {
	audience[netip.AddrPort]
	conn *net.UDPConn
	w    workload
}

func listenUDPConn(w workload) (server, string, error) {
	conn, err := net.ListenUDP("udp", net.UDPAddrFromAddrPort(netip.MustParseAddrPort(loopback)))
	if err != nil {
		return nil, "", err
	}
	return &udpConnServer{conn: conn, w: w}, conn.LocalAddr().String(), enlargeBuffers(conn)
}

func (s *udpConnServer) serve(ctx context.Context) error {
	return s.broadcast(ctx, s.w, s.read, func(to netip.AddrPort, update []byte) error {
		_, err := s.conn.WriteToUDPAddrPort(update, to)
		return err
	})
}

func (s *udpConnServer) read() error {
	known := map[netip.AddrPort]bool{}
	buf := make([]byte, wire.MaxDatagram)
	for {
		n, from, err := s.conn.ReadFromUDPAddrPort(buf)
		if err != nil {
			return err
		}
		s.received(1, n)
		if !known[from] {
			known[from] = true
			s.add(from)
		}
	}
}

type buffered interface {
	SetReadBuffer(bytes int) error
	SetWriteBuffer(bytes int) error
}

func enlargeBuffers(socket buffered) error {
	if err := socket.SetReadBuffer(socketBuffer); err != nil {
		return err
	}
	return socket.SetWriteBuffer(socketBuffer)
}
