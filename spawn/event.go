package spawn

import (
	"github.com/fray/fray"
	"github.com/fray/fray/internal/enum"
)

// EventKind says what an [Event] is about.
type EventKind uint8

// The kinds of event. Later versions may add more.
const (
	// EventGranted starts a life: put the player at Grant.Place. A respawn's
	// grant must reach his client; a first one is the answer to Request.
	EventGranted EventKind = iota + 1
	// EventSpawned is the first living frame after Grant.
	EventSpawned
	// EventTimedOut says that the player overstayed PreSpawn or a grant: drop him.
	EventTimedOut
	// EventWarped is a teleport or a correction: put the player at Place, and
	// send it to his client with Warp.
	EventWarped
	// EventPaced is a new speed limit: send Pace to his client.
	EventPaced
)

// String names the kind.
func (k EventKind) String() string {
	return enum.Name(k, "none", "granted", "spawned", "timed out", "warped", "paced")
}

// Event is something that happened to a player. Its Kind says which of the
// fields after Player are set.
type Event struct {
	Kind   EventKind
	Player fray.ID
	Grant  Grant
	Place  fray.Place
	Warp   Warp
	Pace   Pace
}
