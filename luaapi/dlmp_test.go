package luaapi_test

import (
	"testing"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/combat"
	"github.com/fray/fray/luaapi"
	"github.com/fray/fray/spawn"
	"github.com/fray/fray/world"
)

// byName makes each player's object a global with his name.
const byName = `dlmp.on("player_connect", function(p) _G[p:name()] = p end) `

func TestObjectEvents(t *testing.T) {
	g := newGame(t, `watch(dlmp, "player_connect", "player_spawn", "player_damage", "player_death", "player_disconnect")`)
	ann, bob := g.enter("Ann"), g.enter("Bob")
	g.expect("player_connect player 0 (Ann)", "player_spawn player 0 (Ann)", "player_connect player 1 (Bob)", "player_spawn player 1 (Bob)")

	g.ok(g.w.Combat.SetArmour(ann, 10))
	g.hit(bob, ann, combat.Sword, 25.1)
	g.expect("player_damage player 0 (Ann) player 1 (Bob) 8 3 25.1")
	g.ok(g.w.Combat.Deal(combat.Damage{Victim: ann, Attacker: bob, Blocked: true}))
	g.expect()
	g.ok(g.w.Combat.SetHealth(ann, 5))
	g.hit(nobody, ann, combat.Fall, 50)
	g.expect("player_damage player 0 (Ann) nil 54 3 5", "player_death player 0 (Ann) nil 54 3")
	g.advance(5 * time.Second)
	g.expect("player_spawn player 0 (Ann)")

	wolf, err := g.w.NPCs.Create(world.NPC{Name: "Wolf"})
	g.ok(err)
	g.hit(wolf, bob, combat.Fists, 100)
	g.expect("player_damage player 1 (Bob) npc 1000 (Wolf) 0 3 100", "player_death player 1 (Bob) npc 1000 (Wolf) 0 3")
	g.hit(ann, wolf, combat.Sword, 100)
	g.ok(g.w.Spawns.Respawn(wolf, nil))
	g.expect()
	g.ok(g.w.Input.Leave(ann, world.LeaveTimeout))
	g.expect("player_disconnect player 0 (Ann) timeout")
}

func TestWhatObjectHandlersReturnIsIgnored(t *testing.T) {
	g, ann, bob := newDuel(t, `dlmp.on("player_damage", function() return false end) watch(dlmp, "player_damage")`)
	g.hit(bob, ann, combat.Sword, 30)
	g.expect("player_damage player 0 (Ann) player 1 (Bob) 8 3 30")
	equal(t, g.who(ann).Health, 70)
}

func TestACharacterIsOneObjectForAsLongAsItExists(t *testing.T) {
	g, ann, bob := newDuel(t, byName+`
		local names = {}
		dlmp.on("player_connect", function(p) names[p] = p:name() end)
		dlmp.on("player_damage", function(victim, attacker) print(names[victim], names[attacker]) end)`)
	g.hit(bob, ann, combat.Sword, 1)
	g.expect("Ann Bob")
	g.ok(g.w.Input.Leave(ann, world.LeaveQuit))
	cat, dan := g.enter("Cat"), g.enter("Dan")
	g.hit(cat, bob, combat.Sword, 1)
	g.hit(cat, dan, combat.Sword, 1)
	g.expect("Bob Cat", "Dan Cat")
	g.eval(`type(Cat), Cat:id(), Cat == Ann, Ann`, "userdata 0 false character (gone)")
}

func TestMethodsRefuseAfterHeLeft(t *testing.T) {
	g, ann, _ := newDuel(t, byName+`dlmp.on("player_disconnect", function(p) print(p:name(), p:id(), p:set_team(1)) end)`)
	g.ok(g.w.Input.Leave(ann, world.LeaveQuit))
	g.expect("Ann 0 false They are leaving.")
	cat := g.enter("Cat")
	before := g.who(cat)
	for _, reader := range []string{"id", "name", "position", "team", "health"} {
		g.eval("Ann:"+reader+"()", "nil")
	}
	for _, order := range []string{
		"spawn{}", "set_team(1)", "teleport(1, 2, 3)", "give_weapon(8)", "send_message('x')", "kick()", "set_respawn_point(1, 2, 3)",
	} {
		g.eval("Ann:"+order, noSuch)
	}
	equal(t, g.who(cat), before)
}

