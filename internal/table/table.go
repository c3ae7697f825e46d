// Package table stores a record per character.
package table

import "github.com/fray/fray"

// Table maps IDs to records. Unlike a map's, its order depends only on the
// calls made. The zero value is empty.
type Table[T any] struct {
	byID map[fray.ID]*row[T]
	rows []*row[T]
	// bySlot spares nearly every lookup the map, whose memory is cold at each
	// tick. It holds the newest row of each slot, modulo its length.
	bySlot []*row[T]
}

type row[T any] struct {
	id     fray.ID
	record T
	index  int
}

// Get returns the record of id, or nil.
func (t *Table[T]) Get(id fray.ID) *T {
	if len(t.rows) == 0 {
		return nil
	}
	r := *t.cached(id)
	if r == nil || r.id != id {
		if r = t.byID[id]; r == nil {
			return nil
		}
	}
	return &r.record
}

func (t *Table[T]) cached(id fray.ID) **row[T] { return &t.bySlot[id.Slot&uint32(len(t.bySlot)-1)] }

// Add stores a record for an id that has none, and returns its lasting address.
func (t *Table[T]) Add(id fray.ID, record T) *T {
	if t.byID == nil {
		t.byID = map[fray.ID]*row[T]{}
	}
	r := &row[T]{id: id, record: record, index: len(t.rows)}
	t.byID[id] = r
	t.rows = append(t.rows, r)
	if len(t.bySlot) < 2*len(t.rows) {
		t.bySlot = make([]*row[T], max(16, 2*len(t.bySlot)))
		for _, r := range t.rows {
			*t.cached(r.id) = r
		}
	}
	*t.cached(id) = r
	return &r.record
}

// Delete removes the record of id, if it has one.
func (t *Table[T]) Delete(id fray.ID) {
	r := t.byID[id]
	if r == nil {
		return
	}
	delete(t.byID, id)
	if *t.cached(id) == r {
		*t.cached(id) = nil
	}
	end := len(t.rows) - 1
	last := t.rows[end]
	last.index, t.rows[r.index] = r.index, last
	t.rows[end] = nil
	t.rows = t.rows[:end]
}

// Len returns the number of records.
func (t *Table[T]) Len() int { return len(t.rows) }

// All yields every record. The loop may delete the record that it is on.
func (t *Table[T]) All(yield func(*T) bool) {
	for i := 0; i < len(t.rows); {
		r := t.rows[i]
		if !yield(&r.record) {
			return
		}
		if i < len(t.rows) && t.rows[i] == r {
			i++
		}
	}
}
