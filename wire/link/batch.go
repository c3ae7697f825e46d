package link

import "github.com/fray/fray/wire"

// chunkSize is how much memory a batch takes at a time.
const chunkSize = 16 << 10

// Batch collects outgoing datagrams, from any number of connections, in
// buffers that it reuses. The zero value is empty and ready.
type Batch struct {
	datagrams []Datagram
	chunks    [][]byte
	used      int    // chunks that hold datagrams
	free      []byte // the rest of the last used chunk
}

// Datagrams returns the datagrams in the order in which they were added. They
// are valid until [Batch.Reset].
func (b *Batch) Datagrams() []Datagram { return b.datagrams }

// Len returns the number of datagrams.
func (b *Batch) Len() int { return len(b.datagrams) }

// Reset empties the batch and keeps its memory.
func (b *Batch) Reset() {
	b.datagrams, b.used, b.free = b.datagrams[:0], 0, nil
}

// buffer returns empty space for the next datagram.
func (b *Batch) buffer() []byte {
	if len(b.free) < wire.MaxDatagram {
		if b.used == len(b.chunks) {
			b.chunks = append(b.chunks, make([]byte, chunkSize))
		}
		b.free = b.chunks[b.used]
		b.used++
	}
	return b.free[:0:wire.MaxDatagram]
}

// add keeps d, whose data was appended to the latest buffer.
func (b *Batch) add(d Datagram) {
	n := len(d.Data)
	d.Data, b.free = d.Data[:n:n], b.free[n:]
	b.datagrams = append(b.datagrams, d)
}
