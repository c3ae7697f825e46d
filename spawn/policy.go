package spawn

import (
	"iter"
	"maps"
	"math"
	"slices"
	"sync/atomic"

	"github.com/fray/fray"
)

// Point is where a player spawns. He keeps his virtual world.
//
// A Point is also the [Policy] that gives everyone that point.
type Point struct {
	Pos      fray.Vec3
	Heading  float32
	Interior uint32
}

// In returns the point as a place in a virtual world.
func (p Point) In(world uint32) fray.Place {
	return fray.Place{Pos: p.Pos, Heading: p.Heading, Interior: p.Interior, World: world}
}

// Select returns p.
func (p Point) Select(Request) Point { return p }

// Request tells a [Policy] for whom it selects.
type Request struct {
	Player  fray.ID // nobody, when the host asks in general
	Team    fray.Team
	Respawn bool // false for a first spawn
	// Preview is set when the host only reads the choice. The policy must then
	// change nothing.
	Preview bool
	// Enemies yields the places of the other players in his virtual world who
	// are not his teammates: the living where they are, and those whose spawn
	// is armed or granted at their points.
	Enemies iter.Seq[fray.Place]
	// Teammates is Enemies for those who are.
	Teammates iter.Seq[fray.Place]

	turns turns // of the system that asks; nil in a request that the host made
}

// Policy selects spawn points. It must not change the system that calls it.
// A point that is not valid is replaced by the nearest one to the origin.
//
// Every system made from one Config calls the same Policy. The policies of this
// package can be shared like that, across goroutines too. If one of your own
// keeps state, make a new one for each system.
type Policy interface {
	Select(Request) Point
}

// PolicyFunc makes a function a [Policy].
type PolicyFunc func(Request) Point

// Select calls f.
func (f PolicyFunc) Select(r Request) Point { return f(r) }

// RoundRobin hands out the points in turn. Each [System] has a turn of its own,
// also when another policy passes the request on to this one.
func RoundRobin(points ...Point) Policy { return &roundRobin{points: slices.Clone(points)} }

type roundRobin struct {
	points []Point
	direct atomic.Uint64 // the turn of requests that come from no system
}

// turns counts the points that each round-robin has given one system.
type turns map[*roundRobin]uint64

// maxTurns bounds turns for a host that keeps making round-robins. Beyond it,
// all start again from their first points.
const maxTurns = 1 << 16

func (p *roundRobin) Select(r Request) Point {
	if len(p.points) == 0 {
		return Point{}
	}
	step := uint64(1)
	if r.Preview {
		step = 0
	}
	turn, known := r.turns[p]
	if r.turns == nil {
		turn = p.direct.Add(step) - step
	} else {
		if !known && len(r.turns) == maxTurns {
			clear(r.turns)
		}
		r.turns[p] = turn + step
	}
	return p.points[turn%uint64(len(p.points))]
}

// ByTeam asks the policy of the player's team, or others if it has none. No
// policy may be nil, others included: a newcomer has no team yet.
func ByTeam(teams map[fray.Team]Policy, others Policy) Policy {
	return byTeam{teams: maps.Clone(teams), others: others}
}

type byTeam struct {
	teams  map[fray.Team]Policy
	others Policy
}

func (p byTeam) Select(r Request) Point {
	policy, ok := p.teams[r.Team]
	if !ok {
		policy = p.others
	}
	if policy == nil {
		return Point{}
	}
	return policy.Select(r)
}

func (p byTeam) check(check func(Policy) error) error {
	for _, team := range slices.Sorted(maps.Keys(p.teams)) {
		if err := check(p.teams[team]); err != nil {
			return err
		}
	}
	return check(p.others)
}

// FarthestFromEnemies selects the point whose nearest enemy is farthest away,
// and the first of equals. It passes over a point with a teammate within 2 m
// while there is one with fewer, and no enemy that near.
func FarthestFromEnemies(points ...Point) Policy { return farthest(slices.Clone(points)) }

type farthest []Point

// elbowRoom is how near to a point someone stands on it, in metres.
const elbowRoom = 2

func (p farthest) Select(r Request) Point {
	enemies, teammates := collect(r.Enemies), collect(r.Teammates)
	best, bestCrowd, bestGap := Point{}, math.MaxInt, float32(-1)
	for _, point := range p {
		crowd, gap := 0, float32(math.MaxFloat32)
		for _, teammate := range teammates {
			if point.gapTo(teammate) <= elbowRoom {
				crowd++
			}
		}
		for _, enemy := range enemies {
			gap = min(gap, point.gapTo(enemy))
		}
		if gap <= elbowRoom {
			crowd = math.MaxInt
		}
		if crowd < bestCrowd || (crowd == bestCrowd && gap > bestGap) {
			best, bestCrowd, bestGap = point, crowd, gap
		}
	}
	return best
}

// gapTo is the distance to a place, or the largest number if that is in another interior.
func (p Point) gapTo(place fray.Place) float32 {
	if place.Interior != p.Interior {
		return math.MaxFloat32
	}
	return place.Pos.Dist(p.Pos)
}

// collect takes a nil sequence, as in a request that the host made, for an empty one.
func collect(places iter.Seq[fray.Place]) []fray.Place {
	if places == nil {
		return nil
	}
	return slices.Collect(places)
}
