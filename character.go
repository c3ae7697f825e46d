package fray

import "github.com/fray/fray/internal/enum"

// Kind says what sort of character an ID names.
type Kind uint8

// The kinds of character.
const (
	Player Kind = iota
	NPC
	Corpse
)

// String names the kind.
func (k Kind) String() string { return enum.Name(k, "player", "npc", "corpse") }

// Team is a side. The host chooses the numbers.
type Team uint16

// NoTeam is the team of everyone at first.
const NoTeam Team = 0

// Allied reports whether members of t and other are teammates. Two without a
// team are not.
func (t Team) Allied(other Team) bool { return t != NoTeam && t == other }

// Skin is an entry in the host's model catalog.
type Skin uint16

// Look is how a character is drawn.
type Look struct {
	Skin    Skin
	Variant uint8 // from 1; in an order, 0 means 1
}

// Life counts a character's spawns, from 1. A message says which life it
// belongs to, so that a late one cannot touch the next.
type Life uint32

// Color is the colour of a chat line, as 0xRRGGBBAA. Zero leaves it to the client.
type Color uint32
