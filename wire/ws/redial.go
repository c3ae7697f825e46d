package ws

import (
	"cmp"
	"context"
	"math/rand/v2"
	"net"
	"net/netip"
	"time"

	"github.com/fray/fray/wire/link"
)

const (
	// The pause before a socket is opened again doubles from the first to the last.
	firstPause, lastPause = 250 * time.Millisecond, 2 * time.Second
	redialTimeout         = 10 * time.Second
	// A socket that has fallen silent still looks open. It must be replaced well
	// before the server gives up on the player.
	redialIdleTimeout = 5 * time.Second
)

// Redialer is a [link.Transport] that opens a new WebSocket whenever it loses one.
// In between it loses datagrams, as UDP would, so a client's connection goes on
// after a short gap and resumes after a long one.
//
// One goroutine at a time may call Receive and Send. Any may call Close.
type Redialer struct {
	conn   *Conn
	next   chan *Conn
	closed context.Context
	close  context.CancelFunc
	done   chan struct{}
}

// Redial is [Dial] for a [Redialer]. The context bounds the first opening only.
func Redial(ctx context.Context, url string, config DialConfig) (*Redialer, netip.AddrPort, error) {
	config.IdleTimeout = cmp.Or(config.IdleTimeout, redialIdleTimeout)
	conn, addr, err := Dial(ctx, url, config)
	if err != nil {
		return nil, addr, err
	}
	r := &Redialer{conn: conn, next: make(chan *Conn), done: make(chan struct{})}
	r.closed, r.close = context.WithCancel(context.Background())
	go r.keepOpen(conn, url, config)
	return r, addr, nil
}

func (r *Redialer) keepOpen(conn *Conn, url string, config DialConfig) {
	defer close(r.done)
	for conn != nil {
		select {
		case <-r.closed.Done():
			_ = conn.Close() // it never fails
			return
		case <-conn.done:
		}
		if conn = r.reopen(url, config); conn != nil {
			select {
			case r.next <- conn:
			case <-r.closed.Done():
			}
		}
	}
}

// reopen tries until it has a socket, and returns nil if r is closed first.
func (r *Redialer) reopen(url string, config DialConfig) *Conn {
	for pause := firstPause; ; pause = min(2*pause, lastPause) {
		select {
		case <-r.closed.Done():
			return nil
		case <-time.After(pause + rand.N(pause/2)): // so that those who dropped together do not return together
		}
		ctx, cancel := context.WithTimeout(r.closed, redialTimeout)
		conn, _, err := Dial(ctx, url, config)
		if cancel(); err == nil {
			return conn
		}
	}
}

// Receive implements [link.Transport]. It only fails after Close, with [net.ErrClosed].
func (r *Redialer) Receive() ([]link.Datagram, error) {
	if r.closed.Err() != nil {
		return nil, net.ErrClosed
	}
	datagrams, lost := r.conn.Receive()
	if lost != nil {
		select {
		case r.conn = <-r.next:
		default:
		}
	}
	return datagrams, nil
}

// Send implements [link.Transport]. It only fails after Close, with [net.ErrClosed].
func (r *Redialer) Send(batch []link.Datagram) error {
	if r.closed.Err() != nil {
		return net.ErrClosed
	}
	return r.conn.Send(batch)
}

// Close is [Conn.Close], and also stops the reopening.
func (r *Redialer) Close() error {
	r.close()
	<-r.done
	return nil
}
