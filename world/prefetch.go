package world

import (
	"github.com/fray/fray"
	"github.com/fray/fray/internal/cache"
)

// Prefetch makes the next [Input.Move] of each of some players cheaper. It is
// optional and changes nothing. A few dozen players at a time are best.
func (in *Input) Prefetch(players []fray.ID) {
	// A frame reads one record in each rule package, and would wait for the memory
	// of each in turn. In a loop this short, the processor waits for several at once.
	w := in.w
	for _, id := range players {
		if int(id.Slot) < len(w.entries) {
			cache.Fetch(w.entries[id.Slot])
		}
	}
	for _, id := range players {
		w.combat.Status(id)
	}
	for _, id := range players {
		w.spawn.Status(id)
	}
	for _, id := range players {
		w.carry.Status(id)
	}
	for _, id := range players {
		w.roster.Character(id)
	}
}
