package world

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/fray/fray"
	"github.com/fray/fray/internal/refuse"
	"github.com/fray/fray/internal/table"
)

// Limits on state.
const (
	maxKeys  = 64
	maxKey   = 64  // bytes
	maxValue = 512 // bytes
)

// carryKey is the world's own key, on itself and on every character.
const carryKey = "carry"

// State holds what clients are told about the world at large: its baseline, and
// a small map of strings for the world, for each character and for each object.
type State struct {
	w        *World
	global   map[string]string
	private  table.Table[secrets]
	baseline Baseline
}

// Baseline is the time of day and the weather. It changes only when it is set.
type Baseline struct {
	TimeOfDay time.Duration // since midnight, under 24 hours
	Weather   uint8         // the host gives the numbers their meaning
}

// Baseline returns the baseline.
func (s *State) Baseline() Baseline { return s.baseline }

// SetBaseline tells everyone, and all who join later, the time and the weather.
func (s *State) SetBaseline(b Baseline) error {
	if b.TimeOfDay < 0 || b.TimeOfDay >= 24*time.Hour {
		return refuse.Because(fray.ErrBadValue, "%v is no time of day.", b.TimeOfDay)
	}
	if err := s.w.checkRoom(); err != nil || b == s.baseline {
		return err
	}
	s.baseline = b
	s.w.post(Effect{Audience: ToEveryone, Notice: b})
	return nil
}

// Get returns a value of a character or an object. A key that is not set has the value "".
func (s *State) Get(of fray.ID, key string) string { return s.read(of)[key] }

// All yields the keys and values of a character or an object, sorted by key.
func (s *State) All(of fray.ID) iter.Seq2[string, string] {
	// Small enough to be inlined, so that the caller's loop allocates nothing.
	return func(yield func(string, string) bool) { sorted(s.read(of))(yield) }
}

// Set sets a value of a character or an object, for them and those who see them.
// An empty value removes the key. A key that [State.SetFor] has made private stays so.
//
// Each has up to 64 keys. A key is 1 to 64 bytes of UTF-8 and a value up to 512.
// The key "carry" is the server's.
func (s *State) Set(of fray.ID, key, value string) error {
	err := cmp.Or(s.w.targetAny(of), checkState(s.read(of), key, value))
	if err == nil {
		s.store(of, key, value)
	}
	return err
}

// GetGlobal is Get for the world's own state.
func (s *State) GetGlobal(key string) string { return s.global[key] }

// AllGlobal is All for the world's own state.
func (s *State) AllGlobal() iter.Seq2[string, string] { return sorted(s.global) }

// SetGlobal is Set for the world's own state, which every player gets.
func (s *State) SetGlobal(key, value string) error {
	err := cmp.Or(s.w.checkRoom(), checkState(s.global, key, value))
	if err == nil {
		s.store(fray.ID{}, key, value)
	}
	return err
}

func (s *State) read(of fray.ID) map[string]string {
	if state := s.of(of); state != nil {
		return *state
	}
	return nil
}

// of returns where the state of a character or an object is kept, or nil.
func (s *State) of(id fray.ID) *map[string]string {
	if e := s.w.entry(id); e != nil {
		return &e.state
	}
	if object := s.w.objects.Get(id); object != nil {
		return &object.State
	}
	return nil
}

func sorted(state map[string]string) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		if len(state) == 0 {
			return // most have none, and sorting allocates
		}
		for _, key := range slices.Sorted(maps.Keys(state)) {
			if value, ok := state[key]; ok && !yield(key, value) {
				return
			}
		}
	}
}

func checkState(state map[string]string, key, value string) error {
	keys := len(state)
	if state[carryKey] != "" {
		keys--
	}
	switch {
	case key == carryKey:
		return refuse.Because(ErrReserved, "The state key %q is the server's.", key)
	case !utf8.ValidString(key) || !utf8.ValidString(value):
		return refuse.Because(ErrBadText, "A state key and its value must be valid UTF-8.")
	case key == "" || len(key) > maxKey:
		return refuse.Over(ErrBadText, len(key), maxKey, "A state key has 1 to %d bytes, not %d.", maxKey, len(key))
	case len(value) > maxValue:
		return refuse.Over(ErrBadText, len(value), maxValue, "A state value has up to %d bytes, not %d.", maxValue, len(value))
	case keys == maxKeys && value != "" && state[key] == "":
		return refuse.Over(fray.ErrFull, keys+1, maxKeys, "There is no room for more than %d state keys.", maxKeys)
	}
	return nil
}

// store sets a value of a character or an object, or of the world for nobody.
func (s *State) store(of fray.ID, key, value string) {
	if state := s.holding(of); (*state)[key] != value {
		putState(state, key, value)
		s.publish(StateNotice{Of: of, Key: key, Value: value})
	}
}

// holding is [State.of] for a holder that is known to exist, with nobody for the world.
func (s *State) holding(of fray.ID) *map[string]string {
	if of.IsZero() {
		return &s.global
	}
	return s.of(of)
}

func (s *State) publish(n StateNotice) {
	switch to := s.Group(n.Of, n.Key); {
	case to != Everyone():
		s.w.tellGroup(s.w.members(to), n)
	case n.Of.IsZero():
		s.w.post(Effect{Audience: ToEveryone, Notice: n})
	default:
		s.w.post(Effect{Audience: ToSubjectAndViewers, Subject: n.Of, Notice: n})
	}
}

func putState(state *map[string]string, key, value string) {
	switch {
	case value == "":
		delete(*state, key)
	case *state == nil:
		*state = map[string]string{key: value}
	default:
		(*state)[key] = value
	}
}
