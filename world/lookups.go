package world

import (
	"runtime/debug"

	"github.com/fray/fray"
	"github.com/fray/fray/internal/refuse"
	"github.com/fray/fray/roster"
	"github.com/fray/fray/spawn"
)

// maxLapses is how many panics of lookups can wait to be reported.
const maxLapses = 64

// guardLookups wraps the host's functions in the config. They run in the middle
// of a rule package's call, which a panic would leave half done.
func (w *World) guardLookups() {
	c, b := &w.cfg, &w.bus
	rule := c.Roster.NameRule
	c.Roster.NameRule = func(asked string) (name roster.Name, err error) {
		if !b.ask("Config.Roster.NameRule", func() bool { name, err = rule(asked); return true }) {
			err = refuse.Because(roster.ErrBadName, "The name could not be checked.")
		}
		return name, err
	}
	if policy := c.Spawn.Policy; policy != nil {
		c.Spawn.Policy = spawn.PolicyFunc(func(r spawn.Request) (at spawn.Point) {
			if !b.ask("Config.Spawn.Policy", func() bool { at = policy.Select(r); return true }) {
				at.Pos = c.Bounds.Clamp(fray.Vec3{})
			}
			return at
		})
	}
	if has := c.Spawn.HasSkin; has != nil {
		c.Spawn.HasSkin = func(skin fray.Skin) bool {
			return b.ask("Config.Spawn.HasSkin", func() bool { return has(skin) })
		}
	}
	c.Combat.Sight = b.guardGeometry("Config.Combat.Sight", c.Combat.Sight)
	c.Carry.Open = b.guardGeometry("Config.Carry.Open", c.Carry.Open)
	if ground := c.Carry.Ground; ground != nil {
		c.Carry.Ground = func(at fray.Place) (z float32, ok bool) {
			ok = b.ask("Config.Carry.Ground", func() (known bool) { z, known = ground(at); return known })
			return z, ok
		}
	}
}

func (b *bus) guardGeometry(what string, open func(fray.Place, fray.Vec3) bool) func(fray.Place, fray.Vec3) bool {
	if open == nil {
		return nil
	}
	return func(from fray.Place, to fray.Vec3) bool {
		return b.ask(what, func() bool { return open(from, to) })
	}
}

// ask runs a lookup, and takes its panic for a no. The report waits for the next
// dispatch, because an error callback may call anything.
func (b *bus) ask(what string, lookup func() bool) bool {
	defer func() {
		if v := recover(); v != nil && len(b.lapses) < maxLapses {
			b.lapses = append(b.lapses, &PanicError{In: what, Value: v, Stack: debug.Stack()})
		}
	}()
	return lookup()
}

func (b *bus) reportLapses() {
	lapses := b.lapses
	b.lapses = nil
	for _, err := range lapses {
		b.report(err)
	}
}
