package fray

import (
	"fmt"
	"math"
)

// Vec3 is a point or a displacement in metres: X east, Y north, Z up.
type Vec3 struct{ X, Y, Z float32 }

// Add returns v + w.
func (v Vec3) Add(w Vec3) Vec3 { return Vec3{v.X + w.X, v.Y + w.Y, v.Z + w.Z} }

// Sub returns v - w.
func (v Vec3) Sub(w Vec3) Vec3 { return Vec3{v.X - w.X, v.Y - w.Y, v.Z - w.Z} }

// Scale returns v multiplied by f.
func (v Vec3) Scale(f float32) Vec3 { return Vec3{v.X * f, v.Y * f, v.Z * f} }

// Len returns the length of v.
func (v Vec3) Len() float32 {
	x, y, z := float64(v.X), float64(v.Y), float64(v.Z)
	return float32(math.Sqrt(x*x + y*y + z*z))
}

// Dist returns the distance between v and w.
func (v Vec3) Dist(w Vec3) float32 { return v.Sub(w).Len() }

// Lerp returns the point that lies the fraction t of the way from v to w.
func (v Vec3) Lerp(w Vec3, t float32) Vec3 { return v.Add(w.Sub(v).Scale(t)) }

// Heading returns the heading that faces along v, ignoring height.
func (v Vec3) Heading() float32 {
	return NormalHeading(float32(math.Atan2(float64(-v.X), float64(v.Y)) * 180 / math.Pi))
}

// Finite reports whether no number in v is NaN or infinite.
func (v Vec3) Finite() bool { return finite(v.X) && finite(v.Y) && finite(v.Z) }

// String gives the three numbers.
func (v Vec3) String() string { return fmt.Sprintf("(%g, %g, %g)", v.X, v.Y, v.Z) }

func finite(f float32) bool { return f >= -math.MaxFloat32 && f <= math.MaxFloat32 }
