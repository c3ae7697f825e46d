package luaapi

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/fray/fray"
	"github.com/fray/fray/carry"
	"github.com/fray/fray/spawn"
	"github.com/fray/fray/world"
)

// traces is what a script has left in the world, and must take back when it ends.
type traces struct {
	timers       map[int]func() // each one's cancel
	lastTimer    int
	commands     []func() // each one's remove
	actors       map[fray.ID]bool
	state        map[fray.ID]map[string]change // nobody's is the world's
	homes        map[fray.ID]bool
	vitals       map[fray.ID]vitals    // for all their spawns
	respawns     map[fray.ID]fray.Life // the death for which he was given a point
	armed        map[fray.ID]fray.Life // the life that a first spawn will start; it is not taken back
	ungrabbable  map[fray.ID]bool
	downable     map[fray.ID]bool // those for whom it was set, either way
	madeObjects  map[fray.ID]bool
	objectInSlot map[uint32]fray.ID // of those made, or given state
	madeZones    map[fray.ZoneID]bool
	stays        map[stay]bool // that it has heard of; they are not taken back
	overridden   bool
	grabsToReset bool

	vehicles   map[fray.ID]world.Vehicle // as each was before
	chatScopes map[fray.ID]chatScope
	// Each is nil until the script has added that hook.
	removeSpectateRule, removeChatRoute func()
}

type vitals struct{ health, armour float32 }

// change is a state key's value before the script set it, and after.
type change struct{ before, after stateValue }

type stateValue struct {
	text string
	to   world.Group
}

func newTraces() traces {
	return traces{
		timers: map[int]func(){}, actors: map[fray.ID]bool{}, state: map[fray.ID]map[string]change{},
		homes: map[fray.ID]bool{}, respawns: map[fray.ID]fray.Life{}, armed: map[fray.ID]fray.Life{},
		ungrabbable: map[fray.ID]bool{}, downable: map[fray.ID]bool{}, vitals: map[fray.ID]vitals{},
		vehicles: map[fray.ID]world.Vehicle{}, chatScopes: map[fray.ID]chatScope{},
		madeObjects: map[fray.ID]bool{}, objectInSlot: map[uint32]fray.ID{}, madeZones: map[fray.ZoneID]bool{}, stays: map[stay]bool{},
	}
}

func (t *traces) forgetTraces(id fray.ID) {
	delete(t.actors, id)
	delete(t.state, id)
	delete(t.homes, id)
	delete(t.vitals, id)
	delete(t.respawns, id)
	delete(t.armed, id)
	delete(t.ungrabbable, id)
	delete(t.downable, id)
	delete(t.vehicles, id)
	delete(t.chatScopes, id)
}

// mark puts id in a set if the order succeeded, and passes its error on.
func mark(set map[fray.ID]bool, id fray.ID, err error) error {
	if err == nil {
		set[id] = true
	}
	return err
}

// getState and putState take nobody for the world.
func (s *script) getState(of fray.ID, key string) string {
	if of.IsZero() {
		return s.w.State.GetGlobal(key)
	}
	return s.w.State.Get(of, key)
}

// putState keeps the key's group if to is nil.
func (s *script) putState(to *world.Group, of fray.ID, key, value string) error {
	switch {
	case to == nil && of.IsZero():
		return s.w.State.SetGlobal(key, value)
	case to == nil:
		return s.w.State.Set(of, key, value)
	case of.IsZero():
		return s.w.State.SetGlobalFor(*to, key, value)
	}
	return s.w.State.SetFor(*to, of, key, value)
}

func (s *script) stateValue(of fray.ID, key string) stateValue {
	return stateValue{s.getState(of, key), s.w.State.Group(of, key)}
}

func (s *script) setState(of fray.ID, key, value string) error {
	return s.setStateFor(nil, of, key, value)
}

func (s *script) setStateFor(to *world.Group, of fray.ID, key, value string) error {
	before := s.stateValue(of, key)
	if err := s.putState(to, of, key, value); err != nil {
		return err
	}
	if s.state[of] == nil {
		s.state[of] = map[string]change{}
	}
	if last, ok := s.state[of][key]; ok && last.after == before {
		before = last.before
	}
	after := s.stateValue(of, key)
	if s.state[of][key] = (change{before, after}); before == after {
		delete(s.state[of], key)
	}
	return nil
}

// undo takes back the traces, in an order that is the same on every run.
func (s *script) undo() {
	w := s.w
	check := func(err error) {
		if err != nil && !errors.Is(err, world.ErrLeaving) && !errors.Is(err, world.ErrTaken) && !errors.Is(err, fray.ErrUnknown) {
			w.ReportError(fmt.Errorf("luaapi: unloading %s: %w", s.m.cfg.File, err))
		}
	}
	for _, cancel := range s.timers {
		cancel()
	}
	for _, remove := range s.commands {
		remove()
	}
	for _, id := range slices.Sorted(maps.Keys(s.madeZones)) {
		check(w.Zones.Destroy(id))
	}
	for _, id := range bySlot(s.madeObjects) {
		check(w.Objects.Destroy(id))
	}
	for _, id := range bySlot(s.actors) {
		check(w.NPCs.Destroy(id))
	}
	for _, id := range bySlot(s.vehicles) {
		check(w.Seats.SetVehicle(id, s.vehicles[id]))
	}
	for _, remove := range []func(){s.removeSpectateRule, s.removeChatRoute} {
		if remove != nil {
			remove()
		}
	}
	for _, id := range bySlot(s.state) {
		s.undoState(id, check)
	}
	for _, id := range bySlot(s.ungrabbable) {
		check(w.Carries.SetGrabbable(id, true))
	}
	for _, id := range bySlot(s.downable) {
		check(w.Combat.SetDownable(id, s.isPlayer(id)))
	}
	for _, id := range bySlot(s.homes) {
		check(w.Spawns.SetHome(id, nil))
	}
	for _, id := range bySlot(s.vitals) {
		check(w.Spawns.SetRespawnVitals(id, 0, 0))
	}
	for _, id := range bySlot(s.respawns) {
		if c, _ := w.Character(id); c.Phase == spawn.Dead && c.Life == s.respawns[id] {
			check(w.Spawns.SetRespawnPoint(id, nil))
		}
	}
	if s.overridden {
		check(w.Spawns.SetOverride(nil))
	}
	if s.grabsToReset {
		check(w.Carries.SetGrabRules(carry.GrabRules{}))
	}
}

// undoState spares a key that the host has set since. Removals go first, to
// make room for what comes back.
func (s *script) undoState(of fray.ID, check func(error)) {
	changes := s.state[of]
	for _, key := range slices.SortedFunc(maps.Keys(changes), func(a, b string) int {
		return cmp.Or(cmp.Compare(changes[a].before.text, changes[b].before.text), cmp.Compare(a, b))
	}) {
		if s.stateValue(of, key) != changes[key].after {
			continue
		}
		before := changes[key].before
		to := &before.to
		if before.to == changes[key].after.to {
			to = nil // so that a private key stays so, even if it was empty
		}
		err := s.putState(to, of, key, before.text)
		if errors.Is(err, fray.ErrUnknown) { // those whom it was for are gone
			err = s.putState(&world.Group{}, of, key, before.text)
		}
		check(err)
	}
}

func bySlot[V any](set map[fray.ID]V) []fray.ID {
	return slices.SortedFunc(maps.Keys(set), func(a, b fray.ID) int {
		return cmp.Or(cmp.Compare(a.Slot, b.Slot), cmp.Compare(a.Gen, b.Gen))
	})
}
