package main

import (
	"cmp"
	"slices"

	"github.com/fray/fray"
	"github.com/fray/fray/client"
)

// look notes who and what is in view.
func (b *brain) look() {
	b.mates, b.foes = b.mates[:0], b.foes[:0]
	for other := range b.c.View() {
		switch {
		case other.Dead:
		case other.Team.Allied(b.me.Team):
			b.mates = append(b.mates, other)
		default:
			b.foes = append(b.foes, other)
		}
	}
	nearer := func(p, q client.Character) int { return cmp.Compare(b.distance(p.Place), b.distance(q.Place)) }
	slices.SortFunc(b.mates, nearer)
	slices.SortFunc(b.foes, nearer)

	b.things = b.things[:0]
	for o := range b.c.Objects() {
		if b.distance(o.Place) < 30 {
			b.things = append(b.things, o)
		}
	}
	slices.SortFunc(b.things, func(p, q client.Object) int { return cmp.Compare(b.distance(p.Place), b.distance(q.Place)) })
	for zone := range b.c.Zones() {
		b.circle = zone
	}
}

func (b *brain) distance(to fray.Place) float32 { return b.me.Place.Pos.Dist(to.Pos) }

// safe reports whether a place is well inside the circle that is to come.
func (b *brain) safe(at fray.Place) bool {
	return at.Pos.Dist(b.circle.Target.Centre.Pos) < max(0.9*b.circle.Target.Radius, 8)
}

// threatened reports whether a foe who can fight is within a distance.
func (b *brain) threatened(within float32) bool {
	return slices.ContainsFunc(b.foes, func(foe client.Character) bool { return !foe.KnockedOut && b.distance(foe.Place) < within })
}

// wantedLoot returns the nearest thing that it lacks, unless the storm is upon it.
func (b *brain) wantedLoot() (client.Object, bool) {
	rounds := b.c.Inventory()
	for _, o := range b.things {
		lacks := o.Type == medkit && b.me.Health < 60 || (o.Type == shotgun || o.Type == bow) && rounds[fray.Weapon(o.Type)] < 3
		taken := slices.ContainsFunc(b.mates, func(mate client.Character) bool {
			return mate.Place.Pos.Dist(o.Place.Pos) < min(3, b.distance(o.Place))
		})
		if lacks && !taken && b.circle.Region.Contains(o.Place) {
			return o, true
		}
	}
	return client.Object{}, false
}

// usefulCar returns a car that no foe is in, if safety is a long way off.
func (b *brain) usefulCar() (client.Object, bool) {
	if b.distance(b.circle.Target.Centre) < b.circle.Target.Radius+15 || b.threatened(30) {
		return client.Object{}, false
	}
	for _, o := range b.things {
		if o.Type == car && !slices.ContainsFunc(b.foes, func(foe client.Character) bool { return foe.Seat.Vehicle == o.ID }) {
			return o, true
		}
	}
	return client.Object{}, false
}
