package client_test

import (
	"context"
	"math"
	"net"
	"net/netip"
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

func TestNewNamesWhatIsWrong(t *testing.T) {
	h := serve(t, fraytest.Config{})
	socket := h.NewEndpoint().Transport()
	for _, c := range []struct {
		cause     string
		transport link.Transport
		addr      netip.AddrPort
		cfg       client.Config
	}{
		{"transport", nil, h.Addr(), client.Config{}},
		{"address", socket, netip.AddrPort{}, client.Config{}},
		{"Config.Pin", socket, h.Addr(), client.Config{Credential: []byte("secret")}},
		{"Config.Name", socket, h.Addr(), client.Config{Name: "\xff"}},
	} {
		if _, err := client.New(h.Now(), c.transport, c.addr, c.cfg); err == nil || !strings.Contains(err.Error(), c.cause) {
			t.Errorf("the error is %v, want one about the %s", err, c.cause)
		}
	}
}

func TestDialGivesUpWithItsContext(t *testing.T) {
	silent, err := server.ListenUDP("127.0.0.1:0")
	noError(t, err)
	defer func() { noError(t, silent.Close()) }()
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Millisecond)
	defer cancel()
	_, err = client.Dial(ctx, silent.Addr().String(), client.Config{Name: "Ann"})
	wantError(t, err, context.DeadlineExceeded)
	for addr, cfg := range map[string]client.Config{"127.0.0.1": {}, silent.Addr().String(): {Name: "\xff"}} {
		if _, err := client.Dial(t.Context(), addr, cfg); err == nil {
			t.Errorf("dialling %s with %+v succeeded", addr, cfg)
		}
	}
}

func TestAClientGivesUpOnASilentServer(t *testing.T) {
	h, ann, _ := pair(t, fraytest.Config{})
	bob := h.Dial(client.Config{Name: "Bob"})
	for _, c := range []*fraytest.Client{ann, bob} {
		c.SetNetwork(fraytest.Network{Loss: 1})
	}
	h.Advance(9 * time.Second)
	noError(t, ann.Err(), bob.Err())
	h.Advance(2 * time.Second)
	wantError(t, ann.Err(), wire.CodeTimeout)
	wantError(t, bob.Err(), wire.CodeTimeout)
}

func TestACallThatCannotBeSentSaysWhy(t *testing.T) {
	h := serve(t, fraytest.Config{})
	early := h.Dial(client.Config{Name: "Bob"})
	wantError(t, early.Say("Hello?"), client.ErrNotJoined)
	wantEqual(t, "times before joining", early.ServerTime()+early.TickInterval(), 0)

	ann := h.Spawn("Ann", fray.Vec3{})
	wantEqual(t, "the server's key", ann.ServerKey(), h.Server.PublicKey())
	nan := float32(math.NaN())
	wantError(t, ann.MoveTo(fray.Vec3{X: nan}), wire.ErrNotFinite)
	wantError(t, ann.Report(client.Damage{Amount: nan}), wire.ErrNotFinite)
	wantError(t, ann.Move(wire.Pose{Extra: make([]byte, fray.MaxExtra+1)}), wire.ErrRange)
	wantError(t, ann.Say("\xff"), wire.ErrText)
	wantError(t, ann.Send(&wire.Custom{Data: make([]byte, 1200), Unreliable: true}), link.ErrTooLarge)
	for range 256 {
		noError(t, ann.Send(&wire.Custom{Unreliable: true}))
	}
	if ann.Send(&wire.Custom{Unreliable: true}) == nil || ann.Send(nil) == nil {
		t.Error("one unreliable message too many, or a nil one, was accepted")
	}
	h.Advance(time.Second)
	wantEqual(t, "the place", ann.Self().Place, fray.Place{})
	noError(t, ann.Err(), ann.Close())
	wantError(t, ann.Say("Bye."), wire.CodeQuit)
}

// cable is a transport that can break in either direction.
type cable struct {
	link.Transport
	in, out error
}

