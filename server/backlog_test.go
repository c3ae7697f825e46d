package server_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/client"
	"github.com/fray/fray/fraytest"
	"github.com/fray/fray/server"
	"github.com/fray/fray/spawn"
	"github.com/fray/fray/wire"
	"github.com/fray/fray/wire/link"
	"github.com/fray/fray/world"
)

const largest = 64 << 10

var outage = fraytest.Network{Loss: 1}

// downlink is a network with so many bits a second toward the client.
func downlink(bits int) fraytest.Network {
	return fraytest.Network{Delay: 20 * time.Millisecond, Down: fraytest.Path{Bandwidth: bits, Queue: 32_000}}
}

// eachClient runs a test with Ann on today's client, and on one of the first release.
func eachClient(t *testing.T, test func(t *testing.T, h *fraytest.Harness, ann *fraytest.Client)) {
	for name, without := range map[string]wire.Capabilities{"new": 0, "released": ^wire.CanCarry} {
		t.Run(name, func(t *testing.T) {
			h := harnessWith(t, server.Config{})
			ann := h.Dial(client.Config{Name: "Ann", Without: without})
			h.RunUntil("Ann has joined", ann.Joined)
			noError(t, h.World.Spawns.Spawn(ann.ID(), spawn.Order{At: &spawn.Point{}}))
			h.WaitAlive(ann)
			h.Advance(time.Second)
			h.Reset()
			test(t, h, ann)
			noError(t, ann.Err())
		})
	}
}

// payload returns bytes that differ for each n, and from one part to the next.
func payload(n, size int) []byte {
	data := make([]byte, 0, size+4)
	for i := 0; len(data) < size; i++ {
		data = binary.BigEndian.AppendUint32(data, uint32(n<<16+i))
	}
	return data[:size]
}

// wantPayloads runs until a client has had count messages, which must be the first payloads.
func wantPayloads(t *testing.T, h *fraytest.Harness, c *fraytest.Client, count, size int) {
	t.Helper()
	h.RunUntil("nothing waits", func() bool { return backlogOf(h, c) == 0 })
	got := fraytest.Received[*wire.Custom](c)
	wantEqual(t, "messages", len(got), count)
	for n, m := range got {
		if !bytes.Equal(m.Data, payload(n, size)) {
			t.Fatalf("message %d has %d bytes, and begins %x", n, len(m.Data), m.Data[:min(len(m.Data), 8)])
		}
	}
}

func backlogOf(h *fraytest.Harness, c *fraytest.Client) int {
	peer, _ := h.Server.Peer(c.ID())
	return peer.Backlog
}

// fill sends payloads from the first on until one is refused, and returns its number.
func fill(t *testing.T, first, size int, send func(world.Message) error, to fray.ID) int {
	t.Helper()
	for n := first; n < first+1<<16; n++ {
		if err := send(world.Message{Player: to, Data: payload(n, size)}); err != nil {
			wantError(t, err, fray.ErrBacklog)
			return n
		}
	}
	t.Fatal("no message was refused")
	return 0
}

func TestEverySendIsDeliveredOrRefused(t *testing.T) {
	for size, fit := range map[int]int{largest: 15, 1025: 992, 1024: 992, 0: 32_768} {
		t.Run(fmt.Sprint(size), func(t *testing.T) {
			eachClient(t, func(t *testing.T, h *fraytest.Harness, ann *fraytest.Client) {
				sent := fill(t, 0, size, h.World.Send, ann.ID())
				wantEqual(t, "messages taken in one tick", sent, fit)
				h.Step()
				if backlog := backlogOf(h, ann); backlog < 768<<10 || backlog > 1<<20 {
					t.Errorf("her backlog is %d bytes", backlog)
				}
				h.Advance(time.Second)
				more := fill(t, sent, size, h.World.Send, ann.ID())
				if more == sent {
					t.Error("a second made no room")
				}
				h.Step()
				wantPayloads(t, h, ann, more, size)
			})
		})
	}
}

func TestTheRoomForMessagesIsTwiceMaxBacklog(t *testing.T) {
	for most, fit := range map[int]int{128 << 10: 3, 1 << 20: 31} {
		h := harnessWith(t, server.Config{Limits: link.Limits{MaxBacklog: most}})
		ann := h.Dial(client.Config{Name: "Ann", Without: wire.CanJoinParts})
		world.On(h.World, func(e world.Connect) {
			wantEqual(t, "messages taken", fill(t, 0, largest, h.World.Send, e.Player), fit)
		})
		h.RunUntil("Ann has joined", ann.Joined)
		wantPayloads(t, h, ann, fit, largest)
	}
}

func TestChatIsDeliveredOrRefusedAndHasRoomOfItsOwn(t *testing.T) {
	h := harnessWith(t, server.Config{})
	ann := h.Spawn("Ann", fray.Vec3{})
	sent := fill(t, 0, largest, h.World.Broadcast, fray.ID{})
	var lines []*wire.Chat
	for {
		text := fmt.Sprint(len(lines), strings.Repeat("😀", 1000))
		if err := h.World.Chat.Broadcast(world.Line{Text: text}); err != nil {
			wantError(t, err, fray.ErrBacklog)
			break
		}
		lines = append(lines, &wire.Chat{Text: text})
	}
	wantEqual(t, "lines taken", len(lines), 259)
	h.Step()
	wantPayloads(t, h, ann, sent, largest)
	wantEqual(t, "the lines", fraytest.Received[*wire.Chat](ann), lines)
}

