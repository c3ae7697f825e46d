package bot_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"strings"
	"testing"

	"github.com/fray/fray/examples/bot"
	"github.com/fray/fray/server"
	"github.com/fray/fray/wire"
	"github.com/fray/fray/world"
)

// serve serves a new world on loopback until stop is called.
func serve(rules func(*world.World)) (addr string, stop func()) {
	orDie := func(err error) {
		if err != nil {
			log.Fatal(err)
		}
	}
	w, err := world.New(world.Config{})
	orDie(err)
	rules(w)
	srv, err := server.New(w, server.Config{})
	orDie(err)
	socket, err := server.ListenUDP("127.0.0.1:0")
	orDie(err)
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan error)
	go func() { done <- errors.Join(srv.Serve(ctx, socket), socket.Close()) }()
	return socket.Addr().String(), func() {
		cancel()
		orDie(<-done)
	}
}

func ExampleRun() {
	ctx, leave := context.WithCancel(context.Background())
	defer leave()
	addr, stop := serve(func(w *world.World) {
		world.On(w, func(e world.Connect) { fmt.Println(e.Name, "connected") })
		world.On(w, func(e world.Said) {
			fmt.Printf("%s: %s\n", w.Name(e.Player), e.Text)
			leave()
		})
	})
	err := bot.Run(ctx, addr, bot.Config{Name: "Ann"}, bot.Config{Name: "Bob", Say: []string{"Hello!"}})
	stop()
	fmt.Println(err)
	// Output:
	// Ann connected
	// Bob connected
	// Bob: Hello!
	// <nil>
}

func TestRunEndsWhenABotCannotJoin(t *testing.T) {
	addr, stop := serve(func(*world.World) {})
	defer stop()
	err := bot.Run(t.Context(), addr, bot.Config{Name: "Ann"}, bot.Config{Name: "Ann"})
	if !errors.Is(err, wire.CodeName) || !strings.HasPrefix(err.Error(), "bot Ann: ") {
		t.Errorf("got %v, want Ann's name refused", err)
	}
}

func TestRunEndsWhenNoBotIsLeft(t *testing.T) {
	addr, stop := serve(func(w *world.World) {
		world.On(w, func(e world.Said) { _ = w.Kick(e.Player, "Quiet.") })
	})
	defer stop()
	if err := bot.Run(t.Context(), addr, bot.Config{Name: "Ann", Say: []string{"hi"}}); !errors.Is(err, wire.CodeKicked) {
		t.Errorf("got %v, want a kick", err)
	}
}

func ExampleName() {
	fmt.Println(bot.Name(0), bot.Name(25), bot.Name(26))
	// Output: Ann Zoe Ann2
}
