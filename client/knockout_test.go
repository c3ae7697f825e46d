package client_test

import (
	"testing"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/carry"
	"github.com/fray/fray/client"
	"github.com/fray/fray/fraytest"
	"github.com/fray/fray/spawn"
	"github.com/fray/fray/wire"
)

var (
	aloft   = fray.Vec3{Z: 20}
	slowNet = fraytest.Network{Delay: 75 * time.Millisecond, Loss: 0.1}
)

// annAloft has Ann 20 m up with Bob looking on, both on a poor network.
func annAloft(t *testing.T, without wire.Capabilities) (h *fraytest.Harness, ann, bob *fraytest.Client) {
	h = serve(t, fraytest.Config{Network: slowNet})
	bob, ann = h.Spawn("Bob", fray.Vec3{}), h.Dial(client.Config{Name: "Ann", Without: without})
	h.RunUntil("Ann has joined", ann.Joined)
	noError(t, h.World.Spawns.Spawn(ann.ID(), spawn.Order{At: &spawn.Point{Pos: aloft}}))
	h.RunUntil("Ann is alive", func() bool { return onServer(h, ann).Alive() })
	return h, ann, bob
}

// push has a game move its player by a step each tick for a second, and lets the network settle.
func push(t *testing.T, h *fraytest.Harness, c *fraytest.Client, step fray.Vec3) {
	for range 30 {
		noError(t, c.MoveTo(c.Self().Place.Pos.Add(step)))
		h.Step()
	}
	h.Advance(time.Second)
}

// wantAt checks that a player, the server and a witness agree on a position.
func wantAt(t *testing.T, h *fraytest.Harness, c, witness *fraytest.Client, want fray.Vec3) {
	t.Helper()
	seen, _ := witness.Character(c.ID())
	for who, got := range map[string]fray.Vec3{"player": c.Self().Place.Pos, "server": onServer(h, c).Place.Pos, "witness": seen.Place.Pos} {
		if got.Dist(want) > 0.02 {
			t.Errorf("the %s has %v, want %v", who, got, want)
		}
	}
}

func TestAClientKnowsItsTimeLeftAndCrawlsWhileAnOlderOneLiesStill(t *testing.T) {
	for without, crawl := range map[wire.Capabilities]float32{0: 0.9, wire.CanCrawl | wire.CanFall: 0} {
		h, ann, bob := annAloft(t, without)
		noError(t, h.World.Carries.KnockOutWith(carry.KnockOutOrder{Who: ann.ID(), Lasts: time.Minute, Crawl: 0.9}))
		h.Advance(time.Second)
		left, timed := ann.KnockOutLeft()
		wantEqual(t, "knows the time left", timed && (left-59*time.Second).Abs() < 200*time.Millisecond, crawl > 0)
		wantEqual(t, "crawl", ann.Self().Crawl, crawl)
		push(t, h, ann, fray.Vec3{X: 0.9 / 30})
		wantAt(t, h, ann, bob, aloft.Add(fray.Vec3{X: crawl}))
		wantEqual(t, "corrections", h.World.Input.Refusals()[fray.ErrTooFast], 0)
		_, timed = bob.KnockOutLeft()
		wantEqual(t, "Bob is told", timed, false)
	}
}

func TestAClientForgetsTheTermsOfAKnockOutThatIsReplacedOrOver(t *testing.T) {
	h, ann, _ := annAloft(t, 0)
	for _, next := range []func() error{
		func() error { return h.World.Carries.KnockOut(ann.ID(), 0) },
		func() error { return h.World.Carries.Wake(ann.ID()) },
	} {
		noError(t, h.World.Carries.KnockOutWith(carry.KnockOutOrder{Who: ann.ID(), Lasts: time.Minute, Crawl: 1}))
		h.RunUntil("she can crawl", func() bool { return ann.Self().Crawl == 1 })
		noError(t, next())
		h.Advance(time.Second)
		_, timed := ann.KnockOutLeft()
		wantEqual(t, "terms", []any{timed, ann.Self().Crawl}, []any{false, float32(0)})
	}
}

func TestABodyFallsAsItsClientSaysButOnlyDownAndWithinTheBound(t *testing.T) {
	for name, goDown := range map[string]func(*fraytest.Harness, fray.ID) error{
		"dead":        func(h *fraytest.Harness, id fray.ID) error { return h.World.Combat.Kill(id) },
		"knocked out": func(h *fraytest.Harness, id fray.ID) error { return h.World.Carries.KnockOut(id, 0) },
	} {
		for _, c := range []struct {
			without    wire.Capabilities
			step, want fray.Vec3
		}{
			{0, fray.Vec3{Z: -0.5}, fray.Vec3{Z: 5}},
			{0, fray.Vec3{Z: 0.5}, aloft},
			{0, fray.Vec3{X: 1, Z: -0.5}, aloft},
			{0, fray.Vec3{Z: -200}, aloft},
			{wire.CanFall, fray.Vec3{Z: -0.5}, aloft},
		} {
			t.Run(name, func(t *testing.T) {
				h, ann, bob := annAloft(t, c.without)
				noError(t, goDown(h, ann.ID()))
				h.Advance(time.Second)
				push(t, h, ann, c.step)
				wantAt(t, h, ann, bob, c.want)
			})
		}
	}
}

func TestAClientThatIsBehindEndsUpWithTheLastTermsOfManyKnockOuts(t *testing.T) {
	for _, wakes := range []bool{false, true} {
		h, ann, _ := annAloft(t, 0)
		ann.SetNetwork(fraytest.Network{Down: fraytest.Path{Loss: 1}})
		for i := range 3000 { // more than the connection takes at once, so later statuses overtake
			noError(t, h.World.Carries.KnockOutWith(carry.KnockOutOrder{Who: ann.ID(), Lasts: time.Minute, Crawl: float32(1 + i%2)}))
		}
		if wakes {
			noError(t, h.World.Carries.Wake(ann.ID()))
		}
		h.Advance(time.Second)
		ann.SetNetwork(fraytest.Network{})
		h.Advance(8 * time.Second)
		_, timed := ann.KnockOutLeft()
		wantEqual(t, "terms", []any{timed, ann.Self().Crawl}, []any{!wakes, onServer(h, ann).Crawl})
	}
}
