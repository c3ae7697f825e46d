package world_test

import (
	"iter"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/carry"
	"github.com/fray/fray/roster"
	"github.com/fray/fray/world"
)

func (g *game) create(order world.ObjectOrder) fray.ID {
	g.t.Helper()
	id, err := g.Objects.Create(order)
	g.ok(err)
	return id
}

func (g *game) thing(id fray.ID) world.Object {
	g.t.Helper()
	o, ok := g.Objects.Get(id)
	if !ok {
		g.t.Fatalf("object %v is gone", id)
	}
	return o
}

func (g *game) wantObjects(what string, got iter.Seq[world.Object], want ...fray.ID) {
	g.t.Helper()
	var ids []fray.ID
	for o := range got {
		ids = append(ids, o.ID)
	}
	if !slices.Equal(ids, want) {
		g.t.Errorf("%s: got %v, want %v", what, ids, want)
	}
}

func TestAnObjectHasATypeAPlaceAndState(t *testing.T) {
	g := newGame(t, world.Config{})
	state := map[string]string{"rounds": "30", "empty": ""}
	id := g.create(world.ObjectOrder{Type: 7, Place: fray.Place{Heading: -90}, State: state})
	state["rounds"] = "0"
	equal(g, "object", g.thing(id), world.Object{ID: id, Type: 7, Place: fray.Place{Heading: 270}, Reach: 3})
	equal(g, "state", g.State.Get(id, "rounds"), "30")
	equal(g, "in its slot", g.Objects.InSlot(id.Slot), id)

	g.names[id] = "box"
	g.ok(g.State.Set(id, "open", "yes"), g.Objects.Destroy(id))
	g.wantEffects("State to box and viewers", "Gone to viewers of box")
	g.want()
}

func TestAnObjectsIDNeverNamesItsSlotsNextHolder(t *testing.T) {
	g, ann, _ := duel(t, world.Config{})
	old := g.create(world.ObjectOrder{State: map[string]string{"k": "v"}})
	g.ok(g.Views.SetWeight(ann, old, world.Hidden), g.Objects.Destroy(old))
	next := g.create(world.ObjectOrder{})
	equal(g, "slot", next.Slot, old.Slot)
	equal(g, "state", g.State.Get(next, "k"), "")
	equal(g, "weight", g.Views.Weight(ann, next), 1)
	for _, err := range []error{
		g.Objects.Destroy(old), g.Objects.Move(old, at(1), 0), g.Objects.Teleport(old, at(1)),
		g.State.Set(old, "k", "v"), g.Views.SetWeight(ann, old, 2), g.Input.Use(ann, old),
	} {
		g.refused(err, fray.ErrUnknown)
	}
}

func TestAnObjectIsNoCharacter(t *testing.T) {
	g, ann, _ := duel(t, world.Config{})
	before := g.Stats()
	id := g.create(world.ObjectOrder{})
	_, found := g.Character(id)
	equal(g, "found", found, false)
	equal(g, "in the slot", g.InSlot(id.Slot), nobody)
	equal(g, "stats", g.Stats(), before)
	equal(g, "characters", len(slices.Collect(g.Characters())), 2)
	equal(g, "poses", len(slices.Collect(g.Poses())), 2)
	equal(g, "near", len(slices.Collect(g.Near(at(0), 9))), 2)
	for _, err := range []error{
		g.Teleport(id, at(1)), g.SetTeam(id, 1), g.Kick(id, ""), g.NPCs.Destroy(id), g.Spawns.Respawn(id, nil),
		g.Carries.KnockOut(id, 0), g.hurt(id, ann, 1), g.Carries.Start(carry.Order{Carrier: id, Body: ann}),
		g.Objects.Destroy(ann), g.Objects.Move(ann, at(1), 0), g.Objects.Teleport(ann, at(1)),
	} {
		g.refused(err, world.ErrWrongKind)
	}
	g.refused(g.Carries.Start(carry.Order{Carrier: ann, Body: id}), fray.ErrUnknown)
}

