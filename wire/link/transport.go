package link

import (
	"net/netip"

	"github.com/fray/fray/wire"
)

// Datagram is one packet and the address of the far end.
type Datagram struct {
	Addr netip.AddrPort
	Data []byte
	// Kinds lists the messages sealed in an outgoing datagram. It is never
	// sent: it lets a transport trace them, or lose one on purpose.
	Kinds wire.KindSet
	// Local is the address of this end, on a transport that has several: the
	// one that a received datagram came to, or an outgoing one is to leave
	// from. A listener and its connections answer from the address that was
	// dialled, so whoever copies a datagram must keep it. The zero value
	// leaves the choice to the transport.
	Local netip.Addr
	// Unsent is set by [Transport.Send] on a datagram that it had to drop, as
	// when a socket's buffer is full. Without it a datagram may still be lost.
	Unsent bool
}

// answer returns a datagram that goes back the way that d came.
func (d Datagram) answer(data []byte) Datagram {
	return Datagram{Addr: d.Addr, Local: d.Local, Data: data}
}

// Transport moves datagrams. It may lose, repeat or reorder them. One
// goroutine at a time calls its methods, and neither method blocks. Whoever
// opened a transport closes it.
type Transport interface {
	// Receive returns some of the datagrams that have arrived, and none when
	// there are no more. The caller may overwrite them, and they are valid
	// until the next Receive. One that is too long comes back longer than
	// [wire.MaxDatagram], so that it can be counted. An error means that the
	// transport is broken for good.
	Receive() ([]Datagram, error)
	// Send sends what it can of the batch and keeps none of it. A datagram
	// that cannot be sent is dropped, and may be marked [Datagram.Unsent] for
	// the caller to count. An error means that the transport is broken for good.
	Send(batch []Datagram) error
}