func (c *cable) Receive() ([]link.Datagram, error) {
	datagrams, _ := c.Transport.Receive()
	return datagrams, c.in
}

func (c *cable) Send(batch []link.Datagram) error {
	_ = c.Transport.Send(batch) // the harness's never fails
	return c.out
}

// byHand joins and spawns a client that the test steps itself.
func byHand(t *testing.T, h *fraytest.Harness) (*client.Client, *cable) {
	t.Helper()
	line := &cable{Transport: h.NewEndpoint().Transport()}
	c, err := client.New(h.Now(), line, h.Addr(), client.Config{Name: "Ann"})
	noError(t, err)
	world.On(h.World, func(e world.Connect) { noError(t, h.World.Spawns.Spawn(e.Player, spawn.Order{})) })
	h.RunUntil("Ann is alive", func() bool { return c.Step(h.Now()) == nil && c.Self().Alive() })
	return c, line
}

func TestABrokenTransportEndsTheConnection(t *testing.T) {
	for _, fault := range []cable{{in: net.ErrClosed}, {out: net.ErrClosed}} {
		h := serve(t, fraytest.Config{})
		ann, line := byHand(t, h)
		line.in, line.out = fault.in, fault.out
		h.Step()
		wantError(t, ann.Step(h.Now()), net.ErrClosed)
		wantError(t, ann.Step(h.Now()), net.ErrClosed)
		wantError(t, ann.Err(), net.ErrClosed)
		wantError(t, ann.Say("Hello?"), net.ErrClosed)
	}
}

func TestAClientPlaysOnWhenItsClockJumps(t *testing.T) {
	for _, jump := range []time.Duration{time.Hour, -time.Hour} {
		h := serve(t, fraytest.Config{})
		ann, _ := byHand(t, h)
		noError(t, ann.Step(h.Now().Add(jump)), ann.Move(wire.Pose{Pos: fray.Vec3{X: 5}}))
		for range 30 {
			h.Step()
			noError(t, ann.Step(h.Now().Add(jump)))
		}
		me, _ := h.World.Character(ann.Self().ID)
		wantEqual(t, "where the server has her", me.Place.Pos, fray.Vec3{X: 5})
	}
}

func TestUnreadEventsAreBounded(t *testing.T) {
	h := serve(t, fraytest.Config{})
	ann, _ := byHand(t, h)
	for i := range 17_000 {
		noError(t, h.World.Send(world.Message{Player: ann.Self().ID, Data: []byte{byte(i), byte(i >> 8)}}))
		if i%50 == 49 {
			h.Step()
			noError(t, ann.Step(h.Now()))
		}
	}
	want := 17_000 - 16_384
	for m := range ann.Events() {
		if data := m.(*wire.Custom).Data; int(data[0])|int(data[1])<<8 != want {
			t.Fatalf("got message %v, want number %d", data, want)
		}
		want++
	}
	wantEqual(t, "the next number", want, 17_000)
}

func TestTheClientKeepsTheServersClock(t *testing.T) {
	h := serve(t, fraytest.Config{Network: fraytest.Network{Delay: 200 * time.Millisecond, Jitter: 60 * time.Millisecond, Loss: 0.1}})
	h.Advance(time.Minute)
	ann := h.Join("Ann")
	for range 10 {
		h.Advance(10 * time.Second)
		if off := ann.ServerTime() - h.World.Uptime(); off.Abs() > 50*time.Millisecond {
			t.Errorf("the clock is off by %v", off)
		}
	}
}

func TestAClientKeepsItsConnectionAtANewAddress(t *testing.T) {
	h, ann, _ := pair(t, fraytest.Config{})
	before, _ := h.Server.Peer(ann.ID())
	ann.ChangeAddress()
	h.Advance(15 * time.Second)
	noError(t, ann.Err())
	if after, _ := h.Server.Peer(ann.ID()); after.Addr == before.Addr {
		t.Errorf("the server still sends to %v", after.Addr)
	}
}
