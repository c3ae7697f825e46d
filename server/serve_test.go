package server_test

import (
	"context"
	"errors"
	"net"
	"runtime"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/client"
	"github.com/fray/fray/server"
	"github.com/fray/fray/wire"
	"github.com/fray/fray/wire/link"
	"github.com/fray/fray/world"
)

func loopbackSocket(t *testing.T) *server.UDP {
	t.Helper()
	socket, err := server.ListenUDP("127.0.0.1:0")
	noError(t, err)
	t.Cleanup(func() { noError(t, socket.Close()) })
	return socket
}

func serverWith(t *testing.T, w *world.World, cfg server.Config) *server.Server {
	t.Helper()
	cfg.TickRate = 200
	srv, err := server.New(w, cfg)
	noError(t, err)
	return srv
}

// inBackground runs serve until stop is called, which waits for it.
func inBackground(t *testing.T, serve func(context.Context) error) (stop func()) {
	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan error, 1)
	go func() { done <- serve(ctx) }()
	stop = sync.OnceFunc(func() {
		cancel()
		noError(t, <-done)
	})
	t.Cleanup(stop)
	return stop
}

// eventually polls in real time, which sockets and goroutines need.
func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for end := time.Now().Add(20 * time.Second); !done(); time.Sleep(time.Millisecond) {
		if time.Now().After(end) {
			t.Fatalf("waited in vain until %s", what)
		}
	}
}

func TestCancellingTellsTheClientsAndLeavesNothingBehind(t *testing.T) {
	goroutines := runtime.NumGoroutine()
	probe := loopbackSocket(t)
	addr := probe.Addr().String()
	noError(t, probe.Close())

	w := worldWith(t, world.Config{})
	var leaves []world.LeaveReason
	world.On(w, func(e world.Leave) { leaves = append(leaves, e.Reason) })
	srv := serverWith(t, w, server.Config{Login: func(ctx context.Context, l server.Login) (server.Account, error) {
		if l.Name == "Bob" {
			<-ctx.Done()
		}
		return server.Account{}, nil
	}})
	stop := inBackground(t, func(ctx context.Context) error { return srv.ListenAndServe(ctx, addr) })
	ann, err := client.Dial(t.Context(), addr, client.Config{Name: "Ann", Pin: srv.PublicKey()})
	noError(t, err)
	bob := make(chan error)
	go func() {
		_, err := client.Dial(t.Context(), addr, client.Config{Name: "Bob"})
		bob <- err
	}()
	eventually(t, "Bob is logging in", func() bool { return srv.Stats().Logins == 1 })

	stop()
	eventually(t, "Ann hears of it", func() bool { return ann.Step(time.Now()) != nil })
	wantError(t, ann.Err(), wire.CodeShutdown)
	wantError(t, <-bob, wire.CodeShutdown)
	wantEqual(t, "leaves", leaves, []world.LeaveReason{world.LeaveShutdown})
	noError(t, ann.Close())
	eventually(t, "the goroutines are gone", func() bool { return runtime.NumGoroutine() <= goroutines })
	again, err := server.ListenUDP(addr)
	noError(t, err)
	noError(t, again.Close())
}

func TestAPortInUseIsAnErrorThatChangesNothing(t *testing.T) {
	srv, socket := serverWith(t, worldWith(t, world.Config{}), server.Config{}), loopbackSocket(t)
	err := srv.ListenAndServe(t.Context(), socket.Addr().String())
	wantError(t, err, syscall.EADDRINUSE)
	if srv.Serve(t.Context(), socket, nil) == nil || srv.Attach(nil) == nil {
		t.Error("a nil transport was accepted")
	}
	inBackground(t, func(ctx context.Context) error { return srv.Serve(ctx, socket) })
	noError(t, srv.Do(t.Context(), func(*world.World) {}))
	if srv.Serve(t.Context()) == nil {
		t.Error("the server served twice")
	}
}

func TestTwoTransportsServeOneWorld(t *testing.T) {
	srv := serverWith(t, worldWith(t, world.Config{}), server.Config{})
	first, second := loopbackSocket(t), loopbackSocket(t)
	inBackground(t, func(ctx context.Context) error { return srv.Serve(ctx, first, second) })
	ann, err := client.Dial(t.Context(), first.Addr().String(), client.Config{Name: "Ann"})
	noError(t, err)
	bob, err := client.Dial(t.Context(), second.Addr().String(), client.Config{Name: "Bob"})
	noError(t, err)
	noError(t, ann.Say("Hello."))
	eventually(t, "Bob hears Ann", func() bool {
		noError(t, errors.Join(ann.Step(time.Now()), bob.Step(time.Now())))
		for m := range bob.Events() {
			if chat, ok := m.(*wire.Chat); ok {
				return chat.Name == "Ann"
			}
		}
		return false
	})
	noError(t, errors.Join(ann.Close(), bob.Close(), bob.Close()))
	wantError(t, ann.Step(time.Now()), wire.CodeQuit)
	eventually(t, "both have quit", func() bool { return srv.Stats().Disconnects["quit"] == 2 })
}

func TestDoRunsOnTheTickAndWaitsForTheHandlers(t *testing.T) {
	w := worldWith(t, world.Config{})
	deaths := 0 // with no lock: the race detector watches
	world.On(w, func(world.Death) { deaths++ })
	srv := serverWith(t, w, server.Config{})
	inBackground(t, func(ctx context.Context) error { return srv.Serve(ctx) })
	var callers sync.WaitGroup
	for range 50 {
		callers.Go(func() {
			var id fray.ID
			var err error
			done := srv.Do(t.Context(), func(w *world.World) {
				id, _ = w.NPCs.Create(world.NPC{Name: "Guard"})
				err = w.Combat.Kill(id)
			})
			if done != nil || err != nil {
				t.Error(done, err)
			}
		})
	}
	callers.Wait()
	wantEqual(t, "deaths", deaths, 50)
	err := srv.Do(t.Context(), func(*world.World) { panic("oops") })
	if p, ok := errors.AsType[*world.PanicError](err); !ok || p.Value != "oops" {
		t.Errorf("a panic came back as %v", err)
	}
}

func TestServeReturnsWhenGameCodeShutsDown(t *testing.T) {
	w := worldWith(t, world.Config{})
	srv := serverWith(t, w, server.Config{})
	w.After(10*time.Millisecond, srv.Shutdown)
	noError(t, srv.Serve(t.Context()))
}

// muteSocket can receive, but not send.
type muteSocket struct{ link.Transport }

func (muteSocket) Send([]link.Datagram) error { return net.ErrClosed }

func TestServeReturnsTheErrorOfABrokenTransport(t *testing.T) {
	closed := loopbackSocket(t)
	noError(t, closed.Close())
	wantError(t, serverWith(t, worldWith(t, world.Config{}), server.Config{}).Serve(t.Context(), closed), net.ErrClosed)

	socket := loopbackSocket(t)
	inBackground(t, func(ctx context.Context) error {
		_, err := client.Dial(ctx, socket.Addr().String(), client.Config{Name: "Ann"})
		wantError(t, err, context.Canceled)
		return nil
	})
	wantError(t, serverWith(t, worldWith(t, world.Config{}), server.Config{}).Serve(t.Context(), muteSocket{socket}), net.ErrClosed)
}
