package udp

import (
	"errors"
	"net"
	"net/netip"
	"sync"
	"time"

	"github.com/fray/fray/wire/link"
)

// flushTimeout bounds how long Close waits for room to send what is queued.
const flushTimeout = time.Second

// portable is the driver for every system. Reading and writing a
// [net.UDPConn] can block, so a goroutine does each, behind a queue.
type portable struct {
	conn    *net.UDPConn
	in, out queue
	wake    chan struct{} // out has something; closed by Close
	reader  sync.WaitGroup
	writer  sync.WaitGroup
}

func newPortable(conn *net.UDPConn, r role) (driver, error) {
	p := &portable{conn: conn, wake: make(chan struct{}, 1)}
	p.in.limit, p.out.limit = r.buffer, r.buffer
	p.reader.Go(p.read)
	p.writer.Go(p.write)
	return p, nil
}

func (p *portable) read() {
	buf := make([]byte, readSize)
	for {
		n, from, err := p.conn.ReadFromUDPAddrPort(buf)
		switch {
		case err == nil:
			p.in.push(unmap(from), buf[:n])
		case errors.Is(err, errTooLong): // Windows reports what others truncate
			p.in.push(unmap(from), buf)
		case errors.Is(err, net.ErrClosed):
			return
		default:
			// An ICMP report or a shortage of memory passes. The pause keeps
			// an error that does not from spinning.
			time.Sleep(time.Millisecond)
		}
	}
}

func (p *portable) write() {
	for range p.wake {
		for _, d := range p.out.take() {
			_, _ = p.conn.WriteToUDPAddrPort(d.Data, d.Addr) // undeliverable: dropped
		}
	}
}

func (p *portable) Receive() ([]link.Datagram, error) { return p.in.take(), nil }

func (p *portable) Send(batch []link.Datagram) error {
	for i := range batch {
		d := &batch[i]
		d.Unsent = !d.Addr.IsValid() || !p.out.push(unmap(d.Addr), d.Data)
	}
	select {
	case p.wake <- struct{}{}:
	default:
	}
	return nil
}

func (p *portable) Close() error {
	err := p.conn.SetWriteDeadline(time.Now().Add(flushTimeout))
	close(p.wake)
	p.writer.Wait()
	err = errors.Join(err, p.conn.Close())
	p.reader.Wait()
	return err
}

// queue hands copies of datagrams from one goroutine to another. It fills one
// pile while the taker uses the other, so it stops allocating once both have
// grown to fit the traffic.
type queue struct {
	limit int // bytes in a pile

	mu             sync.Mutex
	filling, taken pile
}

type pile struct {
	datagrams []link.Datagram
	bytes     []byte
}

// datagramCost is what a datagram counts for besides its bytes, so that empty
// ones are bounded too.
const datagramCost = 128

// push reports false, and drops the datagram, if the queue is full.
func (q *queue) push(addr netip.AddrPort, data []byte) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	p := &q.filling
	if len(p.bytes)+len(data)+(len(p.datagrams)+1)*datagramCost > q.limit {
		return false
	}
	start := len(p.bytes)
	p.bytes = append(p.bytes, data...)
	end := len(p.bytes)
	p.datagrams = append(p.datagrams, link.Datagram{Addr: addr, Data: p.bytes[start:end:end]})
	return true
}

// take empties the queue. The result is valid until the next take.
func (q *queue) take() []link.Datagram {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.taken, q.filling = q.filling, pile{q.taken.datagrams[:0], q.taken.bytes[:0]}
	return q.taken.datagrams
}
