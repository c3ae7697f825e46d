package ws

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"math"
	"net"
	"net/http"
	"net/netip"
	"path"
	"slices"
	"sync"
	"time"

	"github.com/coder/websocket"

	"github.com/fray/fray/wire/link"
)

// ServerConfig configures a [Server]. The zero value works.
type ServerConfig struct {
	// OriginPatterns lists the other sites whose pages may connect. A page
	// from the host that the request names always may, and so may a program
	// that sends no Origin header. Patterns are as for [path.Match], ignore
	// case, and apply to the origin's host and port ("*.example.com",
	// "localhost:*"), or to all of it if they have a scheme
	// ("https://example.com").
	OriginPatterns []string
	// MaxConns is the most sockets open at once: 4,096 by default, and 65,535
	// at most. Further requests get status 503.
	MaxConns int
	// MaxConnsPerIP is the most sockets open from one public IPv4 address or
	// IPv6 /64: 256 by default. Further requests get status 429. Loopback and
	// private addresses, where a reverse proxy would be, are exempt.
	MaxConnsPerIP int
	// IdleTimeout closes a socket that delivers no datagram, or takes none,
	// for this long: 30 s by default. Keep it above the link's own timeout.
	IdleTimeout time.Duration
}

func (c ServerConfig) validate() error {
	for _, pattern := range c.OriginPatterns {
		if _, err := path.Match(pattern, ""); err != nil {
			return fmt.Errorf("ws: ServerConfig.OriginPatterns: %q: %w", pattern, err)
		}
	}
	switch {
	case c.MaxConns < 0 || c.MaxConns > math.MaxUint16:
		return fmt.Errorf("ws: ServerConfig.MaxConns is %d, must be from 0 to %d", c.MaxConns, math.MaxUint16)
	case c.MaxConnsPerIP < 0:
		return fmt.Errorf("ws: ServerConfig.MaxConnsPerIP is %d, must not be negative", c.MaxConnsPerIP)
	case c.IdleTimeout < 0:
		return fmt.Errorf("ws: ServerConfig.IdleTimeout is %v, must not be negative", c.IdleTimeout)
	}
	return nil
}

// Server accepts WebSockets as an [http.Handler], and presents them all as one
// [link.Transport]. Make one with [NewServer].
//
// A socket's address is the IP in its request's RemoteAddr, with a serial
// number for a port, so no two open sockets share one even behind a proxy. To
// see players' own IPs there, set RemoteAddr in a middleware.
//
// One goroutine at a time may call Receive and Send. Any may call the rest.
type Server struct {
	config   ServerConfig
	handlers sync.WaitGroup
	inbox    inbox

	mu      sync.Mutex
	closed  bool
	peers   map[netip.AddrPort]*peer
	perSite map[netip.Prefix]int
	serial  uint16
	ready   []*peer // those with datagrams to receive, closed ones included
}

type peer struct {
	*socket
	listed bool // in Server.ready
}

// NewServer returns a Server, or an error that names the field at fault.
func NewServer(config ServerConfig) (*Server, error) {
	if err := config.validate(); err != nil {
		return nil, err
	}
	config.OriginPatterns = slices.Clone(config.OriginPatterns)
	config.MaxConns = cmp.Or(config.MaxConns, 4096)
	config.MaxConnsPerIP = cmp.Or(config.MaxConnsPerIP, 256)
	config.IdleTimeout = cmp.Or(config.IdleTimeout, defaultIdleTimeout)
	return &Server{config: config, peers: map[netip.AddrPort]*peer{}, perSite: map[netip.Prefix]int{}}, nil
}

// ServeHTTP upgrades the request to a WebSocket, and returns when that closes.
// A page from an origin that is not allowed gets status 403.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	p, err := s.admit(parseAddr(r.RemoteAddr).Addr())
	if errors.Is(err, errSiteFull) {
		http.Error(w, err.Error(), http.StatusTooManyRequests)
		return
	} else if err != nil {
		http.Error(w, err.Error(), http.StatusServiceUnavailable)
		return
	}
	defer s.release(p)

	upgrade := &hijackRecorder{ResponseWriter: w}
	conn, err := websocket.Accept(upgrade, r, &websocket.AcceptOptions{OriginPatterns: s.config.OriginPatterns})
	if err != nil {
		return // Accept has answered
	}
	limitUnsent(upgrade.stream)
	p.run(conn, cutter(upgrade.stream), func() { s.markReady(p) })
}

