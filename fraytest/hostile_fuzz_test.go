package fraytest_test

import (
	"testing"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/carry"
	"github.com/fray/fray/combat"
	"github.com/fray/fray/fraytest"
	"github.com/fray/fray/server"
	"github.com/fray/fray/spawn"
	"github.com/fray/fray/wire"
	"github.com/fray/fray/world"
)

// hostileStep is one move of the cheat: what to do, and four bytes to do it with.
type hostileStep struct{ op, a, b, c, d byte }

const (
	hostileWait = iota
	hostileFrame
	hostileShoot
	hostileClaim
	hostileReport
	hostileDie
	hostileGrab
	hostilePutDown
	hostileSay
	hostileRequest
	hostileCustom
	hostileRaw
	hostileSpoil // flips bits in the next message
	hostileHost  // the host does something to him meanwhile
	hostileOps
)

// Small bytes pick plausible values, so that most input reaches the rules.
var (
	hostileWeapons = []fray.Weapon{
		combat.Rifle, combat.Knife, combat.Grenade, combat.Molotov, combat.Fists, combat.Fall,
		combat.Explosion, combat.Fire, combat.Sniper, fray.NoWeapon, 999,
	}
	hostileNumbers = []float32{0, 1, 2, -1, 30, 100, 400, -100, 1e-40, 99_999, 3e38, -3e38}
)

func hostilePick[V any](list []V, b byte) V { return list[int(b)%len(list)] }

// hostileFuzz is a server with one cheat, two bystanders and two NPCs.
type hostileFuzz struct {
	*fraytest.Harness
	t          *testing.T
	cheat      *fraytest.Client
	bystanders []*fraytest.Client
	ids        []fray.ID
	warp, seq  uint32
	spoil      hostileStep
}

func newHostileFuzz(t *testing.T, way world.Way) *hostileFuzz {
	rules := world.Config{CorpseTime: 5 * time.Second, Spawn: spawn.Config{RespawnDelay: time.Second}}
	h := serveWorld(t, rules, fraytest.Config{Server: server.Config{Damage: way, TickRate: 10}})
	w := h.World
	noError(t, w.Carries.SetGrabRules(carry.GrabRules{Enabled: true}))
	world.On(w, func(e world.Spawn) {
		for _, weapon := range hostileWeapons[:4] {
			_ = w.Combat.Give(e.Who, weapon, 20) // he may have died in the same tick
		}
	})
	f := &hostileFuzz{Harness: h, t: t, cheat: h.Spawn("Cheat", fray.Vec3{})}
	// Where attackers claim, an enemy within range is fair game: so Ann is his
	// teammate there. Bob is an enemy, further off than the cheat can run and shoot.
	ann, bob := h.Spawn("Ann", fray.Vec3{X: 1}), h.Spawn("Bob", fray.Vec3{X: 1000})
	if way == world.Resolved {
		noError(t, w.SetTeam(f.cheat.ID(), 1))
		noError(t, w.SetTeam(ann.ID(), 1))
	}
	guard, err := w.NPCs.Create(world.NPC{Name: "Guard", Place: fray.Place{Pos: fray.Vec3{Y: 1}}})
	noError(t, err)
	sleeper, err := w.NPCs.Create(world.NPC{Name: "Sleeper", Place: fray.Place{Pos: fray.Vec3{Y: -1}}})
	noError(t, err)
	noError(t, w.Carries.KnockOut(sleeper, 0))
	// The guard attacks, so that reports can have a cause.
	noError(t, w.Combat.Give(guard, combat.Rifle, 1000))
	w.Every(time.Second, func() {
		me, _ := w.Character(guard)
		_ = w.Input.Shoot(combat.Shot{Attacker: guard, Life: me.Life, Weapon: combat.Rifle}) // unless he is dead
	})
	f.bystanders = []*fraytest.Client{ann, bob}
	f.ids = []fray.ID{guard, sleeper, ann.ID(), bob.ID(), f.cheat.ID(), {}, {Slot: ann.ID().Slot, Gen: 77}, {Slot: 1<<32 - 1, Gen: 1}}
	world.On(w, func(e world.Corpse) { f.ids = append(f.ids, e.Corpse) })
	f.cheat.OnEvent = func(m wire.Message) {
		switch m := m.(type) {
		case *wire.Teleport:
			f.warp = m.Warp
		case *wire.RespawnPlayer:
			f.warp = m.Warp
		}
	}
	f.warp = fraytest.Received[*wire.SpawnPlayer](f.cheat)[0].Warp
	h.Reset()
	return f
}

