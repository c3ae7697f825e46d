package server_test

import (
	"context"
	"fmt"
	"net"
	"net/netip"
	"testing"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/client"
	"github.com/fray/fray/server"
	"github.com/fray/fray/wire"
	"github.com/fray/fray/wire/link"
	"github.com/fray/fray/world"
)

// connectedSocket, like a router, takes answers only from the address dialled.
type connectedSocket struct{ *net.UDPConn }

func (s *connectedSocket) Receive() ([]link.Datagram, error) {
	data := make([]byte, wire.MaxDatagram)
	if err := s.SetReadDeadline(time.Now().Add(time.Millisecond)); err != nil {
		return nil, err
	}
	if n, _ := s.Read(data); n > 0 {
		return []link.Datagram{{Data: data[:n]}}, nil
	}
	return nil, nil
}

func (s *connectedSocket) Send(batch []link.Datagram) error {
	for _, d := range batch {
		_, _ = s.Write(d.Data)
	}
	return nil
}

func TestPlayerWhoDialsASecondAddressJoinsAndCanMove(t *testing.T) {
	socket, err := server.ListenUDP(":0")
	noError(t, err)
	t.Cleanup(func() { noError(t, socket.Close()) })
	srv := serverWith(t, worldWith(t, world.Config{}), server.Config{})
	inBackground(t, func(ctx context.Context) error { return srv.Serve(ctx, socket) })

	addr := netip.MustParseAddrPort(fmt.Sprint("127.0.0.2:", socket.Addr().Port()))
	dial := func() *net.UDPConn {
		conn, err := net.DialUDP("udp", nil, net.UDPAddrFromAddrPort(addr))
		noError(t, err)
		t.Cleanup(func() { noError(t, conn.Close()) })
		return conn
	}
	line := &connectedSocket{dial()}
	ann, err := client.New(time.Now(), line, addr, client.Config{Name: "Ann"})
	noError(t, err)
	eventually(t, "Ann joins", func() bool {
		noError(t, ann.Step(time.Now()))
		return ann.Self().ID != (fray.ID{})
	})
	line.UDPConn = dial()
	noError(t, ann.Say("from a new port"))
	eventually(t, "the server answers at the new port", func() bool {
		noError(t, ann.Step(time.Now()))
		return ann.Stats().MessagesAcknowledged == ann.Stats().MessagesQueued
	})
}
