package wire

// Version is the protocol version that this package speaks.
const Version = 1

// Size limits, in bytes.
const (
	// MaxDatagram is the largest datagram that either side sends or accepts.
	MaxDatagram = 1200
	// MaxMessage is the largest body of a reliable message.
	MaxMessage = 64 << 10
)

// Kind says which message a body holds.
type Kind uint8

// KindSet is a set of kinds. The zero value is empty.
type KindSet struct{ bits [4]uint64 }

// Add puts k in the set.
func (s *KindSet) Add(k Kind) { s.bits[k/64] |= 1 << (k % 64) }

// Has reports whether k is in the set.
func (s *KindSet) Has(k Kind) bool { return s.bits[k/64]&(1<<(k%64)) != 0 }