func (f *hostileFuzz) message(s hostileStep) wire.Message {
	me := f.cheat.Self()
	// The top bits of the op put the life off by one, either way.
	life := me.Life + hostilePick([]fray.Life{0, 0, 1, ^fray.Life(0)}, s.op>>6)
	id, weapon, part := hostilePick(f.ids, s.a), hostilePick(hostileWeapons, s.b), fray.BodyPart(s.d%12)
	x, y := hostilePick(hostileNumbers, s.c), hostilePick(hostileNumbers, s.d>>4)
	near := fray.Vec3{X: x, Y: y, Z: hostilePick(hostileNumbers, s.c>>4)}
	if s.a&128 == 0 {
		near = near.Add(me.Place.Pos)
	}
	pose := wire.Pose{Pos: near, Heading: y, Weapon: weapon, Extra: make([]byte, s.d%18)}
	switch (s.op & 63) % hostileOps {
	case hostileFrame:
		return &wire.Frame{Warp: f.warp + uint32(life-me.Life), Pace: uint32(s.a & 7), Pose: pose}
	case hostileShoot:
		return &wire.Shoot{Life: life, Weapon: weapon, Aim: near}
	case hostileClaim:
		return &wire.Claim{
			Life: life, Victim: id, VictimLife: fray.Life(s.c & 3), Weapon: weapon, Part: part,
			Seen: time.Duration(s.d) << (s.c >> 3), Stealth: s.c&4 != 0,
		}
	case hostileReport:
		f.seq += 1 - uint32(s.b>>6)
		return &wire.DamageReport{Life: life, Seq: f.seq, Attacker: id, Weapon: weapon, Part: part, Health: x, Armour: y}
	case hostileDie:
		return &wire.DeathReport{Life: life, Pose: pose}
	case hostileGrab:
		return &wire.Grab{Life: life, Body: id}
	case hostilePutDown:
		return &wire.PutDown{Life: life, Failed: s.b&1 != 0, Placed: s.b&2 != 0, Pos: near, Heading: y}
	case hostileSay:
		return &wire.Say{Text: string([]rune{rune(s.a), rune(s.b)<<8 | rune(s.c), rune(s.d)})}
	case hostileRequest:
		return &wire.RequestSpawn{Life: life}
	case hostileCustom:
		return &wire.Custom{Topic: fray.Topic(s.a & 127), Data: make([]byte, int(s.b)*int(s.c)), Unreliable: s.d&1 != 0}
	}
	return &wire.Raw{As: wire.Kind(s.a), Body: []byte{s.b, s.c, s.d}[:s.d%4]}
}

func (f *hostileFuzz) do(s hostileStep) {
	switch (s.op & 63) % hostileOps {
	case hostileWait:
		f.Advance(time.Duration(1+s.a%10) * f.Server.TickInterval())
	case hostileSpoil:
		f.spoil = s
	case hostileHost:
		f.meddle(s)
	default:
		m := f.message(s)
		if body, err := wire.Append(nil, m); err == nil && len(body) > 0 && f.spoil != (hostileStep{}) {
			body[int(f.spoil.a)%len(body)] ^= f.spoil.b
			body[int(f.spoil.a+1)%len(body)] ^= f.spoil.c
			m = &wire.Raw{As: m.Kind(), Body: body[:max(len(body)-int(f.spoil.d%8), 0)]}
		}
		f.spoil = hostileStep{}
		_ = f.cheat.Send(m) // some cannot be encoded, and he may have been dropped
	}
}

// meddle puts the cheat into the states that only a host can. The world may refuse.
func (f *hostileFuzz) meddle(s hostileStep) {
	w, id := f.World, f.cheat.ID()
	_ = hostilePick([]func() error{
		func() error { return w.Carries.KnockOut(id, time.Second) },
		func() error { return w.Carries.Start(carry.Order{Carrier: f.ids[0], Body: id}) },
		func() error { return w.SetFrozen(id, s.b&1 == 0) },
		func() error { return w.Combat.SetArmour(id, 50) },
		func() error { return w.Spawns.Recall(id) },
		func() error { return w.Spawns.Spawn(id, spawn.Order{}) },
		func() error { return w.Spawns.Respawn(id, nil) },
		func() error { return w.Kick(id, "Out.") },
	}, s.a)()
}

