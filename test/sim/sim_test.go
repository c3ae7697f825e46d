package sim_test

import (
	"cmp"
	"flag"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/carry"
	"github.com/fray/fray/combat"
	"github.com/fray/fray/fraytest"
	"github.com/fray/fray/luaapi"
	"github.com/fray/fray/roster"
	"github.com/fray/fray/server"
	"github.com/fray/fray/spawn"
	"github.com/fray/fray/wire/link"
	"github.com/fray/fray/world"
)

const (
	defaultSeeds = 8
	replayEvery  = 25 // seeds, one is played twice

	seatCount   = 22 // clients at a time; one who is gone is soon replaced
	maxSlots    = 23
	maxEntities = 16
	maxCorpses  = 6
	viewRadius  = 20 // of the view
	timeout     = 4 * time.Second

	stormCount  = 3
	stormLength = 20 * time.Second
)

var (
	seedCount     = flag.Int("seeds", defaultSeeds, "how many seeds each simulation plays")
	journalLength = flag.Int("journal", 40, "how many of its last events and orders a failed simulation prints")
)

// mustHappen is what the seeds together must have got to, or they prove little.
var mustHappen = []string{
	"downed", "downed by a death report", "downed in view", "finished", "killer by downing", "traded", "fall blamed", "scaled",
	"revive: done", "revive: hit", "revive: too far", "revive: attacked", "revive: restrained",
	"killer by last damage", "killer by stealth", "killer by vehicle", "killer by pose", "killer by host",
	"killer had left", "killer was a teammate", "assist", "reported hit", "claimed hit", "corpse",
	"end: put down", "end: mode", "end: hit", "end: failed", "end: carrier died", "end: target died",
	"end: carrier left", "end: target left", "end: moved", "end: respawned", "end: mounted", "end: cart",
	"end: flying", "end: busy", "end: destroyed", "end: timeout", "grab",
	"wake: woke", "wake: mode", "wake: died", "wake: left", "wake: respawned",
	"leave: quit", "leave: timeout", "leave: kicked", "leave: replaced",
	"chat", "reliable message", "unreliable message", "reload", "order from Lua", "order on an old ID",
	"slot reused", "partition", "one-way partition", "stalled client", "new address", "replayed datagram", "view compared", "ran free",
	"narrow link", "released view compared", "bulk message", "refused for a backlog", "bulk line",
	"stalled server", "held up", "carrier rose", "twin", "joined with a joiner", "spread", "spawned heavy", "left restrained", "refused to begin",
	"crawled", "fell", "corpse fell",
}

// TestSimulation plays a minute of a crowded, badly connected game for each seed,
// under a host that interferes from inside every kind of callback, and holds it
// to a model of the rules after every tick.
func TestSimulation(t *testing.T) {
	chosen := chosenSeeds().thinned()
	chosen.play(t, slices.Concat(mustHappen, thingsMustHappen), func(t *testing.T, seed uint64) map[string]int {
		s := simulate(t, seed)
		if seed%replayEvery == 1 || chosen.count == 1 {
			s.expectSameAs(simulate(t, seed))
		}
		return s.counts
	})
}

// sim is one run.
type sim struct {
	*fraytest.Harness
	*rand.Rand
	t        *testing.T
	w        *world.World
	worldCfg world.Config
	reported bool
	mode     *luaapi.Mode

	model  model
	things things
	seats  [seatCount]*bot
	bots   map[string]*bot // all there have been, by name
	stormy bool            // the network, the clients and the host misbehave
	depth  int             // of the host's orders within orders
	sent   uint32          // numbered broadcasts

	stalls     []holdUp      // of the server
	selected   []spawn.Point // by the policy, in the tick of selectedAt
	selectedAt time.Duration

	journal []entry
	counts  map[string]int
	failure string // the first
}

// entry is an event or an order.
type entry struct {
	at   time.Duration
	what any
}

func (e entry) String() string { return fmt.Sprintf("%9.3f %T%+v", e.at.Seconds(), e.what, e.what) }

func simulate(t *testing.T, seed uint64) *sim {
	s := newSim(t, seed)
	for range stormCount {
		s.setStormy(true)
		s.play(stormLength)
		s.setStormy(false)
		s.expectViewsToHeal()
	}
	s.expectNobodyStuck()
	s.expectHoldUpsToCostNothing()
	s.expectBodiesToComeDown()
	s.expectTheDownedToBeSeen()
	s.expectNothingLeft()
	s.counts["replayed datagram"] = int(s.Server.Stats().Drops[link.DropReplayed.Error()])
	return s
}

