package link

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/fray/fray/wire"
)

// piece is a received segment.
type piece struct {
	body   []byte
	number uint16
	kind   wire.Kind
	last   bool
}

// reassembler is the receiving end of the reliable lane. It copies only what
// comes early or in parts.
type reassembler struct {
	next      uint16 // the segment that is awaited
	kind      wire.Kind
	split     bool    // a message of that kind has begun
	held      []piece // early segments, in order
	heldBytes int
	partial   []byte
}

// add takes a segment and delivers the messages that it completes. It reports
// false if the peer broke the protocol.
func (r *reassembler) add(p piece, to *inbox) bool {
	if p.number != r.next {
		r.hold(p)
		return true
	}
	ok, used := r.consume(p, to), 0
	for ; ok && used < len(r.held) && r.held[used].number == r.next; used++ {
		r.heldBytes -= len(r.held[used].body)
		ok = r.consume(r.held[used], to)
	}
	if used > 0 {
		if r.held = slices.Delete(r.held, 0, used); len(r.held) == 0 {
			r.held = nil
		}
	}
	return ok
}

// hold keeps an early segment, unless it is a repeat or beyond the window.
func (r *reassembler) hold(p piece) {
	ahead := p.number - r.next
	if ahead >= windowSegments || r.heldBytes+len(p.body) > windowBytes {
		return
	}
	at, found := slices.BinarySearchFunc(r.held, ahead, func(h piece, ahead uint16) int {
		return cmp.Compare(h.number-r.next, ahead)
	})
	if !found {
		p.body = bytes.Clone(p.body)
		r.held = slices.Insert(r.held, at, p)
		r.heldBytes += len(p.body)
	}
}

func (r *reassembler) consume(p piece, to *inbox) bool {
	r.next++
	if r.split || !p.last {
		if r.split && p.kind != r.kind || len(r.partial)+len(p.body) > wire.MaxMessage {
			return false
		}
		r.partial, r.kind, r.split = append(r.partial, p.body...), p.kind, !p.last
		if r.split {
			return true
		}
		p.body, r.partial = r.partial, nil
	}
	to.messages = append(to.messages, Message{Kind: p.kind, Body: p.body, Reliable: true})
	return true
}

// memory returns about how many bytes the reassembler keeps.
func (r *reassembler) memory() int {
	const pieceSize = 32
	return cap(r.partial) + r.heldBytes + cap(r.held)*pieceSize
}

// bitmapSize is the length of the bitmap of held segments, whose bit i stands
// for segment next+1+i. It is 0 when none is held.
func (r *reassembler) bitmapSize() int {
	if len(r.held) == 0 {
		return 0
	}
	return int(r.held[len(r.held)-1].number-r.next-1)/8 + 1
}

func (r *reassembler) appendBitmap(b []byte) []byte {
	start := len(b)
	for range r.bitmapSize() {
		b = append(b, 0)
	}
	for _, p := range r.held {
		bit := int(p.number - r.next - 1)
		b[start+bit/8] |= 1 << (bit % 8)
	}
	return b
}
