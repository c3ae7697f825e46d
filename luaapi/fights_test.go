package luaapi_test

import (
	"testing"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/combat"
	"github.com/fray/fray/luaapi"
	"github.com/fray/fray/world"
)

// newSquads returns a game that downs, in which Ann (0), Bob (1) and Cat (2) have spawned.
func newSquads(t *testing.T, script string) (g *game, ann, bob, cat fray.ID) {
	rules := combat.Config{Downed: combat.DownedRules{BleedOut: 30 * time.Second}, Evidence: true}
	g = newWorld(t, world.Config{Combat: rules}).load(script, luaapi.Config{})
	return g, g.enter("Ann"), g.enter("Bob"), g.enter("Cat")
}

func TestAModeHearsOfTheDownedAndRevivesThem(t *testing.T) {
	g, ann, bob, cat := newSquads(t, `trace("OnPlayerDowned", "OnPlayerReviveStart", "OnPlayerReviveEnd", "OnPlayerRevived", "OnPlayerFinished", "OnPlayerDeath")`)
	g.eval("IsPlayerDowned(1), GetPlayerDowned(1), RevivePlayer(1)", "false nil false They are not downed.")
	g.hit(ann, bob, combat.Sword, 100)
	g.expect("OnPlayerDowned 1 0 8 3")
	g.advance(10 * time.Second)
	g.eval("StartRevive(1, 2), IsPlayerDowned(1), GetPlayerDowned(1)", "true true 20 0 2", "OnPlayerReviveStart 1 2")
	g.eval("StopRevive(2), RevivePlayer(1, 77)", "true false There is no such character.", "OnPlayerReviveEnd 1 2 mode")
	g.eval("RevivePlayer(1, 2), GetPlayerHealth(1)", "true 25", "OnPlayerRevived 1 2")
	g.hit(ann, bob, combat.Sword, 100)
	g.hit(cat, bob, combat.Sword, 100)
	g.expect("OnPlayerDowned 1 0 8 3", "OnPlayerFinished 1 2", "OnPlayerDeath 1 0")
}

func TestAReloadTakesBackWhoIsDownable(t *testing.T) {
	const script = `trace("OnPlayerDowned", "OnPlayerDeath")`
	g, ann, bob, _ := newSquads(t, script)
	g.eval("SetDownable(0, false), SetDownable(1, false)", "true true")
	g.hit(nobody, ann, combat.Fall, 100)
	g.expect("OnPlayerDeath 0 -1")
	g.reload(script)
	g.hit(nobody, bob, combat.Fall, 100)
	g.expect("OnPlayerDowned 1 -1 54 3")
}

func TestAModeScalesAHitBeforeArmour(t *testing.T) {
	for answer, want := range map[string][2]float32{"2": {90, 0}, "": {100, 20}, "false": {100, 20}, "0": {100, 50}, "math.huge": {0, 0}} {
		g, ann, bob := newDuel(t, `function OnScaleDamage(...) print(...) return `+answer+` end`)
		g.ok(g.w.Combat.SetArmour(ann, 50))
		g.hit(bob, ann, combat.Sword, 30)
		g.expect("0 1 8 3 0")
		equal(t, [2]float32{g.who(ann).Health, g.who(ann).Armour}, want)
	}
}

func TestAModeCreditsAndBlames(t *testing.T) {
	g, ann, _ := newDuel(t, `trace("OnPlayerDeath")`)
	g.eval("BlameDamage(0, 1, 5)", "true")
	g.hit(nobody, ann, combat.Fall, 100)
	g.expect("OnPlayerDeath 0 1")
	g.eval("BlameDamage(1, -1), KillBy(1, 0, 4)", "true true", "OnPlayerDeath 1 0")
}

func TestAModeReadsTheCatalogAndTheEvidence(t *testing.T) {
	g, ann, bob, _ := newSquads(t, "")
	g.eval("GetWeaponInfo(60).name, GetWeaponInfo(60).flight, GetWeaponInfo(60).parts[9], GetWeaponInfo(200), GetLastHit(1)", "bow 3 1 nil nil")
	g.ok(g.w.Teleport(bob, fray.Place{Pos: fray.Vec3{X: 3}}))
	g.ok(g.w.Input.Claim(combat.Claim{Attacker: ann, Life: 1, Victim: bob, Delay: 250 * time.Millisecond}))
	g.eval("GetLastHit(1).attacker, GetLastHit(1).distance, GetLastHit(1).rewind, GetLastHit(1).to_x", "0 3 0.25 3")
}