func TestAFloodThatTheHostRelaysDropsNobody(t *testing.T) {
	h := harnessWith(t, server.Config{})
	eve := h.Dial(client.Config{Name: "Eve", Limits: link.Limits{OutputRate: 400_000}})
	ann, bob := h.Spawn("Ann", fray.Vec3{}), h.Spawn("Bob", fray.Vec3{})
	bob.SetNetwork(downlink(256_000))
	relayed, refused := 0, 0
	world.On(h.World, func(m world.Message) {
		m.Data = payload(relayed, len(m.Data))
		if err := h.World.Broadcast(m); errors.Is(err, fray.ErrBacklog) {
			refused++
		} else {
			noError(t, err)
			relayed++
		}
	})
	eve.OnStep = func(time.Time) { noError(t, eve.Send(&wire.Custom{Data: make([]byte, 10_000)})) }
	h.Advance(25 * time.Second)
	noError(t, ann.Say("Anyone there?"))
	h.Advance(time.Second)
	wantEqual(t, "lines that Bob has", len(fraytest.Received[*wire.Chat](bob)), 1)
	if relayed < 150 || refused < 150 {
		t.Errorf("%d messages were relayed and %d refused", relayed, refused)
	}
	eve.OnStep = nil
	h.Advance(time.Second)
	bob.SetNetwork(fraytest.Network{})
	wantPayloads(t, h, bob, relayed, 10_000)
	wantPayloads(t, h, ann, relayed, 10_000)
	noError(t, errors.Join(ann.Err(), bob.Err(), eve.Err()))
}

func TestAClientThatHoldsUpBroadcastsAndTakesNextToNothingIsDropped(t *testing.T) {
	for name, c := range map[string]struct {
		bits, queue, messages int
		dropped               bool
	}{
		"slow and full":              {12_000, 8000, 15, true},
		"slow":                       {12_000, 8000, 12, false},
		"full":                       {64_000, 8000, 15, false},
		"full, behind a short queue": {256_000, 4000, 15, false},
	} {
		t.Run(name, func(t *testing.T) {
			h := harnessWith(t, server.Config{})
			ann := h.Spawn("Ann", fray.Vec3{})
			ann.SetNetwork(fraytest.Network{Down: fraytest.Path{Bandwidth: c.bits, Queue: c.queue}})
			h.World.EveryTick(func(time.Duration) {
				if backlogOf(h, ann) < c.messages*largest {
					_ = h.World.Broadcast(world.Message{Data: make([]byte, largest)}) // refused when she is full
				}
			})
			h.Advance(15 * time.Second)
			wantEqual(t, "players after 15 s", h.Server.Stats().Players, 1)
			if c.dropped {
				h.Advance(time.Second)
				wantEqual(t, "players after 16 s", h.Server.Stats().Players, 0)
				wantEnd(t, h, ann, wire.CodeSlow, "messages were taken too slowly")
				return
			}
			h.Advance(30 * time.Second)
			noError(t, ann.Err())
		})
	}
}

func TestAClientThatKeepsUpGetsEverythingInTheOrderOfItsMaking(t *testing.T) {
	eachClient(t, func(t *testing.T, h *fraytest.Harness, ann *fraytest.Client) {
		w, id := h.World, ann.ID()
		noError(t, errors.Join(
			w.Send(world.Message{Player: id, Data: make([]byte, largest)}),
			w.State.SetGlobal("map", "loaded"),
			w.Send(world.Message{Player: id, Topic: 1}),
			w.Chat.Send(id, world.Line{Text: "Go."}),
			w.Combat.SetHealth(id, 50),
			w.Send(world.Message{Player: id, Topic: 2}),
		))
		h.Advance(time.Second)
		var got []string
		for _, m := range fraytest.Received[wire.Message](ann) {
			got = append(got, m.Kind().String())
		}
		wantEqual(t, "the order", got, []string{"Custom(0)", "State", "Custom(1)", "Chat", "Vitals", "Custom(2)"})
	})
}

func TestWhatWaitsIsSentBeforeAKick(t *testing.T) {
	for _, queued := range []int{3, 7, 15} {
		h := harnessWith(t, server.Config{})
		ann := h.Spawn("Ann", fray.Vec3{})
		for n := range queued {
			noError(t, h.World.Send(world.Message{Player: ann.ID(), Data: payload(n, largest)}))
		}
		noError(t, h.World.Chat.Send(ann.ID(), world.Line{Text: "Goodbye."}))
		noError(t, h.World.Kick(ann.ID(), "Out."))
		wantEnd(t, h, ann, wire.CodeKicked, "Out.")
		if queued == 3 { // the others are more than a closing connection has time for
			wantPayloads(t, h, ann, queued, largest)
		}
		wantEqual(t, "last words", fraytest.Received[*wire.Chat](ann), []*wire.Chat{{Text: "Goodbye."}})
	}
}
