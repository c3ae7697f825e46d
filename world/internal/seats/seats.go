// Package seats keeps who sits where in which vehicle, so that each seat has one
// occupant, nothing rides in a chain, and every seating ends exactly once.
//
// It moves nobody. Its owner keeps the places, and tells it what befalls an
// occupant with [System.Free] and a vehicle with [System.Empty].
package seats

import (
	"cmp"
	"iter"

	"github.com/fray/fray"
	"github.com/fray/fray/carry"
	"github.com/fray/fray/internal/queue"
	"github.com/fray/fray/internal/refuse"
	"github.com/fray/fray/internal/table"
)

// The reasons that this package adds. Package world exports them.
const (
	ErrNoVehicle fray.Reason = "not a vehicle"
	ErrTaken     fray.Reason = "seat taken"
	ErrSeated    fray.Reason = "seated"
	ErrRidden    fray.Reason = "ridden"
	ErrLocked    fray.Reason = "locked"
)

const (
	// Driver is the number of the driver's seat.
	Driver = 1
	// MaxSeats is the most that a vehicle has.
	MaxSeats = 1000

	defaultReach = 3 // metres
)

// Places is how a [System] asks where a character or a vehicle is.
type Places func(fray.ID) fray.Place

// Vehicle is package world's type of that name.
type Vehicle struct {
	Seats                         int
	Speed                         float32
	Activity                      carry.Activity
	DriverFights, PassengersFight bool
	Open                          bool
	Reach                         float32
	Locked                        bool
}

// Seat is package world's type of that name.
type Seat struct {
	Vehicle           fray.ID
	Number            int
	Driving, MayFight bool
}

// Event is the start of a seating or, if Ended is set, its end.
type Event struct {
	Who      fray.ID
	Seat     Seat
	Activity carry.Activity
	Ended    string
}

// System holds all vehicles and their occupants. Drain [System.Events] after each
// call that can change one.
type System struct {
	placeOf   Places
	vehicles  table.Table[vehicle]
	occupants table.Table[occupant]
	events    queue.Queue[Event]
}

type vehicle struct {
	Vehicle
	id    fray.ID
	taken []*occupant // in the order of their seats
}

type occupant struct {
	id       fray.ID
	in       *vehicle
	number   int
	activity carry.Activity // the vehicle's when they got in
}

// New returns a system with no vehicles.
func New(placeOf Places) *System { return &System{placeOf: placeOf} }

// Events drains what has happened, in order.
func (s *System) Events() iter.Seq[Event] { return s.events.Drain() }

// Len returns the number of vehicles and occupants.
func (s *System) Len() int { return s.vehicles.Len() + s.occupants.Len() }

// Define makes id a vehicle, or changes it. Seats that it no longer has are
// freed for the given reason. With no seats it stops being a vehicle.
func (s *System) Define(id fray.ID, v Vehicle, why string) error {
	if v.Seats < 0 || v.Seats > MaxSeats {
		return refuse.Over(fray.ErrBadValue, v.Seats, MaxSeats, "A vehicle has 0 to %d seats, not %d.", MaxSeats, v.Seats)
	}
	if err := cmp.Or(refuse.UnlessAmount("speed", v.Speed), refuse.UnlessAmount("reach", v.Reach)); err != nil {
		return err
	}
	s.freeBeyond(id, v.Seats, why)
	v.Reach = cmp.Or(v.Reach, defaultReach)
	switch known := s.vehicles.Get(id); {
	case v.Seats == 0:
		s.vehicles.Delete(id)
	case known == nil:
		s.vehicles.Add(id, vehicle{Vehicle: v, id: id})
	default:
		known.Vehicle = v
	}
	return nil
}

// Vehicle returns the settings of a vehicle.
func (s *System) Vehicle(id fray.ID) (Vehicle, bool) {
	if v := s.vehicles.Get(id); v != nil {
		return v.Vehicle, true
	}
	return Vehicle{}, false
}

// Status returns a character's seat, or zero if they are on foot.
func (s *System) Status(id fray.ID) Seat {
	if o := s.occupants.Get(id); o != nil {
		return o.in.seat(o.number)
	}
	return Seat{}
}

// Activity returns what a character's seat keeps them busy with, or "".
func (s *System) Activity(id fray.ID) carry.Activity {
	if o := s.occupants.Get(id); o != nil {
		return o.activity
	}
	return ""
}

// Occupants yields who sits in a vehicle, in the order of their seats. The loop
// must seat and free nobody.
func (s *System) Occupants(id fray.ID) iter.Seq[fray.ID] {
	return func(yield func(fray.ID) bool) {
		v := s.vehicles.Get(id)
		for i := 0; v != nil && i < len(v.taken); i++ {
			if !yield(v.taken[i].id) {
				return
			}
		}
	}
}

// Seated yields all who sit in any vehicle, on the same terms as Occupants.
func (s *System) Seated(yield func(fray.ID) bool) {
	for o := range s.occupants.All {
		if !yield(o.id) {
			return
		}
	}
}

// Ridden reports whether anyone sits in id.
func (s *System) Ridden(id fray.ID) bool {
	v := s.vehicles.Get(id)
	return v != nil && len(v.taken) > 0
}

// Driver returns who drives a vehicle, or nobody.
func (s *System) Driver(id fray.ID) fray.ID {
	if v := s.vehicles.Get(id); v != nil && len(v.taken) > 0 && v.seat(v.taken[0].number).Driving {
		return v.taken[0].id
	}
	return fray.ID{}
}

func (v *vehicle) seat(number int) Seat {
	if number == Driver && v.Speed > 0 {
		return Seat{Vehicle: v.id, Number: number, Driving: true, MayFight: v.DriverFights}
	}
	return Seat{Vehicle: v.id, Number: number, MayFight: v.PassengersFight}
}
