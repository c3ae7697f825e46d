package world_test

import (
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/carry"
	"github.com/fray/fray/combat"
	"github.com/fray/fray/spawn"
	"github.com/fray/fray/world"
)

var jeep = world.Vehicle{Seats: 3, Speed: 40, Open: true}

func (g *game) car(x float32, v world.Vehicle) fray.ID {
	g.t.Helper()
	id, err := g.Objects.Create(world.ObjectOrder{Place: at(x)})
	g.ok(err, g.Seats.SetVehicle(id, v))
	g.names[id] = "car"
	return id
}

func (g *game) horse(x float32, v world.Vehicle) fray.ID {
	g.t.Helper()
	id := g.npc("horse", x)
	g.ok(g.Seats.SetVehicle(id, v))
	return id
}

// seat fills a vehicle's seats in order.
func (g *game) seat(vehicle fray.ID, who ...fray.ID) {
	g.t.Helper()
	for _, id := range who {
		g.ok(g.Seats.Seat(world.SeatOrder{Who: id, Vehicle: vehicle}))
	}
	g.forget()
}

// wantAt checks where characters and objects are.
func (g *game) wantAt(x float32, ids ...fray.ID) {
	g.t.Helper()
	for _, id := range ids {
		c, _ := g.Character(id)
		if o, ok := g.Objects.Get(id); ok {
			c.Place = o.Place
		}
		if c.Place.Pos.Dist(at(x).Pos) > 0.01 {
			g.t.Errorf("%s is at %v, want x = %v", g.names[id], c.Place.Pos, x)
		}
	}
}

// eachVehicle runs a test with an object and with an NPC to ride.
func eachVehicle(t *testing.T, v world.Vehicle, test func(g *game, ann, bob, vehicle fray.ID)) {
	for i, create := range []func(*game, float32, world.Vehicle) fray.ID{(*game).car, (*game).horse} {
		t.Run([]string{"object", "NPC"}[i], func(t *testing.T) {
			g, ann, bob := duel(t, world.Config{})
			test(g, ann, bob, create(g, 1, v))
		})
	}
}

func TestADriverMovesTheVehicleAndAllInIt(t *testing.T) {
	eachVehicle(t, jeep, func(g *game, ann, bob, vehicle fray.ID) {
		g.seat(vehicle, ann, bob)
		g.wantAt(1, ann, bob, vehicle)
		equal(g, "Ann's seat", g.get(ann).Seat, world.Seat{Vehicle: vehicle, Number: world.DriverSeat, Driving: true})
		equal(g, "Bob's seat", g.get(bob).Seat, world.Seat{Vehicle: vehicle, Number: 2})
		for x := float32(5); x <= 401; x += 4 { // 40 m/s
			g.Advance(100 * time.Millisecond)
			g.ok(g.move(ann, x))
		}
		frame := g.frame(bob, 900)
		frame.Weapon = combat.Rifle
		g.ok(g.Input.Move(frame))
		g.wantAt(401, ann, bob, vehicle)
		for pose := range g.Poses() {
			equal(g, "only Bob shows a rifle", pose.Weapon == combat.Rifle, pose.ID == bob)
		}
		g.refused(g.move(ann, 401+61), fray.ErrTooFast)
		g.wantAt(401, ann, bob, vehicle)
		equal(g, "the correction", notices[world.WarpNotice](g)[0].Place, at(401))
	})
}

func TestASeatsSpeedCountsAtOnce(t *testing.T) {
	g, ann, _ := duel(t, world.Config{})
	g.seat(g.car(0, jeep), ann)
	deaf := func(x float32) error { // a client that never confirms a pace
		frame := g.frame(ann, x)
		frame.Pace = 0
		return g.Input.Move(frame)
	}
	g.ok(g.Input.GetOut(ann))
	g.refused(deaf(28), fray.ErrTooFast)
	g.seat(g.car(0, world.Vehicle{Seats: 1, Speed: 6}), ann)
	g.refused(deaf(10), fray.ErrTooFast)
	g.ok(deaf(8))
}

func TestFramesThatCrossAChangeOfSeatMoveNothing(t *testing.T) {
	g, ann, _ := duel(t, world.Config{})
	car := g.car(3, jeep)
	onFoot := g.frame(ann, -1)
	g.seat(car, ann)
	g.refused(g.Input.Move(onFoot), fray.ErrStale)
	driving := g.frame(ann, 6)
	g.ok(g.Seats.Unseat(ann))
	g.refused(g.Input.Move(driving), fray.ErrStale)
	g.wantAt(3, ann, car)
}

