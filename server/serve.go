package server

import (
	"context"
	"errors"
	"net/netip"
	"slices"
	"time"

	"github.com/fray/fray/internal/udp"
	"github.com/fray/fray/wire/link"
)

// UDP is a server's socket, as a [link.Transport]. On Linux it moves datagrams
// in batches and needs no goroutine.
type UDP struct{ socket *udp.Socket }

// ListenUDP opens a socket on an address such as "127.0.0.1:7777", or on all
// addresses for ":7777". If the port is taken, the error matches syscall.EADDRINUSE.
func ListenUDP(addr string) (*UDP, error) {
	socket, err := udp.Listen(addr)
	if err != nil {
		return nil, err
	}
	return &UDP{socket}, nil
}

// Addr returns the address that the socket is bound to.
func (u *UDP) Addr() netip.AddrPort { return u.socket.Addr() }

// Receive implements [link.Transport].
func (u *UDP) Receive() ([]link.Datagram, error) { return u.socket.Receive() }

// Send implements [link.Transport].
func (u *UDP) Send(batch []link.Datagram) error { return u.socket.Send(batch) }

// Close frees the port.
func (u *UDP) Close() error { return u.socket.Close() }

// ListenAndServe is [Server.Serve] on a UDP socket that it opens and closes.
func (s *Server) ListenAndServe(ctx context.Context, addr string) error {
	socket, err := ListenUDP(addr)
	if err != nil {
		return err
	}
	return errors.Join(s.Serve(ctx, socket), socket.Close())
}

// Serve attaches the transports and ticks until ctx is done or game code calls
// Shutdown. Then it shuts down and returns nil. It returns an error if a
// transport breaks. The caller closes the transports afterwards. A server
// serves once.
func (s *Server) Serve(ctx context.Context, transports ...link.Transport) error {
	if slices.Contains(transports, nil) {
		return errNilTransport
	}
	if s.serving.Swap(true) {
		return errors.New("server: Serve was called before")
	}
	defer s.logins.wait(time.Second)
	defer s.Shutdown()
	drains := 1
	for _, t := range transports {
		if err := s.Attach(t); err != nil {
			return err
		}
		if socket, ok := t.(*UDP); ok {
			drains = max(drains, s.drainsPerTick(socket.socket.ReceiveBuffer()))
		}
	}
	beat := s.cfg.tick() / time.Duration(drains)
	// A ticker drops the beats that it is late for, so a stall is not followed
	// by a burst.
	ticker := time.NewTicker(beat)
	defer ticker.Stop()
	for n := 0; ; n++ {
		var err error
		if n%drains == 0 {
			err = s.Step(time.Now())
		} else {
			err = s.exclusively(s.receive)
		}
		if err != nil || s.isClosed() {
			return err
		}
		select {
		case <-ctx.Done():
			return nil
		case <-ticker.C:
		}
	}
}

// drainsPerTick says how often a socket must be read for a full server's input
// to fit in its receive buffer.
func (s *Server) drainsPerTick(buffer int) int {
	const perPlayer = 2 << 10 // two datagrams, with the kernel's bookkeeping
	return min(s.world.MaxSlots()*perPlayer/max(buffer, 1)+1, 8)
}
