// Game is the server or one of the two players of a short, scripted game. It is
// built against the first release as well as today's code, so it may use only
// what the release has.
//
//	game serve resolved|reported
//	game play ADDRESS Ann|Bob
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"time"

	"github.com/fray/fray/carry"
	"github.com/fray/fray/combat"
	"github.com/fray/fray/server"
	"github.com/fray/fray/spawn"
	"github.com/fray/fray/world"
)

// health is low enough for one shot to kill.
const health = 20

func main() {
	switch args := os.Args[1:]; {
	case len(args) == 2 && args[0] == "serve":
		serve(args[1] == world.Reported.String())
	case len(args) == 3 && args[0] == "play":
		play(args[1], args[2])
	default:
		log.Fatal("usage: game serve resolved|reported, or game play ADDRESS Ann|Bob")
	}
}

// serve prints its address, and runs until its standard input ends.
func serve(reported bool) {
	var cfg server.Config
	if reported {
		cfg.Damage = world.Reported
	}
	srv, err := server.New(newWorld(), cfg)
	must(err)
	socket, err := server.ListenUDP("127.0.0.1:0")
	must(err)
	fmt.Println(socket.Addr())

	ctx, stop := context.WithCancel(context.Background())
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin)
		stop()
	}()
	must(errors.Join(srv.Serve(ctx, socket), socket.Close()))
}

// newWorld returns a world that waits for its players, however slow they are.
func newWorld() *world.World {
	const moment = 50 * time.Millisecond
	w, err := world.New(world.Config{
		Spawn:      spawn.Config{ManualRespawn: true},
		Carry:      carry.Config{GrabTime: moment, PutTime: moment},
		CorpseTime: time.Hour,
		NoFights:   true,
		ChatBurst:  100,
	})
	must(err)
	w.OnError(must)
	world.On(w, func(e world.Connect) { must(w.Spawns.Spawn(e.Player, spawn.Order{})) })
	world.On(w, func(e world.Spawn) {
		must(errors.Join(w.Combat.SetHealth(e.Who, health), w.Combat.Give(e.Who, combat.Rifle, 1000)))
	})
	_, err = w.Chat.Handle("respawn", func(c world.Command) { must(w.Spawns.Respawn(c.Player, nil)) })
	must(errors.Join(err, w.Carries.SetGrabRules(carry.GrabRules{Enabled: true})))
	return w
}

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
