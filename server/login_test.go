package server_test

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/client"
	"github.com/fray/fray/fraytest"
	"github.com/fray/fray/roster"
	"github.com/fray/fray/server"
	"github.com/fray/fray/wire"
	"github.com/fray/fray/wire/link"
	"github.com/fray/fray/world"
)

func TestARefusedClientIsToldWhy(t *testing.T) {
	login := func(_ context.Context, l server.Login) (server.Account, error) {
		switch l.Name {
		case "Banned":
			return server.Account{}, &fray.Refusal{Sentence: "You are banned."}
		case "Unlucky":
			return server.Account{}, errors.New("the database's address is a secret")
		case "Quitter":
			runtime.Goexit()
		}
		return server.Account{}, nil
	}
	for _, c := range []struct {
		name string
		cfg  client.Config
		code wire.DisconnectCode
		text string
	}{
		{"a refusal", client.Config{Name: "Banned"}, wire.CodeLogin, "You are banned."},
		{"a private error", client.Config{Name: "Unlucky"}, wire.CodeLogin, "The login failed."},
		{"a login that never returns", client.Config{Name: "Quitter"}, wire.CodeLogin, "The login failed."},
		{"a taken name", client.Config{Name: "Ann"}, wire.CodeName, "The name Ann is taken."},
		{"a huge name", client.Config{Name: strings.Repeat("x", 1025)}, wire.CodeName, "The name is too long."},
		{"a huge credential", client.Config{Name: "Bob", Credential: make([]byte, 8193), TrustAnyServer: true}, wire.CodeLogin, "The credential is too long."},
		{"no carrying", client.Config{Name: "Bob", NoCarry: true}, wire.CodeUnsupported, "This server needs a client that supports carrying."},
	} {
		t.Run(c.name, func(t *testing.T) {
			h := harnessWith(t, server.Config{Login: login, RequireCarry: true})
			ann := h.Join("Ann")
			wantEnd(t, h, h.Dial(c.cfg), c.code, c.text)
			h.Advance(time.Second)
			stats := h.Server.Stats()
			wantEqual(t, "disconnects", stats.Disconnects, map[string]uint64{c.code.Error(): 1})
			wantEqual(t, "connections and logins", []int{stats.Connections, stats.Logins}, []int{1, 0})
			fraytest.Expect(h, world.Connect{Player: ann.ID(), Name: "Ann"})
		})
	}
}

func TestAFullServerRefusesUntilSomeoneLeaves(t *testing.T) {
	h := fraytest.New(t, worldWith(t, world.Config{Roster: roster.Config{MaxSlots: 1}}), fraytest.Config{})
	ann, bob := h.Join("Ann"), h.Dial(client.Config{Name: "Bob"})
	h.Advance(time.Second)
	wantError(t, bob.Err(), wire.CodeFull)
	noError(t, ann.Close())
	wantEqual(t, "Bob's ID", h.Join("Bob").ID(), fray.ID{Gen: 2})
}

func TestAWrongPinEndsTheConnectionBeforeTheCredentialLeaves(t *testing.T) {
	h := harnessWith(t, server.Config{Login: func(context.Context, server.Login) (server.Account, error) {
		t.Error("the credential reached the server")
		return server.Account{}, nil
	}})
	ann := h.Dial(client.Config{Name: "Ann", Credential: []byte("secret"), Pin: link.PublicKey{1}})
	wantEnd(t, h, ann, wire.CodeKey, "the server has key "+h.Server.PublicKey().String())
	h.Advance(time.Second)
}

// laterVersion makes a client's hellos those of the next version.
type laterVersion struct{ link.Transport }

func (l laterVersion) Send(batch []link.Datagram) error {
	for _, d := range batch {
		d.Data[len("\x00FRAY")]++
	}
	return l.Transport.Send(batch)
}

func TestAClientOfAnotherVersionIsToldSo(t *testing.T) {
	h := harnessWith(t, server.Config{})
	c, err := client.New(h.Now(), laterVersion{h.NewEndpoint().Transport()}, h.Addr(), client.Config{Name: "Ann"})
	noError(t, err)
	h.RunUntil("the client gives up", func() bool { return c.Step(h.Now()) != nil })
	wantError(t, c.Err(), wire.CodeVersion)
	wantEqual(t, "drops", h.Server.Stats().Drops, map[string]uint64{link.DropVersion.Error(): 1})
}

