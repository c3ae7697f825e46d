package check

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/fraytest"
	"github.com/fray/fray/world"
)

// Objects compares a client's objects with those of a world that has been still for
// a moment. The client looks from eye, and has room for all within radius.
func Objects(w *world.World, c *fraytest.Client, eye fray.Place, radius float32) error {
	for seen := range c.Objects() {
		o, ok := w.Objects.Get(seen.ID)
		switch {
		case !ok || !o.Place.Meets(eye) || o.Place.Pos.Dist(eye.Pos) > 1.1*radius || hides(w, c.ID(), o.ID):
			return fmt.Errorf("the client sees %+v, which is not there", seen)
		case seen.Type != o.Type || seen.Reach != o.Reach || seen.Pickup != o.Pickup || !SamePlace(seen.Place, o.Place):
			return fmt.Errorf("the client sees %+v, want %+v", seen, o)
		}
		if got, want := c.State(o.ID), StateFor(w, c.ID(), o.ID); !maps.Equal(got, want) {
			return fmt.Errorf("the state of %v is %v, want %v", o.ID, got, want)
		}
	}
	for o := range w.Objects.All() {
		near := o.Place.Meets(eye) && o.Place.Pos.Dist(eye.Pos) < radius && !hides(w, c.ID(), o.ID)
		if _, seen := c.Object(o.ID); near && !seen {
			return fmt.Errorf("the client does not see %+v", o)
		}
	}
	return nil
}

// Zones compares the zones of a client that looks from eye with those of a world.
func Zones(w *world.World, c *fraytest.Client, eye fray.Place) error {
	got := slices.Collect(c.Zones())
	want := slices.DeleteFunc(slices.Collect(w.Zones.All()), func(z world.Zone) bool { return !z.Shown || !z.Region.Centre.Meets(eye) })
	if len(got) != len(want) {
		return fmt.Errorf("the client has the zones %+v, want %+v", got, want)
	}
	for i, z := range want {
		seen := got[i]
		if seen.ID != z.ID || seen.Type != z.Type || !sameRegion(seen.Target, z.Target) || (seen.Left-z.Left).Abs() > time.Second {
			return fmt.Errorf("the client has the zone %+v, want %+v", seen, z)
		}
	}
	return nil
}

func sameRegion(a, b fray.Region) bool {
	return a.Shape == b.Shape && a.Radius == b.Radius && a.Size == b.Size && SamePlace(a.Centre, b.Centre)
}
