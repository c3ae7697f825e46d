package fighting_test

import (
	"bytes"
	"encoding/binary"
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

// standoff has Ann, with a rifle, a metre from Bob, who has just lost 25 to it.
func standoff(t *testing.T, way world.Way) (h *fraytest.Harness, ann, bob *fraytest.Client) {
	h = check.Serve(t, world.Config{}, fraytest.Config{Server: server.Config{Damage: way}})
	ann, bob = h.Spawn("Ann", fray.Vec3{}), h.Spawn("Bob", fray.Vec3{X: 1})
	reportShots(t, bob)
	check.NoError(t, h.World.Combat.Give(ann.ID(), combat.Rifle, 100))
	h.Reset()
	fireRifle(t, ann, bob, fray.Torso)
	h.Advance(time.Second)
	h.ExpectTranscript("Ann used rifle", "Ann hit Bob for 25 (rifle, torso)")
	return h, ann, bob
}

func TestAHitInAnEarlierLifeEarnsNoKill(t *testing.T) {
	inBothWays(t, func(t *testing.T, way world.Way) {
		h, _, bob := standoff(t, way)
		check.NoError(t, h.World.Combat.Kill(bob.ID()))
		h.WaitAlive(bob)
		check.NoError(t, bob.Report(client.Damage{Weapon: combat.Explosion, Amount: 100}))
		h.Advance(2 * time.Second)
		h.ExpectTranscript(
			"Bob died (no weapon), assisted by Ann", "Bob respawned at (0, 0, 0)",
			"Bob was hurt for 100 (explosion)", "Bob died (explosion)",
		)
	})
}

func TestNobodyCanNameHimselfAsTheOtherParty(t *testing.T) {
	inBothWays(t, func(t *testing.T, way world.Way) {
		h, _, bob := standoff(t, way)
		before, _ := h.World.Combat.LastDamage(bob.ID())
		for _, weapon := range combat.DefaultWeapons() {
			if weapon.Class != combat.ClassEnvironment && weapon.Class != combat.ClassUnarmed {
				check.NoError(t, h.World.Combat.Give(bob.ID(), weapon.ID, 5))
			}
			check.NoError(t, bob.Report(client.Damage{Attacker: bob.ID(), Weapon: weapon.ID, Amount: 10}))
			check.NoError(t, bob.Claim(bob.ID(), weapon.ID, fray.Head))
			check.NoError(t, bob.ClaimStealth(bob.ID(), weapon.ID))
			h.Advance(time.Second)
			h.ExpectTranscript("Bob's report was refused (oneself)", "Bob's claim was refused (oneself)", "Bob's stealth was refused (oneself)")
		}
		after, _ := h.World.Combat.LastDamage(bob.ID())
		check.Equal(t, "the last damage", after, before)
		check.Equal(t, "the health that Bob shows", bob.Self().Health, 75)
	})
}

func TestEachFalseStealthKillHasItsOwnReason(t *testing.T) {
	inBothWays(t, func(t *testing.T, way world.Way) {
		h, ann, bob := standoff(t, way)
		stab := func(weapon fray.Weapon, bobAt fray.Place, times int, want ...string) {
			t.Helper()
			check.NoError(t, h.World.Teleport(bob.ID(), bobAt))
			for range times {
				check.NoError(t, ann.ClaimStealth(bob.ID(), weapon))
			}
			h.Advance(100 * time.Millisecond)
			h.ExpectTranscript(want...)
		}
		stab(combat.Fists, fray.Place{}, 1, "Ann's stealth was refused (unarmed)")
		stab(combat.Knife, fray.Place{}, 1, "Ann's stealth was refused (weapon not held)")
		check.NoError(t, h.World.Combat.Give(ann.ID(), combat.Knife, 0))
		stab(combat.Knife, fray.Place{Pos: fray.Vec3{X: 4}}, 1, "Ann's stealth was refused (too far)")
		stab(combat.Knife, fray.Place{World: 1}, 1, "Ann's stealth was refused (elsewhere)")
		stab(combat.Knife, fray.Place{}, 2, "Ann crept up on Bob (knife)", "Ann's stealth was refused (too fast)")
		check.NoError(t, bob.Report(client.Damage{Weapon: combat.Fall, Amount: 75}))
		h.Advance(2 * time.Second)
		h.ExpectTranscript("Bob was hurt for 75 (fall)", "Ann killed Bob (knife)")
	})
}

func TestHitsThatFollowTheLethalOneInItsTickChangeNothing(t *testing.T) {
	inBothWays(t, func(t *testing.T, way world.Way) {
		h, ann, bob := standoff(t, way)
		attackers := []*fraytest.Client{ann, h.Spawn("Cat", fray.Vec3{}), h.Spawn("Dan", fray.Vec3{}), h.Spawn("Eve", fray.Vec3{})}
		check.NoError(t, h.World.Combat.SetHealth(bob.ID(), 25))
		h.Step()
		h.Reset()
		for _, c := range attackers {
			check.NoError(t, h.World.Combat.Give(c.ID(), combat.Rifle, 1))
			fireRifle(t, c, bob, fray.Head)
		}
		h.Advance(2 * time.Second)
		lethal := combat.Hit{Victim: bob.ID(), Attacker: ann.ID(), Weapon: combat.Rifle, Part: fray.Head, Type: fray.HitShot, Health: 25, Lethal: true}
		fraytest.Expect(h, world.Hit(lethal))
		fraytest.Expect(h, world.Death{Victim: bob.ID(), Killer: ann.ID(), Weapon: combat.Rifle, Part: fray.Head, Credit: combat.ByLastDamage, Last: lethal})
	})
}

func TestADeadClientCanNeitherDieAgainNorSpawnHimself(t *testing.T) {
	inBothWays(t, func(t *testing.T, way world.Way) {
		h, _, bob := standoff(t, way)
		for i := range 100 {
			check.NoError(t, bob.Report(client.Damage{Weapon: combat.Fall, Amount: 200}))
			check.NoError(t, bob.Die())
			check.NoError(t, bob.Send(&wire.RequestSpawn{Life: fray.Life(i % 3)}))
			h.Step()
		}
		check.Equal(t, "deaths", len(fraytest.Events[world.Death](h)), 1)
		fraytest.Expect[world.Spawn](h)
		check.Equal(t, "grants", len(fraytest.Received[*wire.SpawnPlayer](bob))+len(fraytest.Received[*wire.RespawnPlayer](bob)), 0)
		h.WaitAlive(bob)
		fraytest.Expect(h, world.Spawn{Who: bob.ID(), Life: 2, Respawn: true})
	})
}

func TestMessagesFromAnEarlierLifeLeaveTheNewOneUntouched(t *testing.T) {
	inBothWays(t, func(t *testing.T, way world.Way) {
		h, _, bob := standoff(t, way)
		check.NoError(t, h.World.Spawns.Respawn(bob.ID(), nil))
		h.WaitAlive(bob)
		h.Reset()
		check.NoError(t, bob.Send(&wire.DamageReport{Life: 1, Seq: 9, Weapon: combat.Fall, Health: 100}))
		check.NoError(t, bob.Send(&wire.Shoot{Life: 1}))
		h.Advance(2 * time.Second)
		h.ExpectTranscript("Bob's report was refused (stale)", "Bob's shot was refused (stale)")
		check.NoError(t, bob.Send(&wire.DeathReport{Life: 1}))
		h.Advance(2 * time.Second)
		fraytest.Expect[world.Death](h)
		check.Equal(t, "Bob's health", bob.Self().Health, 100)
	})
}

func TestTheNextHolderOfASlotInheritsNoKill(t *testing.T) {
	inBothWays(t, func(t *testing.T, way world.Way) {
		h, ann, bob := standoff(t, way)
		check.NoError(t, ann.Close())
		cat := h.Spawn("Cat", fray.Vec3{})
		check.Equal(t, "Cat's slot", cat.ID().Slot, ann.ID().Slot)
		h.Reset()
		if way == world.Reported {
			check.NoError(t, bob.Die())
			h.Advance(time.Second)
			h.ExpectTranscript("Bob died (rifle, torso)")
			return
		}
		check.NoError(t, bob.Report(client.Damage{Weapon: combat.Fall, Amount: 75}))
		h.Advance(time.Second)
		h.ExpectTranscript("Bob was hurt for 75 (fall)", "Bob died (fall)")
	})
}

func TestNothingFromPreSpawnHurtsOrKills(t *testing.T) {
	inBothWays(t, func(t *testing.T, way world.Way) {
		h, ann, bob := standoff(t, way)
		cat := h.Join("Cat")
		check.NoError(t, cat.Report(client.Damage{Weapon: combat.Fall, Amount: 100}))
		check.NoError(t, cat.Die())
		check.NoError(t, cat.Claim(bob.ID(), combat.Fists, fray.Head))
		check.NoError(t, ann.Claim(cat.ID(), combat.Rifle, fray.Head))
		h.Advance(3 * time.Second)
		fraytest.Expect[world.Hit](h)
		fraytest.Expect[world.Death](h)
		check.Equal(t, "refusals", len(fraytest.Events[world.Refused](h)), 4)
	})
}

func TestNumbersThatAreNotFiniteAreDroppedAndNothingIsRelayed(t *testing.T) {
	// Every float in a client's messages has this value, which shows where its bytes are.
	const mark = 1.2345
	marked := fray.Vec3{X: mark, Y: mark, Z: mark}
	messages := []struct {
		wire.Message
		floats int
	}{
		{&wire.Frame{Warp: 1, Pose: wire.Pose{Pos: marked}}, 3},
		{&wire.Shoot{Life: 1, Aim: marked}, 3},
		{&wire.DamageReport{Life: 1, Weapon: combat.Fall, Health: mark, Armour: mark}, 2},
		{&wire.DeathReport{Life: 1, Pose: wire.Pose{Pos: marked}}, 3},
		{&wire.PutDown{Life: 1, Placed: true, Pos: marked}, 3},
	}
	bits := func(f float32) []byte { return binary.LittleEndian.AppendUint32(nil, math.Float32bits(f)) }
	inBothWays(t, func(t *testing.T, way world.Way) {
		h, ann, bob := standoff(t, way)
		var sent uint64
		for _, m := range messages {
			honest, err := wire.Append(nil, m.Message)
			check.NoError(t, err)
			check.Equal(t, "floats in "+m.Kind().String(), bytes.Count(honest, bits(mark)), m.floats)
			for at := range honest {
				if !bytes.HasPrefix(honest[at:], bits(mark)) {
					continue
				}
				for _, bad := range []float64{math.NaN(), math.Inf(1), math.Inf(-1)} {
					body := bytes.Clone(honest)
					copy(body[at:], bits(float32(bad)))
					check.NoError(t, bob.Send(&wire.Raw{As: m.Kind(), Body: body}))
					sent++
					h.Advance(200 * time.Millisecond)
					seen, _ := ann.Character(bob.ID())
					check.Equal(t, "where Ann sees Bob", seen.Place.Pos, fray.Vec3{X: 1})
				}
			}
		}
		check.Equal(t, "drops", h.Server.Stats().Drops, map[string]uint64{"malformed message": sent})
		check.Equal(t, "what Ann heard", fraytest.Received[wire.Message](ann), nil)
		h.ExpectTranscript()
	})
}
