package link

import (
	"fmt"
	"time"

	"github.com/fray/fray/wire"
)

// Flush runs the connection's timers and adds to out whatever is due, in as
// few datagrams as it can: the unreliable messages given, reliable ones, their
// resends, acknowledgements and keepalives. It adds nothing if nothing is due.
// Call it at every step, after that step's datagrams have been received.
//
// Unreliable messages are copied, and are discarded while the connection is
// not established, once it has ended, and beyond [Limits.OutputRate]. The only
// error is [ErrTooLarge], for one longer than [MaxUnreliable]; everything else
// is still sent.
func (c *Conn) Flush(now time.Time, out *Batch, unreliable ...Message) error {
	if c.listener != nil {
		c.listener.prefetchAfter(c.index)
	}
	age := c.clock.advance(now)
	if c.phase == open {
		c.checkHealth(age)
	}
	switch c.phase {
	case dialling:
		c.flushHello(age, out)
	case open:
		c.flushChallenge(age, out)
		c.flushOpen(age, out, unreliable)
	case closing:
		c.flushChallenge(age, out)
		c.flushClosing(age, out)
	case answering:
		c.flushAnswer(out)
	}
	for _, m := range unreliable {
		if len(m.Body) > MaxUnreliable {
			return fmt.Errorf("%w: unreliable kind %d has %d bytes, over %d", ErrTooLarge, m.Kind, len(m.Body), MaxUnreliable)
		}
	}
	return nil
}

// Room returns the longest unreliable body that a [Conn.Flush] at this time
// would fit in one datagram with all else that it has to send. It is 0 if
// reliable messages fill that datagram, and at most [MaxUnreliable]. Each
// further unreliable message takes its length and 4 bytes.
func (c *Conn) Room(now time.Time) int {
	p := c.outgoing.plan(c.clock.advance(now), c.trip.resendAfter(), c.policy.output)
	room := MaxUnreliable - p.dueBytes - p.riderBytes
	if n := c.incoming.bitmapSize(); n > 0 {
		room -= frameSize(n)
	}
	if c.responseDue() {
		room -= frameSize(challengeSize)
	}
	return max(0, room)
}

func (c *Conn) flushOpen(now time.Duration, out *Batch, unreliable []Message) {
	p := c.outgoing.plan(now, c.trip.resendAfter(), c.policy.output)
	keepalive := c.policy.keepalive
	if c.stats.DatagramsReceived == 0 {
		keepalive = min(keepalive, helloRetry) // the server has yet to see that we have the keys
	}
	c.outgoing.shrink(now)
	needed := p.dueBytes > 0 || c.ackDue || c.responseDue() || now-c.sentAt >= keepalive

	w := packer{conn: c, out: out}
	for _, m := range unreliable {
		if len(m.Body) > MaxUnreliable {
			continue
		}
		if !c.output.take(now, c.policy.output, frameSize(1+len(m.Body))) {
			c.stats.Withheld++
			continue
		}
		w.frame(frameUnreliable, 1+len(m.Body))
		w.data = append(append(w.data, byte(m.Kind)), m.Body...)
		w.kinds.Add(m.Kind)
	}
	if w.data == nil && !needed {
		return
	}
	w.reserve(0)
	w.control()
	w.segments(p)
	w.seal()
	c.sentAt, c.ackDue = now, false
}

// packer writes frames straight into a batch, and seals each datagram when it
// is full.
type packer struct {
	conn  *Conn
	out   *Batch
	path  *path  // where to send, if not to the connection's address
	data  []byte // the datagram being written, or nil
	kinds wire.KindSet
}

func (w *packer) room() int { return wire.MaxDatagram - tagSize - len(w.data) }

// reserve makes sure that a datagram is open and has room for n bytes.
func (w *packer) reserve(n int) {
	if w.data != nil {
		if n <= w.room() {
			return
		}
		w.seal()
	}
	c := w.conn
	b := w.out.buffer()[:headerSize+preambleSize]
	b[0] = typeSealed
	le.PutUint64(b[1:], c.token)
	le.PutUint32(b[sequenceAt:], c.sequence)
	le.PutUint16(b[headerSize:], stampAt(c.clock.now))
	le.PutUint16(b[headerSize+2:], c.trip.echo(c.clock.now))
	le.PutUint16(b[headerSize+4:], c.incoming.next)
	w.data = b
}

// frame starts a frame, whose n bytes of payload the caller then appends.
func (w *packer) frame(t frameType, n int) {
	w.reserve(frameSize(n))
	w.data = appendFrameHeader(w.data, t, n)
}

func (w *packer) seal() {
	c := w.conn
	header := w.data[:headerSize]
	sealed := c.sealer.Seal(header, c.nonceFor(c.sequence), w.data[headerSize:], header)
	c.sequence++
	c.stats.DatagramsSent++
	c.stats.BytesSent += uint64(len(sealed))
	d := Datagram{Addr: c.addr, Local: c.local, Data: sealed, Kinds: w.kinds}
	if w.path != nil {
		d.Addr, d.Local = w.path.addr, w.path.local
	}
	w.out.add(d)
	w.data, w.kinds = nil, wire.KindSet{}
}

// control writes the frames that answer the peer.
func (w *packer) control() {
	c := w.conn
	if n := c.incoming.bitmapSize(); n > 0 {
		w.frame(frameHeld, n)
		w.data = c.incoming.appendBitmap(w.data)
	}
	if c.responseDue() {
		w.frame(frameResponse, challengeSize)
		w.data = le.AppendUint64(w.data, c.path.challenge)
		c.path = nil
	}
}

// segments carries out a plan. A rider never costs an extra datagram.
func (w *packer) segments(p plan) {
	c := w.conn
	frames := c.outgoing.frames.items()
	for i, s := range c.outgoing.segments.items()[:p.segments] {
		frame := frames[:s.size]
		frames = frames[s.size:]
		if s.role == waits || s.role == rides && len(frame)+p.dueBytes > w.room() {
			continue
		}
		if s.role != rides {
			p.dueBytes -= len(frame)
		}
		w.reserve(len(frame))
		w.data = append(w.data, frame...)
		w.kinds.Add(s.kind)
		if c.outgoing.noteSent(c.clock.now, i, c.policy.output) {
			c.stats.Resends++
		}
	}
}
