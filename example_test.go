package fray_test

import (
	"errors"
	"fmt"

	"github.com/fray/fray"
)

// A refusal has a reason for the program and a sentence for the player.
func Example() {
	var world fray.Bounds
	_, err := world.Check(fray.Place{Pos: fray.Vec3{X: 200_000}})
	fmt.Println(errors.Is(err, fray.ErrBadPlace))
	fmt.Println(err)
	// Output:
	// true
	// (200000, 0, 0) is outside the world.
}

func ExampleIDOf() {
	id := fray.IDOf(0) // a host's player number 0 is somebody
	fmt.Println(id.IsZero(), id.Int())
	// Output: false 0
}
