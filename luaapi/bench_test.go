package luaapi_test

import (
	"strconv"
	"testing"

	"github.com/fray/fray/combat"
	"github.com/fray/fray/luaapi"
	"github.com/fray/fray/world"
)

// BenchmarkPlayerDamage times a hit from the host's order to the end of a Lua
// handler with five arguments. With no mode, it is the world's share of that.
func BenchmarkPlayerDamage(b *testing.B) {
	const handler = `calls = 0
		dlmp.on("player_damage", function(victim, attacker, weapon, part, amount) calls = calls + 1 end)`
	for _, c := range []struct {
		name   string
		mode   bool
		amount float32
	}{{"no mode", false, 1}, {"whole amount", true, 1}, {"fractional amount", true, 0.7}} {
		b.Run(c.name, func(b *testing.B) {
			g := newWorld(b, world.Config{MaxEventsPerTick: 1 << 30})
			if c.mode {
				g.load(handler, luaapi.Config{})
			}
			hit := combat.Damage{Attacker: g.enter("Ann"), Victim: g.enter("Bob"), Weapon: combat.Sword, Amount: c.amount}
			hits := 0
			b.ReportAllocs()
			for b.Loop() {
				if err := g.w.Combat.Deal(hit); err != nil {
					b.Fatal(err)
				}
				g.w.Advance(0)
				if hits++; hits%64 == 0 {
					g.ok(g.w.Combat.SetHealth(hit.Victim, 100))
					for range g.w.Outbox() {
						continue
					}
				}
			}
			if c.mode {
				g.eval("calls", strconv.Itoa(hits))
			}
		})
	}
}

func BenchmarkReload(b *testing.B) {
	g, _, _ := newDuel(b, byName)
	for b.Loop() {
		g.ok(g.mode.Reload())
	}
}
