package luaapi_test

import (
	"testing"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/combat"
	"github.com/fray/fray/luaapi"
	"github.com/fray/fray/roster"
	"github.com/fray/fray/spawn"
	"github.com/fray/fray/world"
)

func TestJoinChatAndLeaveByID(t *testing.T) {
	g := newGame(t, `watch(gmp, "playerJoin", "playerChat", "playerLeave")`)
	ann := g.join("Ann")
	g.ok(g.w.Input.Say(ann, "Hello"))
	g.ok(g.w.Input.Say(ann, "/help"))
	g.ok(g.w.Input.Leave(ann, world.LeaveQuit))
	g.join("Bob")
	g.expect("playerJoin 0", "playerChat 0 Hello", "playerLeave 0", "playerJoin 0")
}

func TestNPCsTakeTheIDsAboveThePlayers(t *testing.T) {
	g := newWorld(t, world.Config{Roster: roster.Config{MaxSlots: 4, MaxEntities: 2}}).load("", luaapi.Config{})
	g.join("Ann")
	g.eval(`gmp.getMaxSlots(), gmp.createNpc("Wolf", 1, 2, 3), gmp.createNpc(nil, 0, 0, 0), (gmp.createNpc("", 0, 0, 0))`, "4 4 5 false")
	g.eval(`gmp.isNpc(0), gmp.isNpc(4), gmp.isNpc(6), GetEntityPos(4)`, "false true false 1 2 3")
	g.eval(`gmp.getPlayerName(0), gmp.getPlayerName(4), gmp.getPlayerName(5), gmp.getPlayerName(6)`, "Ann Wolf NPC 5 nil")
	g.eval(`gmp.destroyNpc(0)`, noSuch)
	g.eval(`gmp.destroyNpc(4)`, "true")
	g.eval(`gmp.getPlayerName(4), gmp.createNpc("Bear", 0, 0, 0)`, "nil 4")
}

func TestAnNPCHasItsNameInEventsQueuedBeforeItsRemoval(t *testing.T) {
	g := newGame(t, `gmp.on("playerDead", function(id) print(gmp.getPlayerName(id), gmp.isNpc(id)) end)`)
	g.eval(`local id = gmp.createNpc("Wolf", 0, 0, 0) gmp.killPlayer(id) gmp.destroyNpc(id)`, "Wolf true")
}

func TestEveryHitIsRaised(t *testing.T) {
	g, ann, bob := newDuel(t, `watch(gmp, "playerHit") gmp.createNpc("Wolf", 0, 0, 0)`)
	wolf := g.w.InSlot(1000)
	g.ok(g.w.Combat.SetArmour(bob, 10))
	g.hit(ann, bob, combat.Sword, 15)
	g.hit(wolf, bob, combat.Fists, 5)
	g.hit(ann, wolf, combat.Bow, 40)
	g.hit(nobody, ann, combat.Fall, 20)
	g.hit(nobody, ann, combat.Drowning, 10)
	g.hit(nobody, ann, combat.Vehicle, 30)
	g.ok(g.w.Combat.Deal(combat.Damage{Attacker: ann, Victim: bob, Weapon: combat.Sword, Blocked: true}))
	g.expect("playerHit 0 1 5 1 8", "playerHit 1000 1 5 2 nil", "playerHit 0 1000 40 3 60",
		"playerHit nil 0 20 8 nil", "playerHit nil 0 10 9 nil", "playerHit nil 0 30 9 49", "playerHit 0 1 0 1 8")
}

func TestHitTypesAndWeaponClasses(t *testing.T) {
	g := newGame(t, "H = gmp.enum.HitType")
	g.eval("H.Swing, H.Punch, H.Projectile, H.Shot, H.Spell, H.Explosion, H.OverTime, H.Fall, H.Other", "1 2 3 4 5 6 7 8 9")
	g.eval("gmp.WeaponClass.fists, gmp.WeaponClass.sword, gmp.WeaponClass.fall", "0 8 54")
}

func TestHitPlayerDealsALikeHit(t *testing.T) {
	g, ann, bob := newDuel(t, `gmp.on("playerHit", function(attacker, victim, damage, kind, weapon)
		print(attacker, victim, damage, kind, weapon)
		if victim == 1 then gmp.hitPlayer(attacker, gmp.createNpc("Echo", 500, 0, 0), kind, weapon) end
	end)`)
	g.hit(ann, bob, combat.Sword, 35)
	g.expect("0 1 35 1 8", "0 1000 35 1 8")
	g.hit(ann, bob, combat.Fists, 5)
	g.expect("0 1 5 2 nil", "0 1001 10 2 nil")
	g.hit(nobody, bob, combat.Fall, 20)
	g.expect("nil 1 20 8 nil", "nil 1002 10 8 nil")

	g.eval("gmp.hitPlayer(7, 0, 1)", "false The attacker is gone.")
	g.eval("gmp.hitPlayer(nil, 7, 1)", noSuch)
	g.eval("gmp.hitPlayer(nil, 0, 0)", "false The hit type must be a whole number from 1 to 9, not 0.")
	g.eval("(gmp.hitPlayer(nil, 0, 1, 99))", "false")
	g.eval("gmp.hitPlayer(-1, 0, 9)", "true", "nil 0 10 9 nil")
}

