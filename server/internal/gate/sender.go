package gate

import (
	"fmt"
	"time"

	"github.com/fray/fray/internal/table"
	"github.com/fray/fray/server/internal/meter"
	"github.com/fray/fray/wire/link"
)

// sendBatch is how many datagrams are sent at a time: few enough to stay in the
// processor's cache.
const sendBatch = 64

// Sender gathers the datagrams of any lines into a batch for each transport.
// Whoever owns lines has one.
type Sender struct {
	counts  *meter.Counts
	report  func(error)
	outlets []outlet // by the index of their port
	broken  error
	unsent  bool
}

type outlet struct {
	transport link.Transport
	batch     link.Batch
}

// NewSender returns a sender that counts what it sends, and reports an
// unreliable message that is too long.
func NewSender(counts *meter.Counts, report func(error)) Sender {
	return Sender{counts: counts, report: report}
}

func (s *Sender) batchFor(p *port) *link.Batch {
	s.outlets = table.Reach(s.outlets, p.index)
	out := &s.outlets[p.index]
	out.transport = p.transport
	return &out.batch
}

// Flush seals what a line has to send, with the given unreliable messages. Some
// of it may wait for Finish.
func (s *Sender) Flush(now time.Time, line *Line, unreliable []link.Message) {
	batch := s.batchFor(line.port)
	if err := line.Conn.Flush(now, batch, unreliable...); err != nil {
		s.report(err)
	}
	if batch.Len() >= sendBatch {
		s.send(&s.outlets[line.port.index])
	}
}

// Finish sends all that waits. An error means that a transport is broken.
func (s *Sender) Finish() error {
	for i := range s.outlets {
		s.send(&s.outlets[i])
	}
	err := s.broken
	s.broken = nil
	return err
}

// Overflowed reports whether a transport has refused a datagram since the last call.
func (s *Sender) Overflowed() bool {
	unsent := s.unsent
	s.unsent = false
	return unsent
}

func (s *Sender) send(out *outlet) {
	datagrams := out.batch.Datagrams()
	if len(datagrams) == 0 {
		return
	}
	if err := out.transport.Send(datagrams); err != nil && s.broken == nil {
		s.broken = fmt.Errorf("sending: %w", err)
	}
	for i := range datagrams {
		if datagrams[i].Unsent {
			s.unsent = true
			s.counts.Drop(meter.Unsent)
		} else {
			s.counts.DatagramsOut++
			s.counts.BytesOut += uint64(len(datagrams[i].Data))
		}
	}
	out.batch.Reset()
}
