package spawn_test

import (
	"slices"
	"testing"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/spawn"
)

func TestOverrideAppliesFromTheNextSelectionUntilCleared(t *testing.T) {
	h := newHost(t, spawn.Config{Policy: *point(1)})
	h.ok(h.Spawn(ann, spawn.Order{}))
	at := point(2)
	h.ok(h.SetOverride(at))
	at.Pos.X = 99 // the system has its own copy
	h.refused(fray.ErrBadPlace, h.SetOverride(point(nan)))
	h.events()
	same(t, h.Preview(ann), *point(1))
	same(t, h.Preview(fray.ID{}), *point(2))
	same(t, h.grant(bob, nil).Place.Pos, east(2))
	h.ok(h.SetOverride(nil))
	same(t, h.grant(cat, nil).Place.Pos, east(1))
}

func TestPointsWinInOrderCallDeathHomeOverridePolicy(t *testing.T) {
	for winner := range 5 {
		h := newHost(t, spawn.Config{Policy: point(4)})
		given := func(rank int) *spawn.Point {
			if rank < winner {
				return nil
			}
			return point(float32(rank))
		}
		h.enter(ann)
		h.ok(h.Died(h.now, ann), h.SetRespawnPoint(ann, given(1)), h.SetHome(ann, given(2)), h.SetOverride(given(3)))
		h.ok(h.Respawn(h.now, ann, given(0)))
		same(t, h.granted().Place.Pos, east(float32(winner)))
	}
}

func TestRespawnPointDoesNotOutliveItsDeath(t *testing.T) {
	h := newHost(t, spawn.Config{})
	h.enter(ann)
	h.refused(spawn.ErrNotDead, h.SetRespawnPoint(ann, point(8)))
	h.ok(h.Died(h.now, ann), h.SetRespawnPoint(ann, point(7)))
	for _, want := range []float32{7, 0} {
		h.wait(5 * time.Second)
		same(t, h.granted().Place.Pos, east(want))
		h.arrive(ann)
		h.ok(h.Died(h.now, ann))
	}
}

func TestPolicyIsToldWhoAndWhy(t *testing.T) {
	type ask struct {
		who              fray.ID
		team             fray.Team
		respawn, preview bool
	}
	var asks []ask
	h := newHost(t, spawn.Config{Policy: spawn.PolicyFunc(func(r spawn.Request) spawn.Point {
		asks = append(asks, ask{r.Player, r.Team, r.Respawn, r.Preview})
		return spawn.Point{}
	})})
	h.players[ann].Team = 3
	h.enter(ann)
	h.ok(h.Respawn(h.now, ann, nil))
	h.Preview(fray.IDOf(99))
	if want := []ask{{ann, 3, false, false}, {ann, 3, true, false}, {preview: true}}; !slices.Equal(asks, want) {
		t.Errorf("asked %v, want %v", asks, want)
	}
}

func TestPolicysBadPointBecomesTheNearestToTheOrigin(t *testing.T) {
	h := newHost(t, spawn.Config{
		Policy: spawn.PolicyFunc(func(spawn.Request) spawn.Point { return *point(nan) }),
		Bounds: fray.Bounds{Min: east(10), Max: east(20)},
	})
	same(t, h.grant(ann, nil).Place.Pos, east(10))
}

func TestRoundRobinTurnsOnlyWhenSomeoneSpawns(t *testing.T) {
	h := newHost(t, spawn.Config{Policy: spawn.RoundRobin(*point(1), *point(2))})
	for i, id := range []fray.ID{ann, bob, cat} {
		want := east(float32(1 + i%2))
		same(t, h.Preview(id).Pos, want)
		same(t, h.grant(id, nil).Place.Pos, want)
	}
}

func TestByTeamAsksTheTeamsPolicy(t *testing.T) {
	h := newHost(t, spawn.Config{Policy: spawn.ByTeam(map[fray.Team]spawn.Policy{1: point(1)}, point(9))})
	h.players[ann].Team, h.players[bob].Team = 1, 2
	same(t, h.Preview(ann), *point(1))
	same(t, h.Preview(bob), *point(9))
}

