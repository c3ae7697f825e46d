package spawn_test

import (
	"strings"
	"testing"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/spawn"
)

func TestEveryCallRefusesAStranger(t *testing.T) {
	h := walker(t)
	h.Forget(ann)
	delete(h.players, ann)
	for _, id := range []fray.ID{ann, {}} {
		h.refused(fray.ErrUnknown,
			h.Add(h.now, id), h.Spawn(id, spawn.Order{}), h.Died(h.now, id), h.Respawn(h.now, id, nil), h.Recall(h.now, id),
			h.SetHome(id, nil), h.SetRespawnPoint(id, nil), h.Teleport(id, fray.Place{}), h.SetSpeed(h.now, id, 1),
			h.SetHeld(id, true), h.send(spawn.Frame{Player: id}))
		h.silent(id)
		_, known := h.Status(id)
		same(t, known, false)
	}
	h.events()
	same(t, h.Len(), 2)
}

func TestNewcomerWithAReusedNumberInheritsNothing(t *testing.T) {
	h := walker(t)
	h.refused(spawn.ErrAlreadyAdded, h.Add(h.now, ann))
	h.ok(h.SetHome(ann, point(5)), h.Died(h.now, ann), h.SetHeld(ann, true))
	h.Forget(ann)
	h.ok(h.Add(h.now, ann))
	h.wait(time.Minute)
	h.enter(ann)
	h.ok(h.move(ann, east(1)))
	same(t, h.players[ann].Place.Pos, east(1))
}

func TestUndrainedEventsAreBounded(t *testing.T) {
	h := walker(t)
	for range 1 << 16 {
		h.ok(h.Teleport(ann, fray.Place{}))
	}
	h.refused(fray.ErrBacklog, h.Teleport(ann, fray.Place{}), h.Respawn(h.now, ann, nil), h.SetSpeed(h.now, ann, 1))
	for range h.Events() {
		break
	}
	h.ok(h.Teleport(ann, fray.Place{}))
}

func TestBadConfigIsRejectedByFieldName(t *testing.T) {
	rejected := func(field string, players spawn.Players, cfg spawn.Config) {
		if _, err := spawn.New(players, cfg); err == nil || !strings.Contains(err.Error(), field) {
			t.Errorf("bad %s in %+v gave %v", field, cfg, err)
		}
	}
	rejected("Players", nil, spawn.Config{})
	for field, cfg := range map[string]spawn.Config{
		"Bounds": {Bounds: fray.Bounds{Max: east(nan)}}, "RespawnDelay": {RespawnDelay: -1}, "GrantTimeout": {GrantTimeout: -1},
		"PreSpawnLimit": {PreSpawnLimit: -1}, ".Speed": {Speed: nan}, "FallSpeed": {FallSpeed: -1},
		"MoveBurst": {MoveBurst: -1}, "PaceDeadline": {PaceDeadline: -1},
	} {
		rejected(field, &host{}, cfg)
	}
	for _, policy := range []spawn.Policy{
		*point(nan), point(1e6), (*spawn.Point)(nil), spawn.PolicyFunc(nil), spawn.RoundRobin(), spawn.FarthestFromEnemies(*point(nan)),
		spawn.ByTeam(nil, nil), spawn.ByTeam(map[fray.Team]spawn.Policy{1: point(nan)}, point(0)),
	} {
		rejected("Policy", &host{}, spawn.Config{Policy: policy})
	}
}