func TestSpawnTakesNamedFields(t *testing.T) {
	policy := spawn.Point{Pos: at(7, 8, 9), Heading: 45, Interior: 2}
	for fields, want := range map[string]world.Character{
		"":                                   {Look: fray.Look{Variant: 1}, Place: policy.In(0)},
		"{skin = 311, variant = 3}":          {Look: fray.Look{Skin: 311, Variant: 3}, Place: policy.In(0)},
		"{x = 1, y = 2, z = '3'}":            {Look: fray.Look{Variant: 1}, Place: fray.Place{Pos: at(1, 2, 3)}},
		"{heading = -90}":                    {Look: fray.Look{Variant: 1}, Place: fray.Place{Pos: policy.Pos, Heading: 270, Interior: 2}},
		"{interior = 0}":                     {Look: fray.Look{Variant: 1}, Place: fray.Place{Pos: policy.Pos, Heading: 45}},
		"{x=1,y=2,z=3,heading=4,interior=5}": {Look: fray.Look{Variant: 1}, Place: fray.Place{Pos: at(1, 2, 3), Heading: 4, Interior: 5}},
	} {
		t.Run(fields, func(t *testing.T) {
			g := newWorld(t, world.Config{Spawn: spawn.Config{Policy: policy}}).load(byName, luaapi.Config{})
			ann := g.join("Ann")
			g.eval("Ann:spawn("+fields+")", "true")
			g.ask(ann)
			equal(t, g.who(ann).Look, want.Look)
			equal(t, g.who(ann).Place, want.Place)
			g.eval("Ann:spawn{}", "false player already spawned")
		})
	}
}

func TestASpawnWithOnlyAHeadingTakesThePolicysTurn(t *testing.T) {
	policy := spawn.RoundRobin(spawn.Point{Pos: at(1, 0, 0)}, spawn.Point{Pos: at(2, 0, 0)})
	g := newWorld(t, world.Config{Spawn: spawn.Config{Policy: policy}})
	g.load(`dlmp.on("player_connect", function(p) p:spawn{heading = 90} end)`, luaapi.Config{})
	for i, name := range []string{"Ann", "Bob"} {
		id := g.join(name)
		g.ask(id)
		equal(t, g.who(id).Place, fray.Place{Pos: at(float32(i+1), 0, 0), Heading: 90})
	}
}

func TestARefusedSpawnArmsNothing(t *testing.T) {
	g := newGame(t, byName)
	ann := g.join("Ann")
	for fields, sentence := range map[string]string{
		"skin = 312":      "There is no skin 312.",
		"skin = 65536":    "The skin must be a whole number from 0 to 65535, not 65536.",
		"skin = 1.5":      "The skin must be a whole number from 0 to 65535, not 1.5.",
		"variant = 0":     "The variant must be a whole number from 1 to 255, not 0.",
		"interior = -1":   "The interior must be a whole number from 0 to 4294967295, not -1.",
		"x = 1, y = 2":    "A position needs x, y and z together.",
		"heading = 1e300": "The heading must be finite.",
	} {
		g.eval("Ann:spawn{"+fields+"}", "false "+sentence)
	}
	g.eval("(Ann:spawn{x = 0/0, y = 0, z = 0})", "false")
	g.run("Ann:spawn{skin = {}}")
	_ = g.failed("eval:1: bad argument #1 to 'spawn' (field 'skin': number expected, got table)")
	g.ask(ann)
	equal(t, g.who(ann).Phase, spawn.PreSpawn)
}

func TestTheSpawnPointCanBeSetReadAndCleared(t *testing.T) {
	g := newWorld(t, world.Config{Spawn: spawn.Config{Policy: spawn.Point{Pos: at(7, 8, 9), Heading: 45, Interior: 2}}})
	g.load(`function point() local p = dlmp.spawn_point() return p.x, p.y, p.z, p.heading, p.interior end`, luaapi.Config{})
	g.eval("point()", "7 8 9 45 2")
	g.eval("dlmp.set_spawn_point{x = 1.1, y = 2, z = 3}", "true")
	g.eval("dlmp.set_spawn_point{heading = 5}", "false A position needs x, y and z together.")
	g.eval("(dlmp.set_spawn_point{x = 1e9, y = 0, z = 0})", "false")
	g.eval("point()", "1.1 2 3 0 0")
	equal(t, g.who(g.enter("Ann")).Place.Pos, at(1.1, 2, 3))
	g.eval("dlmp.set_spawn_point(nil), point()", "true 7 8 9 45 2")
}

