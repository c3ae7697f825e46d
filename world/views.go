package world

import (
	"cmp"
	"iter"
	"slices"

	"github.com/fray/fray"
	"github.com/fray/fray/internal/refuse"
)

// Hidden is the weight of a character that a player must not see at all.
const Hidden float32 = 0

// Views holds the orders about what each player sees.
type Views struct{ w *World }

// WeightNotice says that a character's weight in the subject's view has changed.
// It is for the network layer, and not for the client.
type WeightNotice struct {
	Of     fray.ID
	Weight float32
}

func (WeightNotice) notice() {}

type weight struct {
	of    fray.ID
	value float32
}

// SetWeight says how much a character or an object matters to one player, until
// either is gone. Everyone's weight is 1 at first.
//
// Where not all fit in the player's view or connection, a character counts as if
// its distance were divided by its weight, and with a weight above 1 it ranks
// with the living players. No weight brings it in from beyond the view's radius.
//
// With [Hidden] it leaves the view in this tick, and the player's client is told
// nothing of its place, its state or its shots, so no cheat can show them. Only
// whoever carries the player, is carried by them or is their vehicle is seen all the same.
func (v *Views) SetWeight(player, of fray.ID, value float32) error {
	w := v.w
	e, err := w.targetOf(fray.Player, player)
	if err = cmp.Or(err, w.targetAny(of), refuse.UnlessAmount("weight", value)); err != nil {
		return err
	}
	if player == of {
		return refuse.Because(fray.ErrSelf, "A player is not in their own view.")
	}
	if value == v.Weight(player, of) {
		return nil
	}
	// One weight for each slot is the bound: a new holder's replaces the last one's.
	switch i, found := e.findWeight(of); {
	case value == 1:
		e.weights = slices.Delete(e.weights, i, i+1)
	case found:
		e.weights[i] = weight{of, value}
	default:
		e.weights = slices.Insert(e.weights, i, weight{of, value})
	}
	w.tell(e, WeightNotice{Of: of, Weight: value})
	if value == Hidden {
		w.Spectators.hidden(e, of)
	}
	return nil
}

// Weight returns how much a character matters to a player.
func (v *Views) Weight(player, of fray.ID) float32 {
	if e := v.w.entry(player); e != nil {
		if i, found := e.findWeight(of); found && e.weights[i].of == of {
			return e.weights[i].value
		}
	}
	return 1
}

// Weights yields the characters and objects whose weight for a player is not 1, in
// the order of their slots. The loop must not change that player's weights.
func (v *Views) Weights(player fray.ID) iter.Seq2[fray.ID, float32] {
	return func(yield func(fray.ID, float32) bool) {
		e := v.w.entry(player)
		if e == nil {
			return
		}
		for _, weight := range e.weights {
			if (v.w.entry(weight.of) != nil || v.w.objects.Get(weight.of) != nil) && !yield(weight.of, weight.value) {
				return
			}
		}
	}
}

func (e *entry) findWeight(of fray.ID) (index int, found bool) {
	return slices.BinarySearchFunc(e.weights, of.Slot, func(w weight, slot uint32) int { return cmp.Compare(w.of.Slot, slot) })
}