func TestADriverMakesUpForAStallAndAnOutage(t *testing.T) {
	g, ann, bob := duel(t, world.Config{})
	g.seat(g.car(0, jeep), ann, bob)
	g.Input.Stalled(4 * time.Second)
	g.ok(g.move(ann, 160))
	g.Advance(4 * time.Second)
	g.ok(g.Input.HeardAgain(ann, 4*time.Second), g.move(ann, 320))
	g.wantAt(320, bob)
}

func TestAnNPCDrivesAtTheVehiclesSpeed(t *testing.T) {
	eachVehicle(t, world.Vehicle{Seats: 3, Speed: 10}, func(g *game, ann, _, vehicle fray.ID) {
		driver, guest := g.npc("driver", 0), g.npc("guest", 0)
		g.seat(vehicle, driver, ann, guest)
		g.refused(g.NPCs.Walk(guest, at(9).Pos, 0), world.ErrSeated)
		g.ok(g.NPCs.Walk(driver, at(26).Pos, 99))
		g.Advance(time.Second)
		g.wantAt(11, vehicle, driver, ann, guest)
		g.ok(g.NPCs.Walk(driver, at(26).Pos, 0))
		g.Advance(time.Second)
		g.wantAt(21, vehicle)
		g.ok(g.Seats.Unseat(driver))
		g.Advance(time.Second)
		g.wantAt(21, vehicle, driver, ann)
	})
}

func TestTheHostMovesAMountUnlessSomeoneDrivesIt(t *testing.T) {
	g, ann, bob := duel(t, world.Config{})
	horse := g.horse(0, jeep)
	g.ok(g.Seats.Seat(world.SeatOrder{Who: bob, Vehicle: horse, Number: 2}), g.NPCs.Walk(horse, at(50).Pos, 5))
	g.Advance(time.Second)
	g.wantAt(5, horse, bob)
	g.seat(horse, ann)
	g.refused(g.NPCs.Walk(horse, at(50).Pos, 5), world.ErrRidden)
	g.Advance(time.Second)
	g.wantAt(5, horse, ann, bob)

	g.ok(g.SetFrozen(horse, true))
	g.refused(g.move(ann, 9), spawn.ErrHeld)
	g.ok(g.SetFrozen(horse, false), g.move(ann, 9))
	g.wantAt(9, horse, bob)
}

func TestTheHostMovesAnObjectWithAllInIt(t *testing.T) {
	g, ann, bob := duel(t, world.Config{})
	car := g.car(0, jeep)
	g.ok(g.Objects.Move(car, at(100), 10*time.Second), g.Seats.Seat(world.SeatOrder{Who: bob, Vehicle: car, Number: 2}))
	g.Advance(time.Second)
	g.wantAt(10, car, bob)

	g.seat(car, ann) // who takes the wheel
	g.Advance(time.Second)
	g.wantAt(10, car, ann, bob)

	before := g.frame(ann, 11)
	g.ok(g.Objects.Move(car, at(20), 0))
	g.refused(g.Input.Move(before), fray.ErrStale)
	g.wantAt(20, car, ann, bob)
	g.ok(g.Objects.Move(car, at(30), time.Second))
	g.Advance(time.Second)
	g.ok(g.move(ann, 31))
	g.wantAt(31, car, ann, bob)
	g.want()
}

func TestNoDriverCanEndTheHostsMove(t *testing.T) {
	g, ann, _ := duel(t, world.Config{})
	car, bus, chauffeur := g.car(0, jeep), g.car(0, jeep), g.npc("chauffeur", 0)
	g.seat(car, ann)
	g.seat(bus, chauffeur)
	g.ok(g.NPCs.Walk(chauffeur, at(-100).Pos, 1), g.Objects.Move(car, at(10), time.Second), g.Objects.Move(bus, at(10), time.Second))
	g.ok(g.move(ann, -1)) // in the tick of the order, before any correction
	g.Advance(500 * time.Millisecond)
	g.ok(g.move(ann, 4)) // from a client that has heard of the latest one, or guesses it
	g.wantAt(5, car, ann, bus, chauffeur)
	g.Advance(500 * time.Millisecond)
	g.wantAt(10, car, ann)
	g.Advance(900 * time.Millisecond)
	g.wantAt(9, bus, chauffeur) // who drives on afterwards
}

