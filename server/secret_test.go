package server_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/client"
	"github.com/fray/fray/fraytest"
	"github.com/fray/fray/server"
	"github.com/fray/fray/wire"
	"github.com/fray/fray/wire/link"
	"github.com/fray/fray/world"
)

func TestASecretWorksOnceAndTakesOverALiveConnection(t *testing.T) {
	h := resumable(t)
	first := h.Spawn("Ann", fray.Vec3{})
	secret := first.Secret()
	h.Reset()
	first.SetNetwork(fraytest.Network{Delay: time.Second})
	noError(t, first.Say("late"))
	noError(t, first.Close())
	second := joined(h, h.Dial(client.Config{Secret: secret}))
	h.Advance(5 * time.Second)
	wantEqual(t, "the ID", second.ID(), first.ID())
	h.ExpectTranscript("Ann went away (replaced)", "Ann came back")

	wantEnd(t, h, h.Dial(client.Config{Name: "Ann", Secret: secret}), wire.CodeName, "The name Ann is taken.")
	joined(h, h.Dial(client.Config{Secret: second.Secret()}))
	wantEnd(t, h, second, wire.CodeReplaced, "You have joined from somewhere else.")
}

func TestAResumeWhoseAnswerIsLostLosesNothing(t *testing.T) {
	h := resumable(t)
	ann := h.Join("Ann")
	remove := world.On(h.World, func(world.Resume) { ann.SetNetwork(tunnel) })
	ann.SetNetwork(tunnel)
	h.RunUntil("Ann resumes", ann.Resuming)
	h.Reset()
	ann.SetNetwork(perfect)
	h.Advance(15 * time.Second)
	remove()
	ann.SetNetwork(perfect)
	joined(h, ann)
	wantEqual(t, "resumes", len(fraytest.Events[world.Resume](h)), 2)
	wantEqual(t, "hellos", len(fraytest.Received[*wire.ServerHello](ann)), 1)
	fraytest.Expect[world.Leave](h)
}

func TestOfTwoWhoResumeAtOnceOneKeepsThePlayer(t *testing.T) {
	for lag := range 8 {
		h := resumable(t)
		old := h.Join("Ann")
		old.Vanish()
		a, b := h.Dial(client.Config{Secret: old.Secret()}), h.Dial(client.Config{Secret: old.Secret()})
		a.SetNetwork(fraytest.Network{Delay: 100 * time.Millisecond})
		b.SetNetwork(fraytest.Network{Delay: time.Duration(100+10*lag) * time.Millisecond})
		h.Advance(time.Minute)
		if (a.Err() == nil) == (b.Err() == nil) || a.Resuming() || b.Resuming() || isAway(h, old)() {
			t.Errorf("lag %d: the ends are %v and %v\n%s", lag, a.Err(), b.Err(), h.Transcript())
		}
		fraytest.Expect[world.Leave](h)
	}
}

func TestAKickEndsTheSecretAndItsSentenceIsKept(t *testing.T) {
	h := resumable(t)
	ann := h.Join("Ann")
	ann.SetNetwork(tunnel)
	h.RunUntil("Ann is away", isAway(h, ann))
	noError(t, h.World.Kick(ann.ID(), "Banned."))
	ann.SetNetwork(perfect)
	wantEnd(t, h, ann, wire.CodeKicked, "Banned.")

	bob := h.Join("Bob") // in Ann's slot
	again := joined(h, h.Dial(client.Config{Name: "Ann", Secret: ann.Secret()}))
	wantEqual(t, "the IDs", []fray.ID{bob.ID(), again.ID()}, []fray.ID{{Gen: 2}, {Slot: 1, Gen: 1}})
	fraytest.Expect[world.Resume](h)
}

func TestAnAccountTakesItsPlayerBackAndEndsTheSecret(t *testing.T) {
	h := resumable(t)
	old := joined(h, logIn(h, "Ann", "a"))
	h.Step()
	old.SetNetwork(tunnel)
	h.Reset()
	wantEqual(t, "the ID", joined(h, logIn(h, "Another name", "a")).ID(), old.ID())
	h.RunUntil("the old client resumes", old.Resuming)
	old.SetNetwork(perfect)
	wantEnd(t, h, old, wire.CodeExpired, "Your place in the game is gone.")
	h.ExpectTranscript("Ann went away (replaced)", "Ann came back")
}

