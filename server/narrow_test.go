package server_test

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
	"github.com/fray/fray/spawn"
	"github.com/fray/fray/wire"
	"github.com/fray/fray/world"
)

// runners adds 100 players with no clients, who run in circles around the origin
// and, if they are to fire, do so five times a second.
func runners(t *testing.T, h *fraytest.Harness, fire bool) {
	w := h.World
	at := func(i int) fray.Vec3 {
		sin, cos := math.Sincos(w.Uptime().Seconds() + float64(i))
		return fray.Vec3{X: float32(i%10*5) + 5*float32(sin), Y: float32(i/10*5) + 5*float32(cos)}
	}
	for i := range 100 {
		id, err := w.Input.Join(world.Newcomer{Name: fmt.Sprint("Runner", i)})
		noError(t, err)
		noError(t, w.Spawns.Spawn(id, spawn.Order{At: &spawn.Point{Pos: at(i)}}))
		noError(t, w.Input.RequestSpawn(id))
		noError(t, w.Combat.Give(id, combat.Rifle, 10_000))
		tick := i
		w.EveryTick(func(time.Duration) {
			noError(t, w.Input.Move(world.Frame{Frame: spawn.Frame{Player: id, Warp: 1, Pos: at(i)}}))
			if tick++; fire && tick%6 == 0 {
				noError(t, w.Input.Shoot(combat.Shot{Attacker: id, Life: 1, Weapon: combat.Rifle}))
			}
		})
	}
}

// narrow puts a client among runners on a downlink of 256 kbit/s, and lets its rate settle.
func narrow(t *testing.T, h *fraytest.Harness, c *fraytest.Client, fire bool) {
	runners(t, h, fire)
	h.RunUntil("all are in view", func() bool { return len(namesInView(c)) == 100 })
	c.SetNetwork(downlink(256_000))
	h.Advance(5 * time.Second)
}

// newsDelay returns the longest that a change of health takes to reach a client, of so many in a row.
func newsDelay(t *testing.T, h *fraytest.Harness, c *fraytest.Client, changes int) (longest time.Duration) {
	for i := range changes {
		start, health := h.Now(), float32(1+i)
		noError(t, h.World.Combat.SetHealth(c.ID(), health))
		h.RunUntil("the news has come", func() bool { return c.Self().Health == health })
		longest = max(longest, h.Now().Sub(start))
	}
	return longest
}

func TestAMessageArrivesOverANarrowLinkInACrowd(t *testing.T) {
	eachClient(t, func(t *testing.T, h *fraytest.Harness, ann *fraytest.Client) {
		narrow(t, h, ann, false)
		noError(t, h.World.Send(world.Message{Player: ann.ID(), Data: payload(0, 1000)}))
		h.Advance(500 * time.Millisecond)
		wantEqual(t, "messages", fraytest.Received[*wire.Custom](ann), []*wire.Custom{{Data: payload(0, 1000)}})
	})
}

func TestAHundredWhoFireDropNobodyOnANarrowLink(t *testing.T) {
	for _, bits := range []int{256_000, 64_000} { // the shots alone are 80,000
		t.Run(fmt.Sprint(bits), func(t *testing.T) {
			eachClient(t, func(t *testing.T, h *fraytest.Harness, ann *fraytest.Client) {
				narrow(t, h, ann, true)
				ann.SetNetwork(downlink(bits))
				h.Advance(20 * time.Second)
				h.Reset()
				start, delay := h.Now(), newsDelay(t, h, ann, 20)
				shots := float64(len(fraytest.Received[*wire.Shot](ann))) / h.Now().Sub(start).Seconds()
				t.Logf("news takes up to %v; %.0f of 500 shots a second arrive", delay, shots)
				if delay > 2*time.Second || shots < float64(bits)/600 {
					t.Fail()
				}
			})
		})
	}
}

