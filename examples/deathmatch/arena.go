package main

import (
	"github.com/fray/fray"
	"github.com/fray/fray/spawn"
	"github.com/fray/fray/world"
)

// The arena is a flat square around the origin.
const arenaSize = 80 // metres a side

var arena = fray.Bounds{
	Min: fray.Vec3{X: -arenaSize / 2, Y: -arenaSize / 2, Z: -10},
	Max: fray.Vec3{X: arenaSize / 2, Y: arenaSize / 2, Z: 10},
}

const (
	red fray.Team = iota + 1
	blue
)

var teams = map[fray.Team]struct {
	name  string
	color fray.Color
}{
	red:  {"red", 0xff6b6bff},
	blue: {"blue", 0x5aa9ffff},
}

func teamNamed(name string) (fray.Team, bool) {
	for team, t := range teams {
		if t.name == name {
			return team, true
		}
	}
	return fray.NoTeam, false
}

func smallerTeam(w *world.World) fray.Team {
	size := map[fray.Team]int{}
	for p := range w.Players() {
		size[p.Team]++
	}
	if size[blue] < size[red] {
		return blue
	}
	return red
}

// bases has red spawn in the west and blue in the east, facing each other.
func bases() spawn.Policy {
	line := func(x, heading float32) spawn.Policy {
		var points []spawn.Point
		for _, y := range []float32{0, 8, -8, 16, -16, 24, -24} {
			points = append(points, spawn.Point{Pos: fray.Vec3{X: x, Y: y}, Heading: heading})
		}
		return spawn.RoundRobin(points...)
	}
	// A player without a team watches from the middle.
	return spawn.ByTeam(map[fray.Team]spawn.Policy{red: line(-16, 270), blue: line(16, 90)}, spawn.Point{})
}
