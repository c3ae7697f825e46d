package server_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/client"
	"github.com/fray/fray/combat"
	"github.com/fray/fray/fraytest"
	"github.com/fray/fray/server"
	"github.com/fray/fray/wire"
	"github.com/fray/fray/wire/link"
	"github.com/fray/fray/world"
)

func TestABadConfigIsRefusedByFieldName(t *testing.T) {
	for field, cfg := range map[string]server.Config{
		"TickRate": {TickRate: 241}, "Damage": {Damage: world.BothWays}, "ViewRadius": {ViewRadius: -1},
		"MaxInView": {MaxInView: -1}, "MaxArrivals": {MaxArrivals: -1}, "LoginTimeout": {LoginTimeout: -1},
		"MaxLogins": {MaxLogins: -1}, "HandshakeRate": {HandshakeRate: -1}, "Timeout": {Limits: link.Limits{Timeout: -1}},
	} {
		if _, err := server.New(worldWith(t, world.Config{}), cfg); err == nil || !strings.Contains(err.Error(), field) {
			t.Errorf("a bad %s gives the error %v", field, err)
		}
	}
	if _, err := server.New(nil, server.Config{}); err == nil {
		t.Error("a nil world was accepted")
	}
}

func TestTheTickRateIsASetting(t *testing.T) {
	for setting, rate := range map[int]uint64{0: 30, 1: 1, 10: 10, 240: 240} {
		h := harnessWith(t, server.Config{TickRate: setting})
		ann := h.Spawn("Ann", fray.Vec3{})
		h.Spawn("Bob", fray.Vec3{})
		ticks, snapshots, uptime := h.Server.Stats().Ticks, ann.Stats().Snapshots, h.World.Uptime()
		h.Advance(2 * time.Second)
		wantEqual(t, "ticks", h.Server.Stats().Ticks-ticks, 2*rate)
		wantEqual(t, "snapshots", ann.Stats().Snapshots-snapshots, 2*rate)
		wantEqual(t, "time", (h.World.Uptime() - uptime).Round(time.Millisecond), 2*time.Second)
		wantEqual(t, "the client's interval", ann.TickInterval(), time.Second/time.Duration(rate))
	}
}

func TestAStallOrAChangedClockTimesNobodyOut(t *testing.T) {
	for jump, want := range map[time.Duration]time.Duration{time.Hour: 250 * time.Millisecond, -time.Hour: time.Second / 30} {
		h := harnessWith(t, server.Config{})
		ann := h.Spawn("Ann", fray.Vec3{})
		h.Reset()
		before := h.World.Uptime()
		noError(t, h.Server.Step(h.Now().Add(jump)))
		wantEqual(t, "the time that passed", h.World.Uptime()-before, want)
		noError(t, ann.Say("Still here."))
		h.Advance(15 * time.Second) // the clock jumps back, too
		h.ExpectTranscript(`Ann said "Still here."`)
		if off := ann.ServerTime() - h.World.Uptime(); off.Abs() > 50*time.Millisecond {
			t.Errorf("after a jump of %v the client's clock is off by %v", jump, off)
		}
	}
}

func TestEachWayOfLeavingRaisesOneEventWithItsReason(t *testing.T) {
	for reason, leave := range map[string]func(*fraytest.Harness, *fraytest.Client){
		"quit":    func(_ *fraytest.Harness, c *fraytest.Client) { noError(t, errors.Join(c.Close(), c.Close())) },
		"timeout": func(_ *fraytest.Harness, c *fraytest.Client) { c.Vanish() },
		"kicked": func(h *fraytest.Harness, c *fraytest.Client) {
			noError(t, errors.Join(h.World.Kick(c.ID(), "Out."), h.World.Kick(c.ID(), "Out again.")))
			wantEnd(t, h, c, wire.CodeKicked, "Out.")
		},
		"dropped": func(h *fraytest.Harness, c *fraytest.Client) {
			c.SetNetwork(downlink(12_000))
			fill(t, 0, largest, h.World.Send, c.ID())
			wantEnd(t, h, c, wire.CodeSlow, "messages were taken too slowly")
		},
	} {
		t.Run(reason, func(t *testing.T) {
			h := harnessWith(t, server.Config{})
			ann, bob := h.Spawn("Ann", fray.Vec3{X: 3}), h.Spawn("Bob", fray.Vec3{})
			world.On(h.World, func(e world.Leave) {
				if c, _ := h.World.Character(e.Player); e.Name == "Ann" {
					wantEqual(t, "where she was", c.Place.Pos, fray.Vec3{X: 3})
				}
			})
			h.Reset()
			leave(h, ann)
			h.Advance(15 * time.Second)
			h.ExpectTranscript("Ann left (" + reason + ")")
			_, seen := bob.Character(ann.ID())
			_, connected := h.Server.Peer(ann.ID())
			wantEqual(t, "seen, connected", []bool{seen, connected}, []bool{false, false})
			wantEqual(t, "connections", h.Server.Stats().Connections, 1)
		})
	}
}

