package carrying_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/combat"
	"github.com/fray/fray/fraytest"
	"github.com/fray/fray/server"
	"github.com/fray/fray/test/check"
	"github.com/fray/fray/wire"
	"github.com/fray/fray/wire/link"
	"github.com/fray/fray/world"
)

// The parties to a ride.
const (
	theDriver = iota
	thePassenger
	theVehicle
)

const carSpeed = 30

var sortNames = map[sorts]string{aPlayer: "player", anNPC: "NPC", anObject: "object"}

// Every cause in seatCauses befalls the driver, the passenger and the vehicle of a
// ride that is under way, for every choice of kinds, with a real client for each
// player and one for a bystander.
func TestEveryInterruptionFreesASeatCleanly(t *testing.T) {
	var casts [][3]sorts
	for i := range 8 {
		casts = append(casts, [3]sorts{[]sorts{aPlayer, anNPC}[i/4], []sorts{aPlayer, anNPC}[i/2%2], []sorts{anObject, anNPC}[i%2]})
	}
	if testing.Short() {
		casts = casts[:2]
	}
	for _, cause := range seatCauses {
		t.Run(cause.name, func(t *testing.T) {
			t.Parallel()
			for _, cast := range casts {
				for struck, party := range []string{"driver", "passenger", "vehicle"} {
					if cell := (&seatCell{cause: cause, sorts: cast, struck: struck}); cell.plan() {
						t.Run(fmt.Sprintf("%s drives %s in %s,%s", sortNames[cast[0]], sortNames[cast[1]], sortNames[cast[2]], party), cell.play)
					}
				}
			}
		})
	}
}

// seatCell is one cell of the table.
type seatCell struct {
	cause  seatCause
	sorts  [3]sorts // of the parties
	struck int      // the party whom the cause befalls

	want    unseating
	refused bool

	*scene
	parties   [3]actor
	bystander actor
}

// plan looks up what must happen, and reports whether the cell exists.
func (c *seatCell) plan() bool {
	sort, outcome := c.sorts[c.struck], c.cause.occupant
	if c.struck == theVehicle {
		outcome = c.cause.vehicle
	}
	if c.refused = c.cause.refused&sort != 0; c.refused {
		return true
	}
	if outcome == nil || c.cause.befalls&sort == 0 {
		return false
	}
	if c.want = *outcome; sort != aPlayer {
		c.want.events = strings.TrimSuffix(c.want.events, " corpse")
	}
	return true
}

func (c *seatCell) play(t *testing.T) {
	c.cast(t)
	stood := c.drive()
	struck, sent := c.parties[c.struck], stood
	if c.cause.sends != nil && !c.refused {
		sent = c.cause.sends(stood)
	}

	c.Reset()
	if err := c.cause.do(c, struck); (err != nil) != c.refused {
		t.Fatalf("the cause returned %v; want it refused: %t", err, c.refused)
	}
	var freed []int
	if c.want.reason != "" {
		freed = [][]int{{theDriver}, {thePassenger}, {theDriver, thePassenger}}[c.struck]
		c.RunUntil("a seat is freed", func() bool { return len(fraytest.Events[world.SeatEnd](c.Harness)) > 0 })
	}
	c.settle()
	c.expectEvents(len(freed))
	c.expectEnds(freed)
	for party, a := range c.parties {
		if who, here := c.w.Character(a.id); here && !who.InWorld() || !c.exists(a) {
			continue
		}
		want := stood
		if party == c.struck {
			want = sent
		}
		if !check.SamePlace(c.placeOf(a), want) {
			t.Errorf("party %d is at %+v, want %+v", party, c.placeOf(a), want)
		}
	}
	c.expectViews(c.parties[theDriver], c.parties[thePassenger], c.bystander)

	if c.cause.lift != nil && !c.refused {
		c.must(c.cause.lift(c, struck))
	}
	for party, a := range c.parties[:theVehicle] {
		if !c.exists(a) {
			continue
		}
		if got, stays := c.get(a).Seat, !slices.Contains(freed, party); got.Taken() != stays || stays && got != c.seatOf(party) {
			t.Errorf("party %d has the seat %+v; want them seated: %t", party, got, stays)
		}
		c.must(c.w.Seats.Unseat(a.id))
		c.settle()
		c.expectOnFoot(a)
	}
}

// cast builds the world and everyone in it.
func (c *seatCell) cast(t *testing.T) {
	cfg := world.Config{CorpseTime: time.Hour}
	if c.cause.downing {
		cfg.Combat.Downed = combat.DownedRules{BleedOut: time.Minute}
	}
	c.scene = newScene(t, cfg, fraytest.Config{Server: server.Config{TickRate: 10, Limits: link.Limits{Timeout: time.Second}}})
	c.bystander = c.player("Cat", fray.Vec3{Y: -10})
	for party, name := range []string{"Ann", "Bob", "Dobbin"} {
		switch at := (fray.Place{Pos: fray.Vec3{X: float32(2 - party)}}); c.sorts[party] {
		case aPlayer:
			c.parties[party] = c.player(name, at.Pos)
		case anNPC:
			c.parties[party] = c.npc(name, at)
		default:
			id, err := c.w.Objects.Create(world.ObjectOrder{Place: at})
			c.must(err)
			c.parties[party].id = id
		}
	}
}

