// Package wire defines Fray's messages and their bytes. docs/wire.md specifies
// them for other languages.
//
// Each message has one list of fields that serves both directions. Decoding
// never panics, checks each length before it allocates, refuses NaN and
// infinities, and skips fields that a later version has appended.
package wire

import (
	"errors"
	"fmt"
)

// The causes of a failure to encode or decode.
var (
	ErrTruncated = errors.New("truncated")
	ErrNotFinite = errors.New("number is not finite")
	ErrRange     = errors.New("value out of range")
	ErrText      = errors.New("text is not UTF-8")
)

// Message is a pointer to one of this package's message types.
type Message interface {
	Kind() Kind
	// fields passes each field, in order, through c. The codec travels by
	// value so that it stays on the stack.
	fields(c codec) codec
}

// Append appends the body of m to buf. On an error it returns buf as it was.
func Append(buf []byte, m Message) ([]byte, error) {
	c := m.fields(codec{buf: buf})
	if c.buf = c.written(); c.err == nil && len(c.buf)-len(buf) > MaxMessage {
		c.err = ErrRange
	}
	if c.err != nil {
		return buf, fmt.Errorf("wire: cannot encode %v: %w", m.Kind(), c.err)
	}
	return c.buf, nil
}

// Decode fills m from a body of its kind. Byte slices in m then point into
// body. After an error m holds nothing of use.
func Decode(body []byte, m Message) error {
	if c := m.fields(codec{buf: body, decoding: true}); c.err != nil {
		return fmt.Errorf("wire: cannot decode %v: %w", m.Kind(), c.err)
	}
	return nil
}

// Reliable reports whether m travels by the reliable lane.
func Reliable(m Message) bool {
	if custom, ok := m.(*Custom); ok {
		return !custom.Unreliable
	}
	switch m.Kind() {
	case KindServerKeepalive, KindRequestSpawn, KindSpawnPlayer, KindFrame, KindSnapshot, KindLeanSnapshot, KindAck:
		return false
	}
	return true
}