func newSim(t *testing.T, seed uint64) *sim {
	s := &sim{t: t, Rand: rand.New(rand.NewPCG(seed, 0)), bots: map[string]*bot{}, counts: map[string]int{}}
	s.reported = seed%2 == 0
	s.worldCfg = world.Config{
		Seed:   seed,
		Roster: roster.Config{MaxSlots: maxSlots, MaxEntities: maxEntities},
		Spawn: spawn.Config{
			Policy:       spawn.PolicyFunc(s.selectPoint),
			RespawnDelay: pick(s, time.Second, 3*time.Second), ManualRespawn: s.chance(0.3),
		},
		Combat:     combat.Config{FriendlyFire: s.chance(0.3), MaxDamageAge: pick(s, 0, 0, 2*time.Second)},
		Carry:      carry.Config{GrabTime: time.Second, PutTime: time.Second / 2, LongestCarry: []time.Duration{3 * time.Second, 0}[seed/2%2]},
		CorpseTime: pick(s, 0, 2*time.Second, 10*time.Second), MaxCorpses: maxCorpses, FightTime: time.Second,
		MaxObjects: maxObjects, MaxZones: maxZones,
	}
	s.worldCfg.Carry.StrictBegin, s.worldCfg.Carry.KeepWhenHit = seed%3 == 0, seed%5 == 0
	if seed%4 == 3 || seed%8 == 4 {
		s.worldCfg.Carry.Ground = flatGround
	}
	s.worldCfg.Combat.TradeWindow = pick(s, 0, 300*time.Millisecond)
	if (seed+1)/4%2 == 1 { // half of the seeds, in both ways
		s.worldCfg.Combat.Downed = downedRules
	}
	cfg := server.Config{
		// Most seeds tick slowly, as a tick is what costs.
		TickRate:   cmp.Or(map[uint64]int{3: 20, 12: 30}[seed%64], 10),
		ViewRadius: viewRadius, Limits: link.Limits{Timeout: timeout}, Login: s.login,
	}
	if s.reported {
		cfg.Damage = world.Reported
	}
	var err error
	if s.w, err = world.New(s.worldCfg); err != nil {
		t.Fatal(err)
	}
	s.Harness = fraytest.New(t, s.w, fraytest.Config{Seed: seed, Server: cfg, NoRecord: true, AllowErrors: true})
	s.w.OnError(func(err error) { s.failf("game code failed: %v", err) })
	s.model.start(s)
	s.things.start(s)
	s.startHost()
	return s
}

// tick lets everyone act, runs a tick, and checks the world.
func (s *sim) tick() {
	if s.stormy && s.every(15*time.Second) {
		s.stallServer(s.upTo(timeout*5/8), s.tendSeats)
	}
	s.tendSeats()
	s.host()
	s.things.act()
	s.Step()
	for _, b := range s.seats {
		if b != nil && b.wentBack != 0 {
			s.failf("%s went back from warp %d to warp %d", b.name, b.warp.Warp, b.wentBack)
		}
	}
	s.model.checkTick()
	s.things.checkTick()
	s.stopIfFailed()
}

func (s *sim) tendSeats() {
	for i := range s.seats {
		s.tendSeat(i)
	}
}

func (s *sim) play(d time.Duration) {
	for range d / s.Server.TickInterval() {
		s.tick()
	}
}

// await plays until check passes, and fails with its last answer if it never does.
func (s *sim) await(what string, patience time.Duration, check func() error) {
	for end := s.Now().Add(patience); ; s.tick() {
		err := check()
		if err == nil {
			return
		}
		if s.Now().After(end) {
			s.failf("waited %v until %s: %v", patience, what, err)
			s.stopIfFailed()
		}
	}
}

func (s *sim) note(what any) { s.journal = append(s.journal, entry{s.w.Uptime(), what}) }

// failf only notes the failure, as the world may be in the middle of a call.
func (s *sim) failf(format string, args ...any) {
	if s.failure != "" {
		return
	}
	var story strings.Builder
	for _, e := range s.journal[max(len(s.journal)-*journalLength, 0):] {
		fmt.Fprintf(&story, "%.400s\n", e)
	}
	s.failure = fmt.Sprintf("at %v: %s\n%s", s.w.Uptime(), fmt.Sprintf(format, args...), &story)
}

func (s *sim) stopIfFailed() {
	if s.failure != "" {
		s.stormy = false
		test, _, _ := strings.Cut(s.t.Name(), "/")
		s.t.Fatalf("%sto replay: FRAY_SEED=%d go test ./test/sim -run '^%s$' -journal 500", s.failure, s.Seed(), test)
	}
}

func (s *sim) expectSameAs(again *sim) {
	for i, e := range s.journal[:min(len(s.journal), len(again.journal))] {
		if !reflect.DeepEqual(e, again.journal[i]) {
			s.t.Fatalf("two runs of one seed part ways at entry %d:\n%v\n%v", i, e, again.journal[i])
		}
	}
	if a, b := s.Server.Stats().Traffic, again.Server.Stats().Traffic; a != b || len(s.journal) != len(again.journal) {
		s.t.Fatalf("two runs of one seed differ: %d entries and %+v, then %d and %+v", len(s.journal), a, len(again.journal), b)
	}
}

func (s *sim) chance(p float64) bool { return s.Float64() < p }

// every is true once in d on average, if it is asked each tick.
func (s *sim) every(d time.Duration) bool {
	return s.chance(float64(s.Server.TickInterval()) / float64(d))
}

func (s *sim) upTo(d time.Duration) time.Duration { return time.Duration(s.Int64N(int64(d))) }

// near returns a point within a square around centre.
func (s *sim) near(centre fray.Vec3, reach float32) fray.Vec3 {
	return centre.Add(fray.Vec3{X: 2*s.Float32() - 1, Y: 2*s.Float32() - 1}.Scale(reach))
}

func pick[T any](s *sim, from ...T) T { return from[s.IntN(len(from))] }

// weighted is a choice that comes up in proportion to its weight.
type weighted[F any] struct {
	name   string
	weight int
	do     F
}

func choose[F any](s *sim, from []weighted[F]) weighted[F] {
	total := 0
	for _, c := range from {
		total += c.weight
	}
	left, i := s.IntN(total), 0
	for ; left >= from[i].weight; i++ {
		left -= from[i].weight
	}
	return from[i]
}