// drive gets both in, the players by asking, and takes them north faster than
// anyone runs. It returns where they stop.
func (c *seatCell) drive() fray.Place {
	vehicle, driver := c.parties[theVehicle].id, c.parties[theDriver]
	c.must(c.w.Seats.SetVehicle(vehicle, world.Vehicle{Seats: 2, Speed: carSpeed, Open: true}))
	c.Reset()
	for _, a := range c.parties[:theVehicle] {
		if a.client != nil {
			c.must(a.client.GetIn(vehicle, 0))
		} else {
			c.must(c.w.Seats.Seat(world.SeatOrder{Who: a.id, Vehicle: vehicle}))
		}
		c.settle()
	}
	goal := fray.Place{Pos: fray.Vec3{Y: 3 * carSpeed}}
	if driver.client == nil {
		c.must(c.w.NPCs.Walk(driver.id, goal.Pos, 0))
	}
	for tick := range 31 {
		if driver.client != nil {
			c.must(driver.client.MoveTo(goal.Pos.Scale(float32(min(tick, 30)) / 30)))
		}
		c.Step()
	}
	c.Advance(500 * time.Millisecond)
	fraytest.Expect(c.Harness, world.SeatStart{Who: driver.id, Seat: c.seatOf(theDriver)}, world.SeatStart{Who: c.parties[thePassenger].id, Seat: c.seatOf(thePassenger)})
	fraytest.Expect[world.Refused](c.Harness)
	c.expectAt(c.parties[thePassenger], goal)
	c.expectViews(driver, c.parties[thePassenger], c.bystander)
	c.must(check.Objects(c.w, c.bystander.client, c.get(c.bystander).Place, 100))
	return goal
}

func (c *seatCell) seatOf(party int) world.Seat {
	return world.Seat{Vehicle: c.parties[theVehicle].id, Number: party + 1, Driving: party == theDriver}
}

func (c *seatCell) exists(a actor) bool {
	_, character := c.w.Character(a.id)
	_, object := c.w.Objects.Get(a.id)
	return character || object
}

func (c *seatCell) placeOf(a actor) fray.Place {
	if o, ok := c.w.Objects.Get(a.id); ok {
		return o.Place
	}
	return c.get(a).Place
}

// expectEvents checks the order of the events, and whom each is about.
func (c *seatCell) expectEvents(freed int) {
	c.t.Helper()
	var got []string
	for _, event := range fraytest.Events[world.Event](c.Harness) {
		word, who := check.Summary(event)
		if word != "unseat" && who != c.parties[c.struck].id {
			word += " of someone else"
		}
		got = append(got, word)
	}
	if want := strings.Fields(strings.ReplaceAll(c.want.events, "unseat", strings.Repeat("unseat ", freed))); !slices.Equal(got, want) {
		c.t.Errorf("the events are %q, want %q", c.Transcript(), want)
	}
}

// expectEnds checks the ends as the server raised them and as each client heard them.
func (c *seatCell) expectEnds(freed []int) {
	c.t.Helper()
	var raised []world.SeatEnd
	var told []*wire.SeatEnd
	for _, party := range freed {
		end := world.SeatEnd{Who: c.parties[party].id, Seat: c.seatOf(party), Reason: c.want.reason}
		raised, told = append(raised, end), append(told, &wire.SeatEnd{ID: end.Who, Seat: check.SeatOf(end.Seat), Reason: string(end.Reason)})
	}
	fraytest.Expect(c.Harness, raised...)
	for _, a := range []actor{c.parties[theDriver], c.parties[thePassenger], c.bystander} {
		if a.client == nil || !c.exists(a) {
			continue
		}
		var heard []*wire.SeatEnd
		for _, m := range fraytest.Received[wire.Message](a.client) {
			switch m := m.(type) {
			case *wire.SeatEnd:
				heard = append(heard, m)
			case *wire.Vanish, *wire.Death, *wire.PlayerSpawned, *wire.RespawnPlayer, *wire.Recall:
				if len(heard) < len(told) {
					c.t.Errorf("%s heard %T before the end of a seat", c.w.Name(a.id), m)
				}
			}
		}
		check.Equal(c.t, "the ends that "+c.w.Name(a.id)+" heard", heard, told)
	}
}

// expectOnFoot checks that nothing of the seat sticks to someone: they run and
// strike, and neither drive nor drag anything along.
func (c *seatCell) expectOnFoot(a actor) {
	c.t.Helper()
	if a.client != nil && a.client.Self().SpeedLimit != 18 {
		c.t.Errorf("%s's speed limit is %v, want 18", c.w.Name(a.id), a.client.Self().SpeedLimit)
	}
	if slices.Contains(c.w.Carries.Activities(a.id), "riding") {
		c.t.Errorf("%s is still riding", c.w.Name(a.id))
	}
	if vehicle := c.parties[theVehicle]; c.exists(vehicle) {
		defer func(before fray.Place) { check.Equal(c.t, "the vehicle's place", c.placeOf(vehicle), before) }(c.placeOf(vehicle))
	}
	c.expectFree(a)
}
