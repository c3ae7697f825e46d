package fraytest_test

import (
	"fmt"
	"log"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/combat"
	"github.com/fray/fray/fraytest"
	"github.com/fray/fray/world"
)

func Example() {
	t := standaloneT{} // in a test, its *testing.T
	w, err := world.New(world.Config{})
	if err != nil {
		t.Fatalf("%v", err)
	}
	// The rule under test: a hit to the head kills.
	w.Combat.Filter(func(hit world.Hit) world.Verdict {
		if hit.Part == fray.Head {
			return world.Replace(200)
		}
		return world.Keep()
	})

	h := fraytest.New(t, w, fraytest.Config{Network: fraytest.Network{Delay: 75 * time.Millisecond, Loss: 0.1}})
	ann, bob := h.Spawn("Ann", fray.Vec3{}), h.Spawn("Bob", fray.Vec3{X: 1})
	h.Reset()
	if err := ann.Claim(bob.ID(), combat.Fists, fray.Head); err != nil {
		t.Fatalf("%v", err)
	}
	h.Advance(time.Minute)
	for _, line := range h.Transcript() {
		fmt.Println(line)
	}
	// Output:
	// Ann hit Bob for 100 (fists, head)
	// Ann killed Bob (fists, head)
	// Bob respawned at (0, 0, 0)
}

// standaloneT runs a harness outside a test.
type standaloneT struct{}

func (standaloneT) Helper()                           {}
func (standaloneT) Cleanup(func())                    {}
func (standaloneT) Failed() bool                      { return false }
func (standaloneT) Logf(format string, args ...any)   { log.Printf(format, args...) }
func (standaloneT) Errorf(format string, args ...any) { log.Panicf(format, args...) }
func (standaloneT) Fatalf(format string, args ...any) { log.Panicf(format, args...) }