func TestAPassengerIsHitWhereTheVehicleWasSeen(t *testing.T) {
	g, ann, bob := duel(t, world.Config{})
	cat := g.player("Cat", 41)
	g.seat(g.car(0, world.Vehicle{Seats: 2, Speed: 40, DriverFights: true}), ann, bob)
	for x := float32(4); x <= 52; x += 4 {
		g.Advance(100 * time.Millisecond)
		g.ok(g.move(ann, x))
	}
	punch := func(by fray.ID, delay time.Duration) error {
		return g.Input.Claim(combat.Claim{Attacker: by, Life: 1, Victim: bob, Weapon: combat.Fists, Delay: delay})
	}
	g.refused(punch(cat, 0), fray.ErrTooFar)
	g.ok(punch(cat, 275*time.Millisecond))
	g.ok(punch(ann, 275*time.Millisecond)) // to her, Bob has always been at arm's length
}

func TestTheVehicleSaysWhoMayFight(t *testing.T) {
	for _, v := range []world.Vehicle{{}, {DriverFights: true}, {PassengersFight: true}} {
		g, ann, bob := duel(t, world.Config{})
		v.Seats, v.Speed = 2, 10
		g.seat(g.car(0, v), ann, bob)
		for id, may := range map[fray.ID]bool{ann: v.DriverFights, bob: v.PassengersFight} {
			err := g.Input.Shoot(combat.Shot{Attacker: id, Life: 1, Weapon: combat.Fists})
			equal(g, fmt.Sprintf("%s fights in %+v", g.names[id], v), [2]bool{err == nil, g.get(id).Seat.MayFight}, [2]bool{may, may})
		}
	}
}

func TestASeatIsABlockingActivity(t *testing.T) {
	g, ann, bob := duel(t, world.Config{})
	cart := g.car(1, world.Vehicle{Seats: 2, Activity: carry.InCart, Open: true})
	g.lift(ann, bob)
	g.refused(g.Input.GetIn(ann, cart, 0), carry.ErrCarrying)
	g.forget()
	g.ok(g.Seats.Seat(world.SeatOrder{Who: bob, Vehicle: cart}))
	g.want("carry end: cart", "seat Bob: 1 of car")
	g.wantAt(1, bob)
	equal(g, "Bob is in a cart", slices.Equal(g.Carries.Activities(bob), []carry.Activity{carry.InCart}), true)
	g.refused(g.Carries.Start(carry.Order{Carrier: ann, Body: bob}), carry.ErrBusy)
	g.ok(g.Carries.Begin(bob, carry.InCart, time.Second), g.Carries.Begin(bob, carry.Shopping, 0), g.Carries.End(bob, carry.Riding))
	g.Advance(2 * time.Second)
	g.want()
	g.refused(g.Carries.Start(carry.Order{Carrier: ann, Body: bob}), carry.ErrBusy)

	g.ok(g.Carries.Begin(ann, carry.Dicing, 0))
	g.refused(g.Seats.Seat(world.SeatOrder{Who: ann, Vehicle: cart}), carry.ErrBusy)
	g.ok(g.Carries.End(ann, carry.Dicing), g.Carries.KnockOut(ann, 0))
	g.refused(g.Seats.Seat(world.SeatOrder{Who: ann, Vehicle: cart}), carry.ErrKnockedOut)
}

