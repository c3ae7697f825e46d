package fraytest

import (
	"cmp"
	"errors"
	"fmt"
	"time"
)

const (
	headerBytes  = 28 // of IPv4 and UDP, which a link carries with each datagram
	defaultQueue = 64 << 10
)

// Path describes one direction of a connection. The zero value has no limits.
type Path struct {
	// Loss is the chance, from 0 to 1, that a datagram is lost, on top of
	// [Network]'s own.
	Loss float64
	// Bandwidth is in bits a second. Datagrams wait their turn in a queue, and
	// each counts 28 bytes more for its IP and UDP headers.
	Bandwidth int
	// Queue is how many bytes that queue holds. A datagram that does not fit is
	// lost. It needs a Bandwidth. Default 64 KiB.
	Queue int
	// MaxDatagram is the most bytes that a datagram may have, without headers.
	// A longer one is lost.
	MaxDatagram int
}

func (p Path) check(name string) error {
	var err error
	switch {
	case !isChance(p.Loss):
		err = errors.New("its Loss must be from 0 to 1")
	case p.Bandwidth < 0 || p.Queue < 0 || p.MaxDatagram < 0:
		err = errors.New("its Bandwidth, Queue and MaxDatagram must not be negative")
	case p.Queue > 0 && p.Bandwidth == 0:
		err = errors.New("a Queue needs a Bandwidth")
	default:
		return nil
	}
	return fmt.Errorf("the path Network.%s is %+v; %w", name, p, err)
}

// line is one direction of an endpoint's connection: a drop-tail queue that
// empties into an inbox at the path's bandwidth.
type line struct {
	path *Path // the endpoint's, so a change also applies to what is queued
	to   *inbox

	queue  []queued
	filled int // bytes
}

type queued struct {
	parcel
	delay time.Duration // of its flight, once it has left the queue
	// work is its unsent bits times 10^9. A link does Bandwidth of this each nanosecond.
	work int64
}

// idle reports whether a datagram can skip the queue.
func (l *line) idle() bool { return l.path.Bandwidth == 0 && len(l.queue) == 0 }

func (l *line) enqueue(p parcel, delay time.Duration) {
	size := len(p.data) + headerBytes
	if l.path.Bandwidth > 0 && l.filled+size > cmp.Or(l.path.Queue, defaultQueue) {
		return
	}
	l.filled += size
	l.queue = append(l.queue, queued{parcel: p, delay: delay, work: int64(size) * 8 * int64(time.Second)})
}

// transmit sends what the link has room for between two times.
func (l *line) transmit(from, until time.Time) {
	for rate := int64(l.path.Bandwidth); len(l.queue) > 0; l.queue = l.queue[1:] {
		head := &l.queue[0]
		if rate > 0 {
			takes, left := time.Duration(head.work/rate), until.Sub(from)
			if takes > left {
				head.work -= int64(left) * rate
				return
			}
			from = from.Add(takes)
		}
		l.filled -= len(head.data) + headerBytes
		head.due = from.Add(head.delay)
		l.to.put(head.parcel)
	}
}
