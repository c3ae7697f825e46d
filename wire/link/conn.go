package link

import (
	"crypto/cipher"
	"encoding/binary"
	"errors"
	"fmt"
	"net/netip"
	"time"

	"github.com/fray/fray/wire"
)

// ErrTooLarge is wrapped by the error for a message that its lane cannot carry.
var ErrTooLarge = errors.New("link: message too large")

// Message is one message, on its way in or out.
type Message struct {
	Kind wire.Kind
	Body []byte
	// Reliable says that a received message came by the reliable lane.
	Reliable bool
	// Stale says that a received unreliable message was overtaken: a later
	// datagram has already delivered one of its kind.
	Stale bool
}

// Stats counts a connection's sealed datagrams since it began.
type Stats struct {
	DatagramsSent, BytesSent         uint64
	DatagramsReceived, BytesReceived uint64
	// DatagramsLost counts the peer's datagrams that have not come though
	// later ones have. It falls again when one was only late.
	DatagramsLost uint64
	// Resends counts reliable segments sent again for want of an
	// acknowledgement. Those that only rode along are not counted.
	Resends uint64
	// Withheld counts unreliable messages discarded for being beyond [Conn.Budget].
	Withheld uint64
	// MessagesQueued counts the reliable messages that Send has taken, and
	// MessagesAcknowledged the first so many of them, which the peer is known to have.
	MessagesQueued, MessagesAcknowledged uint64
}

// Loss returns the share of the peer's datagrams that were lost, from 0 to 1.
func (s Stats) Loss() float64 {
	return float64(s.DatagramsLost) / float64(max(1, s.DatagramsLost+s.DatagramsReceived))
}

type phase uint8

const (
	dialling  phase = iota
	open            // messages flow
	closing         // this end has closed, and lingers until the peer has heard
	answering       // the peer has closed, and the next flush tells it that we heard
	done
)

// Conn is one end of a connection, from [Dial] or [Listener.Receive].
type Conn struct {
	phase   phase
	ackDue  bool // the peer is owed a datagram
	serving bool // this is the server's end
	nonce   [12]byte
	clock   clock
	policy  *policy
	inbox   *inbox
	index   int
	token   uint64
	addr    netip.AddrPort
	local   netip.Addr // the address that the client dialled, if the transport says
	sealer  cipher.AEAD
	opener  cipher.AEAD
	reason  *wire.Disconnect
	parting *parting
	path    *path

	sequence        uint32 // of the next datagram
	promised        int32  // bytes of unreliable frames that the next flush must send
	heardAt, sentAt time.Duration
	input, output   budget // output is the unreliable lane's
	replay          replayWindow
	trip            roundTrip
	gauge           gauge
	meter           meter
	throttle        *throttle // nil while the link is clear
	stats           Stats
	outgoing        sendQueue
	incoming        reassembler
	newest          newestByKind

	strikes   budget
	holder    int32  // its place in the listener's table of unfinished messages, from 1
	pingedAt  uint16 // a stamp
	serverKey PublicKey
	listener  *Listener // nil at the client, and once detached
	dialer    *dialer   // nil once established
}

func (c *Conn) establish(s session, server PublicKey) (err error) {
	if c.sealer, c.opener, err = s.ciphers(); err != nil {
		return err
	}
	c.phase, c.token, c.serverKey, c.ackDue = open, s.token, server, true
	return nil
}

// nonceFor lays a sequence number out as Noise does.
func (c *Conn) nonceFor(sequence uint32) []byte {
	binary.BigEndian.PutUint32(c.nonce[8:], sequence)
	return c.nonce[:]
}

// Send queues a copy of a reliable message for the next [Conn.Flush]. The peer
// gets it exactly once and in order, unless the connection ends.
//
// A body longer than [wire.MaxMessage] gives [ErrTooLarge] and changes nothing.
// A message that would overfill the queue ([Limits.MaxBacklog], or 16,384
// messages) ends the connection with [wire.CodeSlow]. Once the connection has
// ended, Send returns [Conn.Err].
func (c *Conn) Send(kind wire.Kind, body []byte) error {
	if len(body) > wire.MaxMessage {
		return fmt.Errorf("%w: reliable kind %d has %d bytes, over %d", ErrTooLarge, kind, len(body), wire.MaxMessage)
	}
	if c.reason != nil {
		return c.reason
	}
	c.outgoing.push(kind, body)
	c.stats.MessagesQueued++
	if c.Backlog() > c.policy.maxBacklog || c.outgoing.segments.len() > maxQueuedSegments {
		c.abort(wire.CodeSlow, "too many messages were waiting")
		return c.reason
	}
	return nil
}

// Messages returns what the last Receive delivered to this connection: the
// unreliable messages, then the reliable ones in order. The slice and the
// bodies are valid until the next Receive on the connection or its listener,
// and only while the datagram's data is.
func (c *Conn) Messages() []Message {
	if c.inbox == nil || c.inbox.owner != c {
		return nil
	}
	return c.inbox.messages
}

// Backlog returns the bytes of reliable messages, with their framing, that the
// peer has yet to acknowledge.
func (c *Conn) Backlog() int { return c.outgoing.frames.len() }

// Established reports whether the handshake has succeeded. It stays true after
// the connection ends.
func (c *Conn) Established() bool { return c.sealer != nil }

// ServerKey returns the key that the server proved it has, or the zero key
// before it has.
func (c *Conn) ServerKey() PublicKey { return c.serverKey }

// Index returns a small number for finding the caller's own state in a slice.
// No two live connections of a listener share one, and it is below the most
// that the listener has held at once. It is reused after [Conn.Done]. A
// dialled connection has index 0.
func (c *Conn) Index() int { return c.index }

// Addr returns the address to which datagrams go. A client's changes once it
// has answered a challenge from a new one.
func (c *Conn) Addr() netip.AddrPort { return c.addr }

// RTT returns the smoothed round-trip time, or 0 before it has been measured.
func (c *Conn) RTT() time.Duration { return c.trip.mean }

// Silence returns how long it has been since the peer was last heard.
func (c *Conn) Silence(now time.Time) time.Duration { return c.clock.advance(now) - c.heardAt }

// Stats returns the connection's counters.
func (c *Conn) Stats() Stats { return c.stats }

// Err returns nil until the connection ends, and then the *[wire.Disconnect]
// that either end gave. From then on no message is accepted or delivered,
// beyond those of the Receive that ended it.
func (c *Conn) Err() error {
	if c.reason == nil {
		return nil
	}
	return c.reason
}

// Done reports whether the connection has ended and needs no more flushes. For
// a listener's connection it only turns true in [Conn.Flush], which is when
// the listener lets go of it.
func (c *Conn) Done() bool { return c.phase == done }
