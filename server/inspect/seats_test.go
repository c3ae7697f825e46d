package inspect_test

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/fray/fray"
	"github.com/fray/fray/server/inspect"
	"github.com/fray/fray/world"
)

func TestOccupantsAndSpectatorsAreMarked(t *testing.T) {
	s := newSite(t, inspect.Config{})
	w, ann, bob, cat := s.World, s.Spawn("Ann", fray.Vec3{}), s.Spawn("Bob", fray.Vec3{}), s.Join("Cat")
	car, err := w.Objects.Create(world.ObjectOrder{Place: fray.Place{Pos: fray.Vec3{X: 40}}})
	must(t, err)
	must(t, w.Seats.SetVehicle(car, world.Vehicle{Seats: 4, Speed: 30}))
	must(t, w.Seats.Seat(world.SeatOrder{Who: ann.ID(), Vehicle: car}))
	must(t, w.Seats.Seat(world.SeatOrder{Who: bob.ID(), Vehicle: car, Number: 4}))
	must(t, w.Spectators.Follow(cat.ID(), bob.ID()))

	var got []string
	for _, c := range s.frame().Characters {
		got = append(got, fmt.Sprintf("%s %d %q at %v", c.State, c.Seat, c.Follows, c.X))
	}
	if diff := cmp.Diff([]string{`driving 1 "" at 40`, `riding 4 "" at 40`, `spectating 0 "Bob" at 40`}, got); diff != "" {
		t.Error(diff)
	}
}
