package link

import "github.com/fray/fray/wire"

// packer writes frames straight into a batch, and seals each datagram when it
// is full.
type packer struct {
	conn  *Conn
	out   *Batch
	path  *path  // where to send, if not to the connection's address
	data  []byte // the datagram being written, or nil
	kinds wire.KindSet

	datagrams, segmentBytes int  // written so far
	lossRun                 bool // a segment has been lost too often for chance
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
	w.datagrams++
	c.stats.DatagramsSent++
	c.stats.BytesSent += uint64(len(sealed))
	d := Datagram{Addr: c.addr, Local: c.local, Data: sealed, Kinds: w.kinds}
	if w.path != nil {
		d.Addr, d.Local = w.path.addr, w.path.local
	}
	w.out.add(d)
	w.data, w.kinds = nil, wire.KindSet{}
}

func (w *packer) unreliable(messages []Message, a *admitter) {
	for _, m := range messages {
		if len(m.Body) <= MaxUnreliable && a.admit(w.conn, m) {
			w.frame(frameUnreliable, 1+len(m.Body))
			w.data = append(append(w.data, byte(m.Kind)), m.Body...)
			w.kinds.Add(m.Kind)
		}
	}
}

// control writes the frames that answer the peer, or ask it to answer.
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
	if c.pingDue(c.clock.now) {
		w.ping()
	}
}

// segments carries out a plan, for the roles from first to last. A rider never
// costs an extra datagram.
func (w *packer) segments(p plan, first, last role) {
	c := w.conn
	frames := c.outgoing.frames.items()
	segments := c.outgoing.segments.items()[:p.segments]
	for i := range segments {
		s := &segments[i]
		frame := frames[:s.size]
		frames = frames[s.size:]
		if s.role < first || s.role > last || s.role == rides && len(frame)+p.dueBytes > w.room() {
			continue
		}
		if s.role != rides {
			p.dueBytes -= len(frame)
		}
		w.reserve(len(frame))
		w.data = append(w.data, frame...)
		w.kinds.Add(s.kind)
		w.segmentBytes += len(frame)
		if s.role == due && i < c.outgoing.sent && c.noteLoss(s) {
			w.lossRun = true
		}
		if c.outgoing.noteSent(c.clock.now, i, c.policy.output) {
			c.stats.Resends++
		}
	}
}
