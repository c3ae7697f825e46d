package main

import (
	"slices"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/client"
)

// patient returns a downed teammate whom nobody else is helping, unless a foe is too close for that.
func (b *brain) patient() (client.Character, bool) {
	for _, mate := range b.mates {
		down, isDown := b.c.Downed(mate.ID)
		if !isDown || !mate.CarriedBy.IsZero() || b.distance(mate.Place) > 40 {
			continue
		}
		nearerHelper := slices.ContainsFunc(b.mates, func(other client.Character) bool {
			return !other.KnockedOut && other.Place.Pos.Dist(mate.Place.Pos) < b.distance(mate.Place)
		})
		if down.Reviver == b.me.ID || down.Reviver.IsZero() && !nearerHelper && !b.threatened(12) {
			return mate, true
		}
	}
	return client.Character{}, false
}

// rescue revives a teammate, but first carries them some way from the storm or a foe.
func (b *brain) rescue(mate client.Character) error {
	if down, _ := b.c.Downed(mate.ID); down.Reviver == b.me.ID {
		b.moved = fray.ID{}
		return nil
	}
	return b.approach(mate.Place, func() error {
		exposed := !b.safe(mate.Place) || b.threatened(60)
		if exposed && b.moved != mate.ID && b.now.Sub(b.lastBlow) > fightTime+reaction {
			b.moved = mate.ID
			return b.c.Grab(mate.ID)
		}
		return b.c.Revive(mate.ID)
	})
}

func (b *brain) carry() error {
	switch {
	case b.now.Sub(b.emptyHanded) > 4*time.Second && b.speed() > 0:
		return b.c.PutDown(nil)
	case b.safe(b.me.Place) && len(b.foes) > 0:
		b.goal = b.me.Place.Pos.Add(b.me.Place.Pos.Sub(b.foes[0].Place.Pos))
	default:
		b.goal = b.circle.Target.Centre.Pos
	}
	return nil
}

// crawl makes for a teammate who could help, and lies still once one is close.
func (b *brain) crawl() error {
	for _, mate := range b.mates {
		if !mate.KnockedOut {
			if b.distance(mate.Place) > 5 {
				b.goal = mate.Place.Pos
			}
			break
		}
	}
	return nil
}

// ride has a driver wait for the squad and drive it to safety. A passenger shoots, and gets out with the driver.
func (b *brain) ride() error {
	if !b.me.Seat.Driving {
		driven := slices.ContainsFunc(b.mates, func(mate client.Character) bool {
			return mate.Seat.Driving && mate.Seat.Vehicle == b.me.Seat.Vehicle
		})
		if !driven {
			return b.c.GetOut()
		}
		return b.attack()
	}
	coming := slices.ContainsFunc(b.mates, func(mate client.Character) bool {
		return mate.Seat.Vehicle.IsZero() && !mate.KnockedOut && b.distance(mate.Place) < 30
	})
	switch {
	case b.distance(b.circle.Target.Centre) < max(0.8*b.circle.Target.Radius, 10):
		return b.c.GetOut()
	case !coming || b.now.Sub(b.onFoot) > 4*time.Second:
		b.goal = b.circle.Target.Centre.Pos
	}
	return nil
}
