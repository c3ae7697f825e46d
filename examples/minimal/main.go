// Minimal is a whole game server: players spawn with a rifle, fight and respawn.
package main

import (
	"context"
	"log"

	"github.com/fray/fray/combat"
	"github.com/fray/fray/server"
	"github.com/fray/fray/spawn"
	"github.com/fray/fray/world"
)

func main() {
	w, err := world.New(world.Config{})
	if err != nil {
		log.Fatal(err)
	}
	world.On(w, func(e world.Connect) { _ = w.Spawns.Spawn(e.Player, spawn.Order{}) })
	world.On(w, func(e world.Spawn) { _ = w.Combat.Give(e.Who, combat.Rifle, 90) })
	world.On(w, func(e world.Death) { log.Printf("%q killed %q", w.Name(e.Killer), w.Name(e.Victim)) })

	srv, err := server.New(w, server.Config{})
	if err != nil {
		log.Fatal(err)
	}
	log.Print("serving on 127.0.0.1:7777")
	log.Fatal(srv.ListenAndServe(context.Background(), "127.0.0.1:7777"))
}
