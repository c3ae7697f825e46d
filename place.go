package fray

import (
	"fmt"
	"math"
)

// Place is where a character is and which way it faces.
type Place struct {
	Pos      Vec3
	Heading  float32 // degrees in [0, 360): 0 faces +Y, counter-clockwise
	Interior uint32  // 0 is outside
	World    uint32  // the virtual world
}

// Meets reports whether p and q share an interior and a virtual world. Only
// then can characters see, hurt or carry each other.
func (p Place) Meets(q Place) bool { return p.Interior == q.Interior && p.World == q.World }

// Ahead returns the point that lies the given distance in front of p.
func (p Place) Ahead(metres float32) Vec3 {
	sin, cos := math.Sincos(float64(p.Heading) * math.Pi / 180)
	// Rounding keeps the four compass headings exact.
	const micro = 1e6
	way := Vec3{X: float32(math.Round(-sin*micro) / micro), Y: float32(math.Round(cos*micro) / micro)}
	return p.Pos.Add(way.Scale(metres))
}

// Lerp returns the place that lies the fraction t of the way from p to q, turning
// the shorter way. It is in p's interior and virtual world.
func (p Place) Lerp(q Place, t float32) Place {
	turn := NormalHeading(q.Heading-p.Heading+180) - 180
	p.Pos, p.Heading = p.Pos.Lerp(q.Pos, t), NormalHeading(p.Heading+turn*t)
	return p
}

// NormalHeading brings a finite angle in degrees into [0, 360).
func NormalHeading(degrees float32) float32 {
	if degrees > 0 && degrees < 360 {
		return degrees
	}
	h := float32(math.Mod(math.Mod(float64(degrees), 360)+360, 360))
	if h == 360 { // a tiny negative angle rounds up
		return 0
	}
	return h
}

// Bounds is the box that holds the world. The zero value reaches 100 km from
// the origin along each axis.
type Bounds struct{ Min, Max Vec3 }

func (b Bounds) box() Bounds {
	const reach = 100_000
	if b == (Bounds{}) {
		return Bounds{Vec3{-reach, -reach, -reach}, Vec3{reach, reach, reach}}
	}
	return b
}

// Clamp returns the point within b that is nearest to v.
func (b Bounds) Clamp(v Vec3) Vec3 {
	b = b.box()
	return Vec3{
		min(max(v.X, b.Min.X), b.Max.X),
		min(max(v.Y, b.Min.Y), b.Max.Y),
		min(max(v.Z, b.Min.Z), b.Max.Z),
	}
}

// Check returns p with its heading in [0, 360). It refuses with [ErrBadPlace]
// if a number is not finite or the position is outside b.
func (b Bounds) Check(p Place) (Place, error) {
	if !p.Pos.Finite() || !finite(p.Heading) {
		return Place{}, &Refusal{Reason: ErrBadPlace, Sentence: "The position and heading must be finite numbers."}
	}
	b = b.box()
	if v := p.Pos; v.X < b.Min.X || v.X > b.Max.X || v.Y < b.Min.Y || v.Y > b.Max.Y || v.Z < b.Min.Z || v.Z > b.Max.Z {
		return Place{}, &Refusal{Reason: ErrBadPlace, Sentence: fmt.Sprintf("%v is outside the world.", v)}
	}
	p.Heading = NormalHeading(p.Heading)
	return p, nil
}