func TestARefusedOrderFreesNoSeat(t *testing.T) {
	g, ann, bob := duel(t, world.Config{})
	horse, full := g.horse(0, jeep), g.car(0, world.Vehicle{Seats: 1})
	g.seat(horse, ann)
	g.seat(full, bob)
	g.refused(g.Carries.KnockOut(ann, -1), fray.ErrBadValue)
	g.refused(g.Carries.Begin(ann, carry.Falling, -1), fray.ErrBadValue)
	g.refused(g.Teleport(ann, at(float32(math.NaN()))), fray.ErrBadPlace)
	g.refused(g.Objects.Teleport(full, at(1e9)), fray.ErrBadPlace)
	g.refused(g.Seats.Seat(world.SeatOrder{Who: ann, Vehicle: full}), world.ErrSeatTaken)
	g.refused(g.Seats.Wreck(horse, bob, 9999), fray.ErrBadValue)
	g.refused(g.Seats.Wreck(horse, fray.ID{Slot: 9, Gen: 9}, fray.NoWeapon), fray.ErrUnknown)
	for _, bad := range []world.Vehicle{{Seats: -1}, {Seats: 1001}, {Speed: -1}, {Reach: float32(math.NaN())}, {Activity: carry.Shopping}, {Activity: "x"}} {
		g.refused(g.Seats.SetVehicle(horse, bad), fray.ErrBadValue)
	}
	g.refused(g.Seats.SetVehicle(bob, jeep), world.ErrWrongKind)
	g.ok(g.Carries.Begin(horse, carry.Flying, 0))
	g.refused(g.Carries.KnockOut(horse, 0), carry.ErrBusy)
	g.want()
}

func TestNothingRidesInAChainOrALoop(t *testing.T) {
	g, ann, bob := duel(t, world.Config{})
	pony, horse := g.horse(0, jeep), g.horse(0, jeep)
	g.refused(g.Seats.Seat(world.SeatOrder{Who: horse, Vehicle: horse}), fray.ErrSelf)
	g.seat(horse, pony)
	g.refused(g.Seats.Seat(world.SeatOrder{Who: horse, Vehicle: pony}), world.ErrSeated)
	g.refused(g.Seats.Seat(world.SeatOrder{Who: ann, Vehicle: pony}), world.ErrSeated)
	g.refused(g.Seats.Seat(world.SeatOrder{Who: horse, Vehicle: g.car(0, jeep)}), world.ErrRidden)
	g.refused(g.Carries.Start(carry.Order{Carrier: ann, Body: horse}), world.ErrRidden)
	g.refused(g.Carries.Start(carry.Order{Carrier: horse, Body: ann}), world.ErrRidden)
	g.ok(g.Seats.Unseat(pony))
	g.lift(ann, horse)
	g.refused(g.Seats.Seat(world.SeatOrder{Who: bob, Vehicle: horse}), carry.ErrCarried)
}

func TestAnAskToGetInIsChecked(t *testing.T) {
	g, ann, bob := duel(t, world.Config{})
	car := g.car(5, world.Vehicle{Seats: 2, Speed: 9})
	g.refused(g.Input.GetIn(bob, car, 0), world.ErrLocked)
	g.ok(g.Seats.SetVehicle(car, world.Vehicle{Seats: 2, Speed: 9, Open: true}))
	g.refused(g.Input.GetIn(ann, car, 0), fray.ErrTooFar)
	g.refused(g.Input.GetIn(bob, ann, 0), world.ErrNoVehicle)
	g.refused(g.Input.GetIn(bob, car, 3), fray.ErrBadValue)
	g.refused(g.Input.During(7).GetIn(bob, car, 0), fray.ErrStale)
	g.ok(g.SetVirtualWorld(bob, 1))
	g.refused(g.Input.GetIn(bob, car, 0), fray.ErrElsewhere)
	g.ok(g.SetVirtualWorld(bob, 0), g.SetFrozen(bob, true))
	g.refused(g.Input.GetIn(bob, car, 0), carry.ErrBusy)
	g.ok(g.SetFrozen(bob, false), g.Views.SetWeight(ann, car, world.Hidden))
	g.refused(g.Input.GetIn(ann, car, 0), world.ErrNoVehicle)
	g.ok(g.Views.SetWeight(ann, car, 1), g.move(ann, 4))
	g.forget()

	g.ok(g.Input.GetIn(bob, car, 1))
	g.refused(g.Input.GetIn(ann, car, 1), world.ErrSeatTaken)
	g.ok(g.Input.GetIn(bob, car, 2), g.Input.GetIn(ann, car, 0))
	g.want("seat Bob: 1 of car", "refused Ann's get in: seat taken", "unseat Bob: switched", "seat Bob: 2 of car", "seat Ann: 1 of car")
	equal(g, "the occupants are in order", slices.Equal(g.Seats.Occupants(car), []fray.ID{ann, bob}), true)

	g.ok(g.Seats.SetVehicle(car, world.Vehicle{Seats: 3, Open: true, Locked: true}))
	g.refused(g.Input.GetOut(ann), world.ErrLocked)
	g.refused(g.Input.GetIn(ann, g.car(5, jeep), 0), world.ErrLocked)

	old := g.enter(g.join(world.Newcomer{Name: "Old", NoSeats: true}), 5)
	g.refused(g.Seats.Seat(world.SeatOrder{Who: old, Vehicle: car}), world.ErrUnsupported)
	g.refused(g.Seats.Seat(world.SeatOrder{Who: g.join(world.Newcomer{Name: "New"}), Vehicle: car}), fray.ErrNotInWorld)
}