func TestShutdownTellsEveryoneAndRaisesEveryLeave(t *testing.T) {
	h := harnessWith(t, server.Config{})
	ann, bob := h.Spawn("Ann", fray.Vec3{}), h.Join("Bob")
	h.Step()
	h.Reset()
	noError(t, h.World.Chat.Broadcast(world.Line{Text: "Goodbye."}))
	h.Server.Shutdown()
	h.Server.Shutdown()
	for _, c := range []*fraytest.Client{ann, bob} {
		wantEnd(t, h, c, wire.CodeShutdown, "The server is shutting down.")
		wantEqual(t, "last words", fraytest.Received[*wire.Chat](c), []*wire.Chat{{Text: "Goodbye."}})
	}
	h.ExpectTranscript("Ann left (shutdown)", "Bob left (shutdown)")
	wantEqual(t, "players", h.Server.Stats().Players, 0)
	wantError(t, h.Server.Step(h.Now()), server.ErrClosed)
	wantError(t, h.Server.Attach(h.NewEndpoint().Transport()), server.ErrClosed)
	wantError(t, h.Server.Do(t.Context(), func(*world.World) { t.Error("it ran") }), server.ErrClosed)
	<-h.Server.Drain()
}

func TestGameCodeCanShutDownButNotStep(t *testing.T) {
	h := harnessWith(t, server.Config{})
	world.On(h.World, func(world.Connect) {
		if h.Server.Step(h.Now()) == nil {
			t.Error("a handler stepped the server")
		}
		h.Server.Shutdown()
	})
	wantEnd(t, h, h.Dial(client.Config{Name: "Ann"}), wire.CodeShutdown, "The server is shutting down.")
	h.ExpectTranscript("Ann connected", "Ann left (shutdown)")
}

func TestDrainRefusesNewcomersAndReportsWhenEmpty(t *testing.T) {
	h, _ := slowLogins(t, server.Config{})
	ann, halfway := logIn(h, "Ann", "0s"), logIn(h, "Bob", "2s")
	h.Advance(time.Second)
	empty := h.Server.Drain()
	for _, c := range []*fraytest.Client{logIn(h, "Cat", "0s"), halfway} {
		wantEnd(t, h, c, wire.CodeShutdown, "The server takes no new players.")
	}
	drained := func() bool {
		select {
		case <-empty:
			return true
		default:
			return false
		}
	}
	wantEqual(t, "drained with Ann playing", drained(), false)
	noError(t, ann.Close())
	h.RunUntil("the server is empty", drained)
	wantEqual(t, "leaves", len(fraytest.Events[world.Leave](h)), 1)
}

func TestStatsCountTrafficLossAndRefusals(t *testing.T) {
	h := harnessWith(t, server.Config{})
	ann := h.Spawn("Ann", fray.Vec3{})
	h.Spawn("Bob", fray.Vec3{})
	ann.SetNetwork(fraytest.Network{Loss: 0.2, Delay: 90 * time.Millisecond})
	noError(t, ann.Shoot(combat.Rifle, fray.Vec3{}))
	h.Advance(5 * time.Minute)
	stats := h.Server.Stats()
	peer, _ := h.Server.Peer(ann.ID())
	wantEqual(t, "players, connections, in view", []int{stats.Players, stats.Connections, peer.InView}, []int{2, 2, 1})
	wantEqual(t, "refusals", stats.Refusals, map[fray.Reason]uint64{combat.ErrNotHeld: 1})
	between := func(what string, got, least, most float64) {
		if got < least || got > most {
			t.Errorf("%s is %v, want %v to %v", what, got, least, most)
		}
	}
	between("Ann's loss", peer.Loss, 0.17, 0.23)
	between("the loss", stats.Loss, 0.08, 0.12)
	between("Ann's round trip", peer.RTT.Seconds(), 0.19, 0.21)
	between("datagrams in, a tick", float64(stats.DatagramsIn)/float64(stats.Ticks), 1.7, 1.9)
	between("datagrams out, a tick", float64(stats.DatagramsOut)/float64(stats.Ticks), 1.9, 2.1)
	between("bytes in, a datagram", float64(stats.BytesIn)/float64(stats.DatagramsIn), 40, 100)
	between("bytes out, a datagram", float64(stats.BytesOut)/float64(stats.DatagramsOut), 40, 100)
	between("the 99th percentile", float64(stats.TickP99), float64(stats.TickP50), float64(stats.TickMax))
	stats.Refusals[combat.ErrNotHeld]++
	wantEqual(t, "refusals after a copy was changed", h.Server.Stats().Refusals[combat.ErrNotHeld], 1)
}

// wiretap keeps a copy of the last datagram that a client sent.
type wiretap struct {
	link.Transport
	last []byte
	cut  bool // nothing goes further
}

