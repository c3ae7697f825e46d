package link

import (
	"time"

	"github.com/fray/fray/wire"
)

// unfinished counts what a listener's connections hold of messages that have
// come only in part.
type unfinished struct {
	limit, total int
	holders      []holder
}

type holder struct {
	conn  *Conn
	bytes int
	since time.Duration
}

// bound applies [ListenConfig.MaxUnfinished] after c has received a datagram.
//
// Refusing what does not fit would let those who came first keep everyone else
// out. Closing them instead costs an attacker a handshake each time.
func (l *Listener) bound(now time.Time, c *Conn) {
	u := &l.unfinished
	if u.limit == 0 {
		return
	}
	age := l.clock.advance(now)
	u.set(age, c, c.incoming.memory())
	for u.total > u.limit {
		worst := u.worst(age)
		worst.abort(wire.CodeFull, "too many connections are part way through a message")
		worst.incoming = reassembler{next: worst.incoming.next}
		u.set(age, worst, 0)
	}
}

// set records how many bytes c holds.
func (u *unfinished) set(now time.Duration, c *Conn, bytes int) {
	if c.holder == 0 {
		if bytes == 0 {
			return
		}
		u.holders = append(u.holders, holder{conn: c, since: now})
		c.holder = int32(len(u.holders))
	}
	h := &u.holders[c.holder-1]
	u.total += bytes - h.bytes
	if h.bytes = bytes; bytes == 0 {
		last := len(u.holders) - 1
		*h = u.holders[last]
		h.conn.holder = c.holder
		u.holders[last], u.holders, c.holder = holder{}, u.holders[:last], 0
	}
}

// worst returns the connection with the highest product of bytes and time,
// since an honest login is small and soon complete. The search costs far less
// than the handshake of the connection that it finds.
func (u *unfinished) worst(now time.Duration) (worst *Conn) {
	const (
		leastBytes = 16 << 10               // so that age alone decides among those of a login's size
		leastAge   = 100 * time.Millisecond // so that size decides among newcomers
	)
	var highest int64
	for _, h := range u.holders {
		if score := int64(max(h.bytes, leastBytes)) * (now - h.since + leastAge).Milliseconds(); score > highest {
			worst, highest = h.conn, score
		}
	}
	return worst
}