// slowLogins serves logins that take as long as their credential says.
func slowLogins(t *testing.T, cfg server.Config) (h *fraytest.Harness, cancelled *int) {
	cancelled = new(int)
	cfg.Login = func(ctx context.Context, l server.Login) (server.Account, error) {
		d, err := time.ParseDuration(string(l.Credential))
		if err == nil {
			err = h.Sleep(ctx, d)
		}
		if errors.Is(err, context.Canceled) {
			*cancelled++
		}
		return server.Account{ID: "id of " + l.Name, Name: "Sir " + l.Name}, err
	}
	h = harnessWith(t, cfg)
	return h, cancelled
}

func TestASlowLoginHoldsUpNobodyElse(t *testing.T) {
	h, _ := slowLogins(t, server.Config{})
	ann, bob := logIn(h, "Ann", "3s"), logIn(h, "Bob", "1s")
	h.Advance(2 * time.Second)
	wantEqual(t, "joined", []bool{ann.Joined(), bob.Joined()}, []bool{false, true})
	wantEqual(t, "running logins", h.Server.Stats().Logins, 1)
	h.Advance(2 * time.Second)
	wantEqual(t, "Ann's name", ann.Self().Name, "Sir Ann")
	fraytest.Expect(h,
		world.Connect{Player: bob.ID(), Name: "Sir Bob", Account: "id of Bob"},
		world.Connect{Player: ann.ID(), Name: "Sir Ann", Account: "id of Ann"})
}

func TestALoginIsCancelledWhenOverdueOrAbandoned(t *testing.T) {
	h, cancelled := slowLogins(t, server.Config{LoginTimeout: 2 * time.Second})
	ann, bob := logIn(h, "Ann", "3s"), logIn(h, "Bob", "1.5s")
	h.Advance(time.Second)
	noError(t, bob.Close())
	h.Advance(time.Second)
	noError(t, ann.Err())
	wantEqual(t, "cancelled logins", *cancelled, 1)
	wantEnd(t, h, ann, wire.CodeLogin, "The login took too long.")
	h.Advance(5 * time.Second)
	wantEqual(t, "cancelled logins", *cancelled, 2)
	h.ExpectTranscript()
}

func TestALoginThatSucceedsTooLateAdmitsNobody(t *testing.T) {
	var h *fraytest.Harness
	h = harnessWith(t, server.Config{LoginTimeout: time.Second, Login: func(context.Context, server.Login) (server.Account, error) {
		return server.Account{}, h.Sleep(context.Background(), 2*time.Second)
	}})
	wantEnd(t, h, logIn(h, "Ann", ""), wire.CodeLogin, "The login took too long.")
	h.Advance(5 * time.Second)
	h.ExpectTranscript()
}

func TestLoginsBeyondTheCapAreRefused(t *testing.T) {
	h, _ := slowLogins(t, server.Config{MaxLogins: 2})
	ann, bob := logIn(h, "Ann", "2s"), logIn(h, "Bob", "2s")
	h.Advance(time.Second)
	wantEnd(t, h, logIn(h, "Cat", "0s"), wire.CodeFull, "Too many players are logging in. Try again in a moment.")
	h.Advance(2 * time.Second)
	cat := logIn(h, "Cat", "0s")
	h.Advance(time.Second)
	wantEqual(t, "joined", []bool{ann.Joined(), bob.Joined(), cat.Joined()}, []bool{true, true, true})
}

func TestASecondLoginReplacesTheFirst(t *testing.T) {
	h, _ := slowLogins(t, server.Config{})
	first := logIn(h, "Ann", "0s")
	h.Advance(time.Second)
	second := logIn(h, "Ann", "0s")
	wantEnd(t, h, first, wire.CodeReplaced, "Your account has logged in somewhere else.")
	noError(t, h.World.Chat.Send(h.World.Named("Sir Ann"), world.Line{Text: "Welcome back."}))
	h.Advance(15 * time.Second)
	noError(t, second.Err())
	wantEqual(t, "chat", fraytest.Received[*wire.Chat](second), []*wire.Chat{{Text: "Welcome back."}})
	h.ExpectTranscript("Sir Ann connected", "Sir Ann asked to spawn", "Sir Ann left (replaced)", "Sir Ann connected", "Sir Ann asked to spawn")
}

func TestALoginThatPanicsIsReportedAndRefused(t *testing.T) {
	w := worldWith(t, world.Config{})
	var panics []any
	w.OnError(func(err error) {
		if p, ok := errors.AsType[*world.PanicError](err); ok {
			panics = append(panics, p.Value)
		}
	})
	login := func(context.Context, server.Login) (server.Account, error) { panic("oops") }
	h := fraytest.New(t, w, fraytest.Config{AllowErrors: true, Server: server.Config{Login: login}})
	wantEnd(t, h, logIn(h, "Ann", ""), wire.CodeLogin, "The login failed.")
	wantEqual(t, "panics", panics, []any{"oops"})
}

