package server

import (
	"github.com/fray/fray/wire"
	"github.com/fray/fray/wire/link"
)

// encoder turns a message into bytes once, for any number of clients.
type encoder struct {
	buf    []byte
	report func(error)
}

// encode returns m for the link. Its body is valid until the next call.
func (e *encoder) encode(m wire.Message) (link.Message, bool) {
	var err error
	if e.buf, err = wire.Append(e.buf[:0], m); err != nil {
		e.report(err)
		return link.Message{}, false
	}
	return link.Message{Kind: m.Kind(), Body: e.buf, Reliable: wire.Reliable(m)}, true
}

// send sends m to one client.
func (e *encoder) send(to *session, m wire.Message) {
	if encoded, ok := e.encode(m); ok {
		to.send(encoded)
	}
}
