package link

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/netip"
	"time"

	"github.com/fray/fray/wire"
)

// ListenConfig sets up a [Listener]. The zero value works.
type ListenConfig struct {
	// Key is the server's identity. The default is a new one, which no client
	// can have pinned.
	Key Key
	// Rand is the source of keys, tokens and cookies. The default is
	// crypto/rand. Anything predictable is for tests only.
	Rand io.Reader
	// MaxConns is the most connections that the listener holds, closing ones
	// included. More are refused with [wire.CodeFull]. The default is 16,384.
	MaxConns int
	// HandshakeRate is the most key exchanges in a second, a twenty-fifth of
	// them at once. One host gets at most two thirds, and a sixth is kept for
	// hosts that have had none lately. The default is 600.
	HandshakeRate int
	// MaxUnfinished is the most bytes that the listener's connections may hold,
	// all together, of reliable messages that have come only in part. Beyond it
	// the one that has held the most for the longest is closed with
	// [wire.CodeFull]. Detached connections do not count, so it suits a server
	// that detaches those that have logged in. It is at least 256 KiB. The
	// default is no bound but each connection's own, which is about 160 KiB.
	MaxUnfinished int
	// Limits bounds each connection.
	Limits Limits
}

const (
	defaultMaxConns      = 16384
	defaultHandshakeRate = 600
)

// Listener accepts the connections of one transport, and finds the connection
// that each datagram belongs to.
type Listener struct {
	conns   map[uint64]*Conn // by token
	byIndex []*Conn          // nil where the index is spare
	inbox   inbox
	policy  *policy

	clock      clock
	key        Key
	maxConns   int
	spare      []int // indexes to reuse
	cookies    cookieJar
	admission  admission
	unfinished unfinished

	// Every key exchange is kept for handshakeLife. The rate of exchanges
	// bounds these tables, so none has to make way for another.
	exchanges fifo[*exchange] // oldest first
	byAttempt map[attempt]*exchange
	halfOpen  map[uint64]*exchange // by token, until the client shows that it has the keys
}

// exchange is a key exchange that the listener has made.
type exchange struct {
	attempt attempt
	local   netip.Addr
	at      time.Duration
	welcome []byte
	session session
	conn    *Conn // made for the first sealed datagram, until one is accepted
}

// NewListener returns a listener with no connections. It opens no socket.
func NewListener(now time.Time, cfg ListenConfig) (*Listener, error) {
	policy, err := cfg.Limits.policy(acceptInputRate, acceptOutputRate)
	if err := errors.Join(err,
		checkRange("MaxConns", cfg.MaxConns, 1, 1<<24),
		checkRange("HandshakeRate", cfg.HandshakeRate, 2, 1_000_000),
		checkRange("MaxUnfinished", cfg.MaxUnfinished, 256<<10, 1<<30),
	); err != nil {
		return nil, err
	}
	rand, key := orSystemRand(cfg.Rand), cfg.Key
	if key.IsZero() {
		if key, err = GenerateKey(rand); err != nil {
			return nil, err
		}
	}
	secret := make([]byte, keySize)
	if _, err := io.ReadFull(rand, secret); err != nil {
		return nil, fmt.Errorf("link: generating the cookie secret: %w", err)
	}
	policy.rand = rand
	return &Listener{
		conns:      map[uint64]*Conn{},
		policy:     policy,
		clock:      clock{start: now},
		key:        key,
		maxConns:   cmp.Or(cfg.MaxConns, defaultMaxConns),
		cookies:    newCookieJar(secret),
		admission:  newAdmission(cmp.Or(cfg.HandshakeRate, defaultHandshakeRate)),
		unfinished: unfinished{limit: cfg.MaxUnfinished},
		byAttempt:  map[attempt]*exchange{},
		halfOpen:   map[uint64]*exchange{},
	}, nil
}

// PublicKey returns the key that clients may pin.
func (l *Listener) PublicKey() PublicKey { return l.key.Public() }

// Len returns the number of connections that are neither [Conn.Done] nor detached.
func (l *Listener) Len() int { return len(l.conns) }

// HalfOpen returns the number of handshakes that wait for the client's first
// sealed datagram.
func (l *Listener) HalfOpen() int { return len(l.halfOpen) }

// Receive takes one datagram, and overwrites its data. For a step of a
// handshake it returns no connection, and puts any answer in out. For a sealed
// datagram it returns the connection, whose [Conn.Messages] are then ready. An
// error is a [Drop], and comes with no connection.
//
// A connection that is returned for the first time is new, and the caller must
// flush it from then until it is [Conn.Done]. One that is closing is still
// returned, and even a new one may have ended already.
func (l *Listener) Receive(now time.Time, d Datagram, out *Batch) (*Conn, error) {
	l.inbox.reset()
	if err := checkSize(d.Data); err != nil {
		return nil, err
	}
	if d.Data[0] != typeSealed {
		return nil, l.receiveHello(l.clock.advance(now), d, out)
	}
	token := le.Uint64(d.Data[1:])
	c := l.conns[token]
	if c == nil {
		return l.accept(now, token, d)
	}
	if err := c.receiveSealed(c.clock.advance(now), d, &l.inbox); err != nil {
		return nil, err
	}
	l.bound(now, c)
	return c, nil
}

