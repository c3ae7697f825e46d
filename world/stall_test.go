package world_test

import (
	"errors"
	"testing"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/carry"
	"github.com/fray/fray/combat"
	"github.com/fray/fray/world"
)

// paced is each thing that Ann can do only so often, with how often in a second.
var paced = map[string]struct {
	perSecond int
	do        func(g *game, ann, bob fray.ID) error
}{
	"move": {18, func(g *game, ann, _ fray.ID) error { return g.move(ann, g.get(ann).Place.Pos.X+1) }},
	"chat": {2, func(g *game, ann, _ fray.ID) error { return g.Input.Say(ann, "hi") }},
	"grab": {2, func(g *game, ann, bob fray.ID) error {
		err := g.Input.Grab(ann, bob)
		if err == nil {
			g.ok(g.Input.FailGrab(ann))
		}
		return err
	}},
	"shoot": {5, func(g *game, ann, _ fray.ID) error {
		return g.Input.Shoot(combat.Shot{Attacker: ann, Life: 1, Weapon: combat.Rifle})
	}},
}

// allowedAfter has Ann use up an allowance, and counts what she is allowed after a hold-up.
func allowedAfter(t *testing.T, what string, holdUp func(g *game, ann fray.ID)) int {
	g, ann, bob := duel(t, world.Config{})
	g.ok(g.Carries.SetGrabRules(carry.GrabRules{Enabled: true}), g.Carries.KnockOut(bob, 0), g.Combat.Give(ann, combat.Rifle, 1000))
	count := func() int {
		for n := range 1000 {
			if err := paced[what].do(g, ann, bob); errors.Is(err, fray.ErrTooFast) {
				return n
			}
		}
		return -1
	}
	count()
	holdUp(g, ann)
	return count()
}

// within1 allows for what was left of the allowance.
func within1(got, want int) bool { return got == want || got == want+1 }

func TestAfterAStallPlayersCanDoWhatItsTimeExplainsAndNoMore(t *testing.T) {
	for what, p := range paced {
		got := allowedAfter(t, what, func(g *game, _ fray.ID) { g.Input.Stalled(8 * time.Second) })
		if !within1(got, 8*p.perSecond) {
			t.Errorf("%s: %d times after a stall of 8 s, want %d", what, got, 8*p.perSecond)
		}
	}
}

func TestAStallCannotBeSavedForLater(t *testing.T) {
	for what := range paced {
		want := allowedAfter(t, what, func(g *game, _ fray.ID) { g.Advance(time.Minute) })
		if got := allowedAfter(t, what, func(g *game, _ fray.ID) { g.Input.Stalled(8 * time.Second); g.Advance(2 * time.Second) }); got != want {
			t.Errorf("%s: %d times, want the usual burst of %d", what, got, want)
		}
	}
}

func TestAfterASilenceAPlayerCanDoWhatItExplains(t *testing.T) {
	for _, what := range []string{"move", "chat", "grab"} {
		got := allowedAfter(t, what, func(g *game, ann fray.ID) {
			g.Advance(5 * time.Second)
			g.refused(g.Input.HeardAgain(ann, -1), fray.ErrBadValue)
			g.ok(g.Input.HeardAgain(ann, 5*time.Second))
		})
		if want := 5 * paced[what].perSecond; !within1(got, want) {
			t.Errorf("%s: %d times after a silence of 5 s, want %d", what, got, want)
		}
	}
}
