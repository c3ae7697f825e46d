// Package setting fills in and checks the fields of a config.
package setting

import (
	"fmt"
	"math"

	"github.com/fray/fray"
)

// Number is the type of a numeric setting.
type Number interface {
	~int | ~int64 | ~float32 | ~float64
}

// Fill replaces a zero *v by def, and rejects one that is negative or not finite.
func Fill[N Number](field string, v *N, def N) error {
	if *v == 0 {
		*v = def
	}
	if f := float64(*v); f < 0 || math.IsNaN(f) || math.IsInf(f, 0) {
		return fmt.Errorf("%s is %v; it must be finite and not negative", "Config."+field, *v)
	}
	return nil
}

// FillUpTo is Fill for a setting that has a largest value.
func FillUpTo[N Number](field string, v *N, def, most N) error {
	if err := Fill(field, v, def); err != nil {
		return err
	}
	if *v > most {
		return fmt.Errorf("%s is %v; it must be at most %v", "Config."+field, *v, most)
	}
	return nil
}

// Bounds rejects a box that is not finite or is inside out.
func Bounds(b fray.Bounds) error {
	if !b.Min.Finite() || !b.Max.Finite() || b.Min.X > b.Max.X || b.Min.Y > b.Max.Y || b.Min.Z > b.Max.Z {
		return fmt.Errorf("Config.Bounds runs from %v to %v; it must be finite, with Min not above Max", b.Min, b.Max)
	}
	return nil
}

// First returns the first error among errs, as one of the package pkg.
func First(pkg string, errs ...error) error {
	for _, err := range errs {
		if err != nil {
			return fmt.Errorf("%s: %w", pkg, err)
		}
	}
	return nil
}
