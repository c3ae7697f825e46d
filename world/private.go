package world

import (
	"cmp"
	"slices"
	"strings"

	"github.com/fray/fray"
	"github.com/fray/fray/internal/refuse"
)

// secrets lists the private keys of one character or object, or of the world.
type secrets struct {
	of   fray.ID
	keys []secret // sorted
}

type secret struct {
	key string
	to  Group
}

// SetFor is [State.Set] for a key that only a group gets: [Only], [OnTeam] or
// [TeamOf]. A player who joins the group gets the key then, and one who leaves it
// loses it. With [Everyone] the key is public again.
//
// The key keeps its group through Set, even with an empty value, until SetFor
// changes it or removes the key. Up to 64 keys of one holder have a group.
func (s *State) SetFor(to Group, of fray.ID, key, value string) error {
	err := cmp.Or(s.w.targetAny(of), checkState(s.read(of), key, value), s.checkGroup(to, of, key, value))
	if err == nil {
		s.storeFor(to, of, key, value)
	}
	return err
}

// SetGlobalFor is SetFor for the world's own state.
func (s *State) SetGlobalFor(to Group, key, value string) error {
	err := cmp.Or(s.w.checkRoom(), checkState(s.global, key, value), s.checkGroup(to, fray.ID{}, key, value))
	if err == nil {
		s.storeFor(to, fray.ID{}, key, value)
	}
	return err
}

// Group returns who gets a key of a character or an object or, for nobody, of the world.
func (s *State) Group(of fray.ID, key string) Group {
	if kept := s.private.Get(of); kept != nil {
		if i, found := kept.find(key); found {
			return kept.keys[i].to
		}
	}
	return Everyone()
}

// Shows reports whether a player is in the [State.Group] of a key.
func (s *State) Shows(player, of fray.ID, key string) bool {
	e := s.w.entry(player)
	return e != nil && s.w.includes(s.Group(of, key), e)
}

func (s *State) checkGroup(to Group, of fray.ID, key, value string) error {
	if to.sort == groupInWorld || to.sort == groupNear {
		return refuse.Because(fray.ErrBadValue, "State cannot be kept to a place; a key of something that is there reaches only those who see it.")
	}
	if kept := s.private.Get(of); kept != nil && len(kept.keys) == maxKeys && value != "" && to != Everyone() && s.Group(of, key) == Everyone() {
		return refuse.Over(fray.ErrFull, maxKeys+1, maxKeys, "There is no room for more than %d private state keys.", maxKeys)
	}
	return s.w.checkGroup(to)
}

func (s *State) storeFor(to Group, of fray.ID, key, value string) {
	w, was := s.w, s.Group(of, key)
	switch {
	case value == "":
		s.store(of, key, "")
		s.setGroup(Everyone(), of, key)
	case to == was:
		s.store(of, key, value)
	default:
		if (*s.holding(of))[key] != "" {
			losers := w.playersWho(func(e *entry) bool { return w.includes(was, e) && !w.includes(to, e) })
			w.tellGroup(losers, StateNotice{Of: of, Key: key})
		}
		s.setGroup(to, of, key)
		putState(s.holding(of), key, value)
		s.publish(StateNotice{Of: of, Key: key, Value: value})
	}
}

func (s *State) setGroup(to Group, of fray.ID, key string) {
	kept := s.private.Get(of)
	if kept == nil {
		kept = s.private.Add(of, secrets{of: of})
	}
	i, found := kept.find(key)
	if found {
		kept.keys = slices.Delete(kept.keys, i, i+1)
	}
	if to != Everyone() {
		kept.keys = slices.Insert(kept.keys, i, secret{key, to})
	}
	if len(kept.keys) == 0 {
		s.private.Delete(of)
	}
}

func (k *secrets) find(key string) (index int, found bool) {
	return slices.BinarySearchFunc(k.keys, key, func(s secret, key string) int { return strings.Compare(s.key, key) })
}

// changeTeam follows e's move from another team: they gain and lose the keys of
// those teams, and so do their members the keys that are for e's team.
func (s *State) changeTeam(e *entry, from, to fray.Team) {
	if from == to {
		return
	}
	w := s.w
	var theirs, lost, gained []Notice
	for kept := range s.private.All {
		for _, secret := range kept.keys {
			gone := StateNotice{Of: kept.of, Key: secret.key}
			here := StateNotice{Of: kept.of, Key: secret.key, Value: (*s.holding(kept.of))[secret.key]}
			switch team := w.teamIn(secret.to); {
			case here == gone:
			case secret.to == TeamOf(e.id):
				lost, gained = append(lost, gone), append(gained, here)
			case team.Allied(from):
				theirs = append(theirs, gone)
			case team.Allied(to):
				theirs = append(theirs, here)
			}
		}
	}
	if len(lost) > 0 {
		mates := func(team fray.Team) []*entry {
			return w.playersWho(func(other *entry) bool { return other != e && team.Allied(w.teamOf(other.id)) })
		}
		w.tellGroup(mates(from), lost...)
		w.tellGroup(mates(to), gained...)
	}
	w.tellGroup(w.members(Only(e.id)), theirs...)
}

// forget is for a character whose slot is about to be freed.
func (s *State) forget(e *entry) {
	s.private.Delete(e.id)
	s.changeTeam(e, s.w.teamOf(e.id), fray.NoTeam)
}
