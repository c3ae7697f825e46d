// Package queue is the first-in, first-out queue behind events and effects.
package queue

import (
	"iter"

	"github.com/fray/fray"
	"github.com/fray/fray/internal/refuse"
)

// Limit is the length at which a queue's owner refuses new work. Work that is
// under way may still add to it, so nothing is ever lost.
const Limit = 1 << 16

// Queue is a ring that grows as needed. The zero value is empty.
type Queue[T any] struct {
	ring       []T // its length is a power of two
	head, size int
}

// Len returns the number of items.
func (q *Queue[T]) Len() int { return q.size }

// Push adds v at the end.
func (q *Queue[T]) Push(v T) { *q.Extend() = v }

// Extend adds a zero item at the end and returns it to be filled in.
func (q *Queue[T]) Extend() *T {
	if q.size == len(q.ring) {
		q.grow()
	}
	q.size++
	return &q.ring[(q.head+q.size-1)&(len(q.ring)-1)]
}

func (q *Queue[T]) grow() {
	ring := make([]T, max(16, 2*len(q.ring)))
	n := copy(ring, q.ring[q.head:])
	copy(ring[n:], q.ring[:q.head])
	q.ring, q.head = ring, 0
}

// First returns the first item. The queue must not be empty.
func (q *Queue[T]) First() T { return q.ring[q.head] }

// Pop removes and returns the first item. The queue must not be empty.
func (q *Queue[T]) Pop() T {
	v := q.ring[q.head]
	q.dropFirst()
	return v
}

func (q *Queue[T]) dropFirst() {
	var zero T
	q.ring[q.head] = zero
	q.head = (q.head + 1) & (len(q.ring) - 1)
	q.size--
}

// Drain removes and yields items until none is left, those that the loop adds
// included. Breaking off leaves the rest queued. It returns a literal, which is
// inlined, so the caller's loop allocates nothing.
func (q *Queue[T]) Drain() iter.Seq[T] {
	return func(yield func(T) bool) {
		for q.size > 0 {
			v := q.ring[q.head] // Pop would copy it twice more, and events are large
			if q.dropFirst(); !yield(v) {
				return
			}
		}
	}
}

// CheckRoom refuses if the queue has reached its limit.
func (q *Queue[T]) CheckRoom() error {
	if q.size < Limit {
		return nil
	}
	return backlog(q.size)
}

func backlog(size int) error {
	return refuse.Over(fray.ErrBacklog, size, Limit, "The server has %d events or effects that it has not drained.", size)
}