// Advance forgets the handshakes that have expired. Call it every tick.
func (l *Listener) Advance(now time.Time) {
	age := l.clock.advance(now)
	l.expire(age)
	l.admission.sweep(age)
}

func (l *Listener) expire(now time.Duration) {
	for l.exchanges.len() > 0 {
		x := l.exchanges.items()[0]
		if now-x.at < handshakeLife {
			return
		}
		delete(l.byAttempt, x.attempt)
		delete(l.halfOpen, x.session.token)
		l.exchanges.items()[0] = nil
		l.exchanges.drop(1)
	}
}

func (l *Listener) receiveHello(now time.Duration, d Datagram, out *Batch) error {
	hello := d.Data
	if len(hello) < helloSize || hello[0] != typeHello || string(hello[1:helloVersionAt]) != magic {
		return DropMalformed
	}
	from := attempt{d.Addr, PublicKey(hello[helloKeyAt:])}
	if hello[helloVersionAt] != wire.Version {
		out.add(d.answer(from.appendRefusal(out.buffer(), wire.CodeVersion)))
		return DropVersion
	}
	if given := cookie(hello[helloCookieAt:]); given == (cookie{}) || !l.cookies.valid(now, from, given) {
		fresh := l.cookies.issue(now, from)
		out.add(d.answer(append(from.appendAnswer(out.buffer(), typeCookie), fresh[:]...)))
		if given != (cookie{}) {
			return DropBadCookie
		}
		return nil
	}
	l.expire(now)
	x := l.byAttempt[from]
	if x == nil {
		if len(l.conns) >= l.maxConns {
			out.add(d.answer(from.appendRefusal(out.buffer(), wire.CodeFull)))
			return DropFull
		}
		if !l.admission.admit(now, d.Addr) {
			return DropRateLimited
		}
		var err error
		if x, err = l.exchangeKeys(now, from); err != nil {
			return err
		}
		x.local = d.Local
	}
	out.add(d.answer(append(out.buffer(), x.welcome...)))
	return nil
}

func (l *Listener) exchangeKeys(now time.Duration, from attempt) (*exchange, error) {
	ephemeral, err := GenerateKey(l.policy.rand)
	if err != nil {
		return nil, DropNoRandomness
	}
	token, ok := l.policy.random()
	if !ok || l.conns[token] != nil || l.halfOpen[token] != nil {
		return nil, DropNoRandomness
	}
	keys := ownKeys{static: l.key, ephemeral: ephemeral}
	welcome, session, err := keys.writeWelcome(from.appendAnswer(make([]byte, 0, welcomeSize), typeWelcome), from.key, token)
	if err != nil {
		return nil, DropMalformed // the client's key is a point of low order
	}
	x := &exchange{attempt: from, at: now, welcome: welcome, session: session}
	l.exchanges.push(x)
	l.byAttempt[from], l.halfOpen[token] = x, x
	return x, nil
}

func (p *policy) random() (uint64, bool) {
	var b [8]byte
	_, err := io.ReadFull(p.rand, b[:])
	return le.Uint64(b[:]), err == nil
}

// accept turns a half-open handshake into a connection, if d is sealed with its keys.
func (l *Listener) accept(now time.Time, token uint64, d Datagram) (*Conn, error) {
	l.expire(l.clock.advance(now))
	x := l.halfOpen[token]
	if x == nil {
		return nil, DropUnknownToken
	}
	if len(l.conns) >= l.maxConns {
		return nil, DropFull
	}
	if x.conn == nil {
		c := &Conn{clock: clock{start: now}, policy: l.policy, inbox: &l.inbox, listener: l, serving: true, addr: x.attempt.addr, local: x.local}
		if err := c.establish(x.session, l.key.Public()); err != nil {
			return nil, DropForged
		}
		x.conn = c
	}
	c := x.conn
	if err := c.receiveSealed(c.clock.advance(now), d, &l.inbox); err != nil {
		return nil, err
	}
	if n := len(l.spare); n > 0 {
		c.index, l.spare = l.spare[n-1], l.spare[:n-1]
	} else {
		c.index, l.byIndex = len(l.byIndex), append(l.byIndex, nil)
	}
	l.conns[token], l.byIndex[c.index] = c, c
	delete(l.halfOpen, token)
	x.conn, x.session = nil, session{}
	l.bound(now, c)
	return c, nil
}

func (l *Listener) release(c *Conn) {
	l.unfinished.set(l.clock.now, c, 0)
	delete(l.conns, c.token)
	l.byIndex[c.index], l.spare = nil, append(l.spare, c.index)
}
