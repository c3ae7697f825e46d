package main

import (
	"errors"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/carry"
	"github.com/fray/fray/combat"
	"github.com/fray/fray/spawn"
)

// rules is the glue. This half takes the server's facts and commands to the
// three systems; events.go brings back what happened.
type rules struct {
	*server
	spawn  *spawn.System
	combat *combat.System
	carry  *carry.System
}

func adoptRules(s *server) error {
	r := &rules{server: s}
	var errs [3]error
	r.spawn, errs[0] = spawn.New(r, spawn.Config{Policy: spawn.RoundRobin(
		spawn.Point{}, spawn.Point{Pos: fray.Vec3{X: 2}}, spawn.Point{Pos: fray.Vec3{X: 12}},
	)})
	r.combat, errs[1] = combat.New(r, combat.Config{})
	r.carry, errs[2] = carry.New(r, carry.Config{})
	s.game = r
	return errors.Join(errs[:]...)
}

// Body gives carry its facts, and is the source of the other two systems'.
func (r *rules) Body(id fray.ID) (carry.Body, bool) {
	p := r.players[id.Int()]
	if p == nil {
		return carry.Body{}, false
	}
	status, _ := r.spawn.Status(id)
	return carry.Body{
		Name: p.name, Place: fray.Place{Pos: fray.Vec3{X: p.x, Y: p.y}},
		Dead: status.Phase == spawn.Dead, Absent: !status.Phase.InWorld(),
	}, true
}

// Player gives spawn its facts.
func (r *rules) Player(id fray.ID) (spawn.Player, bool) {
	b, ok := r.Body(id)
	return spawn.Player{Place: b.Place}, ok
}

// Fighter gives combat its facts.
func (r *rules) Fighter(id fray.ID) (combat.Fighter, bool) {
	b, ok := r.Body(id)
	return combat.Fighter{Place: b.Place, Absent: b.Absent, Restrained: r.carry.Status(id).Restrained()}, ok
}

func (r *rules) join(id int64) error {
	return errors.Join(r.spawn.Add(r.now, fray.IDOf(id)), r.spawn.Spawn(fray.IDOf(id), spawn.Order{}))
}

func (r *rules) ready(id int64) error {
	defer r.settle()
	r.spawn.Request(r.now, fray.IDOf(id)) // this protocol loses nothing, so the event is answer enough
	return nil
}

func (r *rules) move(id int64, warp uint32, x, y float32) error {
	defer r.settle()
	who := fray.IDOf(id)
	if r.carry.Status(who).Carried {
		return nil
	}
	place, err := r.spawn.Frame(r.now, spawn.Frame{Player: who, Warp: spawn.Warp(warp), Pos: fray.Vec3{X: x, Y: y}})
	if err == nil {
		r.store(who, place)
	}
	return err
}

// strike judges the victim where they were a delay ago, as the attacker saw them.
// Combat rewinds by 500 ms at most; a server that measures round trips should
// hold the delay to that of the client, too.
//
// This game has its own twist: a blow that would kill knocks out instead, and
// leaves a wound that bleeds.
func (r *rules) strike(id, victim int64, delay time.Duration) error {
	defer r.settle()
	blow, err := r.combat.WeighClaim(r.now, combat.Claim{Attacker: fray.IDOf(id), Victim: fray.IDOf(victim), Weapon: combat.Sword, Delay: delay})
	if err != nil {
		return err
	}
	if !blow.Lethal || r.carry.Status(blow.Victim).KnockedOut {
		return r.combat.Commit(r.now, blow)
	}
	wound := combat.Damage{Victim: blow.Victim, Attacker: blow.Attacker, Weapon: blow.Weapon, Amount: 5}
	return errors.Join(r.carry.KnockOut(r.now, blow.Victim, time.Minute), r.combat.Afflict(r.now, wound, 0))
}

func (r *rules) lift(id, body int64) error {
	defer r.settle()
	return r.carry.Start(r.now, carry.Order{Carrier: fray.IDOf(id), Body: fray.IDOf(body)})
}

func (r *rules) drop(id int64) error {
	defer r.settle()
	return r.carry.PutDown(r.now, fray.IDOf(id), nil)
}

func (r *rules) quit(id int64) {
	r.carry.Forget(fray.IDOf(id))
	r.settle() // frees the other party while both are still known
	r.combat.Forget(fray.IDOf(id))
	r.spawn.Forget(fray.IDOf(id))
}

func (r *rules) tick() {
	r.combat.Advance(r.now)
	r.carry.Advance(r.now)
	r.spawn.Advance(r.now)
	r.settle()
}
