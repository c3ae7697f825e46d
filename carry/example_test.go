package carry_test

import (
	"fmt"
	"log"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/carry"
)

// table is a host's player table.
type table map[fray.ID]carry.Body

func (t table) Body(id fray.ID) (carry.Body, bool) {
	b, ok := t[id]
	return b, ok
}

func Example() {
	now, ann, bob := time.Unix(0, 0), fray.IDOf(0), fray.IDOf(70)
	s, err := carry.New(table{ann: {Name: "Ann"}, bob: {Name: "Bob"}}, carry.Config{})
	if err != nil {
		log.Fatal(err)
	}
	_ = s.KnockOut(now, bob, time.Minute)
	_ = s.Start(now, carry.Order{Carrier: ann, Body: bob})
	fmt.Println(s.MayAct(ann))

	s.Forget(ann) // she disconnects in mid-grab
	s.Advance(now.Add(time.Minute))
	for e := range s.Events() {
		if e.Kind == carry.EventEnded {
			fmt.Printf("%s: the body lies at %v\n", e.Ended, e.Rest.Pos)
		} else {
			fmt.Println(e.Kind)
		}
	}
	// Output:
	// Ann is carrying someone.
	// knocked out
	// started
	// carrier left: the body lies at (0, 1, 0)
	// woke
}
