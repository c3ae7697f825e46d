package main

import (
	"errors"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/client"
	"github.com/fray/fray/wire"
)

const (
	bodyRadius = 0.8  // metres: what comes this close hits
	spread     = 0.12 // how far a pellet may stray, for each metre that it flies
)

// An arrow is on its way to a point. Whoever stands there when it lands is hit.
type arrow struct {
	aim   fray.Vec3
	lands time.Time
}

// attack fires at the nearest foe, down or not: the shotgun from close by, or else the bow.
func (b *brain) attack() error {
	if len(b.foes) == 0 || b.now.Before(b.nextShot) {
		return nil
	}
	foe, rounds := b.foes[0], b.c.Inventory()
	for _, id := range []fray.Weapon{shotgun, bow} {
		weapon, _ := b.c.Weapon(id)
		if rounds[id] == 0 || b.distance(foe.Place) > 0.8*weapon.Range {
			continue
		}
		b.weapon, b.nextShot = id, b.now.Add(weapon.Interval)
		if weapon.Speed > 0 {
			return b.loose(weapon, foe)
		}
		return b.blast(weapon, foe)
	}
	return nil
}

// blast is one shot, and a claim for each pellet that does not stray too far.
func (b *brain) blast(weapon wire.Weapon, foe client.Character) error {
	err := b.c.Shoot(weapon.ID, foe.Place.Pos)
	for range weapon.Pellets {
		if spread*b.rand.Float32()*b.distance(foe.Place) < bodyRadius {
			err = errors.Join(err, b.claim(foe.ID, weapon.ID))
		}
	}
	return err
}

// loose shoots an arrow at where the foe will be, if they run on as they face.
func (b *brain) loose(weapon wire.Weapon, foe client.Character) error {
	flight := b.distance(foe.Place) / weapon.Speed
	aim := foe.Place.Pos
	if b.rand.IntN(3) > 0 { // it guesses whether they will
		aim = foe.Place.Ahead(runSpeed * flight)
	}
	b.arrows = append(b.arrows, arrow{aim: aim, lands: b.now.Add(time.Duration(flight * float32(time.Second)))})
	return b.c.Shoot(weapon.ID, aim)
}

// landArrows claims a hit for an arrow that has just come down on a foe.
func (b *brain) landArrows() error {
	if len(b.arrows) == 0 || b.now.Before(b.arrows[0].lands) {
		return nil
	}
	aim := b.arrows[0].aim
	b.arrows = b.arrows[1:]
	for other := range b.c.View() {
		if !other.Dead && !other.Team.Allied(b.me.Team) && other.Place.Pos.Dist(aim) < 2*bodyRadius {
			return b.claim(other.ID, bow)
		}
	}
	return nil
}

func (b *brain) claim(victim fray.ID, weapon fray.Weapon) error {
	b.lastBlow = b.now
	return b.c.Claim(victim, weapon, fray.Torso)
}
