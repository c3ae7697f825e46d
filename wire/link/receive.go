package link

import (
	"time"

	"github.com/fray/fray/wire"
)

// inbox holds the messages of the latest datagram. A listener's connections
// share one, which stays in the cache.
type inbox struct {
	owner    *Conn
	messages []Message
}

func (in *inbox) reset() {
	clear(in.messages)
	in.owner, in.messages = nil, in.messages[:0]
}

// newestByKind holds, for each kind, the latest datagram that delivered one
// unreliably. The kinds of every tick have a place here, which keeps a Conn small.
type newestByKind struct {
	frequent [5]uint32
	rest     *[256]uint32
}

func (n *newestByKind) of(kind wire.Kind) *uint32 {
	switch kind {
	case wire.KindFrame:
		return &n.frequent[0]
	case wire.KindAck:
		return &n.frequent[1]
	case wire.KindRequestSpawn:
		return &n.frequent[2]
	case wire.KindSnapshot:
		return &n.frequent[3]
	case wire.KindLeanSnapshot:
		return &n.frequent[4]
	}
	if n.rest == nil {
		n.rest = new([256]uint32)
	}
	return &n.rest[kind]
}

// receiveSealed takes a datagram that has the connection's token.
func (c *Conn) receiveSealed(now time.Duration, d Datagram, in *inbox) error {
	sequence := le.Uint32(d.Data[sequenceAt:])
	if !c.replay.fresh(sequence) {
		return DropReplayed
	}
	header, sealed := d.Data[:headerSize], d.Data[headerSize:]
	plain, err := c.opener.Open(sealed[:0], c.nonceFor(sequence), sealed, header)
	if err != nil {
		return DropForged
	}

	// Only from here on is it the peer who speaks, and who pays.
	newest := c.noteArrival(now, sequence, len(d.Data))
	if !c.input.take(now, c.policy.input, 1) {
		if !c.strikes.take(now, c.policy.strikes, 1) {
			c.abort(wire.CodeFlooding, "")
		}
		return DropThrottled
	}
	frames := plain[preambleSize:]
	if !wellFormed(frames) {
		return DropMalformed
	}

	c.trip.noteEcho(now, le.Uint16(plain[2:]))
	acked := false
	if newest {
		c.trip.noteStamp(now, le.Uint16(plain))
		c.watchQueue(now, le.Uint16(plain), le.Uint16(plain[2:]))
		acked = c.outgoing.acknowledge(now, le.Uint16(plain[4:]), &c.stats)
		if d.Addr != c.addr && c.serving {
			c.noteNewAddress(d)
		}
	}
	in.owner = c
	if others := c.deliverUnreliable(sequence, frames, in); others {
		c.receiveFrames(now, d, frames, in, newest, acked)
	}
	c.input.spend(now, c.policy.input.cost*time.Duration(len(in.messages))/messagesPerDatagram)
	return nil
}

func (c *Conn) noteArrival(now time.Duration, sequence uint32, size int) (newest bool) {
	newest, skipped := c.replay.accept(sequence)
	c.heardAt = now
	c.stats.DatagramsReceived++
	c.stats.BytesReceived += uint64(size)
	c.stats.DatagramsLost += skipped
	if !newest && c.stats.DatagramsLost > 0 {
		c.stats.DatagramsLost--
	}
	return newest
}

func wellFormed(frames []byte) bool {
	ok := true
	for ok && len(frames) > 0 {
		_, _, frames, ok = cutFrame(frames)
	}
	return ok
}

// deliverUnreliable reports whether there are frames of other types.
func (c *Conn) deliverUnreliable(sequence uint32, frames []byte, in *inbox) (others bool) {
	for len(frames) > 0 {
		t, payload, rest, _ := cutFrame(frames)
		frames = rest
		if t != frameUnreliable || c.phase != open {
			others = true
			continue
		}
		kind := wire.Kind(payload[0])
		newest := c.newest.of(kind)
		*newest = max(*newest, sequence)
		in.messages = append(in.messages, Message{Kind: kind, Body: payload[1:], Stale: sequence < *newest})
	}
	return others
}

// receiveFrames handles all but the unreliable frames, and skips unknown ones.
// acked says that the datagram's acknowledgement was taken.
func (c *Conn) receiveFrames(now time.Duration, d Datagram, frames []byte, in *inbox, newest, acked bool) {
	for len(frames) > 0 {
		t, payload, rest, _ := cutFrame(frames)
		frames = rest
		switch t {
		case frameLast, framePart:
			c.receiveSegment(t, payload, in)
		case frameHeld:
			if acked {
				c.outgoing.markHeld(payload)
				acked = false // one bitmap is all the work that a datagram may ask for
			}
		case frameChallenge:
			c.receiveChallenge(le.Uint64(payload))
		case frameResponse:
			if newest {
				c.receiveResponse(d.Addr, le.Uint64(payload))
			}
		case frameClose:
			c.receiveClose(now, payload)
		case frameClosed:
			if c.phase == closing {
				c.parting.deadline = now
			}
		}
	}
	if c.phase == open && c.parting != nil && int16(c.incoming.next-c.parting.end) >= 0 {
		c.acceptClose()
	}
}

func (c *Conn) receiveSegment(t frameType, payload []byte, in *inbox) {
	if c.phase != open {
		return
	}
	c.ackDue = true
	s := piece{number: le.Uint16(payload), kind: wire.Kind(payload[2]), last: t == frameLast, body: payload[segmentHeader:]}
	if !c.incoming.add(s, in) {
		c.abort(wire.CodeProtocol, "a reliable message was too long, or changed its kind")
	}
}
