// Package roster keeps who exists: players, NPCs and corpses, with their
// slots, names, teams and places.
//
// Players take the slots from 0, lowest free first. NPCs and corpses take those
// from Config.MaxSlots up. Once a character is removed, every call refuses its ID.
package roster

import (
	"iter"

	"github.com/fray/fray"
	"github.com/fray/fray/internal/refuse"
	"github.com/fray/fray/internal/setting"
)

// Config holds a roster's settings. The zero value works.
type Config struct {
	// MaxSlots is the number of players. Default 1,000; at most 1,048,576.
	MaxSlots int
	// MaxEntities is the number of NPCs and corpses. Default 10,000; at most 1,048,576.
	MaxEntities int
	// Bounds holds every place.
	Bounds fray.Bounds
	// NameRule judges players' names. Default [DefaultNameRule].
	NameRule NameRule
}

// Character is a copy of one entry.
type Character struct {
	ID    fray.ID
	Kind  fray.Kind
	Name  string
	Team  fray.Team
	Place fray.Place
}

// Roster is the table of characters. It is not safe for concurrent use.
type Roster struct {
	cfg               Config
	players, entities seats
	byKey             map[string]fray.ID
}

// New returns an empty roster, or an error that names a bad field of cfg.
func New(cfg Config) (*Roster, error) {
	const most = 1 << 20
	if err := setting.First("roster",
		setting.FillUpTo("MaxSlots", &cfg.MaxSlots, 1000, most),
		setting.FillUpTo("MaxEntities", &cfg.MaxEntities, 10_000, most),
		setting.Bounds(cfg.Bounds),
	); err != nil {
		return nil, err
	}
	if cfg.NameRule == nil {
		cfg.NameRule = DefaultNameRule
	}
	return &Roster{
		cfg:      cfg,
		players:  seats{limit: cfg.MaxSlots},
		entities: seats{limit: cfg.MaxEntities, first: uint32(cfg.MaxSlots)},
		byKey:    map[string]fray.ID{},
	}, nil
}

// MaxSlots returns the number of players' slots.
func (r *Roster) MaxSlots() int { return r.cfg.MaxSlots }

// MaxEntities returns the number of slots for NPCs and corpses.
func (r *Roster) MaxEntities() int { return r.cfg.MaxEntities }

// Add enters c under a new ID, which it returns; c.ID is ignored. A player's
// name must pass the name rule and be free. The names of others are kept as
// given, less control characters, up to 64 characters.
func (r *Roster) Add(c Character) (fray.ID, error) {
	var err error
	if c.Place, err = r.cfg.Bounds.Check(c.Place); err != nil {
		return fray.ID{}, err
	}
	switch c.Kind {
	case fray.Player:
		return r.addPlayer(c)
	case fray.NPC, fray.Corpse:
		return r.addEntity(c)
	}
	return fray.ID{}, refuse.Because(fray.ErrBadValue, "There is no kind of character %v.", c.Kind)
}

func (r *Roster) addPlayer(c Character) (fray.ID, error) {
	if n := r.players.limit; r.players.taken == n {
		return fray.ID{}, refuse.Over(fray.ErrFull, n+1, n, "The server is full (%d players).", n)
	}
	name, err := r.judgeName(c.Name)
	if err != nil {
		return fray.ID{}, err
	}
	c.Name = name.Text
	s := r.players.take(c)
	if s.key = name.Key; s.key != "" {
		r.byKey[s.key] = s.ID
	}
	return s.ID, nil
}

func (r *Roster) addEntity(c Character) (id fray.ID, err error) {
	if n := r.entities.limit; r.entities.taken == n {
		return fray.ID{}, refuse.Over(fray.ErrFull, n+1, n, "There is no room for more than %d NPCs and corpses.", n)
	}
	if c.Name, err = entityName(c.Name); err != nil {
		return fray.ID{}, err
	}
	return r.entities.take(c).ID, nil
}

// Remove frees the slot and the name of id.
func (r *Roster) Remove(id fray.ID) error {
	s := r.find(id)
	if s == nil {
		return refuse.Unknown(id)
	}
	delete(r.byKey, s.key)
	r.rangeOf(id.Slot).free(s)
	return nil
}

// Character returns the entry of id.
func (r *Roster) Character(id fray.ID) (Character, bool) {
	if s := r.find(id); s != nil {
		return s.Character, true
	}
	return Character{}, false
}

// InSlot returns who holds a slot now, or nobody.
func (r *Roster) InSlot(slot uint32) fray.ID {
	if s := r.rangeOf(slot).at(slot); s != nil {
		return s.ID
	}
	return fray.ID{}
}

// Named returns the player whose name the name rule holds to be the same as
// name, or nobody.
func (r *Roster) Named(name string) fray.ID {
	judged, err := r.cfg.NameRule(name)
	if err != nil {
		return fray.ID{}
	}
	return r.byKey[judged.Key]
}

// All yields every character in the order of their slots, so players come
// first. The loop may add and remove characters.
func (r *Roster) All() iter.Seq[Character] {
	return func(yield func(Character) bool) {
		_ = r.players.each(yield) && r.entities.each(yield)
	}
}

// SetTeam puts id on a team.
func (r *Roster) SetTeam(id fray.ID, team fray.Team) error {
	s := r.find(id)
	if s == nil {
		return refuse.Unknown(id)
	}
	s.Team = team
	return nil
}

// SetPlace moves id to a valid place.
func (r *Roster) SetPlace(id fray.ID, place fray.Place) error {
	s := r.find(id)
	if s == nil {
		return refuse.Unknown(id)
	}
	place, err := r.cfg.Bounds.Check(place)
	if err == nil {
		s.Place = place
	}
	return err
}

func (r *Roster) rangeOf(slot uint32) *seats {
	if slot < r.entities.first {
		return &r.players
	}
	return &r.entities
}

func (r *Roster) find(id fray.ID) *seat {
	if s := r.rangeOf(id.Slot).at(id.Slot); s != nil && s.ID == id {
		return s
	}
	return nil
}
