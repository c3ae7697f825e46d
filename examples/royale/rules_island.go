package main

import (
	"strconv"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/combat"
	"github.com/fray/fray/world"
)

// Weapons and the types of objects share their numbers, so a weapon lies about as itself.
const (
	shotgun = iota + 1
	bow
	storm
	medkit
	car
)

const islandRadius = 200

var weapons = []combat.Weapon{
	{ID: shotgun, Name: "shotgun", Class: combat.ClassFirearm, Damage: 6, Range: 20, Interval: time.Second, Pellets: 6},
	{ID: bow, Name: "bow", Class: combat.ClassProjectile, Damage: 35, Range: 60, Interval: 2 * time.Second, Speed: 45},
	{ID: storm, Name: "storm", Class: combat.ClassEnvironment, Type: fray.HitOverTime},
}

// radii says when the circle starts to shrink, and to what. Each time it takes 15 s.
var radii = map[time.Duration]float32{5 * time.Second: 100, 45 * time.Second: 40, 75 * time.Second: 0}

// camp is where one of so many squads lands: they stand in a ring.
func camp(squad fray.Team, of int) fray.Vec3 {
	return fray.Place{Heading: 360 * float32(squad) / float32(of)}.Ahead(0.8 * islandRadius)
}

func (m *match) prepareIsland() {
	for _, squad := range m.squads {
		at := camp(squad, max(2, len(m.squads)))
		id, err := m.w.Objects.Create(world.ObjectOrder{Type: car, Place: m.around(at, 8)})
		m.check(err, m.w.Seats.SetVehicle(id, world.Vehicle{Seats: squadSize, Speed: 20, Open: true, PassengersFight: true}))
		for range squadSize {
			m.leave(shotgun, 12, m.around(at, 15))
			m.leave(bow, 12, m.around(at, 15))
			m.leave(medkit, 50, m.around(fray.Vec3{}, islandRadius/2))
		}
	}
	var err error
	m.circle, err = m.w.Zones.Create(world.ZoneOrder{Region: fray.Cylinder(fray.Place{}, islandRadius, 0), Shown: true})
	m.check(err)
}

// leave puts loot on the ground. The amount is a weapon's rounds, or a medkit's health.
func (m *match) leave(loot fray.ObjectType, amount int, at fray.Place) {
	state := map[string]string{"amount": strconv.Itoa(amount)}
	_, err := m.w.Objects.Create(world.ObjectOrder{Type: loot, Place: at, Pickup: true, State: state})
	m.check(err)
}

func (m *match) pickUp(e world.Use) {
	amount, _ := strconv.Atoi(m.w.State.Get(e.Object.ID, "amount"))
	switch e.Object.Type {
	case shotgun, bow:
		m.check(m.w.Combat.Give(e.Player, fray.Weapon(e.Object.Type), amount))
	case medkit:
		m.check(m.w.Combat.Heal(e.Player, float32(amount)))
	}
}

func (m *match) dropWeapons(e world.Death) {
	victim, _ := m.w.Character(e.Victim)
	for _, item := range m.w.Combat.Inventory(e.Victim) {
		if item.Ammo > 0 {
			m.leave(fray.ObjectType(item.Weapon), item.Ammo, m.around(victim.Place.Pos, 2))
		}
	}
}

// mayRide keeps a car to one squad at a time.
func (m *match) mayRide(ask world.SeatStart) bool {
	riders := m.w.Seats.Occupants(ask.Vehicle)
	return len(riders) == 0 || m.team(riders[0]) == m.team(ask.Who)
}

// blowStorm shrinks the circle and hurts those outside it: ever more, so that a match must end.
func (m *match) blowStorm() {
	circle, _ := m.w.Zones.Get(m.circle)
	if radius, due := radii[m.clock]; due {
		centre := m.around(circle.Region.Centre.Pos, (circle.Region.Radius-radius)/2)
		m.check(m.w.Zones.Change(m.circle, fray.Cylinder(centre, radius, 0), 15*time.Second))
		m.announce("The circle shrinks to %v m.", radius)
	}
	for p := range m.w.Players() {
		if p.Alive() && (!m.w.Zones.Has(m.circle, p.ID) || circle.Region.Radius == 0) {
			m.check(m.w.Combat.Deal(combat.Damage{Victim: p.ID, Weapon: storm, Amount: float32(m.clock.Seconds()) / 8}))
		}
	}
}

// around returns a random place within a distance of a point.
func (m *match) around(centre fray.Vec3, within float32) fray.Place {
	from := fray.Place{Pos: centre, Heading: 360 * m.rand.Float32()}
	return fray.Place{Pos: from.Ahead(within * m.rand.Float32())}
}