func TestFarthestShunsOnlyEnemiesWhoCanReachHim(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*host)
		want   float32
	}{
		"enemy":          {func(*host) {}, 100},
		"teammate":       {func(h *host) { h.players[ann].Team, h.players[bob].Team = 1, 1; h.players[ann].Place.Pos.X = 3 }, 0},
		"dead":           {func(h *host) { h.ok(h.Died(h.now, ann)) }, 0},
		"recalled":       {func(h *host) { h.ok(h.Recall(h.now, ann)) }, 0},
		"gone":           {func(h *host) { delete(h.players, ann) }, 0},
		"other world":    {func(h *host) { h.players[ann].Place.World = 1 }, 0},
		"other interior": {func(h *host) { h.players[ann].Place.Interior = 1 }, 0},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHost(t, spawn.Config{Policy: spawn.FarthestFromEnemies(*point(0), *point(100), *point(50))})
			h.enter(ann)
			c.change(h)
			same(t, h.Preview(bob), *point(c.want))
		})
	}
}

func TestEnemiesWhoSpawnTogetherGetDifferentPoints(t *testing.T) {
	h := newHost(t, spawn.Config{Policy: spawn.FarthestFromEnemies(*point(0), *point(100))})
	h.ok(h.Spawn(ann, spawn.Order{}), h.Spawn(bob, spawn.Order{}))
	same(t, h.Preview(ann), *point(0))
	same(t, h.Preview(bob), *point(100))

	for _, id := range []fray.ID{ann, bob} {
		h.grant(id, point(70))
		h.arrive(id)
		h.ok(h.Died(h.now, id))
	}
	h.wait(5 * time.Second)
	h.events(spawn.EventGranted, spawn.EventGranted)
	same(t, h.players[ann].Place.Pos, east(0))
	same(t, h.players[bob].Place.Pos, east(100))
}

func TestPolicyMayStopReadingEnemies(t *testing.T) {
	h := newHost(t, spawn.Config{Policy: spawn.PolicyFunc(func(r spawn.Request) spawn.Point {
		for enemy := range r.Enemies {
			return spawn.Point{Pos: enemy.Pos}
		}
		return spawn.Point{}
	})})
	h.grant(ann, point(1))
	h.grant(bob, point(2))
	same(t, h.Preview(cat), *point(1))
}

func TestEmptyPoliciesSelectTheOrigin(t *testing.T) {
	for _, policy := range []spawn.Policy{spawn.RoundRobin(), spawn.ByTeam(nil, nil), spawn.FarthestFromEnemies()} {
		same(t, policy.Select(spawn.Request{}), spawn.Point{})
	}
}

func TestEachSystemHasItsOwnTurnOfARoundRobin(t *testing.T) {
	robin := spawn.RoundRobin(*point(1), *point(2), *point(3), *point(4))
	for _, policy := range []spawn.Policy{robin, spawn.ByTeam(nil, robin), spawn.PolicyFunc(robin.Select)} {
		first, second := newHost(t, spawn.Config{Policy: policy}), newHost(t, spawn.Config{Policy: policy})
		for i, id := range []fray.ID{ann, bob, cat} {
			same(t, first.grant(id, nil).Place.Pos, east(float32(1+i)))
			same(t, second.grant(id, nil).Place.Pos, east(float32(1+i)))
		}
	}
}

func TestARoundRobinThatTheHostAsksItselfStillTurns(t *testing.T) {
	robin := spawn.RoundRobin(*point(1), *point(2))
	for _, want := range []float32{1, 2, 1} {
		same(t, robin.Select(spawn.Request{Preview: true}), *point(want))
		same(t, robin.Select(spawn.Request{}), *point(want))
	}
}

func TestTeammatesGetDifferentPointsTheSafestFirstButNeverAnEnemysOwn(t *testing.T) {
	for _, arrive := range []bool{false, true} {
		h := newHost(t, spawn.Config{Policy: spawn.FarthestFromEnemies(*point(0), *point(20), *point(40), *point(30))})
		h.grant(ann, point(1))
		for i, want := range []float32{40, 30, 20, 40, 30} {
			id := fray.IDOf(int64(10 + i))
			h.players[id] = &spawn.Player{Team: 1}
			h.ok(h.Add(h.now, id), h.Spawn(id, spawn.Order{}))
			same(t, h.Preview(id), *point(want))
			if arrive {
				h.Request(h.now, id)
				h.granted()
				h.arrive(id)
			}
		}
	}
}
