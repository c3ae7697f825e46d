package fighting_test

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/client"
	"github.com/fray/fray/combat"
	"github.com/fray/fray/fraytest"
	"github.com/fray/fray/server"
	"github.com/fray/fray/test/check"
	"github.com/fray/fray/wire"
	"github.com/fray/fray/world"
)

// poorNetwork has round trips of 150 ms, and up to 30 ms more each way.
var poorNetwork = fraytest.Network{Delay: 75 * time.Millisecond, Jitter: 30 * time.Millisecond, Loss: 0.1}

// duel is an attacker and his target, alone in a virtual world. The target runs
// at 7 m/s, straight in and out of a weapon's range; the attacker strafes at 4 m/s.
type duel struct {
	attacker, target *fraytest.Client
	weapon           combat.Weapon
	// The target turns at these distances, and the attacker strikes while he sees
	// him between from and to.
	near, far, from, to float32
	pause               time.Duration // between uses
	// A target who reports does so when the shot reaches him or, if eager, as it
	// is fired, so that the two race to the server.
	eager bool

	outward, strafe float32
	nextUse         time.Time
	uses            int
}

// firingRange runs duels on the poor network, and counts what the server makes of them.
type firingRange struct {
	t        *testing.T
	h        *fraytest.Harness
	duels    []*duel
	hits     int
	refusals map[fray.Reason]int
}

func newFiringRange(t *testing.T, way world.Way) *firingRange {
	h := check.Serve(t, world.Config{}, fraytest.Config{Server: server.Config{Damage: way}, Network: poorNetwork, NoRecord: true})
	r := &firingRange{t: t, h: h, refusals: map[fray.Reason]int{}}
	world.On(h.World, func(e world.Hit) {
		r.hits++
		check.NoError(t, h.World.Combat.Heal(e.Victim, 100))
	})
	world.On(h.World, func(e world.Refused) { r.refusals[e.Refusal.Reason]++ })
	return r
}

// add starts an honest duel: the attacker strikes as fast as the weapon allows,
// and only while he sees the target within its range.
func (r *firingRange) add(id fray.Weapon) *duel {
	h, n := r.h, len(r.duels)
	weapon, _ := h.World.Combat.Weapon(id)
	d := &duel{weapon: weapon, near: weapon.Range - 6, far: weapon.Range + 3, to: weapon.Range, pause: weapon.Interval, outward: 1, strafe: 1}
	d.attacker = h.Spawn(fmt.Sprint("Attacker", n), fray.Vec3{})
	d.target = h.Spawn(fmt.Sprint("Target", n), fray.Vec3{X: d.near})
	for _, c := range []*fraytest.Client{d.attacker, d.target} {
		check.NoError(r.t, h.World.SetVirtualWorld(c.ID(), uint32(n+1)))
	}
	if id != combat.Fists {
		check.NoError(r.t, h.World.Combat.Give(d.attacker.ID(), id, 1e6))
	}
	d.target.OnEvent = func(m wire.Message) {
		if _, shot := m.(*wire.Shot); shot && d.target.Reported() && !d.eager {
			r.report(d)
		}
	}
	r.duels = append(r.duels, d)
	h.Advance(time.Second)
	return d
}

// run plays until there have been so many uses, and on until all have been judged.
func (r *firingRange) run(uses int) {
	for calm := 0; calm < 90; r.h.Step() {
		for _, d := range r.duels {
			r.move(d)
			if uses > 0 && r.strike(d) {
				uses--
			}
		}
		if uses == 0 {
			calm++
		}
	}
}

func (r *firingRange) move(d *duel) {
	dt := float32(r.h.Server.TickInterval().Seconds())
	target, attacker := d.target.Self().Place.Pos, d.attacker.Self().Place.Pos
	if target.X >= d.far {
		d.outward = -1
	} else if target.X <= d.near {
		d.outward = 1
	}
	if math.Abs(float64(attacker.Y)) > 1 {
		d.strafe = float32(math.Copysign(1, float64(-attacker.Y)))
	}
	target.X += 7 * dt * d.outward
	attacker.Y += 4 * dt * d.strafe
	check.NoError(r.t, d.target.MoveTo(target))
	check.NoError(r.t, d.attacker.MoveTo(attacker))
}