func TestObjectsHaveALimitOfTheirOwn(t *testing.T) {
	g := newGame(t, world.Config{MaxObjects: 2, Roster: roster.Config{MaxEntities: 1}})
	first, _ := g.create(world.ObjectOrder{}), g.create(world.ObjectOrder{})
	_, err := g.Objects.Create(world.ObjectOrder{})
	g.refused(err, fray.ErrFull)
	if npc := g.npc("Guard", 0); npc.Slot >= first.Slot {
		t.Errorf("the NPC is %v and the first object %v", npc, first)
	}
	g.ok(g.Objects.Destroy(first))
	g.create(world.ObjectOrder{})
	equal(g, "count", g.Objects.Len(), 2)

	g = newGame(t, world.Config{})
	for range 50_000 {
		g.create(world.ObjectOrder{State: map[string]string{"a": "1", "b": "2"}})
	}
	for o := range g.Objects.All() {
		g.ok(g.Objects.Destroy(o.ID))
	}
	equal(g, "left", g.Objects.Len(), 0)
}

func TestABadOrderAboutAnObjectChangesNothing(t *testing.T) {
	g := newGame(t, world.Config{})
	nan := float32(math.NaN())
	for reason, order := range map[fray.Reason]world.ObjectOrder{
		fray.ErrBadPlace:  {Place: at(nan)},
		fray.ErrBadValue:  {Reach: -1},
		world.ErrBadText:  {State: map[string]string{"k": strings.Repeat("v", 513)}},
		world.ErrReserved: {State: map[string]string{"carry": "no"}},
	} {
		_, err := g.Objects.Create(order)
		g.refused(err, reason)
	}
	id := g.create(world.ObjectOrder{})
	g.ok(g.Objects.Move(id, at(10), time.Second))
	before := g.thing(id)
	g.refused(g.Objects.Move(id, at(1e9), 0), fray.ErrBadPlace)
	g.refused(g.Objects.Move(id, at(1), -1), fray.ErrBadValue)
	g.refused(g.Objects.Move(id, fray.Place{World: 1}, 0), fray.ErrElsewhere)
	g.refused(g.Objects.Teleport(id, at(nan)), fray.ErrBadPlace)
	equal(g, "object", g.thing(id), before)
	equal(g, "count", g.Objects.Len(), 1)
}

func TestAnObjectGlidesEvenlyAndTurnsTheShorterWay(t *testing.T) {
	g := newGame(t, world.Config{})
	id := g.create(world.ObjectOrder{Place: fray.Place{Heading: 340}})
	to := fray.Place{Pos: fray.Vec3{X: 8}, Heading: 60}
	g.ok(g.Objects.Move(id, to, 2*time.Second))
	g.Advance(time.Second)
	equal(g, "half way", g.thing(id), world.Object{ID: id, Reach: 3, Moving: true, Place: fray.Place{Pos: fray.Vec3{X: 4}, Heading: 20}})
	g.Advance(5 * time.Second)
	equal(g, "there", g.thing(id), world.Object{ID: id, Reach: 3, Place: to})

	g.ok(g.Objects.Move(id, at(0), time.Second), g.Objects.Teleport(id, fray.Place{World: 2}))
	g.Advance(time.Second)
	equal(g, "teleported", g.thing(id), world.Object{ID: id, Reach: 3, Jumps: 1, Place: fray.Place{World: 2}})
}

func TestOnlyObjectsThatChangedAreAmongTheChanges(t *testing.T) {
	g := newGame(t, world.Config{})
	still, car, gone := g.create(world.ObjectOrder{}), g.create(world.ObjectOrder{}), g.create(world.ObjectOrder{})
	g.ok(g.Objects.Move(car, at(1), 0), g.Objects.Destroy(gone))
	next := g.create(world.ObjectOrder{})
	g.wantObjects("at first", g.Objects.Changes(), still, car, next)
	g.ok(g.Objects.Move(car, at(2), 0), g.Objects.Move(still, at(0), 0), g.Objects.Move(next, at(1), 0), g.Objects.Destroy(next))
	g.wantObjects("after moves", g.Objects.Changes(), car)
	g.Advance(time.Second)
	g.wantObjects("at rest", g.Objects.Changes())
}

