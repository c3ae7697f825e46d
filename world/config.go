package world

import (
	"cmp"
	"fmt"
	"log/slog"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/carry"
	"github.com/fray/fray/combat"
	"github.com/fray/fray/internal/setting"
	"github.com/fray/fray/roster"
	"github.com/fray/fray/spawn"
)

// Config holds a world's settings. The zero value works.
type Config struct {
	// The settings of the roster and the rule packages. Leave their Bounds unset.
	// The default of Roster.NameRule is [DefaultNameRule].
	//
	// A function in them that panics is reported to [World.OnError] and counts
	// as a no; a spawn policy, as selecting the nearest point to the origin.
	Roster roster.Config
	Spawn  spawn.Config
	Combat combat.Config
	Carry  carry.Config
	// Bounds holds every place, in all four.
	Bounds fray.Bounds

	// CorpseTime is how long a player's corpse stays after he has respawned or
	// left. Default 0: players leave no corpses.
	CorpseTime time.Duration
	// MaxCorpses is how many are kept; the oldest that nobody carries makes
	// way. Default 256.
	MaxCorpses int
	// MaxObjects is how many objects there can be. Default 50,000; at most 1,048,576.
	MaxObjects int
	// MaxZones is how many zones there can be. Default 20,000.
	MaxZones int
	// FightTime is how long both parties of a hit count as [carry.Fighting]. Default 10 s.
	FightTime time.Duration
	// NoFights leaves marking fights to the host.
	NoFights bool
	// LingerTime is how long a player stays in the world, away, if their connection
	// ends while they are in a fight, bleeding, knocked out or carried. It holds for
	// those who quit too, but not for the kicked. Default 0: they leave at once.
	LingerTime time.Duration

	// ChatInterval is the least average time between a player's lines,
	// commands included. Default 500 ms.
	ChatInterval time.Duration
	// ChatBurst is how many lines he may send at once. Default 8.
	ChatBurst int
	// MaxEventsPerTick stops handlers that feed each other for ever; the rest
	// of the queue waits for the next tick. It bounds timers too. Default 20,000.
	MaxEventsPerTick int

	// Start is the time on the world's clock at first. Default: the start of
	// the year 2000, UTC.
	Start time.Time
	// Seed is for game code that wants randomness that can be replayed.
	Seed uint64
	// Logger gets the errors for which there is no [World.OnError]. Default [slog.Default].
	Logger *slog.Logger
}

func (c *Config) fill() error {
	parts := []struct {
		name   string
		bounds *fray.Bounds
	}{{"Roster", &c.Roster.Bounds}, {"Spawn", &c.Spawn.Bounds}, {"Combat", &c.Combat.Bounds}, {"Carry", &c.Carry.Bounds}}
	for _, part := range parts {
		if *part.bounds != (fray.Bounds{}) && *part.bounds != c.Bounds {
			return fmt.Errorf("world: Config.%s.Bounds is set; set Config.Bounds instead", part.name)
		}
		*part.bounds = c.Bounds
	}
	if c.Start.IsZero() {
		c.Start = time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC)
	}
	if c.Roster.NameRule == nil {
		c.Roster.NameRule = DefaultNameRule
	}
	c.Logger = cmp.Or(c.Logger, slog.Default())
	return setting.First("world",
		setting.Bounds(c.Bounds),
		setting.Fill("CorpseTime", &c.CorpseTime, 0),
		setting.Fill("MaxCorpses", &c.MaxCorpses, 256),
		setting.FillUpTo("MaxObjects", &c.MaxObjects, 50_000, 1<<20),
		setting.Fill("MaxZones", &c.MaxZones, 20_000),
		setting.Fill("FightTime", &c.FightTime, 10*time.Second),
		setting.Fill("LingerTime", &c.LingerTime, 0),
		setting.Fill("ChatInterval", &c.ChatInterval, 500*time.Millisecond),
		setting.Fill("ChatBurst", &c.ChatBurst, 8),
		setting.Fill("MaxEventsPerTick", &c.MaxEventsPerTick, 20_000),
	)
}
