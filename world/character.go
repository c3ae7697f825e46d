package world

import (
	"iter"

	"github.com/fray/fray"
	"github.com/fray/fray/carry"
	"github.com/fray/fray/spawn"
)

// Character is a copy of what is known about a player, an NPC or a corpse.
type Character struct {
	ID      fray.ID
	Kind    fray.Kind
	Name    string
	Account string  // a player's, if he logged in
	Owner   fray.ID // whose corpse it is
	Team    fray.Team
	Look    fray.Look
	// Place, in PreSpawn, is where he would spawn: the centre of what he sees.
	Place fray.Place

	Phase   spawn.Phase // an NPC is alive or dead, a corpse dead
	Life    fray.Life
	Leaving bool // he is gone once the handlers of his leaving have run
	Frozen  bool
	Away    bool // a player who has no connection, and may come back

	Health, Armour float32
	Invulnerable   bool
	// Downed is set, beside KnockedOut, while they bleed out. See [Combat.Downed].
	Downed bool
	Seat   Seat

	carry.Status
}

// InWorld reports whether the character has spawned and not left, be he alive
// or dead.
func (c Character) InWorld() bool {
	return !c.Leaving && c.Phase.InWorld()
}

// Alive reports whether the character is in the world and has health left.
func (c Character) Alive() bool { return c.InWorld() && c.Health > 0 }

// Character returns what is known about id.
func (w *World) Character(id fray.ID) (Character, bool) {
	if e := w.entry(id); e != nil {
		return w.describe(e), true
	}
	return Character{}, false
}

// Name returns the name of id, or "" if there is no such character.
func (w *World) Name(id fray.ID) string {
	c, _ := w.roster.Character(id)
	return c.Name
}

// InSlot returns who holds a slot now, or nobody.
func (w *World) InSlot(slot uint32) fray.ID { return w.roster.InSlot(slot) }

// Named returns the player with a name, by default ignoring case, or nobody.
func (w *World) Named(name string) fray.ID { return w.roster.Named(name) }

// Characters yields everyone who is not leaving, in the order of their slots.
// The loop may call anything.
func (w *World) Characters() iter.Seq[Character] {
	return func(yield func(Character) bool) {
		for c := range w.roster.All() {
			if e := w.entries[c.ID.Slot]; !e.leaving && !yield(w.describe(e)) {
				return
			}
		}
	}
}

// Players is Characters for players only, those in PreSpawn included.
func (w *World) Players() iter.Seq[Character] {
	return func(yield func(Character) bool) {
		for e := range w.players {
			if !yield(w.describe(e)) {
				return
			}
		}
	}
}

// players yields the entries of the players who are not leaving.
func (w *World) players(yield func(*entry) bool) {
	for slot := range min(len(w.entries), w.MaxSlots()) {
		if e := w.entries[slot]; e != nil && !e.leaving && !yield(e) {
			return
		}
	}
}

func (w *World) describe(e *entry) Character {
	c, _ := w.roster.Character(e.id)
	vitals, _ := w.combat.Status(e.id)
	return Character{
		ID: e.id, Kind: e.kind, Name: c.Name, Account: e.account, Owner: e.owner,
		Team: c.Team, Look: e.look, Place: c.Place,
		Phase: e.phase, Life: e.life, Leaving: e.leaving, Frozen: e.frozen, Away: e.away,
		Health: vitals.Health, Armour: vitals.Armour, Invulnerable: vitals.Invulnerable, Downed: vitals.Downed,
		Status: w.carry.Status(e.id), Seat: w.seatOf(e),
	}
}

// Pose is the part of a character that can change every tick.
type Pose struct {
	ID    fray.ID
	Kind  fray.Kind
	Dead  bool
	Place fray.Place // for a spectator, the centre of their view
	// Visible is false for a player whom nobody may see: in PreSpawn, or a spectator.
	Visible bool
	// Jumps counts, and wraps, the moves that must not be drawn as a glide:
	// spawns and teleports.
	Jumps  uint8
	Weapon fray.Weapon // in hand; his client's word, and only for show
	Extra  []byte      // the host's own; valid until the world next changes
}

// Poses yields every character's pose in the order of their slots. It is the
// cheap way to read everyone, each tick, for streaming.
func (w *World) Poses() iter.Seq[Pose] {
	return func(yield func(Pose) bool) {
		for _, e := range w.entries {
			if e == nil || e.leaving {
				continue
			}
			if !yield(Pose{
				ID: e.id, Kind: e.kind, Dead: e.phase == spawn.Dead, Place: w.viewpoint(e),
				Visible: e.visible, Jumps: e.jumps, Weapon: e.weapon, Extra: e.extra[:e.extraLen],
			}) {
				return
			}
		}
	}
}
