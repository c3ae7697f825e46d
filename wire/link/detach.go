package link

import "time"

// Token names a connection. Each of its datagrams carries it in the clear.
type Token uint64

// TokenOf returns the token of a datagram, or false if it has none, as in a
// handshake. The token is not proved until its connection accepts the datagram.
func TokenOf(data []byte) (Token, bool) {
	if checkSize(data) != nil || data[0] != typeSealed {
		return 0, false
	}
	return Token(le.Uint64(data[1:])), true
}

// Token returns the connection's token, once it is established.
func (c *Conn) Token() Token { return Token(c.token) }

// Detach makes the listener forget c, so that another goroutine can own it. From
// then on the caller finds its datagrams with [TokenOf], and passes them to
// [Conn.ReceiveInto]. Its index means nothing any more, and it goes on reading
// [ListenConfig.Rand] from its own goroutine.
//
// Detach does nothing if the listener does not hold c.
func (l *Listener) Detach(c *Conn) {
	if c.listener == l && c.phase != done {
		l.release(c)
		c.listener, c.inbox = nil, nil
	}
}

// ReceiveInto takes one datagram for a detached connection, overwrites its data,
// and returns its messages as [Conn.Messages] would, reusing the memory of buf.
// Their bodies are valid while the datagram's data is. An error is a [Drop].
func (c *Conn) ReceiveInto(now time.Time, d Datagram, buf []Message) ([]Message, error) {
	if token, ok := TokenOf(d.Data); !ok || token != c.Token() || c.phase == dialling || c.phase == done {
		return buf[:0], DropUnknownToken
	}
	in := inbox{messages: buf[:0]}
	err := c.receiveSealed(c.clock.advance(now), d, &in)
	return in.messages, err
}
