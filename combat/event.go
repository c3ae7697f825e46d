package combat

import (
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/internal/enum"
)

// EventKind says what an [Event] is about.
type EventKind uint8

// The kinds of event. Later versions may add more.
const (
	// EventHit is damage that counted, or a blocked blow. It sets Hit.
	EventHit EventKind = iota + 1
	// EventDeath ends a life, after the hits that led to it. It sets Death.
	EventDeath
	// EventDue is a second of damage over time. It sets Blow, which does
	// nothing until the host passes it to Commit.
	EventDue
	// EventRefused is the refusal of a report that had to wait, and so could
	// not be returned to its caller. It sets Report and Err.
	EventRefused
	// EventDowned follows a lethal hit that lays out in place of killing. It sets Downed.
	EventDowned
	// EventReviveStarted sets Revive.
	EventReviveStarted
	// EventReviveEnded comes once for each EventReviveStarted. It sets Revive and Ended.
	EventReviveEnded
	// EventRevived is someone downed getting up. It sets Revive.
	EventRevived
)

// String names the kind.
func (k EventKind) String() string {
	return enum.Name(k, "none", "hit", "death", "due", "refused", "downed", "revive started", "revive ended", "revived")
}

// Event is something that happened. Its Kind says which fields are set.
type Event struct {
	Kind   EventKind
	Hit    Hit
	Death  Death
	Blow   Blow
	Report Report
	Err    error
	Downed Downed
	Revive Revive
	Ended  ReviveReason
}

// Hit is one piece of damage.
type Hit struct {
	Victim   fray.ID
	Attacker fray.ID // nobody, if no other character is responsible
	Weapon   fray.Weapon
	Part     fray.BodyPart
	Type     fray.HitType
	Health   float32 // lost
	Armour   float32 // lost
	Blocked  bool    // nothing was lost
	Lethal   bool    // it took the last of their health: they die, or are downed
	At       time.Time
	// Evidence is zero unless Config.Evidence is set, and for damage that needs no reach.
	Evidence Evidence
}

// Evidence is what a hit was judged by, for a kill cam or a look at a suspect.
type Evidence struct {
	From     fray.Vec3     // where the attacker fired from, or the centre of the area
	To       fray.Vec3     // where the victim was
	Distance float32       // between the two, in metres
	Rewind   time.Duration // how long before the hit the victim was there
}

// Amount is the health and armour lost. It is above 0 unless the hit was blocked.
func (h Hit) Amount() float32 { return h.Health + h.Armour }

// Credit says how a death's killer and weapon were decided.
type Credit uint8

// The ways of deciding.
const (
	ByLastDamage Credit = iota + 1
	ByStealth
	ByVehicle
	ByPose // there was no damage in this life
	ByHost
	ByDowning // they bled out or were finished
)

// String names the way.
func (c Credit) String() string {
	return enum.Name(c, "none", "last damage", "stealth", "vehicle", "pose", "host", "downing")
}

// Death is the end of a life.
type Death struct {
	Victim fray.ID
	// Killer is nobody if no one is responsible, or if he has left or become
	// the victim's teammate.
	Killer  fray.ID
	Weapon  fray.Weapon
	Part    fray.BodyPart
	Credit  Credit
	Last    Hit      // the last damage as it stood; zero if there was none
	Assists []Assist // the others who hurt him, most damage first
	// Finisher is who ended the life of someone downed. It is nobody if they bled
	// out, if no character did it, or if they were not downed.
	Finisher fray.ID
}

// Assist is one attacker's share of the damage in a life.
type Assist struct {
	Attacker fray.ID
	Amount   float32
}