func TestMethods(t *testing.T) {
	g, ann, bob := newDuel(t, byName)
	g.eval("Bob:id(), Bob:name(), Bob:health(), Bob:team()", "1 Bob 100 nil")
	g.eval("Bob:set_team(0), Bob:team(), Bob:set_team(2), Bob:team()", "true 0 true 2")
	g.eval("Bob:set_team(nil), Bob:team(), Bob:set_team(-1), Bob:team()", "true nil true nil")

	g.ok(g.w.SetVirtualWorld(bob, 6))
	g.eval("Bob:teleport(1, 2, 3, 4, 5), Bob:position()", "true 1 2 3")
	equal(t, g.who(bob).Place, fray.Place{Pos: at(1, 2, 3), Heading: 4, Interior: 5, World: 6})
	g.eval("Bob:teleport{x = 3, y = 2, z = 1}", "true")
	equal(t, g.who(bob).Place, fray.Place{Pos: at(3, 2, 1), World: 6})
	g.run("Bob.name(1)")
	_ = g.failed("eval:1: bad argument #1 to 'name' (character expected, got number)")
	g.eval("Bob:teleport{}", "false A position needs x, y and z together.")

	g.eval("Ann:give_weapon(22, 12), Ann:give_weapon(8), (Ann:give_weapon(99))", "true true false")
	equal(t, g.w.Combat.Inventory(ann), []combat.Item{{Weapon: combat.Pistol, Ammo: 12}, {Weapon: combat.Sword}})
	g.eval("Ann:send_message('Hello')", "true")
	equal(t, g.chat(), []world.Effect{lineTo(ann, 0, "Hello")})

	var left world.Leave
	world.On(g.w, func(e world.Leave) { left = e })
	g.eval("Ann:kick('Bye')", "true")
	equal(t, left, world.Leave{Player: ann, Name: "Ann", Reason: world.LeaveKicked, Text: "Bye"})
}

func TestARespawnPointIsForOneDeath(t *testing.T) {
	g, ann, _ := newDuel(t, byName)
	g.eval("(Ann:set_respawn_point{x = 5, y = 0, z = 0})", "false")
	for code, want := range map[string]fray.Vec3{
		"Ann:set_respawn_point{x = 5, y = 0, z = 0}":                    at(5, 0, 0),
		"Ann:set_respawn_point(5, 0, 0) and Ann:set_respawn_point(nil)": {},
		"true": {},
	} {
		g.ok(g.w.Combat.Kill(ann))
		g.eval(code, "true")
		g.advance(5 * time.Second)
		equal(t, g.who(ann).Place.Pos, want)
	}
}

func TestAnUnknownEventIsAnError(t *testing.T) {
	g := newGame(t, "")
	g.run(`dlmp.on("playerJoin", print)`)
	_ = g.failed("eval:1: bad argument #1 to 'on' (there is no event 'playerJoin')")
	g.run(`gmp.on("player_connect", print)`)
	_ = g.failed("there is no event 'player_connect'")
}

func TestHandlersRunInTheOrderOfRegistration(t *testing.T) {
	g := newGame(t, `
		gmp.on("playerJoin", function() print(1) gmp.on("playerJoin", function() print("late") end) end)
		dlmp.on("player_connect", function() print(2) end)
		gmp.on("playerJoin", function() print(3) end)
		function OnPlayerConnect() print("callback") end`)
	g.join("Ann")
	g.expect("callback", "1", "2", "3")
	g.join("Bob")
	g.expect("callback", "1", "2", "3", "late")
}

func TestSpawnVitalsAreForOneLifeOrForAllUntilAReload(t *testing.T) {
	g := newGame(t, `dlmp.on("player_connect", function(p) first = first or p end)`)
	ann, bob := g.join("Ann"), g.join("Bob")
	want := func(id fray.ID, health, armour float32) {
		t.Helper()
		equal(t, []float32{g.who(id).Health, g.who(id).Armour}, []float32{health, armour})
	}
	g.eval("first:spawn{health = 201}", "false The health is too high (201; 200 at most).")
	g.eval("first:spawn{health = 37, armour = 5}, SetSpawnVitals(1, 150, 50), SpawnPlayer(1)", "true true true")
	g.ask(ann)
	g.ask(bob)
	want(ann, 37, 5)
	want(bob, 150, 50)
	g.eval("SpawnPlayer(0), SpawnPlayer(1)", "true true")
	want(ann, 100, 0)
	want(bob, 150, 50)
	g.reload("")
	g.eval("SpawnPlayer(1)", "true")
	want(bob, 100, 0)
}
