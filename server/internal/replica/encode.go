package replica

import "github.com/fray/fray/wire"

// message is a message that was encoded once, for any number of viewers.
type message struct {
	body     []byte // valid until the end of the tick
	kind     wire.Kind
	reliable bool
}

// bodies holds the bodies of one tick's messages, end to end.
type bodies struct {
	bytes  []byte
	copies int // about how many viewers are owed one
}

// swollen reports whether a tick has made far more messages than any game needs.
func (b *bodies) swollen() bool { return len(b.bytes) > 2<<20 || b.copies > 1<<20 }

func (b *bodies) reset() {
	const kept = 1 << 20 // a burst's memory is given back
	if b.bytes, b.copies = b.bytes[:0], 0; cap(b.bytes) > kept {
		b.bytes = nil
	}
}

// encode reports false for nil, and for a message that has no bytes.
func (r *Replica) encode(m wire.Message) (message, bool) {
	if m == nil {
		return message{}, false
	}
	start := len(r.bodies.bytes)
	all, err := wire.Append(r.bodies.bytes, m)
	if err != nil {
		r.world.ReportError(err)
		return message{}, false
	}
	r.bodies.bytes = all
	return message{body: all[start:], kind: m.Kind(), reliable: wire.Reliable(m)}, true
}
