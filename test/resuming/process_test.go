package resuming_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/client"
	"github.com/fray/fray/combat"
	"github.com/fray/fray/server"
	"github.com/fray/fray/spawn"
	"github.com/fray/fray/test/check"
	"github.com/fray/fray/wire"
	"github.com/fray/fray/wire/link"
	"github.com/fray/fray/wire/ws"
	"github.com/fray/fray/world"
)

// patience is how long a test may take, on the busiest of machines.
const patience = time.Minute

// TestMain is the game, in a child process that is given a server and a file.
func TestMain(m *testing.M) {
	if addr := os.Getenv("FRAY_GAME_SERVER"); addr != "" {
		fmt.Println(playGame(addr, os.Getenv("FRAY_GAME_FILE")))
		return
	}
	m.Run()
}

// playGame keeps its secret in a file, and prints its player once they are knocked out.
func playGame(addr, file string) error {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	secret, _ := os.ReadFile(file) // there is none at first
	c, err := client.Dial(ctx, addr, client.Config{Name: "Ann", Secret: string(secret)})
	if err != nil {
		return err
	}
	if err := os.WriteFile(file, []byte(c.Secret()), 0o600); err != nil {
		return err
	}
	for said := false; ctx.Err() == nil && c.Step(time.Now()) == nil; time.Sleep(5 * time.Millisecond) {
		if me := c.Self(); me.KnockedOut && !said {
			said = true
			fmt.Println(me.ID, me.Life, me.Health, c.Inventory())
		}
	}
	return c.Err()
}

// serve runs a world in which whoever spawns is hurt and knocked out. It returns
// the comings and goings.
func serve(t *testing.T, cfg server.Config, transport link.Transport) <-chan string {
	w, err := world.New(world.Config{})
	check.NoError(t, err)
	w.OnError(func(err error) { t.Error(err) })
	events := make(chan string, 100)
	world.On(w, func(e world.Event) {
		switch e := e.(type) {
		case world.Connect:
			w.ReportError(w.Spawns.Spawn(e.Player, spawn.Order{}))
			events <- "connect"
		case world.Spawn:
			w.ReportError(errors.Join(w.Combat.SetHealth(e.Who, 35), w.Combat.Give(e.Who, combat.Rifle, 7), w.Carries.KnockOut(e.Who, 0)))
		case world.Away, world.Resume, world.Leave:
			events <- fmt.Sprintf("%T", e)
		}
	})
	cfg.ResumeWindow = patience
	srv, err := server.New(w, cfg)
	check.NoError(t, err)
	served := make(chan error)
	go func() { served <- srv.Serve(t.Context(), transport) }()
	t.Cleanup(func() { check.NoError(t, <-served) })
	return events
}

func expect(t *testing.T, events <-chan string, want ...string) {
	t.Helper()
	for _, next := range want {
		select {
		case got := <-events:
			check.Equal(t, "the next event", got, next)
		case <-time.After(patience):
			t.Fatalf("waited in vain for %s", next)
		}
	}
}

func TestAGameThatIsKilledGetsItsPlayerBackInANewProcess(t *testing.T) {
	t.Parallel()
	socket, err := server.ListenUDP("127.0.0.1:0")
	check.NoError(t, err)
	t.Cleanup(func() { check.NoError(t, socket.Close()) })
	events := serve(t, server.Config{}, socket)
	file := filepath.Join(t.TempDir(), "secret")

	runAndKill := func() string {
		game := exec.CommandContext(t.Context(), os.Args[0])
		game.Env = append(os.Environ(), "FRAY_GAME_SERVER="+socket.Addr().String(), "FRAY_GAME_FILE="+file)
		out, err := game.StdoutPipe()
		check.NoError(t, errors.Join(err, game.Start()))
		line, _ := bufio.NewReader(out).ReadString('\n')
		check.NoError(t, game.Process.Kill())
		_ = game.Wait() // it was killed
		return line
	}
	want := fmt.Sprintln(fray.ID{Gen: 1}, 1, 35, map[fray.Weapon]int{combat.Rifle: 7})
	for range 3 {
		check.Equal(t, "the player", runAndKill(), want)
	}
	expect(t, events, "connect", "world.Away", "world.Resume", "world.Away", "world.Resume")
}

func TestAClientResumesOverANewWebSocket(t *testing.T) {
	t.Parallel()
	sockets, err := ws.NewServer(ws.ServerConfig{})
	check.NoError(t, err)
	t.Cleanup(func() { check.NoError(t, sockets.Close()) })
	var down atomic.Bool
	streams := make(chan net.Conn, 100)
	site := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if down.Load() {
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		sockets.ServeHTTP(w, r)
	}))
	site.Config.ConnState = func(stream net.Conn, state http.ConnState) {
		if state == http.StateHijacked {
			streams <- stream
		}
	}
	site.Start()
	t.Cleanup(site.Close)
	limits := link.Limits{Timeout: 2 * time.Second}
	serve(t, server.Config{Limits: limits}, sockets)

	transport, addr, err := ws.Redial(t.Context(), site.URL, ws.DialConfig{})
	check.NoError(t, err)
	c, err := client.New(time.Now(), transport, addr, client.Config{Name: "Ann", Limits: limits})
	check.NoError(t, err)
	until := func(done func() bool) {
		t.Helper()
		for deadline := time.Now().Add(patience); !done(); time.Sleep(5 * time.Millisecond) {
			if err := c.Step(time.Now()); err != nil || time.Now().After(deadline) {
				t.Fatalf("gave up: %v", err)
			}
		}
	}
	until(func() bool { return c.Self().KnockedOut })
	before := c.Self()
	down.Store(true)
	check.NoError(t, (<-streams).Close())
	until(c.Resuming)
	down.Store(false)
	until(func() bool { return !c.Resuming() })
	check.Equal(t, "the player", c.Self(), before)

	check.NoError(t, errors.Join(c.Close(), transport.Close(), transport.Close()))
	_, err = transport.Receive()
	check.Equal(t, "closed", []bool{errors.Is(c.Err(), wire.CodeQuit), errors.Is(err, net.ErrClosed)}, []bool{true, true})
}
