package main

import (
	"context"
	"io"
	"strings"
	"testing"

	"github.com/fray/fray/combat"
	"github.com/fray/fray/server"
	"github.com/fray/fray/spawn"
	"github.com/fray/fray/world"
)

// loadUntil tests a server with room for four, until rules call stop.
func loadUntil(t *testing.T, clients string, rules func(w *world.World, stop func())) (summary string, err error) {
	t.Helper()
	var cfg world.Config
	cfg.Roster.MaxSlots = 4
	w, err := world.New(cfg)
	if err != nil {
		t.Fatal(err)
	}
	load, stop := context.WithCancel(t.Context())
	defer stop()
	world.On(w, func(e world.Connect) { _ = w.Spawns.Spawn(e.Player, spawn.Order{}) })
	world.On(w, func(e world.Spawn) { _ = w.Combat.Give(e.Who, combat.Rifle, 1000) })
	rules(w, stop)
	srv, err := server.New(w, server.Config{})
	if err != nil {
		t.Fatal(err)
	}
	socket, err := server.ListenUDP("127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	serving, shutDown := context.WithCancel(t.Context())
	served := make(chan error)
	go func() { served <- srv.Serve(serving, socket) }()

	var out strings.Builder
	err = run(load, []string{"-addr", socket.Addr().String(), "-clients", clients}, &out, io.Discard)
	shutDown()
	if err := <-served; err != nil || socket.Close() != nil {
		t.Error(err)
	}
	return out.String(), err
}

func afterTheFirstDeath(w *world.World, stop func()) { world.On(w, func(world.Death) { stop() }) }

func TestTheClientsJoinAndFight(t *testing.T) {
	t.Parallel()
	summary, err := loadUntil(t, "4", afterTheFirstDeath)
	if err != nil || !strings.Contains(summary, "joined      4 of 4") || strings.Contains(summary, " 0 hits") {
		t.Errorf("%v\n%s", err, summary)
	}
}

func TestARefusedClientFailsTheRunAndSaysWhy(t *testing.T) {
	t.Parallel()
	summary, err := loadUntil(t, "6", afterTheFirstDeath)
	if err == nil || err.Error() != "2 of 6 clients failed" || !strings.Contains(summary, "server full") {
		t.Errorf("%v\n%s", err, summary)
	}
}

func TestABadFlagIsNamed(t *testing.T) {
	for _, args := range [][]string{{"-clients", "0"}, {"-for", "0s"}, {"-ramp", "1h"}, {"extra"}} {
		if _, err := parse(args, io.Discard); err == nil || !strings.Contains(err.Error(), args[0]) {
			t.Errorf("%v: %v", args, err)
		}
	}
}
