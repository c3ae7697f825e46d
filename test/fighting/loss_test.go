package fighting_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/client"
	"github.com/fray/fray/combat"
	"github.com/fray/fray/fraytest"
	"github.com/fray/fray/server"
	"github.com/fray/fray/spawn"
	"github.com/fray/fray/test/check"
	"github.com/fray/fray/wire"
	"github.com/fray/fray/world"
)

var dreadfulNetwork = fraytest.Network{Loss: 0.25, Duplicate: 0.25, Jitter: 200 * time.Millisecond}

// fireRifle makes an honest rifle hit, in the server's way. A victim who
// reports does so when the shot reaches him: see reportShots.
func fireRifle(t *testing.T, attacker, victim *fraytest.Client, part fray.BodyPart) {
	t.Helper()
	// The aim tells the victim whom and where the shot hit.
	check.NoError(t, attacker.Shoot(combat.Rifle, fray.Vec3{X: float32(victim.ID().Slot), Z: float32(part)}))
	if !attacker.Reported() {
		check.NoError(t, attacker.Claim(victim.ID(), combat.Rifle, part))
	}
}

func reportShots(t *testing.T, c *fraytest.Client) {
	c.OnEvent = func(m wire.Message) {
		shot, ok := m.(*wire.Shot)
		if !ok || !c.Reported() || shot.Aim.X != float32(c.ID().Slot) {
			return
		}
		check.NoError(t, c.Report(client.Damage{Attacker: shot.Attacker, Weapon: shot.Weapon, Part: fray.BodyPart(shot.Aim.Z), Amount: 25}))
		if c.Self().Health == 0 {
			check.NoError(t, c.Die())
		}
	}
}

func TestEverythingHappensOnceAndInOrderOnADreadfulNetwork(t *testing.T) {
	inBothWays(t, func(t *testing.T, way world.Way) {
		for seed := range uint64(10) {
			t.Run(fmt.Sprint("seed ", seed+1), func(t *testing.T) {
				playRoundRobin(t, fraytest.Config{Seed: seed + 1, Network: dreadfulNetwork, Server: server.Config{Damage: way}})
			})
		}
	})
}

// playRoundRobin has four players join at once, and each kill the next.
func playRoundRobin(t *testing.T, cfg fraytest.Config) {
	h := check.Serve(t, world.Config{}, cfg)
	w := h.World
	world.On(w, func(e world.Connect) { check.NoError(t, w.Spawns.Spawn(e.Player, spawn.Order{})) })
	world.On(w, func(e world.Spawn) { check.NoError(t, w.Combat.Give(e.Who, combat.Rifle, 10)) })
	names := []string{"Ann", "Bob", "Cat", "Dan"}
	var players []*fraytest.Client
	var arrivals []string
	for _, name := range names {
		c := h.Dial(client.Config{Name: name})
		reportShots(t, c)
		players = append(players, c)
		arrivals = append(arrivals, name+" asked to spawn", name+" connected", name+" spawned at (0, 0, 0)")
	}
	h.WaitAlive(players...)
	h.Advance(3 * time.Second)
	check.Equal(t, "arrivals", slices.Sorted(slices.Values(h.Transcript())), arrivals)
	h.Reset()

	for i, killer := range players {
		j := (i + 1) % len(players)
		victim := players[j]
		var want []string
		for _, part := range []fray.BodyPart{fray.LeftLeg, fray.Torso, fray.RightArm, fray.Head} {
			fireRifle(t, killer, victim, part)
			want = append(want, fmt.Sprintf("%s hit %s for 25 (rifle, %v)", names[i], names[j], part))
			h.Advance(300 * time.Millisecond)
		}
		h.Advance(10 * time.Second)
		want = append(want, names[i]+" killed "+names[j]+" (rifle, head)", names[j]+" respawned at (0, 0, 0)")
		shot := func(line string) bool { return strings.HasSuffix(line, "used rifle") }
		check.Equal(t, "the fight", slices.DeleteFunc(h.Transcript(), shot), want)
		check.Equal(t, "shots", len(fraytest.Events[world.Shot](h)), 4)
		for _, c := range players {
			check.Equal(t, "deaths heard of", fraytest.Received[*wire.Death](c),
				[]*wire.Death{{Victim: victim.ID(), Killer: killer.ID(), Weapon: combat.Rifle, Part: fray.Head}})
		}
		h.Reset()
	}
}

func TestThreeLostGrantsStillGiveOneSpawn(t *testing.T) {
	h := check.Serve(t, world.Config{}, fraytest.Config{})
	ann := h.Join("Ann")
	for range 3 {
		ann.DropNext(wire.KindSpawnPlayer)
	}
	check.NoError(t, h.World.Spawns.Spawn(ann.ID(), spawn.Order{}))
	h.Advance(500 * time.Millisecond) // three requests
	check.Equal(t, "spawned with every grant lost", ann.Self().Spawned, false)
	h.Advance(5 * time.Second)
	check.Equal(t, "grants", len(fraytest.Received[*wire.SpawnPlayer](ann)), 1)
	h.ExpectTranscript("Ann connected", "Ann asked to spawn", "Ann spawned at (0, 0, 0)")
}

func TestAnHourInPreSpawnTimesNobodyOut(t *testing.T) {
	h := check.Serve(t, world.Config{}, fraytest.Config{Network: dreadfulNetwork})
	ann := h.Join("Ann")
	h.Advance(time.Hour)
	check.NoError(t, ann.Err())
	check.NoError(t, h.World.Spawns.Spawn(ann.ID(), spawn.Order{}))
	h.WaitAlive(ann)
	h.ExpectTranscript("Ann connected", "Ann asked to spawn", "Ann spawned at (0, 0, 0)")
}
