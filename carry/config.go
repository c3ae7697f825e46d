package carry

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/internal/limit"
	"github.com/fray/fray/internal/setting"
	"github.com/fray/fray/internal/text"
)

// Config holds a system's settings. The zero value works.
type Config struct {
	// GrabTime is the length of the grab phase. Default 3 s.
	GrabTime time.Duration
	// PutTime is the length of the put phase. Default 2 s.
	PutTime time.Duration
	// LongestCarry ends a carry that long after its start. Default: never.
	LongestCarry time.Duration
	// KeepWhenHit lets a carrier keep the body through a blow that they survive.
	KeepWhenHit bool

	// Activities adds the host's own to the built-in ones, or replaces them.
	// Each name, sentence and reason is UTF-8 of up to 1,024 characters.
	Activities map[Activity]ActivityRule
	// StrictBegin has [System.Begin] refuse someone who is knocked out, unless the
	// activity is an involuntary one.
	StrictBegin bool
	// Open reports whether a body can be laid at to by a carrier at from. It
	// must change nothing. Default: always.
	Open func(from fray.Place, to fray.Vec3) bool
	// Ground returns the height of the ground at or below a place, or false if
	// it knows of none. A body that is dropped comes to rest on it. It must
	// change nothing. Default: it knows of none.
	Ground func(at fray.Place) (z float32, ok bool)
	// Bounds holds every place.
	Bounds fray.Bounds
}

func (c *Config) fill() error {
	rules := builtInActivities()
	for _, name := range slices.Sorted(maps.Keys(c.Activities)) {
		rule := c.Activities[name]
		if name == "" {
			return fmt.Errorf("carry: Config.Activities has an empty name")
		}
		// The sentence and the reason travel to clients.
		if err := cmp.Or(
			text.Check(fray.ErrBadValue, "name", string(name), limit.Line),
			text.Check(fray.ErrBadValue, "sentence", rule.Sentence, limit.Line),
			text.Check(fray.ErrBadValue, "end reason", string(rule.Ends), limit.Line),
		); err != nil {
			return fmt.Errorf("carry: Config.Activities[%.64q]: %w", name, err)
		}
		if rule.Sentence == "" {
			rule.Sentence = "They are busy."
		}
		rules[name] = rule
	}
	c.Activities = rules
	return setting.First("carry",
		setting.Fill("GrabTime", &c.GrabTime, 3*time.Second),
		setting.Fill("PutTime", &c.PutTime, 2*time.Second),
		setting.Fill("LongestCarry", &c.LongestCarry, 0),
		setting.Bounds(c.Bounds),
	)
}