func (f *hostileFuzz) check() {
	t, w := f.t, f.World
	for c := range w.Characters() {
		if _, err := (fray.Bounds{}).Check(c.Place); err != nil || !(c.Health >= 0 && c.Health <= 100 && c.Armour >= 0 && c.Armour <= 50) {
			t.Fatalf("%+v is out of bounds: %v", c, err)
		}
	}
	for i, c := range f.bystanders {
		noError(t, c.Err())
		me, _ := w.Character(c.ID())
		home := fray.Vec3{X: []float32{1, 1000}[i]}
		if me.Phase != spawn.Alive || me.Life != 1 || me.Health != 100 || me.Status != (carry.Status{}) || me.Place.Pos != home || c.Self().Health != 100 {
			t.Fatalf("a bystander was harmed: %+v", me)
		}
	}
	if held := w.Stats(); held.Events+held.Effects > 0 || max(held.SpawnRecords, held.CombatRecords, held.CarryRecords) > held.Players+held.NPCs+held.Corpses {
		t.Fatalf("the world holds too much: %+v", held)
	}
}

// FuzzLiveServer has a connected client send whatever it likes, validly
// encrypted. The harness fails it if game code or the world reports an error.
func FuzzLiveServer(f *testing.F) {
	for _, story := range [][]hostileStep{
		{{op: hostileShoot}, {op: hostileClaim}, {op: hostileClaim, a: 2}, {op: hostileClaim, a: 3}, {op: hostileClaim, a: 2, b: 1, c: 4}},
		{{op: hostileShoot, b: 2}, {op: hostileClaim, b: 2}, {op: hostileClaim, a: 2, b: 2}, {op: hostileClaim, b: 1, c: 4}},
		{{a: 9}, {op: hostileReport, c: 4}, {op: hostileReport, a: 2, c: 4}, {op: hostileDie}, {a: 9}, {a: 9}, {op: hostileGrab, a: 8}},
		{{op: hostileReport, a: 5, b: 5, c: 6}, {op: hostileFrame, c: 1}, {a: 9}, {a: 9}, {op: hostileShoot | 192}},
		{{op: hostileGrab, a: 2}, {op: hostileGrab, a: 1}, {a: 9}, {a: 9}, {a: 9}, {a: 9}, {op: hostilePutDown, b: 2, c: 10}, {a: 9}, {a: 9}},
		{{op: hostileFrame, c: 9}, {}, {op: hostileSpoil, a: 4, b: 0x80, c: 0x7f}, {op: hostileFrame}, {op: hostileRaw, a: 1, d: 3}},
		{{op: hostileSay, a: '/', c: 'x'}, {op: hostileSay, a: 27, c: 'x'}, {op: hostileCustom, b: 200, c: 200}},
		{{op: hostileHost}, {op: hostileHost, a: 1}, {op: hostileShoot}, {}, {op: hostileHost, a: 4}, {op: hostileRequest}, {op: hostileHost, a: 5}},
	} {
		var script []byte
		for _, s := range story {
			script = append(script, s.op, s.a, s.b, s.c, s.d)
		}
		f.Add(false, script)
		f.Add(true, script)
	}
	f.Fuzz(func(t *testing.T, reported bool, script []byte) {
		way := world.Resolved
		if reported {
			way = world.Reported
		}
		game := newHostileFuzz(t, way)
		// In 20 s at 18 m/s he comes no nearer to Bob than 600 m.
		for end := game.Now().Add(20 * time.Second); len(script) >= 5 && game.Now().Before(end); script = script[5:] {
			game.do(hostileStep{script[0], script[1], script[2], script[3], script[4]})
		}
		game.Advance(2 * time.Second)
		game.check()

		ann, bob := game.bystanders[0], game.bystanders[1]
		game.Reset()
		noError(t, ann.Say("Still here."))
		game.RunUntil("Bob hears Ann", func() bool { return len(fraytest.Received[*wire.Chat](bob)) > 0 })
	})
}