func TestASecretStandsForTheLoginAndStaysOutOfTheLog(t *testing.T) {
	var log strings.Builder
	logins := 0
	h := harnessWith(t, server.Config{
		ResumeWindow: window, Logger: slog.New(slog.NewTextHandler(&log, &slog.HandlerOptions{Level: slog.LevelDebug})),
		Login: func(context.Context, server.Login) (server.Account, error) { logins++; return server.Account{}, nil },
	})
	ann := h.Join("Ann")
	next := h.Restart(ann)
	wantEqual(t, "logins", logins, 1)
	for _, secret := range []string{ann.Secret(), next.Secret()} {
		if strings.Contains(log.String(), secret[len(secret)-16:]) || !strings.Contains(log.String(), "resumed=true") {
			t.Errorf("the log is:\n%s", &log)
		}
	}
	for _, forged := range []string{"0.", "0", ".", "7.ab", "-1.ab", "99999999999999999999.a", "0." + strings.Repeat("0", 32)} {
		c := joined(h, h.Dial(client.Config{Name: "Guest", Secret: h.Server.PublicKey().String() + ":" + forged}))
		noError(t, c.Close())
		h.Step()
	}
	wantEqual(t, "logins and resumes", []int{logins, len(fraytest.Events[world.Resume](h))}, []int{8, 1})
}

func TestASecretGoesOnlyToTheKeyThatGaveIt(t *testing.T) {
	h := resumable(t)
	ann := h.Join("Ann")
	other, err := link.GenerateKey(nil)
	noError(t, err)
	_, good, _ := strings.Cut(ann.Secret(), ":")
	for i, pin := range []link.PublicKey{{}, h.Server.PublicKey()} {
		joined(h, h.Dial(client.Config{Name: fmt.Sprint("Guest", i), Pin: pin, Secret: other.Public().String() + ":" + good}))
	}
	fraytest.Expect[world.Resume](h)
	if _, err := client.New(h.Now(), h.NewEndpoint().Transport(), h.Addr(), client.Config{Secret: good}); err == nil || strings.Contains(err.Error(), good) {
		t.Errorf("half a secret gave the error %v", err)
	}
}

func TestALateAttemptDoesNotCostALiveClientItsPlayer(t *testing.T) {
	h := resumable(t)
	old := h.Join("Ann")
	old.Vanish()
	// The server does not learn that the first has its hello, and nobody reads the second's.
	live := h.Dial(client.Config{Secret: old.Secret()})
	remove := world.On(h.World, func(world.Resume) { live.SetNetwork(mute) })
	joined(h, live)
	remove()
	late := h.Dial(client.Config{Secret: old.Secret()})
	remove = world.On(h.World, func(world.Resume) { late.SetNetwork(tunnel) })
	h.RunUntil("the late attempt is seated", func() bool { return len(fraytest.Events[world.Resume](h)) == 2 })
	remove()
	late.Vanish()
	live.SetNetwork(perfect)
	h.Advance(time.Minute)
	noError(t, live.Err())
	wantEqual(t, "away", isAway(h, live)(), false)
}

func TestAClientThatFindsAnotherServerAtTheAddressEnds(t *testing.T) {
	key, err := link.GenerateKey(nil)
	noError(t, err)
	for name, c := range map[string]struct {
		next server.Config
		want wire.DisconnectCode
	}{
		"restarted":         {server.Config{Key: key, ResumeWindow: window}, wire.CodeExpired},
		"with resuming off": {server.Config{Key: key}, wire.CodeExpired},
		"with another key":  {server.Config{ResumeWindow: window}, wire.CodeKey},
	} {
		h := harnessWith(t, server.Config{Key: key, ResumeWindow: window})
		near, far := &wireEnd{addr: netip.MustParseAddrPort("192.0.2.1:1")}, &wireEnd{addr: h.Addr()}
		near.other, far.other = far, near
		noError(t, h.Server.Attach(far))
		ann, err := client.New(h.Now(), near, h.Addr(), client.Config{Name: "Ann"})
		noError(t, err)
		h.RunUntil("Ann has joined", func() bool { return ann.Step(h.Now()) == nil && ann.Joined() })

		next := harnessWith(t, c.next)
		noError(t, next.Server.Attach(far))
		next.RunUntil("Ann's client ends", func() bool { return ann.Step(next.Now()) != nil })
		next.Step()
		if !errors.Is(ann.Err(), c.want) || next.Server.Stats().Players > 0 {
			t.Errorf("%s: the error is %v, with %d players", name, ann.Err(), next.Server.Stats().Players)
		}
	}
}