func (w *wiretap) Send(batch []link.Datagram) error {
	if w.last = bytes.Clone(batch[len(batch)-1].Data); w.cut {
		return nil
	}
	return w.Transport.Send(batch)
}

func TestBadDatagramsAreCountedByReasonAndHarmNobody(t *testing.T) {
	h := harnessWith(t, server.Config{})
	tap := &wiretap{Transport: h.NewEndpoint().Transport()}
	ann, err := client.New(h.Now(), tap, h.Addr(), client.Config{Name: "Ann"})
	noError(t, err)
	h.RunUntil("Ann has joined", func() bool { return ann.Step(h.Now()) == nil && ann.Joined() })
	say := func(line string) []byte {
		noError(t, ann.Say(line))
		noError(t, ann.Step(h.Now()))
		h.Step()
		return tap.last
	}
	delivered := say("One.")
	tap.cut = true
	lost := say("Two.")
	tap.cut = false
	flipped := func(at int) []byte {
		data := bytes.Clone(lost)
		data[at] ^= 1
		return data
	}
	want, stranger := map[string]uint64{}, h.NewEndpoint().Transport()
	for _, bad := range []struct {
		data   []byte
		reason link.Drop
	}{
		{nil, link.DropMalformed},
		{bytes.Repeat([]byte("junk"), 50), link.DropMalformed},
		{lost[:10], link.DropMalformed},
		{lost[:len(lost)-1], link.DropForged},
		{flipped(len(lost) / 2), link.DropForged},
		{flipped(1), link.DropUnknownToken},
		{delivered, link.DropReplayed},
		{make([]byte, wire.MaxDatagram+1), link.DropOversized},
	} {
		noError(t, stranger.Send([]link.Datagram{{Data: bad.data}}))
		h.Step()
		want[bad.reason.Error()]++
		wantEqual(t, fmt.Sprintf("drops after %q", bad.data), h.Server.Stats().Drops, want)
	}
	say("Three.")
	h.ExpectTranscript("Ann connected", "Ann asked to spawn", `Ann said "One."`, `Ann said "Two."`, `Ann said "Three."`)
	answers, _ := stranger.Receive()
	wantEqual(t, "answers to the stranger", len(answers), 0)
}

func TestBadMessagesAreCountedByReasonAndSkipped(t *testing.T) {
	h := harnessWith(t, server.Config{})
	ann := h.Spawn("Ann", fray.Vec3{})
	h.Reset()
	for _, m := range []wire.Message{
		&wire.Raw{As: 100}, &wire.Raw{As: wire.KindSay, Body: []byte("\x01\xff")}, &wire.Raw{As: wire.KindClaim},
		&wire.Death{Victim: ann.ID()}, &wire.Grab{Life: 9}, &wire.PutDown{Life: 9}, &wire.RequestSpawn{Life: 9},
		&wire.Raw{As: wire.KindSay, Body: []byte("\x02hi, and a field of a later version")},
	} {
		noError(t, ann.Send(m))
	}
	h.Advance(time.Second)
	h.ExpectTranscript(`Ann said "hi"`)
	wantEqual(t, "drops", h.Server.Stats().Drops,
		map[string]uint64{"unknown message": 1, "malformed message": 2, "unexpected message": 1, "stale message": 3})
}

func TestADoThatIsGivenUpNeverRuns(t *testing.T) {
	h := harnessWith(t, server.Config{})
	ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
	defer cancel()
	for range 2 { // queued and then given up; given up from the start
		wantError(t, h.Server.Do(ctx, func(*world.World) { t.Error("it ran") }), context.DeadlineExceeded)
	}
	h.Step()
}

func TestAClaimCannotRewindFurtherThanTheConnectionExplains(t *testing.T) {
	h := harnessWith(t, server.Config{})
	ann, bob := h.Spawn("Ann", fray.Vec3{}), h.Spawn("Bob", fray.Vec3{X: 1})
	h.Advance(time.Second)
	h.Reset()
	inReach := h.World.Uptime()
	noError(t, bob.MoveTo(fray.Vec3{X: 20}))
	for range 2 { // 233 and 466 ms later
		h.Advance(200 * time.Millisecond)
		noError(t, ann.Send(&wire.Claim{Life: 1, Victim: bob.ID(), Seen: inReach}))
		h.Step()
	}
	h.Step()
	h.ExpectTranscript("Ann hit Bob for 5 (fists)", "Ann's claim was refused (too far)")
}

func TestAServerDoesNotSilentlyChangeTheWorldsWay(t *testing.T) {
	w := worldWith(t, world.Config{})
	noError(t, w.Input.SetWay(world.Reported))
	if _, err := server.New(w, server.Config{}); err == nil || !strings.Contains(err.Error(), "Config.Damage") {
		t.Errorf("the error is %v", err)
	}
}
