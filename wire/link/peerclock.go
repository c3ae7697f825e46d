package link

// PeerClock returns what the peer's clock read as it sent the newest datagram, if
// called right after a Receive. It counts milliseconds from any origin, and wraps.
// It tells the pace at which messages were sent apart from the network's jitter.
func (c *Conn) PeerClock() uint16 { return stampAt(c.clock.now) + c.trip.peerAhead }
