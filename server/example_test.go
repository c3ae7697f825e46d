package server_test

import (
	"context"
	"fmt"
	"log"

	"github.com/fray/fray/client"
	"github.com/fray/fray/server"
	"github.com/fray/fray/world"
)

func Example() {
	w, err := world.New(world.Config{})
	if err != nil {
		log.Fatal(err)
	}
	world.On(w, func(e world.Connect) { fmt.Println(e.Name, "connected") })
	world.On(w, func(e world.Leave) { fmt.Println(e.Name, "left:", e.Reason) })
	srv, err := server.New(w, server.Config{})
	if err != nil {
		log.Fatal(err)
	}

	// With a fixed port, srv.ListenAndServe(ctx, ":7777") opens the socket itself.
	socket, err := server.ListenUDP("127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	ctx, stop := context.WithCancel(context.Background())
	served := make(chan error)
	go func() { served <- srv.Serve(ctx, socket) }()

	ann, err := client.Dial(ctx, socket.Addr().String(), client.Config{Name: "Ann"})
	if err != nil {
		log.Fatal(err)
	}
	// The serving goroutine owns the world, and the others go through Do.
	if err := srv.Do(ctx, func(w *world.World) { fmt.Println("players:", w.Stats().Players) }); err != nil {
		log.Fatal(err)
	}

	stop()
	fmt.Println(<-served, socket.Close(), ann.Close())
	// Output:
	// Ann connected
	// players: 1
	// Ann left: shutdown
	// <nil> <nil> <nil>
}
