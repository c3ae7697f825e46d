package bot

import (
	"errors"
	"slices"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/client"
	"github.com/fray/fray/combat"
	"github.com/fray/fray/wire"
)

const (
	bodyHeight = 1.8
	// hitRadius is generous because a shot arrives late, when its victim has run on.
	hitRadius = 1.5
	fuse      = time.Second
)

func partAt(height float32) fray.BodyPart {
	switch {
	case height > 0.85*bodyHeight:
		return fray.Head
	case height > 0.45*bodyHeight:
		return fray.Torso
	}
	return fray.LeftLeg
}

// witness works out whether someone else's shot lands on the player.
func (b *Bot) witness(shot *wire.Shot) error {
	me, weapon := b.client.Self(), catalog[shot.Weapon]
	shooter, ok := b.client.Character(shot.Attacker)
	switch {
	case !ok || shooter.Team.Allied(me.Team):
		return nil
	case weapon.Radius > 0:
		b.light(shot.Attacker, weapon, shot.Aim)
		return nil
	case shooter.Place.Pos.Dist(me.Place.Pos) > weapon.Range || !b.struckBy(shot, me):
		return nil
	}
	part := partAt(shot.Aim.Z - me.Place.Pos.Z)
	return b.suffer(client.Damage{Attacker: shot.Attacker, Weapon: weapon.ID, Part: part, Amount: weapon.Damage})
}

// struckBy reports whether a shot ends at the player. It hurts one victim at
// most: the one nearest to it.
func (b *Bot) struckBy(shot *wire.Shot, me client.Self) bool {
	ground := fray.Vec3{X: shot.Aim.X, Y: shot.Aim.Y, Z: me.Place.Pos.Z}
	miss := me.Place.Pos.Dist(ground)
	if miss > hitRadius {
		return false
	}
	for other := range b.client.View() {
		if other.ID != shot.Attacker && !other.Dead && other.Place.Pos.Dist(ground) < miss {
			return false
		}
	}
	return true
}

// suffer tells the server of damage to the player, and of his death if it
// is for him to say so.
func (b *Bot) suffer(d client.Damage) error {
	if me := b.client.Self(); !me.Alive() || me.Health <= 0 || me.Invulnerable {
		return nil
	}
	if err := b.client.Report(d); err != nil || b.client.Self().Health > 0 {
		return err
	}
	return b.client.Die()
}

// stumble has it fall now and then, as if the ground had cliffs.
func (b *Bot) stumble() error {
	if !b.fallDue() {
		return nil
	}
	return b.suffer(client.Damage{Weapon: combat.Fall, Amount: float32(20 + b.rand.IntN(100))})
}

func (b *Bot) fallDue() bool { return b.due(&b.nextFall, 5*time.Second, time.Minute) }

// blast is a grenade that has been thrown.
type blast struct {
	thrower fray.ID
	life    fray.Life // the player's own, at the throw
	weapon  combat.Weapon
	centre  fray.Vec3
	at      time.Time
}

func (bl blast) reaches(p fray.Place) bool { return p.Pos.Dist(bl.centre) < bl.weapon.Radius }

func (b *Bot) light(thrower fray.ID, weapon combat.Weapon, centre fray.Vec3) {
	b.blasts = append(b.blasts, blast{thrower, b.client.Self().Life, weapon, centre, b.now.Add(fuse)})
}

// defuse forgets the player's own grenade, which he threw a moment too late.
func (b *Bot) defuse() {
	me := b.client.Self().ID
	b.blasts = slices.DeleteFunc(b.blasts, func(bl blast) bool { return bl.thrower == me })
}

// detonate sets off the grenades whose fuses have burnt down.
func (b *Bot) detonate() error {
	var err error
	for len(b.blasts) > 0 && !b.now.Before(b.blasts[0].at) {
		err = errors.Join(err, b.explode(b.blasts[0]))
		b.blasts = b.blasts[1:]
	}
	return err
}

func (b *Bot) explode(bl blast) error {
	me := b.client.Self()
	if me.Life != bl.life {
		return nil
	}
	var err error
	damage := client.Damage{Attacker: bl.thrower, Weapon: bl.weapon.ID, Amount: bl.weapon.Damage}
	if bl.thrower == me.ID {
		damage.Attacker = fray.ID{} // his own blast is nobody's doing
		err = b.claimBlast(me, bl)
	}
	if bl.reaches(me.Place) {
		err = errors.Join(err, b.suffer(damage))
	}
	return err
}

func (b *Bot) claimBlast(me client.Self, bl blast) error {
	var err error
	for other := range b.client.View() {
		if b.claims(other) && enemy(me, other) && !other.Invulnerable && bl.reaches(other.Place) {
			err = errors.Join(err, b.client.Claim(other.ID, bl.weapon.ID, fray.NoPart))
		}
	}
	return err
}
