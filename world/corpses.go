package world

import (
	"slices"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/roster"
	"github.com/fray/fray/spawn"
)

// corpses keeps players' corpses, oldest first.
type corpses struct {
	w    *World
	list []corpse
}

type corpse struct {
	*entry
	until time.Time // zero while its player still lies dead
}

// leaveFor makes the corpse of a player who has just died, if there is room.
func (cs *corpses) leaveFor(owner *entry) {
	w := cs.w
	if w.cfg.CorpseTime == 0 {
		return
	}
	var evicted *entry
	if len(cs.list) == w.cfg.MaxCorpses {
		if evicted = cs.oldest(func(corpse) bool { return true }); evicted == nil {
			return
		}
	}
	c, _ := w.roster.Character(owner.id)
	e := &entry{phase: spawn.Dead, life: 1, look: owner.look, visible: true, owner: owner.id}
	if w.add(roster.Character{Kind: fray.Corpse, Name: c.Name, Team: c.Team, Place: c.Place}, e) != nil {
		return // Every slot is taken, and an eviction frees one only after its event.
	}
	if evicted != nil {
		w.destroy(evicted)
	}
	cs.list = append(cs.list, corpse{entry: e})
	w.takeInTow(owner, e)
	w.raise(Corpse{Corpse: e.id, Owner: owner.id})
}

// abandon starts the clock on the corpse of a player who respawned or left.
func (cs *corpses) abandon(owner fray.ID) {
	for i := range cs.list {
		if c := &cs.list[i]; c.owner == owner && c.until.IsZero() {
			c.until = cs.w.now.Add(cs.w.cfg.CorpseTime)
		}
	}
}

func (cs *corpses) expire() {
	expired := func(c corpse) bool { return !c.until.IsZero() && !cs.w.now.Before(c.until) }
	for e := cs.oldest(expired); e != nil; e = cs.oldest(expired) {
		cs.w.destroy(e)
	}
}

// oldest returns the oldest corpse that matches and that nobody carries, or nil.
func (cs *corpses) oldest(match func(corpse) bool) *entry {
	for _, c := range cs.list {
		if match(c) && !cs.w.carry.Status(c.id).Carried {
			return c.entry
		}
	}
	return nil
}

func (cs *corpses) forget(e *entry) {
	cs.list = slices.DeleteFunc(cs.list, func(c corpse) bool { return c.entry == e })
}
