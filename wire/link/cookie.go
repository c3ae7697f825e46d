package link

import (
	"crypto/hmac"
	"crypto/sha256"
	"hash"
	"net/netip"
	"time"

	"github.com/fray/fray/wire"
)

// handshakeLife is how long a cookie is good for, and how long a key exchange
// is remembered. They are equal so that one cookie buys one exchange.
const handshakeLife = 10 * time.Second

type cookie [cookieSize]byte

// cookieJar makes and checks cookies, and remembers none. A cookie is the
// second at which it was made and a MAC of that, the address and the client's
// ephemeral key.
type cookieJar struct {
	mac     hash.Hash
	scratch [64]byte
}

func newCookieJar(secret []byte) cookieJar { return cookieJar{mac: hmac.New(sha256.New, secret)} }

func (j *cookieJar) issue(now time.Duration, from attempt) cookie {
	return j.sign(uint32(now/time.Second), from)
}

func (j *cookieJar) valid(now time.Duration, from attempt, c cookie) bool {
	second := le.Uint32(c[:])
	want := j.sign(second, from)
	return now-time.Duration(second)*time.Second < handshakeLife && hmac.Equal(c[:], want[:])
}

func (j *cookieJar) sign(second uint32, from attempt) (c cookie) {
	ip := from.addr.Addr().As16()
	b := le.AppendUint32(j.scratch[:0], second)
	b = le.AppendUint16(append(b, ip[:]...), from.addr.Port())
	j.mac.Reset()
	j.mac.Write(append(b, from.key[:]...))
	le.PutUint32(c[:], second)
	copy(c[4:], j.mac.Sum(j.scratch[:0]))
	return c
}

// attempt names one client's try at a handshake.
type attempt struct {
	addr netip.AddrPort
	key  PublicKey // ephemeral
}

// appendAnswer starts an answer to the attempt.
func (a attempt) appendAnswer(b []byte, datagramType byte) []byte {
	return append(append(b, datagramType), a.key[:attemptSize]...)
}

func (a attempt) appendRefusal(b []byte, code wire.DisconnectCode) []byte {
	return append(a.appendAnswer(b, typeRefusal), byte(code), wire.Version)
}
