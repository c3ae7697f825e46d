package roster

import "github.com/fray/fray"

// seat is one slot. A free seat keeps its last ID, for the generation.
type seat struct {
	Character
	key   string
	taken bool
}

// seats is a range of slots that grows as it is used.
type seats struct {
	first        uint32
	limit, taken int
	list         []seat
	lowest       int // no seat below this one is free
}

func (r *seats) at(slot uint32) *seat {
	if i := slot - r.first; i < uint32(len(r.list)) && r.list[i].taken {
		return &r.list[i]
	}
	return nil
}

// take puts c in the lowest free seat. There must be one.
func (r *seats) take(c Character) *seat {
	for r.lowest < len(r.list) && r.list[r.lowest].taken {
		r.lowest++
	}
	if r.lowest == len(r.list) {
		r.list = append(r.list, seat{})
	}
	s := &r.list[r.lowest]
	// A generation that wraps skips 0, which in slot 0 would be nobody.
	c.ID = fray.ID{Slot: r.first + uint32(r.lowest), Gen: max(s.ID.Gen+1, 1)}
	*s = seat{Character: c, taken: true}
	r.taken++
	return s
}

func (r *seats) free(s *seat) {
	r.lowest = min(r.lowest, int(s.ID.Slot-r.first))
	r.taken--
	*s = seat{Character: Character{ID: s.ID}}
}

func (r *seats) each(yield func(Character) bool) bool {
	for i := 0; i < len(r.list); i++ { //nolint:intrange // the loop may grow the list
		if r.list[i].taken && !yield(r.list[i].Character) {
			return false
		}
	}
	return true
}
