package carry

import (
	"github.com/fray/fray"
	"github.com/fray/fray/internal/enum"
)

// EventKind says what an [Event] is about.
type EventKind uint8

// The kinds of event. Later versions may add more.
const (
	// EventKnockedOut sets Who.
	EventKnockedOut EventKind = iota + 1
	// EventWoke sets Who and Woke.
	EventWoke
	// EventStarted comes as the grab begins. It sets Carry.
	EventStarted
	// EventPhase comes when a carry passes to its next phase. It sets Carry.
	EventPhase
	// EventEnded lifts all restrictions of a carry. It sets Carry, Ended and
	// Rest, where the host must put the body.
	EventEnded
)

// String names the kind.
func (k EventKind) String() string {
	return enum.Name(k, "none", "knocked out", "woke", "started", "phase", "ended")
}

// Event is something that happened. Its Kind says which fields are set.
type Event struct {
	Kind  EventKind
	Who   fray.ID
	Woke  WakeReason
	Carry Carry
	Ended EndReason
	Rest  fray.Place
}

// WakeReason says why a knock-out ended.
type WakeReason string

// The reasons for a wake.
const (
	WakeTimer     WakeReason = "woke"
	WakeOrdered   WakeReason = "mode"
	WakeDied      WakeReason = "died"
	WakeLeft      WakeReason = "left"
	WakeRespawned WakeReason = "respawned"
)

// EndReason says why a carry ended.
type EndReason string

// The reasons for an end.
const (
	EndPutDown     EndReason = "put down" // by the carrier himself
	EndOrdered     EndReason = "mode"     // the host stopped it, or knocked the carrier out
	EndHit         EndReason = "hit"      // a blow on the carrier
	EndFailed      EndReason = "failed"   // his client could not grab the body
	EndCarrierDied EndReason = "carrier died"
	EndBodyDied    EndReason = "target died"
	EndCarrierLeft EndReason = "carrier left"
	EndBodyLeft    EndReason = "target left"
	EndMoved       EndReason = "moved" // either was teleported, or changed world or interior
	EndRespawned   EndReason = "respawned"
	EndMounted     EndReason = "mounted"
	EndCart        EndReason = "cart"
	EndFlying      EndReason = "flying"
	EndBusy        EndReason = "busy"      // another blocking activity was forced on either
	EndDestroyed   EndReason = "destroyed" // an NPC or corpse was removed
	EndTimeout     EndReason = "timeout"
)

// Phase is how far a carry has come. Zero means that there is none.
type Phase uint8

// The phases.
const (
	PhaseGrab Phase = iota + 1
	PhaseCarry
	PhasePut
)

// String names the phase.
func (p Phase) String() string { return enum.Name(p, "none", "grab", "carry", "put") }

// Carry is one character carrying another.
type Carry struct {
	Carrier, Body fray.ID
	CarrierKind   fray.Kind
	BodyKind      fray.Kind // a dead NPC is a corpse
	Phase         Phase
	Speed         float32 // the carrier's pace, in metres a second
}
