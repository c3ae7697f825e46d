package spawn_test

import (
	"fmt"
	"log"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/spawn"
)

// places is a host's player table.
type places map[fray.ID]fray.Place

func (p places) Player(id fray.ID) (spawn.Player, bool) {
	place, ok := p[id]
	return spawn.Player{Place: place}, ok
}

func Example() {
	now, ann := time.Unix(0, 0), fray.IDOf(0)
	table := places{ann: {}}
	s, err := spawn.New(table, spawn.Config{Policy: spawn.Point{Pos: fray.Vec3{X: 10}}})
	if err != nil {
		log.Fatal(err)
	}
	_ = s.Add(now, ann)
	_, granted := s.Request(now, ann)
	fmt.Println("granted before the host says so:", granted)

	_ = s.Spawn(ann, spawn.Order{Look: fray.Look{Skin: 7}})
	grant, _ := s.Request(now, ann)
	table[ann] = grant.Place
	_, _ = s.Frame(now, spawn.Frame{Player: ann, Warp: grant.Warp, Pos: grant.Place.Pos})
	_, err = s.Frame(now, spawn.Frame{Player: ann, Warp: grant.Warp, Pos: fray.Vec3{X: 510}})
	fmt.Println(err)
	for e := range s.Events() {
		fmt.Println(e.Kind)
	}
	// Output:
	// granted before the host says so: false
	// You moved too fast (500.0 m; 27.0 m at most).
	// granted
	// spawned
	// warped
}
