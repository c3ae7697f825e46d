package world_test

import (
	"fmt"
	"log"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/world"
)

func ExampleZones() {
	w, err := world.New(world.Config{})
	if err != nil {
		log.Fatal(err)
	}
	world.On(w, func(e world.ZoneLeave) { fmt.Println(w.Name(e.Who), "is caught after", w.Uptime()) })

	_, err = w.NPCs.Create(world.NPC{Name: "The hermit", Place: fray.Place{Pos: fray.Vec3{X: 60.5}}})
	w.ReportError(err)
	safe, err := w.Zones.Create(world.ZoneOrder{Region: fray.Cylinder(fray.Place{}, 100, 0), Shown: true})
	w.ReportError(err)
	w.ReportError(w.Zones.Change(safe, fray.Cylinder(fray.Place{}, 0, 0), 10*time.Second))
	w.Advance(time.Minute)
	// Output: The hermit is caught after 4s
}

func ExampleObjects_Near() {
	w, err := world.New(world.Config{})
	if err != nil {
		log.Fatal(err)
	}
	for kind, x := range []float32{4, 1, 30} {
		_, err := w.Objects.Create(world.ObjectOrder{Type: fray.ObjectType(kind), Place: fray.Place{Pos: fray.Vec3{X: x}}})
		w.ReportError(err)
	}
	for o := range w.Objects.Near(fray.Place{}, 5) {
		fmt.Println("the blast takes an object of type", o.Type)
		w.ReportError(w.Objects.Destroy(o.ID))
	}
	// Output:
	// the blast takes an object of type 1
	// the blast takes an object of type 0
}