func TestAsksToGetInAreLimitedAndApproved(t *testing.T) {
	g, ann, bob := duel(t, world.Config{})
	car := g.car(1, jeep)
	remove := g.Seats.Approve(func(s world.SeatStart) bool {
		if s.Who == bob {
			g.ok(g.Objects.Destroy(s.Vehicle))
		}
		return s.Who == bob || !s.Driving
	})
	g.refused(g.Input.GetIn(ann, car, 0), world.ErrDenied)
	g.ok(g.Input.GetIn(ann, car, 2))
	g.refused(g.Input.GetIn(bob, car, 0), world.ErrNoVehicle)
	remove()
	car = g.car(1, jeep)
	for range 6 {
		g.ok(g.Input.GetIn(ann, car, 0), g.Input.GetOut(ann))
	}
	g.refused(g.Input.GetIn(ann, car, 0), fray.ErrTooFast)
}

func TestAVehiclesSettingsChangeUnderItsOccupants(t *testing.T) {
	g, ann, bob := duel(t, world.Config{})
	car := g.car(0, jeep)
	g.seat(car, ann, bob)
	g.ok(g.Seats.SetVehicle(car, world.Vehicle{Seats: 1, Speed: 80}), g.move(ann, 110))
	g.want("unseat Bob: mode")
	g.ok(g.Seats.SetVehicle(car, world.Vehicle{Seats: 1}), g.move(ann, 111))
	g.wantAt(110, car, ann)
	g.ok(g.Seats.SetVehicle(car, world.Vehicle{}))
	g.want("unseat Ann: mode")
	equal(g, "records", g.Stats().SeatRecords, 0)
}

func TestWhoeverDestroysAVehicleKillsItsOccupants(t *testing.T) {
	eachVehicle(t, jeep, func(g *game, ann, bob, vehicle fray.ID) {
		cat := g.player("Cat", 9)
		g.seat(vehicle, ann, bob, cat)
		if _, mount := g.Character(vehicle); mount {
			g.ok(g.Combat.KillBy(vehicle, cat, combat.Grenade))
		} else {
			g.ok(g.Seats.Wreck(vehicle, cat, combat.Grenade))
			g.refused(g.Input.GetIn(ann, vehicle, 0), world.ErrNoVehicle)
		}
		g.forget()
		var deaths []world.Death
		world.On(g.World, func(d world.Death) { deaths = append(deaths, d) })
		g.ok(g.hurt(ann, nobody, 500), g.hurt(cat, nobody, 500))
		g.Advance(5100 * time.Millisecond)
		g.ok(g.hurt(bob, nobody, 500))
		g.Advance(0)
		equal(g, "Ann's death", [3]any{deaths[0].Killer, deaths[0].Weapon, deaths[0].Credit}, [3]any{cat, combat.Grenade, combat.ByVehicle})
		equal(g, "the author's own killer", deaths[1].Killer, nobody)
		equal(g, "the killer of one who outlived the record", deaths[2].Killer, nobody)
	})
}

func TestNobodyRevivesFromASeat(t *testing.T) {
	g, ann, bob := duel(t, world.Config{Combat: combat.Config{Downed: combat.DownedRules{BleedOut: time.Minute}}})
	car := g.car(1, world.Vehicle{Seats: 1, PassengersFight: true})
	g.ok(g.hurt(bob, nobody, 100), g.Combat.StartRevive(combat.Revive{Reviver: ann, Victim: bob}))
	g.forget()
	g.ok(g.Seats.Seat(world.SeatOrder{Who: ann, Vehicle: car}))
	g.want("world.ReviveEnd", "seat Ann: 1 of car")
	g.refused(g.Combat.StartRevive(combat.Revive{Reviver: ann, Victim: bob}), world.ErrSeated)
	g.refused(g.Input.Revive(ann, bob), world.ErrSeated)
}
