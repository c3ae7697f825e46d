// Package meter counts what passes through one part of a server.
package meter

import (
	"errors"

	"github.com/fray/fray/wire"
)

// The reasons, beyond the link's, for which a datagram or a message is dropped.
const (
	Unsent     = "unsent" // the transport could not take it, as when a socket's buffer is full
	Unknown    = "unknown message"
	Malformed  = "malformed message"
	Unexpected = "unexpected message" // a server's, or out of turn
	Stale      = "stale message"
)

// Traffic counts datagrams and their bytes.
type Traffic struct {
	DatagramsIn, BytesIn   uint64
	DatagramsOut, BytesOut uint64
}

// Counts belongs to one goroutine. The zero value is empty.
type Counts struct {
	Traffic
	Drops, Disconnects map[string]uint64 // by reason
}

// Drop counts a datagram or a message that was discarded.
func (c *Counts) Drop(reason string) { add(&c.Drops, reason, 1) }

// Disconnect counts a connection that ended with err.
func (c *Counts) Disconnect(err error) {
	if gone, ok := errors.AsType[*wire.Disconnect](err); ok {
		add(&c.Disconnects, gone.Code.Error(), 1)
	}
}

// MoveTo adds the counts to total, and starts them again from zero.
func (c *Counts) MoveTo(total *Counts) {
	total.DatagramsIn += c.DatagramsIn
	total.BytesIn += c.BytesIn
	total.DatagramsOut += c.DatagramsOut
	total.BytesOut += c.BytesOut
	c.Traffic = Traffic{}
	move(&total.Drops, c.Drops)
	move(&total.Disconnects, c.Disconnects)
}

func move(to *map[string]uint64, from map[string]uint64) {
	for reason, n := range from {
		add(to, reason, n)
	}
	clear(from)
}

func add(counts *map[string]uint64, reason string, n uint64) {
	if *counts == nil {
		*counts = map[string]uint64{}
	}
	(*counts)[reason] += n
}
