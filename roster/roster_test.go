package roster_test

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/fray/fray"
	"github.com/fray/fray/roster"
)

func newRoster(t *testing.T, cfg roster.Config) *roster.Roster {
	t.Helper()
	r, err := roster.New(cfg)
	expect(t, err, nil)
	return r
}

func add(t *testing.T, r *roster.Roster, kind fray.Kind, name string) fray.ID {
	t.Helper()
	id, err := r.Add(roster.Character{Kind: kind, Name: name})
	expect(t, err, nil)
	return id
}

// refused checks that c is refused for a reason, and that nothing changed.
func refused(t *testing.T, r *roster.Roster, c roster.Character, reason fray.Reason) {
	t.Helper()
	before := slices.Collect(r.All())
	if _, err := r.Add(c); !errors.Is(err, reason) || !slices.Equal(before, slices.Collect(r.All())) {
		t.Errorf("adding %q gave %v, want %v and no change", c.Name, err, reason)
	}
}

func expect(t *testing.T, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Fatalf("got error %v, want %v", err, want)
	}
}

func same[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestPlayersTakeTheLowestFreeSlot(t *testing.T) {
	r := newRoster(t, roster.Config{})
	a, _, c := add(t, r, fray.Player, "a"), add(t, r, fray.Player, "b"), add(t, r, fray.Player, "c")
	expect(t, errors.Join(r.Remove(a), r.Remove(c)), nil)
	same(t, add(t, r, fray.Player, "d"), fray.ID{Slot: 0, Gen: 2})
	same(t, add(t, r, fray.Player, "e"), fray.ID{Slot: 2, Gen: 2})
	same(t, add(t, r, fray.Player, "f"), fray.ID{Slot: 3, Gen: 1})
}

func TestNPCsAndCorpsesTakeSlotsAboveThePlayers(t *testing.T) {
	r := newRoster(t, roster.Config{})
	npc, corpse := add(t, r, fray.NPC, ""), add(t, r, fray.Corpse, "")
	same(t, r.MaxSlots(), 1000)
	same(t, [2]uint32{npc.Slot, corpse.Slot}, [2]uint32{1000, 1001})
	same(t, r.InSlot(1001), corpse)
	same(t, r.InSlot(999), fray.ID{})
	same(t, r.InSlot(math.MaxUint32), fray.ID{})
}

func TestFullServerRefusesUntilSomeoneLeaves(t *testing.T) {
	r := newRoster(t, roster.Config{MaxSlots: 1, MaxEntities: 1})
	for _, kind := range []fray.Kind{fray.Player, fray.NPC} {
		first := add(t, r, kind, "a")
		refused(t, r, roster.Character{Kind: kind, Name: "b"}, fray.ErrFull)
		expect(t, r.Remove(first), nil)
		same(t, add(t, r, kind, "b").Slot, first.Slot)
	}
}

func TestOldIDNeverTouchesTheNextHolder(t *testing.T) {
	r := newRoster(t, roster.Config{})
	old := add(t, r, fray.Player, "Ann")
	expect(t, errors.Join(r.SetTeam(old, 3), r.SetPlace(old, fray.Place{World: 3}), r.Remove(old)), nil)
	expect(t, r.Remove(old), fray.ErrUnknown)
	bob := add(t, r, fray.Player, "Bob")
	for _, id := range []fray.ID{old, {}, {Slot: 5, Gen: 1}} {
		expect(t, r.Remove(id), fray.ErrUnknown)
		expect(t, r.SetTeam(id, 1), fray.ErrUnknown)
		expect(t, r.SetPlace(id, fray.Place{World: 1}), fray.ErrUnknown)
		_, found := r.Character(id)
		same(t, found, false)
	}
	got, _ := r.Character(bob)
	same(t, got, roster.Character{ID: bob, Name: "Bob"})
}

func TestTeamAndValidPlaceAreKept(t *testing.T) {
	r := newRoster(t, roster.Config{})
	id := add(t, r, fray.Player, "Ann")
	expect(t, errors.Join(r.SetTeam(id, 2), r.SetPlace(id, fray.Place{Heading: -90, Interior: 3})), nil)
	for _, bad := range []fray.Place{{Pos: fray.Vec3{Z: 1e6}}, {Heading: float32(math.NaN())}} {
		expect(t, r.SetPlace(id, bad), fray.ErrBadPlace)
		refused(t, r, roster.Character{Name: "Bob", Place: bad}, fray.ErrBadPlace)
	}
	got, _ := r.Character(id)
	same(t, got, roster.Character{ID: id, Name: "Ann", Team: 2, Place: fray.Place{Heading: 270, Interior: 3}})
}

func TestUnknownKindIsRefused(t *testing.T) {
	refused(t, newRoster(t, roster.Config{}), roster.Character{Kind: 9, Name: "a"}, fray.ErrBadValue)
}

func TestAllGoesBySlotAndSurvivesChanges(t *testing.T) {
	r := newRoster(t, roster.Config{})
	add(t, r, fray.NPC, "n")
	add(t, r, fray.Player, "a")
	b := add(t, r, fray.Player, "b")
	var seen string
	for c := range r.All() {
		if seen += c.Name; c.Name == "a" {
			add(t, r, fray.Player, "c")
			expect(t, r.Remove(b), nil)
		}
	}
	for c := range r.All() {
		seen += c.Name
		break
	}
	same(t, seen, "acna")
}

func TestBadConfigIsRejectedByFieldName(t *testing.T) {
	for field, cfg := range map[string]roster.Config{
		"MaxSlots": {MaxSlots: -1}, "MaxEntities": {MaxEntities: 1<<20 + 1}, "Bounds": {Bounds: fray.Bounds{Min: fray.Vec3{X: 1}}},
	} {
		if _, err := roster.New(cfg); err == nil || !strings.Contains(err.Error(), field) {
			t.Errorf("bad %s gave %v", field, err)
		}
	}
}