var (
	errShutDown = errors.New("the server has shut down")
	errFull     = errors.New("the server has too many connections")
	errSiteFull = errors.New("too many connections from your address")
)

func (s *Server) admit(ip netip.Addr) (*peer, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	exempt := ip.IsLoopback() || ip.IsPrivate() || ip.IsUnspecified()
	switch {
	case s.closed:
		return nil, errShutDown
	case len(s.peers) >= s.config.MaxConns, len(s.ready) >= 2*s.config.MaxConns:
		// The second bounds what closed sockets leave while nobody receives.
		return nil, errFull
	case !exempt && s.perSite[site(ip)] >= s.config.MaxConnsPerIP:
		return nil, errSiteFull
	}
	for { // MaxConns leaves a port free
		s.serial++
		addr := netip.AddrPortFrom(ip, s.serial)
		if s.serial == 0 || s.peers[addr] != nil {
			continue
		}
		p := &peer{socket: newSocket(addr, s.config.IdleTimeout)}
		s.peers[addr] = p
		s.perSite[site(ip)]++
		s.handlers.Add(1)
		return p, nil
	}
}

func (s *Server) release(p *peer) {
	defer s.handlers.Done()
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.peers, p.addr)
	from := site(p.addr.Addr())
	if s.perSite[from]--; s.perSite[from] == 0 {
		delete(s.perSite, from)
	}
}

// site is the range of addresses that one subscriber usually holds.
func site(ip netip.Addr) netip.Prefix {
	return netip.PrefixFrom(ip, min(ip.BitLen(), 64)).Masked()
}

func (s *Server) markReady(p *peer) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !p.listed {
		p.listed = true
		s.ready = append(s.ready, p)
	}
}

// Receive implements [link.Transport]. Every call serves every socket that has
// a datagram waiting. After Close it returns [net.ErrClosed].
func (s *Server) Receive() ([]link.Datagram, error) {
	s.inbox.reset()
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return nil, net.ErrClosed
	}
	for _, p := range s.ready {
		p.listed = false
		s.inbox.take(p.socket)
	}
	clear(s.ready)
	s.ready = s.ready[:0]
	return s.inbox.datagrams, nil
}

// Send implements [link.Transport]. It drops and marks a datagram whose socket
// has closed, but cannot mark those that a slow socket drops later. After Close
// it returns [net.ErrClosed].
func (s *Server) Send(batch []link.Datagram) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return net.ErrClosed
	}
	for i := range batch {
		p := s.peers[batch[i].Addr]
		batch[i].Unsent = p == nil || !p.send(batch[i].Data)
	}
	return nil
}

// Close refuses new sockets, gives the open ones up to a second to send what is
// queued, and closes them, which [http.Server.Shutdown] does not. It leaves no
// goroutine, may be called again, and always returns nil.
func (s *Server) Close() error {
	s.mu.Lock()
	s.closed = true
	for _, p := range s.peers {
		p.close()
	}
	s.mu.Unlock()
	s.handlers.Wait()
	return nil
}

// hijackRecorder keeps hold of the connection that a WebSocket takes over.
type hijackRecorder struct {
	http.ResponseWriter
	stream net.Conn
}

func (h *hijackRecorder) Hijack() (stream net.Conn, buffers *bufio.ReadWriter, err error) {
	// Gin holds the status line back until it is asked for it.
	if lazy, ok := h.ResponseWriter.(interface{ WriteHeaderNow() }); ok {
		lazy.WriteHeaderNow()
	}
	h.stream, buffers, err = http.NewResponseController(h.ResponseWriter).Hijack()
	return h.stream, buffers, err
}
