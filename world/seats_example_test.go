package world_test

import (
	"fmt"
	"log"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/world"
)

func ExampleSeats() {
	w, err := world.New(world.Config{})
	if err != nil {
		log.Fatal(err)
	}
	world.On(w, func(e world.SeatEnd) {
		rider, _ := w.Character(e.Who)
		fmt.Printf("%s is on foot at %v (%s)\n", rider.Name, rider.Place.Pos, e.Reason)
	})

	cart, err := w.Objects.Create(world.ObjectOrder{})
	w.ReportError(err)
	w.ReportError(w.Seats.SetVehicle(cart, world.Vehicle{Seats: 2, Speed: 10}))
	for _, name := range []string{"The carter", "The pilgrim"} {
		id, err := w.NPCs.Create(world.NPC{Name: name})
		w.ReportError(err)
		w.ReportError(w.Seats.Seat(world.SeatOrder{Who: id, Vehicle: cart}))
	}
	w.ReportError(w.NPCs.Walk(w.Seats.Occupants(cart)[0], fray.Vec3{Y: 50}, 0))
	w.Advance(6 * time.Second)
	w.ReportError(w.Seats.Wreck(cart, fray.ID{}, fray.NoWeapon))
	w.Advance(0)
	// Output:
	// The carter is on foot at (0, 50, 0) (wrecked)
	// The pilgrim is on foot at (0, 50, 0) (wrecked)
}
