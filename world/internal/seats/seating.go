package seats

import (
	"cmp"
	"slices"

	"github.com/fray/fray"
	"github.com/fray/fray/internal/refuse"
)

// reachSlack allows for the network, in metres.
const reachSlack = 1

// Order is package world's SeatOrder.
type Order struct {
	Who, Vehicle fray.ID
	Number       int
}

// Check returns the seat that an order would give, or says why it gives none.
func (s *System) Check(o Order) (Seat, error) {
	v := s.vehicles.Get(o.Vehicle)
	switch {
	case v == nil:
		return Seat{}, errNoVehicle()
	case o.Who == o.Vehicle:
		return Seat{}, refuse.Because(fray.ErrSelf, "Nothing can ride itself.")
	case s.occupants.Get(o.Vehicle) != nil:
		return Seat{}, refuse.Because(ErrSeated, "That is riding something itself.")
	case s.Ridden(o.Who):
		return Seat{}, refuse.Because(ErrRidden, "They are being ridden.")
	case o.Number < 0 || o.Number > v.Seats:
		return Seat{}, refuse.Over(fray.ErrBadValue, o.Number, v.Seats, "The seats are numbered 1 to %d, not %d.", v.Seats, o.Number)
	}
	if now := s.Status(o.Who); now.Vehicle == o.Vehicle && (o.Number == 0 || o.Number == now.Number) {
		return Seat{}, refuse.Because(ErrSeated, "They are seated there already.")
	}
	number := cmp.Or(o.Number, v.firstFree())
	if number > v.Seats {
		return Seat{}, refuse.Because(ErrTaken, "Every seat is taken.")
	}
	if _, taken := v.find(number); taken {
		return Seat{}, refuse.Because(ErrTaken, "That seat is taken.")
	}
	return v.seat(number), nil
}

// CheckAsk is Check for a player's own wish, which also needs an open vehicle
// within reach.
func (s *System) CheckAsk(o Order) (Seat, error) {
	v := s.vehicles.Get(o.Vehicle)
	switch {
	case v == nil:
		return Seat{}, errNoVehicle()
	case !v.Open:
		return Seat{}, refuse.Because(ErrLocked, "You cannot get in.")
	}
	from, to := s.placeOf(o.Who), s.placeOf(o.Vehicle)
	if !from.Meets(to) {
		return Seat{}, refuse.Because(fray.ErrElsewhere, "That is in another interior or world.")
	}
	if d, most := from.Pos.Dist(to.Pos), v.Reach+reachSlack; d > most {
		return Seat{}, refuse.Over(fray.ErrTooFar, d, most, "That is too far away (%.1f m; %v m at most).", d, most)
	}
	if err := s.CheckGetOut(o.Who); err != nil {
		return Seat{}, err
	}
	return s.Check(o)
}

// CheckGetOut refuses a player's wish to leave their seat, if the vehicle is locked.
func (s *System) CheckGetOut(id fray.ID) error {
	if o := s.occupants.Get(id); o != nil && o.in.Locked {
		return refuse.Because(ErrLocked, "You cannot leave your seat now.")
	}
	return nil
}

// Take gives someone on foot the seat that Check has just returned.
func (s *System) Take(who fray.ID, seat Seat) {
	v := s.vehicles.Get(seat.Vehicle)
	o := s.occupants.Add(who, occupant{id: who, in: v, number: seat.Number, activity: v.Activity})
	i, _ := v.find(seat.Number)
	v.taken = slices.Insert(v.taken, i, o)
	s.events.Push(Event{Who: who, Seat: seat, Activity: o.activity})
}

// Free is the one way out of a seat. It does nothing for someone on foot.
func (s *System) Free(id fray.ID, why string) {
	o := s.occupants.Get(id)
	if o == nil {
		return
	}
	i, _ := o.in.find(o.number)
	o.in.taken = slices.Delete(o.in.taken, i, i+1)
	s.occupants.Delete(id)
	s.events.Push(Event{Who: id, Seat: o.in.seat(o.number), Activity: o.activity, Ended: why})
}

// Empty frees every seat of a vehicle, in their order.
func (s *System) Empty(id fray.ID, why string) { s.freeBeyond(id, 0, why) }

// Forget frees the seat that id has and those that it offers, and drops all that
// is kept about it.
func (s *System) Forget(id fray.ID, why string) {
	s.Free(id, why)
	s.Empty(id, why)
	s.vehicles.Delete(id)
}

func (s *System) freeBeyond(id fray.ID, number int, why string) {
	if v := s.vehicles.Get(id); v != nil {
		for i, _ := v.find(number + 1); i < len(v.taken); {
			s.Free(v.taken[i].id, why)
		}
	}
}

func (v *vehicle) find(number int) (index int, taken bool) {
	return slices.BinarySearchFunc(v.taken, number, func(o *occupant, number int) int { return cmp.Compare(o.number, number) })
}

func (v *vehicle) firstFree() int {
	for i, o := range v.taken {
		if o.number != i+1 {
			return i + 1
		}
	}
	return len(v.taken) + 1
}

func errNoVehicle() error { return refuse.Because(ErrNoVehicle, "That is no vehicle.") }
