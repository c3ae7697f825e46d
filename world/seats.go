package world

import (
	"cmp"
	"slices"

	"github.com/fray/fray"
	"github.com/fray/fray/carry"
	"github.com/fray/fray/internal/refuse"
	"github.com/fray/fray/world/internal/seats"
)

// The reasons for refusing a seat, or what a seat rules out.
const (
	ErrNoVehicle fray.Reason = seats.ErrNoVehicle
	ErrSeatTaken fray.Reason = seats.ErrTaken
	ErrSeated    fray.Reason = seats.ErrSeated // only someone on foot can do that
	ErrRidden    fray.Reason = seats.ErrRidden // someone sits on that NPC
	ErrLocked    fray.Reason = seats.ErrLocked // the vehicle lets nobody in, or out, by asking
	// ErrUnsupported is for a player whose client cannot play a seat, spectate, or follow a move.
	ErrUnsupported fray.Reason = "client cannot do that"
)

// DriverSeat is the number of the driver's seat. The passengers' follow it.
const DriverSeat = seats.Driver

// Seats holds the orders about vehicles and who rides them. [Character] says
// where someone sits.
type Seats struct {
	w         *World
	approvers callbacks[func(SeatStart) bool]
}

// Vehicle is what makes an object or an NPC something to ride.
type Vehicle struct {
	// Seats is how many it holds, up to 1,000.
	Seats int
	// Speed is the fastest that its driver may move it, in metres a second. With 0
	// it has no driver, and only the host moves it.
	Speed float32
	// Activity is the blocking activity of those who get in. Default [carry.Riding].
	Activity carry.Activity
	// DriverFights and PassengersFight let them attack from their seats.
	DriverFights, PassengersFight bool
	// Open lets players get in by asking, from within Reach (default 3 m).
	Open  bool
	Reach float32
	// Locked keeps players from leaving their seats by asking.
	Locked bool
}

// Seat is where someone sits. The zero value is on foot.
type Seat struct {
	Vehicle fray.ID
	Number  int // from [DriverSeat]
	// Driving and MayFight follow from the number and the vehicle's settings.
	Driving, MayFight bool
}

// Taken reports whether s is a seat, and not the zero value.
func (s Seat) Taken() bool { return s.Number > 0 }

// SeatOrder puts a character in a seat.
type SeatOrder struct {
	Who, Vehicle fray.ID
	Number       int // 0: the first that is free
}

// SeatStart is raised when a character has taken a seat.
type SeatStart struct {
	Who fray.ID
	Seat
}

// SeatEnd is raised once for each SeatStart. Whoever sat there is on foot, where
// the vehicle was, unless what ended it has put them elsewhere.
type SeatEnd struct {
	Who fray.ID
	Seat
	Reason SeatReason
}

// SeatReason says why a seat was freed.
type SeatReason string

// The reasons for freeing a seat.
const (
	SeatGotOut     SeatReason = "got out" // the player asked to
	SeatOrdered    SeatReason = "mode"
	SeatSwitched   SeatReason = "switched" // for another seat
	SeatDied       SeatReason = "died"
	SeatLeft       SeatReason = "left"
	SeatBusy       SeatReason = "busy"        // another blocking activity was forced on the occupant
	SeatWrecked    SeatReason = "wrecked"     // by [Seats.Wreck], or the mount's death
	SeatDestroyed  SeatReason = "destroyed"   // the vehicle, or an NPC in it, was removed
	SeatMoved      SeatReason = "moved"       // either was teleported, or changed world or interior
	SeatRespawned  SeatReason = "respawned"   // either was, or the occupant was recalled
	SeatKnockedOut SeatReason = "knocked out" // either was, or was downed
)

func (SeatStart) event() {}
func (SeatEnd) event()   {}
func (SeatEnd) notice()  {}

// SetVehicle makes an object or an NPC a vehicle, or changes its settings at once.
// Seats that it no longer has are freed, and with none it is no vehicle.
func (s *Seats) SetVehicle(id fray.ID, v Vehicle) error {
	w := s.w
	v.Activity = cmp.Or(v.Activity, carry.Riding)
	if err := w.checkMount(id); err != nil {
		return err
	}
	if !w.carry.Blocks(v.Activity) {
		return refuse.Because(fray.ErrBadValue, "A seat needs a blocking activity, which %.64q is not.", v.Activity)
	}
	if err := w.seats.Define(id, seats.Vehicle(v), string(SeatOrdered)); err != nil {
		return err
	}
	w.settleSeats(fray.ID{})
	for who := range w.seats.Occupants(id) {
		e := w.entry(who)
		if w.seatOf(e).Driving != e.driving {
			w.reseat(e) // its client must start, or stop, from where the vehicle is
		} else {
			w.restrain(e)
		}
	}
	w.settle()
	return nil
}

// Vehicle returns a vehicle's settings, with the defaults filled in.
func (s *Seats) Vehicle(id fray.ID) (Vehicle, bool) {
	v, ok := s.w.seats.Vehicle(id)
	return Vehicle(v), ok
}

// Occupants lists who sits in a vehicle, in the order of their seats.
func (s *Seats) Occupants(vehicle fray.ID) []fray.ID {
	return slices.Collect(s.w.seats.Occupants(vehicle))
}

// Seat puts a living player or NPC in a seat, from wherever they are. It ends
// their carry, or takes them from another seat. Someone who is knocked out or in
// another blocking activity is refused.
func (s *Seats) Seat(o SeatOrder) error {
	seat, err := s.w.checkSeat(o, s.w.seats.Check)
	if err == nil {
		s.w.takeSeat(s.w.entry(o.Who), seat)
		s.w.settle()
	}
	return err
}

// Unseat leaves a character on foot where their vehicle is. For someone on foot
// it succeeds.
func (s *Seats) Unseat(id fray.ID) error {
	e, err := s.w.target(id)
	if err == nil {
		s.w.unseat(e, SeatOrdered)
		s.w.settle()
	}
	return err
}

// Wreck is the end of a vehicle at someone's hands. Its occupants are thrown out,
// and any who dies within Config.Combat.VehicleLifetime is the author's kill. The
// author may be nobody, and the weapon [fray.NoWeapon].
//
// It hurts nobody, and leaves the object or NPC in the world, as no vehicle.
func (s *Seats) Wreck(vehicle, author fray.ID, weapon fray.Weapon) error {
	w := s.w
	if err := w.checkMount(vehicle); err != nil {
		return err
	}
	if _, ok := w.seats.Vehicle(vehicle); !ok {
		return refuse.Because(ErrNoVehicle, "That is no vehicle.")
	}
	if _, known := w.combat.Weapon(weapon); !known && weapon != fray.NoWeapon {
		return refuse.Because(fray.ErrBadValue, "There is no weapon %d.", weapon)
	}
	if !author.IsZero() {
		if _, err := w.fighter(author); err != nil {
			return err
		}
	}
	w.creditWreck(vehicle, author, weapon)
	w.forgetSeats(vehicle, SeatWrecked)
	w.settle()
	return nil
}
