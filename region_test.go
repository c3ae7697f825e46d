package fray_test

import (
	"testing"

	"github.com/fray/fray"
)

func TestARegionContainsWhatIsInItOrOnItsSurface(t *testing.T) {
	centre := fray.Place{Pos: fray.Vec3{X: 10, Y: 20, Z: 30}, World: 3}
	turned := func(heading float32) fray.Place { c := centre; c.Heading = heading; return c }
	size := fray.Vec3{X: 2, Y: 8, Z: 4}
	for name, c := range map[string]struct {
		region  fray.Region
		in, out []fray.Vec3
	}{
		"sphere":     {fray.Sphere(centre, 5), []fray.Vec3{{}, {X: 3, Z: -4}}, []fray.Vec3{{X: 4, Z: 4}}},
		"cylinder":   {fray.Cylinder(centre, 5, 4), []fray.Vec3{{X: 3, Y: 4, Z: -2}}, []fray.Vec3{{X: 4, Y: 4}, {Z: 2.1}}},
		"endless":    {fray.Cylinder(centre, 5, 0), []fray.Vec3{{X: 5, Z: 9000}}, []fray.Vec3{{X: 5.1}}},
		"box":        {fray.Box(centre, size), []fray.Vec3{{X: -1, Y: 4, Z: 2}}, []fray.Vec3{{X: 1.1}, {Y: -4.1}, {Z: -2.1}}},
		"west":       {fray.Box(turned(90), size), []fray.Vec3{{X: 4, Y: 1}}, []fray.Vec3{{Y: 1.1}, {X: -4.1}}},
		"north-west": {fray.Box(turned(45), size), []fray.Vec3{{X: -2.5, Y: 2.5}}, []fray.Vec3{{X: 2.5, Y: 2.5}}},
	} {
		for want, offsets := range map[bool][]fray.Vec3{true: c.in, false: c.out} {
			for _, offset := range offsets {
				at := fray.Place{Pos: centre.Pos.Add(offset), World: 3}
				if c.region.Contains(at) != want || c.region.Contains(fray.Place{Pos: at.Pos}) {
					t.Errorf("the %s is wrong about %v", name, offset)
				}
			}
		}
	}
}
