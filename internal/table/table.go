// Package table stores a record per character.
package table

import "github.com/fray/fray"

// Table maps IDs to records. Unlike a map's, its order depends only on the
// calls made. The zero value is empty.
type Table[T any] struct {
	byID map[fray.ID]*row[T]
	rows []*row[T]
}

type row[T any] struct {
	record T
	index  int
}

// Get returns the record of id, or nil.
func (t *Table[T]) Get(id fray.ID) *T {
	if r := t.byID[id]; r != nil {
		return &r.record
	}
	return nil
}

// Add stores a record for an id that has none, and returns its lasting address.
func (t *Table[T]) Add(id fray.ID, record T) *T {
	if t.byID == nil {
		t.byID = map[fray.ID]*row[T]{}
	}
	r := &row[T]{record: record, index: len(t.rows)}
	t.byID[id] = r
	t.rows = append(t.rows, r)
	return &r.record
}

// Delete removes the record of id, if it has one.
func (t *Table[T]) Delete(id fray.ID) {
	r := t.byID[id]
	if r == nil {
		return
	}
	delete(t.byID, id)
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
