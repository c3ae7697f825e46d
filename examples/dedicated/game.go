package main

import (
	"io"
	"log/slog"
	"time"

	"github.com/fray/fray/luaapi"
	"github.com/fray/fray/spawn"
	"github.com/fray/fray/world"
)

// game is a world with its mode, the same on sockets and in a simulation.
type game struct {
	w      *world.World
	mode   *luaapi.Mode
	source *source
	log    *slog.Logger
}

// newWorld returns a world whose comings, goings and errors are logged.
func newWorld(o *options, log *slog.Logger) (*world.World, error) {
	cfg := o.world
	cfg.Logger, cfg.Combat.Evidence = log, true // for a mode to read
	w, err := world.New(cfg)
	if err != nil {
		return nil, err
	}
	w.OnError(func(err error) { log.Error(err.Error()) })
	world.On(w, func(e world.Connect) { log.Info("joined", "id", e.Player.Slot, "name", e.Name) })
	world.On(w, func(e world.Leave) { log.Info("left", "id", e.Player.Slot, "name", e.Name, "reason", e.Reason) })
	world.On(w, func(e world.Said) { log.Info("chat", "name", w.Name(e.Player), "text", e.Text) })
	if o.autospawn {
		autospawn(w)
	}
	// The server would set the way too, but the mode looks at it as it loads.
	return w, w.Input.SetWay(o.server.Damage)
}

// autospawn spawns those whose request the mode leaves unanswered. It waits a
// tick: by then a spawn of the mode's has been granted, and this one is refused.
func autospawn(w *world.World) {
	world.On(w, func(e world.SpawnRequest) {
		w.After(0, func() { _ = w.Spawns.Spawn(e.Player, spawn.Order{}) })
	})
}

// loadGame starts a mode, and reloads it whenever its files change.
func loadGame(w *world.World, mode string, out io.Writer, log *slog.Logger) (*game, error) {
	src := newSource(mode)
	loaded, err := luaapi.Load(w, luaapi.Config{FS: src, File: src.main, Print: out, Logger: log, Functions: horses(w)})
	if err != nil {
		return nil, err
	}
	g := &game{w: w, mode: loaded, source: src, log: log}
	log.Info("loaded the mode", "mode", mode, "seed", w.Seed())
	w.EveryTick(func(time.Duration) {
		if src.changed(time.Now()) {
			g.reload()
		}
	})
	return g, nil
}

func (g *game) reload() {
	if err := g.source.reload(g.mode.Reload); err != nil {
		g.log.Error("the old mode goes on, as the new one did not load: " + err.Error())
		return
	}
	g.log.Info("reloaded the mode", "file", g.source.main)
}
