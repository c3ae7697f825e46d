package spawn

import (
	"errors"
	"fmt"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/internal/limit"
	"github.com/fray/fray/internal/setting"
)

// Config holds a system's settings. The zero value works.
type Config struct {
	// Policy selects spawn points. Default: everyone at the origin.
	Policy Policy
	// HasSkin is the model catalog. Default: skins 0 to 311.
	HasSkin func(fray.Skin) bool
	// Bounds holds every place.
	Bounds fray.Bounds

	// RespawnDelay is how long the dead wait. Default 5 s.
	RespawnDelay time.Duration
	// ManualRespawn leaves the dead until the host calls Respawn.
	ManualRespawn bool
	// GrantTimeout is how long a client may take from a grant to its first
	// living frame. Default 30 s.
	GrantTimeout time.Duration
	// PreSpawnLimit is how long a player may stay in PreSpawn. Default: for ever.
	PreSpawnLimit time.Duration

	// Speed is the fastest that a player moves across or upward, in metres a
	// second. Default 18.
	Speed float32
	// FallSpeed is the fastest that he moves downward. Default 120.
	FallSpeed float32
	// MoveBurst is how much unused movement he can save up, which lets
	// bunched frames pass. Default 1.5 s.
	MoveBurst time.Duration
	// PaceDeadline is when a lower speed starts to count for a client that
	// has not confirmed it. Default 2 s.
	PaceDeadline time.Duration
	// MaxOutage is the longest silence of a client that [System.HeardAgain] makes
	// up for. Default 5 s; at most a minute.
	MaxOutage time.Duration

	// MaxDrop is how far a body can come down after [System.LetFall], in
	// metres. Default 100.
	MaxDrop float32
	// DropTime is how long it has for that. Default 10 s.
	DropTime time.Duration
}

func (c *Config) fill() error {
	if c.Policy == nil {
		c.Policy = Point{Pos: c.Bounds.Clamp(fray.Vec3{})}
	}
	if c.HasSkin == nil {
		c.HasSkin = func(s fray.Skin) bool { return s <= 311 }
	}
	return setting.First("spawn",
		setting.Bounds(c.Bounds),
		c.checkPolicy(c.Policy),
		setting.Fill("RespawnDelay", &c.RespawnDelay, 5*time.Second),
		setting.Fill("GrantTimeout", &c.GrantTimeout, 30*time.Second),
		setting.Fill("PreSpawnLimit", &c.PreSpawnLimit, 0),
		setting.Fill("Speed", &c.Speed, 18),
		setting.Fill("FallSpeed", &c.FallSpeed, 120),
		setting.Fill("MoveBurst", &c.MoveBurst, 1500*time.Millisecond),
		setting.Fill("PaceDeadline", &c.PaceDeadline, 2*time.Second),
		setting.FillUpTo("MaxOutage", &c.MaxOutage, 5*time.Second, time.Minute),
		setting.Fill("MaxDrop", &c.MaxDrop, limit.Drop),
		setting.Fill("DropTime", &c.DropTime, 10*time.Second),
	)
}

var errNilPolicy = errors.New("Config.Policy holds a nil policy")

// checkPolicy checks the points of the shipped policies. Those of a host's
// own are checked as they are selected.
func (c *Config) checkPolicy(policy Policy) error {
	var points []Point
	switch p := policy.(type) {
	case nil:
		return errNilPolicy
	case PolicyFunc:
		if p == nil {
			return errNilPolicy
		}
		return nil
	case *Point:
		if p == nil {
			return errNilPolicy
		}
		points = []Point{*p}
	case Point:
		points = []Point{p}
	case *roundRobin:
		points = p.points
	case farthest:
		points = p
	case byTeam:
		return p.check(c.checkPolicy)
	default:
		return nil
	}
	if len(points) == 0 {
		return errors.New("Config.Policy has no points")
	}
	for _, point := range points {
		if _, err := c.Bounds.Check(point.In(0)); err != nil {
			return fmt.Errorf("Config.Policy has a bad point: %w", err)
		}
	}
	return nil
}
