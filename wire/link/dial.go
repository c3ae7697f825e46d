package link

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/netip"
	"time"

	"github.com/fray/fray/wire"
)

// DialConfig sets up a client's connection. The zero value works.
type DialConfig struct {
	// Pin is the key that the server must have. Any other ends the connection
	// with [wire.CodeKey] before a message is sent. The zero value accepts
	// any server, and so also whoever sits between the two.
	Pin PublicKey
	// Rand is the source of the ephemeral key. The default is crypto/rand.
	// Anything predictable is for tests only.
	Rand io.Reader
	// Limits bounds the connection.
	Limits Limits
}

// The wait between hellos starts at helloRetry, and doubles after every few.
// Up to as much again is added, so that clients that dialled together do not
// retry together.
const (
	helloRetry     = 100 * time.Millisecond
	hellosPerWait  = 4
	helloDoublings = 2
)

// dialer is the client's side of a handshake.
type dialer struct {
	ephemeral Key
	public    PublicKey
	pin       PublicKey
	cookie    cookie
	retryAt   time.Duration
	tries     int // since the first cookie, once there is one
}

// Dial starts a connection to the listener at addr. It sends nothing itself:
// [Conn.Flush] and [Conn.Receive] carry out the handshake. Reliable messages
// may be queued at once, and leave when it is done.
func Dial(now time.Time, addr netip.AddrPort, cfg DialConfig) (*Conn, error) {
	if !addr.IsValid() {
		return nil, errors.New("link: the address to dial is not valid")
	}
	policy, err := cfg.Limits.policy(dialInputRate, dialOutputRate)
	if err != nil {
		return nil, err
	}
	ephemeral, err := GenerateKey(cfg.Rand)
	if err != nil {
		return nil, err
	}
	return &Conn{
		clock:  clock{start: now},
		policy: policy,
		addr:   addr,
		dialer: &dialer{ephemeral: ephemeral, public: ephemeral.Public(), pin: cfg.Pin},
	}, nil
}

// Receive takes one datagram for a dialled connection, and overwrites its
// data. [Conn.Messages] are then ready. An error is a [Drop]. The source
// address is not checked, since a server with several may answer from any.
func (c *Conn) Receive(now time.Time, d Datagram) error {
	if c.inbox == nil {
		c.inbox = new(inbox)
	}
	c.inbox.reset()
	if err := checkSize(d.Data); err != nil {
		return err
	}
	age := c.clock.advance(now)
	switch d.Data[0] {
	case typeSealed:
		if c.phase == dialling || c.phase == done || le.Uint64(d.Data[1:]) != c.token {
			return DropUnknownToken
		}
		return c.receiveSealed(age, d, c.inbox)
	case typeCookie, typeRefusal, typeWelcome:
		if c.phase != dialling {
			return DropReplayed
		}
		return c.receiveAnswer(age, d.Data)
	default:
		return DropMalformed
	}
}

func (c *Conn) receiveAnswer(now time.Duration, answer []byte) error {
	d := c.dialer
	if len(answer) < answerBodyAt {
		return DropMalformed
	}
	if !bytes.Equal(answer[1:answerBodyAt], d.public[:attemptSize]) {
		return DropUnknownToken
	}
	switch body := answer[answerBodyAt:]; {
	case answer[0] == typeCookie && len(body) == cookieSize:
		if d.cookie == (cookie{}) {
			d.retryAt, d.tries = now, 0
		}
		d.cookie = cookie(body)
	case answer[0] == typeRefusal && len(answer) >= refusalSize:
		reason := wire.Disconnect{Code: wire.DisconnectCode(body[0])}
		if reason.Code == wire.CodeVersion {
			reason.Text = fmt.Sprintf("the server speaks version %d and this client version %d", body[1], wire.Version)
		}
		c.close(reason)
	case answer[0] == typeWelcome && len(answer) == welcomeSize:
		return c.receiveWelcome(now, body)
	default:
		return DropMalformed
	}
	return nil
}

func (c *Conn) receiveWelcome(now time.Duration, message []byte) error {
	session, server, err := ownKeys{ephemeral: c.dialer.ephemeral}.readWelcome(message)
	if err != nil {
		return DropForged
	}
	if pin := c.dialer.pin; !pin.IsZero() && pin != server {
		c.serverKey = server
		c.close(wire.Disconnect{Code: wire.CodeKey, Text: "the server has key " + server.String()})
		return nil
	}
	if err := c.establish(session, server); err != nil {
		return DropForged
	}
	c.heardAt, c.dialer = now, nil
	return nil
}

// flushHello sends the hello when it is due.
func (c *Conn) flushHello(now time.Duration, out *Batch) {
	d := c.dialer
	if now >= c.policy.timeout {
		c.close(wire.Disconnect{Code: wire.CodeTimeout, Text: "the server did not answer"})
		return
	}
	if now < d.retryAt {
		return
	}
	wait := helloRetry << min(d.tries/hellosPerWait, helloDoublings)
	d.retryAt = now + wait + wait*time.Duration(d.public[d.tries%keySize])/256
	d.tries++

	hello := out.buffer()[:helloSize]
	clear(hello)
	hello[0] = typeHello
	copy(hello[1:], magic)
	hello[helloVersionAt] = wire.Version
	copy(hello[helloKeyAt:], d.public[:])
	copy(hello[helloCookieAt:], d.cookie[:])
	out.add(Datagram{Addr: c.addr, Data: hello})
}
