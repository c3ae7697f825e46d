package bot

import (
	"math"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/client"
	"github.com/fray/fray/wire"
)

const (
	runSpeed   = 5  // metres a second
	roamRadius = 20 // around its spawn point, when it sees no enemy
)

// look picks the nearest enemy to hunt, a weapon, and where to go next.
func (b *Bot) look(me client.Self) {
	b.weapon, b.target = b.bestWeapon().ID, fray.ID{}
	var prey fray.Vec3
	nearest := float32(math.MaxFloat32)
	for other := range b.client.View() {
		if d := other.Place.Pos.Dist(me.Place.Pos); d < nearest && enemy(me, other) {
			b.target, prey, nearest = other.ID, other.Place.Pos, d
		}
	}
	switch {
	case !b.target.IsZero():
		b.goal = b.around(prey, reach(catalog[b.weapon])/2) // so it circles him
	case me.Place.Pos.Dist(b.goal) < 1:
		b.goal = b.around(b.home, roamRadius*b.rand.Float32())
	}
	b.goal.Z = me.Place.Pos.Z
	b.goal = b.cfg.Bounds.Clamp(b.goal)
}

func enemy(me client.Self, other client.Character) bool {
	return other.Kind != fray.Corpse && !other.Dead && !other.Team.Allied(me.Team)
}

// walk takes a step toward the goal, facing the target if there is one.
func (b *Bot) walk(me client.Self, elapsed time.Duration) error {
	pose := wire.Pose{Pos: me.Place.Pos, Heading: me.Place.Heading, Weapon: b.weapon}
	if way := b.goal.Sub(pose.Pos); way.Len() > 0 {
		step := speed(me) * float32(elapsed.Seconds())
		pose.Pos = b.cfg.Bounds.Clamp(pose.Pos.Lerp(b.goal, min(step/way.Len(), 1)))
		pose.Heading = way.Heading()
	}
	if target, ok := b.client.Character(b.target); ok && me.Carrying.IsZero() {
		pose.Heading = target.Place.Pos.Sub(pose.Pos).Heading()
	}
	return b.client.Move(pose)
}

func speed(me client.Self) float32 {
	limit := 0.9 * me.SpeedLimit // leaves room for frames that arrive bunched
	switch me.CarryPhase {
	case wire.PhaseGrab, wire.PhasePut:
		return 0
	case wire.PhaseCarry:
		return min(me.Speed, limit)
	}
	return min(runSpeed, limit)
}
