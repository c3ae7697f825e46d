package link

import "github.com/fray/fray/internal/cache"

// Prefetch makes the Receive of each datagram in a batch cheaper, by asking the
// processor for their connections' memory all at once. It is optional, and
// changes nothing.
func (l *Listener) Prefetch(batch []Datagram) {
	conns := make([]*Conn, 0, 64) // more would evict each other
	for i := range batch[:min(len(batch), cap(conns))] {
		if data := batch[i].Data; len(data) > headerSize {
			if c := l.conns[le.Uint64(data[1:])]; c != nil {
				cache.Fetch(c)
				conns = append(conns, c)
			}
		}
	}
	for _, c := range conns {
		c.PrefetchReceive()
	}
}

// PrefetchReceive asks the processor for the memory that [Conn.ReceiveInto] will
// need. It is optional, and changes nothing.
func (c *Conn) PrefetchReceive() {
	cache.FetchOpaque(c.opener)
	cache.FetchSlice(c.outgoing.segments.all)
}

// PrefetchFlush is PrefetchReceive for [Conn.Flush].
func (c *Conn) PrefetchFlush() {
	cache.FetchOpaque(c.sealer)
	cache.FetchSlice(c.outgoing.segments.all)
	cache.FetchSlice(c.outgoing.frames.all)
}

// prefetchAfter readies the flushes that follow that of a connection, if they
// come in the order of the indexes: the next but one, and what the next points to.
func (l *Listener) prefetchAfter(index int) {
	if index+2 < len(l.byIndex) {
		cache.Fetch(l.byIndex[index+2])
	}
	if index+1 < len(l.byIndex) && l.byIndex[index+1] != nil {
		l.byIndex[index+1].PrefetchFlush()
	}
}
