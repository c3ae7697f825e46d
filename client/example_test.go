package client_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/client"
	"github.com/fray/fray/combat"
	"github.com/fray/fray/server"
	"github.com/fray/fray/spawn"
	"github.com/fray/fray/wire"
	"github.com/fray/fray/world"
)

// A bot joins, punches the first character that it sees, and leaves.
func Example() {
	ctx, stop := context.WithTimeout(context.Background(), time.Minute)
	defer stop()
	c, err := client.Dial(ctx, startServer(ctx), client.Config{Name: "Ann"})
	check(err)

	for punched := false; ; time.Sleep(c.TickInterval()) {
		check(c.Step(time.Now()))
		for event := range c.Events() {
			if hit, ok := event.(*wire.Hit); ok {
				victim, _ := c.Character(hit.Victim)
				fmt.Println(victim.Name, "lost", hit.Health)
				check(c.Close())
				return
			}
		}
		for other := range c.View() {
			if c.Self().Alive() && !punched {
				check(c.Shoot(combat.Fists, other.Place.Pos))
				check(c.Claim(other.ID, combat.Fists, fray.Torso))
				punched = true
			}
		}
	}
	// Output: Guard lost 5
}

// startServer serves a world with a guard in it, and returns its address.
func startServer(ctx context.Context) string {
	w, err := world.New(world.Config{})
	check(err)
	_, err = w.NPCs.Create(world.NPC{Name: "Guard"})
	check(err)
	world.On(w, func(e world.Connect) { check(w.Spawns.Spawn(e.Player, spawn.Order{})) })
	srv, err := server.New(w, server.Config{})
	check(err)
	socket, err := server.ListenUDP("127.0.0.1:0")
	check(err)
	go func() {
		check(srv.Serve(ctx, socket))
		check(socket.Close())
	}()
	return socket.Addr().String()
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