func TestTheDamageOfAHitWithNoWeaponIsASetting(t *testing.T) {
	g := newWorld(t, world.Config{}).load(`watch(gmp, "playerHit")`, luaapi.Config{HitDamage: map[fray.HitType]float32{fray.HitPunch: 3}})
	g.enter("Ann")
	g.eval("gmp.hitPlayer(nil, 0, 2), gmp.hitPlayer(nil, 0, 1)", "true true", "playerHit nil 0 3 2 nil", "playerHit nil 0 10 1 nil")
}

func TestTheKillerIsTheAttackerOfTheLastBlow(t *testing.T) {
	wound := func(g *game, ann, bob fray.ID) { g.hit(ann, bob, combat.Sword, 1) }
	dieAfter := func(g *game, bob fray.ID, wait time.Duration) {
		g.advance(wait)
		g.ok(g.w.Input.SetWay(world.Reported))
		g.ok(g.w.Input.ReportDeath(combat.DeathReport{Victim: bob, Life: 1, Weapon: combat.Pistol}))
	}
	for name, c := range map[string]struct {
		act  func(g *game, ann, bob fray.ID)
		want string
	}{
		"a sword": {func(g *game, ann, bob fray.ID) { g.hit(ann, bob, combat.Sword, 100) }, "1 0 8"},
		"a punch": {func(g *game, ann, bob fray.ID) { g.hit(ann, bob, combat.Fists, 100) }, "1 0 nil"},
		"a teammate": {func(g *game, ann, bob fray.ID) {
			g.eval("SetPlayerTeam(0, 0), SetPlayerTeam(1, 0)", "true true")
			g.hit(ann, bob, combat.Sword, 100)
		}, "1 0 8"},
		"five seconds on": {func(g *game, ann, bob fray.ID) { wound(g, ann, bob); dieAfter(g, bob, 5*time.Second) }, "1 0 8"},
		"any later":       {func(g *game, ann, bob fray.ID) { wound(g, ann, bob); dieAfter(g, bob, 5001*time.Millisecond) }, "1 nil nil"},
		"unhurt":          {func(g *game, _, bob fray.ID) { dieAfter(g, bob, 0) }, "1 nil nil"},
		"a fall":          {func(g *game, ann, bob fray.ID) { wound(g, ann, bob); g.hit(nobody, bob, combat.Fall, 100) }, "1 nil nil"},
		"a push":          {func(g *game, ann, bob fray.ID) { g.hit(ann, bob, combat.Fall, 100) }, "1 nil nil"},
		"drowning":        {func(g *game, ann, bob fray.ID) { wound(g, ann, bob); g.hit(nobody, bob, combat.Drowning, 100) }, "1 nil nil"},
		"killPlayer":      {func(g *game, ann, bob fray.ID) { wound(g, ann, bob); g.run("assert(gmp.killPlayer(1)) return") }, "1 nil nil"},
		"his slot is another's": {func(g *game, ann, bob fray.ID) {
			wound(g, ann, bob)
			g.ok(g.w.Input.Leave(ann, world.LeaveQuit))
			g.enter("Cat")
			dieAfter(g, bob, 0)
		}, "1 nil 8"},
		"he is leaving": {func(g *game, ann, bob fray.ID) {
			g.ok(g.w.Combat.Deal(combat.Damage{Attacker: ann, Victim: bob, Weapon: combat.Sword, Amount: 100}))
			g.ok(g.w.Kick(ann, ""))
		}, "1 nil 8"},
	} {
		t.Run(name, func(t *testing.T) {
			g, ann, bob := newDuel(t, `gmp.on("playerDead", print)`)
			c.act(g, ann, bob)
			g.expect(c.want)
		})
	}
}

func TestRespawnPlayer(t *testing.T) {
	g := newGame(t, `gmp.on("playerRespawn", function(id) print("respawn", id, (gmp.isNpc(id) and GetEntityPos or GetPlayerPos)(id)) end)`)
	ann := g.join("Ann")
	g.eval("gmp.respawnPlayer(0, 1, 2)", "false A position needs x, y and z together.")
	g.eval("gmp.respawnPlayer(0, 1, 2, 3)", "true")
	g.ask(ann)
	g.eval("GetPlayerPos(0)", "1 2 3")
	equal(t, g.who(ann).Phase, spawn.Alive)

	g.eval("gmp.respawnPlayer(0, 4, 5, 6)", "true")
	g.advance(0)
	g.expect("respawn 0 4 5 6")
	g.eval(`gmp.createNpc("Wolf", 7, 8, 9), gmp.killPlayer(1000), gmp.respawnPlayer(1000)`, "1000 true true", "respawn 1000 7 8 9")
	g.eval(`gmp.respawnPlayer(5)`, noSuch)
}

func TestMessagesAndCommandsByID(t *testing.T) {
	g, ann, bob := newDuel(t, `gmp.registerCommand("Give", print)`)
	g.eval(`gmp.sendMessage(1, "One"), gmp.sendMessageToAll("All"), gmp.sendMessage(2, "None")`, "true true "+noSuch)
	equal(t, g.chat(), []world.Effect{lineTo(bob, 0, "One"), lineTo(nobody, 0, "All")})
	g.ok(g.w.Input.Say(ann, "/give  Bob a sword"))
	g.expect("0 Bob a sword")
	g.eval(`gmp.registerCommand("give", print)`, "false The command /give has a handler already.")
}