func TestALoginCanAskTheWorld(t *testing.T) {
	var h *fraytest.Harness
	h = harnessWith(t, server.Config{Login: func(ctx context.Context, _ server.Login) (account server.Account, err error) {
		err = h.Server.Do(ctx, func(w *world.World) { account.Name = w.State.GetGlobal("next name") })
		return account, err
	}})
	noError(t, h.World.State.SetGlobal("next name", "Bob"))
	wantEqual(t, "the name", h.Join("Ann").Self().Name, "Bob")
}

func TestASecondHelloRaisesNothing(t *testing.T) {
	h := harnessWith(t, server.Config{})
	noError(t, h.Join("Ann").Send(&wire.ClientHello{Name: "Bob"}))
	h.Advance(time.Second)
	h.ExpectTranscript("Ann connected", "Ann asked to spawn")
	wantEqual(t, "drops", h.Server.Stats().Drops, map[string]uint64{"unexpected message": 1})
}

func TestAConnectionThatSaysNoHelloIsDropped(t *testing.T) {
	h := harnessWith(t, server.Config{})
	socket := h.NewEndpoint().Transport()
	conn, err := link.Dial(h.Now(), h.Addr(), link.DialConfig{})
	noError(t, err)
	noError(t, conn.Send(wire.KindSay, []byte("\x02hi")))
	h.RunUntil("the connection ends", func() bool {
		datagrams, err := socket.Receive()
		noError(t, err)
		for _, d := range datagrams {
			_ = conn.Receive(h.Now(), d) // repeats are dropped
		}
		var batch link.Batch
		noError(t, conn.Flush(h.Now(), &batch))
		noError(t, socket.Send(batch.Datagrams()))
		return conn.Err() != nil
	})
	wantEqual(t, "the reason", conn.Err().Error(), `timeout: "The client sent no hello."`)
	h.ExpectTranscript()
}

func TestAConnectHandlerCanKick(t *testing.T) {
	h := harnessWith(t, server.Config{})
	world.On(h.World, func(e world.Connect) { noError(t, h.World.Kick(e.Player, "Not today.")) })
	wantEnd(t, h, h.Dial(client.Config{Name: "Ann"}), wire.CodeKicked, "Not today.")
	h.ExpectTranscript("Ann connected", "Ann left (kicked)")
	wantEqual(t, "players", h.Server.Stats().Players, 0)
}

func TestWhatALoginFoundOutComesWithTheConnectEvent(t *testing.T) {
	h := harnessWith(t, server.Config{Login: func(_ context.Context, l server.Login) (server.Account, error) {
		return server.Account{ID: "7", Data: len(l.Name)}, nil
	}})
	ann := h.Join("Ann")
	fraytest.Expect(h, world.Connect{Player: ann.ID(), Name: "Ann", Account: "7", Data: 3})
}

func TestLoginsThatAskTheWorldTakeTurnsAndATickForEachAsk(t *testing.T) {
	var h *fraytest.Harness
	var asked []string // with no lock: the harness runs one login at a time
	h = harnessWith(t, server.Config{Login: func(ctx context.Context, l server.Login) (_ server.Account, err error) {
		ctx, cancel := context.WithTimeout(ctx, time.Hour)
		defer cancel()
		start := h.Now()
		for range 2 {
			err = errors.Join(err, h.Server.Do(ctx, func(*world.World) {}))
			asked = append(asked, fmt.Sprint(l.Name, int(h.Now().Sub(start)/h.Server.TickInterval())))
		}
		return server.Account{}, err
	}})
	logIn(h, "Ann", "")
	logIn(h, "Bob", "")
	h.Advance(time.Second)
	wantEqual(t, "who had an answer, and after how many ticks", asked, []string{"Ann0", "Bob0", "Ann1", "Bob1"})
	wantEqual(t, "ticks", h.Server.Stats().Ticks, 30)
}

func TestALoginCanWaitForAnotherToFinish(t *testing.T) {
	var h *fraytest.Harness
	h = harnessWith(t, server.Config{Login: func(ctx context.Context, l server.Login) (_ server.Account, err error) {
		for open := l.Name == "Host"; !open && err == nil; {
			err = h.Server.Do(ctx, func(w *world.World) { open = !w.Named("Host").IsZero() })
		}
		return server.Account{}, err
	}})
	guest := logIn(h, "Guest", "")
	h.Advance(time.Second)
	h.Join("Host")
	h.Advance(time.Second)
	wantEqual(t, "the guest has joined", guest.Joined(), true)
}
