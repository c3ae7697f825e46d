package link

import (
	"net/netip"
	"time"
)

const (
	challengeDatagram = minSealed + 2 + challengeSize
	challengeRepeat   = 100 * time.Millisecond
)

// path is a change of address in progress. The server challenges the new
// address and the client responds.
type path struct {
	challenge uint64

	// The server's side.
	addr    netip.AddrPort
	local   netip.Addr
	credit  int // bytes that came from addr and have not been sent back
	retryAt time.Duration
}

// noteNewAddress takes the newest datagram, which came from elsewhere.
func (c *Conn) noteNewAddress(d Datagram) {
	if c.path == nil {
		c.path = new(path)
	}
	p := c.path
	if p.addr != d.Addr {
		// The peer has the keys, so only chance can keep it from answering
		// for an address that is not its own.
		challenge, ok := c.policy.random()
		if !ok {
			c.path = nil
			return
		}
		p.addr, p.local, p.challenge, p.credit = d.Addr, d.Local, challenge, 0
	}
	p.credit = min(p.credit+len(d.Data), 2*challengeDatagram)
}

func (c *Conn) flushChallenge(now time.Duration, out *Batch) {
	p := c.path
	if p == nil || p.credit < challengeDatagram || now < p.retryAt {
		return
	}
	p.credit -= challengeDatagram
	p.retryAt = now + challengeRepeat
	w := packer{conn: c, out: out, path: p}
	w.frame(frameChallenge, challengeSize)
	w.data = le.AppendUint64(w.data, p.challenge)
	w.seal()
}

func (c *Conn) receiveChallenge(challenge uint64) {
	if !c.serving {
		c.path = &path{challenge: challenge}
	}
}

func (c *Conn) responseDue() bool { return c.path != nil && !c.serving }

func (c *Conn) receiveResponse(from netip.AddrPort, response uint64) {
	if p := c.path; p != nil && c.serving && from == p.addr && response == p.challenge {
		c.addr, c.local, c.path, c.ackDue = from, p.local, nil, true
	}
}