func TestOfTwoAsksForAPickupOneWins(t *testing.T) {
	g, ann, bob := duel(t, world.Config{})
	id := g.create(world.ObjectOrder{Type: 4, Place: at(1), Pickup: true, State: map[string]string{"rounds": "30"}})
	g.names[id] = "ammo"
	var got []string
	world.On(g.World, func(u world.Use) {
		got = append(got, g.names[u.Player]+" "+g.State.Get(u.Object.ID, "rounds"))
		g.refused(g.Input.Use(bob, id), world.ErrTaken)
		g.refused(g.State.Set(id, "rounds", "1"), world.ErrTaken)
		g.ok(g.Objects.Destroy(id))
		g.wantObjects("near", g.Objects.Near(at(1), 5))
	})
	g.ok(g.Input.Use(ann, id))
	g.refused(g.Input.Use(bob, id), fray.ErrUnknown)
	equal(g, "uses", strings.Join(got, ", "), "Ann 30")
	g.wantEffects("Gone to viewers of ammo", "Refused to Bob", "Refused to Bob")
	equal(g, "in the slot", g.Objects.InSlot(id.Slot), nobody)
}

func TestADoorOpensForOnePlayerInATick(t *testing.T) {
	g, ann, bob := duel(t, world.Config{})
	door := g.create(world.ObjectOrder{Place: at(1)})
	g.ok(g.Input.Use(ann, door))
	g.refused(g.Input.Use(bob, door), world.ErrTaken)
	g.Advance(time.Second / 30)
	g.ok(g.Input.Use(bob, door))
	g.want("world.Use", "refused Bob's use: taken", "world.Use")
}

func TestAUseIsRefusedUnlessThePlayerCanReachAndAct(t *testing.T) {
	for name, c := range map[string]struct {
		reason  fray.Reason
		prepare func(g *game, ann, object fray.ID) error
	}{
		"far":       {fray.ErrTooFar, func(g *game, _, o fray.ID) error { return g.Objects.Move(o, at(3.1), 0) }},
		"indoors":   {fray.ErrElsewhere, func(g *game, _, o fray.ID) error { return g.Objects.Teleport(o, fray.Place{Interior: 1}) }},
		"elsewhere": {fray.ErrElsewhere, func(g *game, ann, _ fray.ID) error { return g.SetVirtualWorld(ann, 1) }},
		"dead":      {fray.ErrDead, func(g *game, ann, _ fray.ID) error { return g.hurt(ann, nobody, 1000) }},
		"recalled":  {fray.ErrNotInWorld, func(g *game, ann, _ fray.ID) error { return g.Spawns.Recall(ann) }},
		"out":       {carry.ErrKnockedOut, func(g *game, ann, _ fray.ID) error { return g.Carries.KnockOut(ann, 0) }},
		"frozen":    {carry.ErrBusy, func(g *game, ann, _ fray.ID) error { return g.SetFrozen(ann, true) }},
	} {
		// An approval that brings the same about is caught by the check after it.
		for _, inApproval := range []bool{false, true} {
			t.Run(name, func(t *testing.T) {
				g, ann, _ := duel(t, world.Config{})
				id := g.create(world.ObjectOrder{Place: at(3), Pickup: true})
				if inApproval {
					g.Objects.Approve(func(world.Use) bool { return c.prepare(g, ann, id) == nil })
				} else {
					g.ok(c.prepare(g, ann, id))
				}
				g.refused(g.Input.Use(ann, id), c.reason)
				equal(g, "taken", g.thing(id).Taken, false)
			})
		}
	}
}

func TestAUseFromAnEarlierLifeIsDropped(t *testing.T) {
	g, ann, _ := duel(t, world.Config{})
	id := g.create(world.ObjectOrder{})
	g.ok(g.Spawns.Respawn(ann, point(0)), g.move(ann, 0))
	g.refused(g.Input.During(1).Use(ann, id), fray.ErrStale)
	g.ok(g.Input.During(2).Use(ann, id))
}

func TestAnAskThatIsNotApprovedLeavesThePickupToTheNext(t *testing.T) {
	g, ann, bob := duel(t, world.Config{})
	id := g.create(world.ObjectOrder{Pickup: true})
	g.Objects.Approve(func(u world.Use) bool { return u.Player == bob })
	g.refused(g.Input.Use(ann, id), world.ErrDenied)
	g.ok(g.Input.Use(bob, id))
}

func TestAPlayerUsesSixteenObjectsAtOnceAndThenTenASecond(t *testing.T) {
	g, ann, _ := duel(t, world.Config{})
	uses := func() (n int) {
		for g.Input.Use(ann, g.create(world.ObjectOrder{})) == nil && n < 100 {
			n++
		}
		return n
	}
	equal(g, "at once", uses(), 16)
	g.Advance(time.Second)
	equal(g, "a second later", uses(), 10)
	equal(g, "refusals", g.Input.Refusals()[fray.ErrTooFast], 2)
}