func TestTheHostsDataAndTheWorldsNewsShareANarrowLink(t *testing.T) {
	for name, c := range map[string]struct {
		without wire.Capabilities
		delay   time.Duration
	}{
		"in parts": {0, 600 * time.Millisecond},
		"whole":    {wire.CanJoinParts, 5 * time.Second},
	} {
		t.Run(name, func(t *testing.T) {
			h := harnessWith(t, server.Config{})
			ann := h.Dial(client.Config{Name: "Ann", Without: c.without})
			h.RunUntil("Ann has joined", ann.Joined)
			noError(t, h.World.Spawns.Spawn(ann.ID(), spawn.Order{}))
			narrow(t, h, ann, false)
			sent := fill(t, 0, largest, h.World.Send, ann.ID())
			h.Advance(3 * time.Second)

			start, before, snapshots := h.Now(), backlogOf(h, ann), ann.Stats().Snapshots
			delay := newsDelay(t, h, ann, int(10*time.Second/c.delay))
			newcomer := npcAt(t, h, "Guard", fray.Vec3{})
			h.Advance(2 * c.delay)
			_, seen := ann.Character(newcomer)
			seconds := h.Now().Sub(start).Seconds()
			data, rate := float64(before-backlogOf(h, ann))/seconds, float64(ann.Stats().Snapshots-snapshots)/seconds
			t.Logf("news takes up to %v, beside %.0f bytes of data and %.0f snapshots a second", delay, data, rate)
			if delay > c.delay || data < 16_000 || rate < 8 || !seen {
				t.Errorf("one has starved another; a newcomer is seen: %v", seen)
			}
			ann.SetNetwork(fraytest.Network{})
			wantPayloads(t, h, ann, sent, largest)
		})
	}
}

func TestTheHostsDataGetsThroughMoreNewsThanALinkCarries(t *testing.T) {
	h := harnessWith(t, server.Config{})
	ann := h.Spawn("Ann", fray.Vec3{})
	ids, team := guards(t, h, ann, 200), fray.Team(0)
	ann.SetNetwork(downlink(256_000))
	fill(t, 0, 4000, h.World.Send, ann.ID())
	h.Advance(15 * time.Second) // in which the news earns no right to the link
	h.World.EveryTick(func(time.Duration) {
		team++
		for _, id := range ids {
			noError(t, h.World.SetTeam(id, team))
		}
	})
	h.Advance(time.Second)
	h.Reset()
	h.Advance(5 * time.Second)
	if data, news := len(fraytest.Received[*wire.Custom](ann)), len(fraytest.Received[*wire.Status](ann)); data < 12 || news < 2500 {
		t.Errorf("%d messages and %d changes of status arrived", data, news)
	}
}

func TestUnreliableMessagesAndSnapshotsDoNotStarveEachOther(t *testing.T) {
	for name, c := range map[string]struct {
		network             fraytest.Network
		every, count        int // so many messages in each so many ticks
		messages, snapshots int // the least in 10 s
	}{
		"a flood on a clear link":  {fraytest.Network{}, 1, 100, 2000, 300},
		"a flood on a narrow link": {downlink(256_000), 1, 100, 30, 100},
		"a few on a narrow link":   {downlink(128_000), 30, 1, 9, 100},
	} {
		t.Run(name, func(t *testing.T) {
			eachClient(t, func(t *testing.T, h *fraytest.Harness, ann *fraytest.Client) {
				runners(t, h, false)
				ann.SetNetwork(c.network)
				tick := 0
				h.World.EveryTick(func(time.Duration) {
					if tick++; tick%c.every == 0 {
						for range c.count {
							noError(t, h.World.Send(world.Message{Player: ann.ID(), Data: make([]byte, 1000), Unreliable: true}))
						}
					}
				})
				h.Advance(5 * time.Second)
				h.Reset()
				before := ann.Stats().Snapshots
				h.Advance(10 * time.Second)
				messages, snapshots := len(fraytest.Received[*wire.Custom](ann)), int(ann.Stats().Snapshots-before)
				t.Logf("%d messages and %d snapshots arrived", messages, snapshots)
				if messages < c.messages || snapshots < c.snapshots {
					t.Fail()
				}
			})
		})
	}
}
