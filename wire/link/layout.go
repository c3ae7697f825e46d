package link

import (
	"encoding/binary"

	"github.com/fray/fray/wire"
)

var le = binary.LittleEndian

// The first byte of a datagram.
const (
	typeHello = iota + 1
	typeCookie
	typeRefusal
	typeWelcome
	typeSealed
)

// A hello is its type, the magic, the version, the client's ephemeral key, a
// cookie and padding. Each answer starts with its type and the start of that
// key, and is shorter than the hello.
const (
	magic          = "FRAY"
	helloVersionAt = 1 + len(magic)
	helloKeyAt     = helloVersionAt + 1
	helloCookieAt  = helloKeyAt + keySize
	helloSize      = 128

	cookieSize   = 4 + 16
	attemptSize  = 8
	answerBodyAt = 1 + attemptSize
	refusalSize  = answerBodyAt + 2
	welcomeSize  = answerBodyAt + keySize + (keySize + tagSize) + (tokenSize + tagSize)
)

// A sealed datagram is a clear header (type, token, sequence number), then
// under the seal a preamble (stamp, echo, acknowledgement) and frames.
const (
	tokenSize    = 8
	sequenceAt   = 1 + tokenSize
	headerSize   = sequenceAt + 4
	preambleSize = 6
	tagSize      = 16
	minSealed    = headerSize + preambleSize + tagSize
	frameSpace   = wire.MaxDatagram - minSealed
)

// MaxUnreliable is the largest body of an unreliable message, in bytes.
const MaxUnreliable = frameSpace - unreliableHeader

// frameType is the first byte of a frame. A uvarint length and a payload follow.
type frameType uint8

const (
	frameUnreliable frameType = iota + 1 // kind, body
	frameLast                            // segment number, kind, a whole body or its end
	framePart                            // segment number, kind, part of a body
	frameHeld                            // bitmap of the segments held beyond the acknowledgement
	frameChallenge                       // random bytes
	frameResponse                        // the same bytes
	frameClose                           // number of the segment after the last, code, text
	frameClosed                          // nothing
)

const (
	unreliableHeader = 4 // at most: a frame's type and length, and the kind
	segmentHeader    = 3
	closeHeader      = 3
	challengeSize    = 8
)

// minPayload is the shortest payload that a frame of this type may have.
func (t frameType) minPayload() int {
	switch t {
	case frameUnreliable:
		return 1
	case frameLast, framePart:
		return segmentHeader
	case frameChallenge, frameResponse:
		return challengeSize
	case frameClose:
		return closeHeader
	default:
		return 0
	}
}

// frameSize is the size of a whole frame with n bytes of payload.
func frameSize(n int) int {
	if n < 0x80 {
		return 2 + n
	}
	return 3 + n
}

func appendFrameHeader(b []byte, t frameType, n int) []byte {
	return binary.AppendUvarint(append(b, byte(t)), uint64(n))
}

// cutFrame splits the first frame off b, which must not be empty.
func cutFrame(b []byte) (t frameType, payload, rest []byte, ok bool) {
	t = frameType(b[0])
	n, width := binary.Uvarint(b[1:])
	if width <= 0 || n > uint64(len(b)-1-width) || int(n) < t.minPayload() {
		return 0, nil, nil, false
	}
	b = b[1+width:]
	return t, b[:n:n], b[n:], true
}

// checkSize makes the checks that come first for every datagram.
func checkSize(data []byte) error {
	switch {
	case len(data) > wire.MaxDatagram:
		return DropOversized
	case len(data) == 0, data[0] == typeSealed && len(data) < minSealed:
		return DropMalformed
	}
	return nil
}
