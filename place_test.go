package fray_test

import (
	"errors"
	"math"
	"testing"

	"github.com/fray/fray"
)

func TestHeadingZeroFacesNorthAndTurnsCounterClockwise(t *testing.T) {
	for heading, way := range map[float32]fray.Vec3{0: {Y: 2}, 90: {X: -2}, 180: {Y: -2}, 270: {X: 2}} {
		from := fray.Place{Pos: fray.Vec3{X: 5, Y: 6, Z: 7}, Heading: heading}
		if got := from.Ahead(2); got != from.Pos.Add(way) {
			t.Errorf("2 m ahead at %v is %v", heading, got)
		}
		if got := way.Heading(); got != heading {
			t.Errorf("%v has heading %v, want %v", way, got, heading)
		}
	}
}

func TestHeadingIsKeptInOneTurn(t *testing.T) {
	negativeZero := float32(math.Copysign(0, -1))
	for in, want := range map[float32]float32{negativeZero: 0, 12.5: 12.5, 360: 0, -90: 270, 725: 5, -720: 0, -1e-10: 0, math.MaxFloat32: 0} {
		if got := fray.NormalHeading(in); math.Float32bits(got) != math.Float32bits(want) {
			t.Errorf("NormalHeading(%v) = %v, want %v", in, got, want)
		}
	}
}

func TestCharactersMeetOnlyInOneInteriorAndWorld(t *testing.T) {
	here := fray.Place{Interior: 1, World: 2}
	far := fray.Place{Pos: fray.Vec3{X: 900}, Interior: 1, World: 2}
	if !here.Meets(far) || here.Meets(fray.Place{Interior: 1}) || here.Meets(fray.Place{World: 2}) {
		t.Error("interior and world alone decide who meets")
	}
}

func TestPlaceMustBeFiniteAndWithinBounds(t *testing.T) {
	nan, inf := float32(math.NaN()), float32(math.Inf(1))
	box := fray.Bounds{Min: fray.Vec3{X: -1, Y: -2, Z: -3}, Max: fray.Vec3{X: 1, Y: 2, Z: 3}}
	bad := []fray.Place{{Heading: nan}, {Heading: -inf}}
	for _, pos := range []fray.Vec3{{X: nan}, {Y: nan}, {Z: nan}, {X: inf}, {X: 1.1}, {X: -1.1}, {Y: 2.1}, {Y: -2.1}, {Z: 3.1}, {Z: -3.1}} {
		bad = append(bad, fray.Place{Pos: pos})
	}
	for _, place := range bad {
		if _, err := box.Check(place); !errors.Is(err, fray.ErrBadPlace) {
			t.Errorf("Check(%v) = %v", place, err)
		}
	}
	for _, corner := range []fray.Vec3{box.Min, box.Max} {
		got, err := box.Check(fray.Place{Pos: corner, Heading: -90, Interior: 4, World: 5})
		if want := (fray.Place{Pos: corner, Heading: 270, Interior: 4, World: 5}); got != want || err != nil {
			t.Errorf("got %v, %v; want %v", got, err, want)
		}
	}
}

func TestZeroBoundsReachAHundredKilometres(t *testing.T) {
	if got := (fray.Bounds{}).Clamp(fray.Vec3{X: 1e9, Y: -1e9, Z: 3}); got != (fray.Vec3{X: 1e5, Y: -1e5, Z: 3}) {
		t.Errorf("clamped to %v", got)
	}
}

func TestVectorArithmetic(t *testing.T) {
	v, w := fray.Vec3{X: 1, Y: 1, Z: 1}, fray.Vec3{X: 3, Y: 4, Z: 7}
	if got := v.Dist(w); got != 7 {
		t.Errorf("distance %v, want 7", got)
	}
	if got := v.Lerp(w, 0.5); got != (fray.Vec3{X: 2, Y: 2.5, Z: 4}) {
		t.Errorf("halfway is %v", got)
	}
	if got := (fray.Vec3{X: 1e30}).Len(); got != 1e30 {
		t.Errorf("a long vector has length %v", got)
	}
}