func (r *firingRange) strike(d *duel) bool {
	seen, ok := d.attacker.Character(d.target.ID())
	dist := seen.Place.Pos.Dist(d.attacker.Self().Place.Pos)
	if !ok || dist < d.from || dist > d.to || r.h.Now().Before(d.nextUse) {
		return false
	}
	d.nextUse = r.h.Now().Add(d.pause - time.Microsecond) // a tick is rounded down
	d.uses++
	check.NoError(r.t, d.attacker.Shoot(d.weapon.ID, seen.Place.Pos))
	if !d.attacker.Reported() {
		check.NoError(r.t, d.attacker.Claim(seen.ID, d.weapon.ID, fray.Torso))
	} else if d.eager {
		r.report(d)
	}
	return true
}

func (r *firingRange) report(d *duel) {
	check.NoError(r.t, d.target.Report(client.Damage{Attacker: d.attacker.ID(), Weapon: d.weapon.ID, Part: fray.Torso, Amount: 5}))
}

func TestHonestHitsOnMovingTargetsAreAccepted(t *testing.T) {
	const uses = 10_000
	inBothWays(t, func(t *testing.T, way world.Way) {
		t.Parallel()
		r := newFiringRange(t, way)
		for i, weapon := range []fray.Weapon{combat.Rifle, combat.Pistol, combat.Shotgun, combat.Knife, combat.Fists} {
			r.add(weapon).eager = i%2 == 1
		}
		// These two strike only in the last metre of their range.
		for _, weapon := range []fray.Weapon{combat.Rifle, combat.Sword} {
			d := r.add(weapon)
			d.from = d.to - 1
		}
		r.run(uses)
		for _, d := range r.duels {
			t.Logf("%d uses of %s, from %v to %v m", d.uses, d.weapon.Name, d.from, d.to)
		}
		t.Logf("%d of %d hits accepted (%.2f%%); refusals: %v", r.hits, uses, 100*float64(r.hits)/uses, r.refusals)
		if r.hits < uses*995/1000 || r.hits > uses {
			t.Errorf("%d of %d hits were accepted, want at least 99.5%%", r.hits, uses)
		}
	})
}

func TestDishonestHitsOnMovingTargetsAreRefused(t *testing.T) {
	const uses = 300
	cheats := []struct {
		name   string
		cheat  func(*firingRange, *duel)
		reason fray.Reason
		most   int
	}{
		{"out of range", func(r *firingRange, d *duel) {
			d.near, d.far, d.from, d.to = d.weapon.Range+3, d.weapon.Range+12, 0, 1000
			check.NoError(r.t, r.h.World.Teleport(d.target.ID(), fray.Place{Pos: fray.Vec3{X: d.near}, World: 1}))
			r.h.Advance(time.Second)
		}, fray.ErrTooFar, 0},
		{"weapon not held", func(r *firingRange, d *duel) {
			check.NoError(r.t, r.h.World.Combat.Take(d.attacker.ID(), d.weapon.ID))
			d.eager = true // no shot is relayed, so the target must be in on it
		}, combat.ErrNotHeld, 0},
		// Half are the weapon's due, and a few more fit the allowance for bunched packets.
		{"twice the rate", func(_ *firingRange, d *duel) { d.far, d.pause = d.to-1, d.pause/2 }, fray.ErrTooFast, uses/2 + 3},
	}
	inBothWays(t, func(t *testing.T, way world.Way) {
		for _, c := range cheats {
			t.Run(c.name, func(t *testing.T) {
				r := newFiringRange(t, way)
				c.cheat(r, r.add(combat.Rifle))
				r.run(uses)
				t.Logf("%d of %d hits accepted; refusals: %v", r.hits, uses, r.refusals)
				if r.hits > c.most || r.refusals[c.reason] < uses-c.most {
					t.Errorf("want at most %d accepted, and the rest refused as %q", c.most, c.reason)
				}
			})
		}
	})
}
