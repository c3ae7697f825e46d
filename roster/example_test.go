package roster_test

import (
	"fmt"
	"log"

	"github.com/fray/fray/roster"
)

func Example() {
	r, err := roster.New(roster.Config{})
	if err != nil {
		log.Fatal(err)
	}
	ann, _ := r.Add(roster.Character{Name: "Ann"})
	_, err = r.Add(roster.Character{Name: "ANN"})
	fmt.Println(err)

	// Bob takes Ann's slot, but not her ID.
	_ = r.Remove(ann)
	bob, _ := r.Add(roster.Character{Name: "Bob"})
	fmt.Println(ann, bob)
	fmt.Println(r.SetTeam(ann, 1))
	// Output:
	// The name ANN is taken.
	// 0#1 0#2
	// There is no such character (0#1).
}
