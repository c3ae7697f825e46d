package fraytest_test

import (
	"cmp"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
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
	simDefaultSeeds = 8
	simReplayEvery  = 25 // seeds, one is played twice

	simSeats    = 22 // clients at a time; one who is gone is soon replaced
	simSlots    = 23
	simEntities = 16
	simCorpses  = 6
	simRadius   = 20 // of the view
	simTimeout  = 4 * time.Second

	simStorms = 3
	simStorm  = 20 * time.Second
)

var (
	simSeeds   = flag.Int("seeds", simDefaultSeeds, "how many seeds TestSimulation plays")
	simJournal = flag.Int("journal", 40, "how many of its last events and orders a failed simulation prints")
)

// simMustHappen is what the seeds together must have got to, or they prove little.
var simMustHappen = []string{
	"killer by last damage", "killer by stealth", "killer by vehicle", "killer by pose", "killer by host",
	"killer had left", "killer was a teammate", "assist", "reported hit", "claimed hit", "corpse",
	"end: put down", "end: mode", "end: hit", "end: failed", "end: carrier died", "end: target died",
	"end: carrier left", "end: target left", "end: moved", "end: respawned", "end: mounted", "end: cart",
	"end: flying", "end: busy", "end: destroyed", "end: timeout", "grab",
	"wake: woke", "wake: mode", "wake: died", "wake: left", "wake: respawned",
	"leave: quit", "leave: timeout", "leave: kicked", "leave: replaced",
	"chat", "reliable message", "unreliable message", "reload", "order from Lua", "order on an old ID",
	"slot reused", "partition", "new address", "replayed datagram", "view compared", "ran free",
}

// TestSimulation plays a minute of a crowded, badly connected game for each seed,
// under a host that interferes from inside every kind of callback, and holds it
// to a model of the rules after every tick.
func TestSimulation(t *testing.T) {
	first, count := uint64(1), *simSeeds
	if testing.Short() && count == simDefaultSeeds {
		count = 2
	}
	if seed, err := strconv.ParseUint(os.Getenv("FRAY_SEED"), 10, 64); err == nil {
		first, count = seed, 1
	}
	var mu sync.Mutex
	total, played := map[string]int{}, 0
	t.Cleanup(func() {
		for _, what := range slices.Sorted(maps.Keys(total)) {
			t.Logf("%8d %s", total[what], what)
		}
		for _, what := range simMustHappen {
			if total[what] == 0 && played >= simDefaultSeeds {
				t.Errorf("%d seeds never got to %q", played, what)
			}
		}
	})
	for seed := first; seed < first+uint64(count); seed++ {
		t.Run(fmt.Sprint("seed=", seed), func(t *testing.T) {
			t.Parallel()
			s := simulate(t, seed)
			if seed%simReplayEvery == 1 || count == 1 {
				s.expectSameAs(simulate(t, seed))
			}
			mu.Lock()
			defer mu.Unlock()
			played++
			for what, n := range s.counts {
				total[what] += n
			}
		})
	}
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

	model  simModel
	seats  [simSeats]*simBot
	bots   map[string]*simBot // all there have been, by name
	stormy bool               // the network, the clients and the host misbehave
	depth  int                // of the host's orders within orders
	sent   uint32             // numbered broadcasts

	journal []simEntry
	counts  map[string]int
	failure string // the first
}

// simEntry is an event or an order.
type simEntry struct {
	at   time.Duration
	what any
}

func (e simEntry) String() string { return fmt.Sprintf("%9.3f %T%+v", e.at.Seconds(), e.what, e.what) }

func simulate(t *testing.T, seed uint64) *sim {
	s := newSim(t, seed)
	for range simStorms {
		s.setStormy(true)
		s.play(simStorm)
		s.setStormy(false)
		s.expectViewsToHeal()
	}
	s.expectNobodyStuck()
	s.expectNothingLeft()
	s.counts["replayed datagram"] = int(s.Server.Stats().Drops[link.DropReplayed.Error()])
	return s
}

func newSim(t *testing.T, seed uint64) *sim {
	s := &sim{t: t, Rand: rand.New(rand.NewPCG(seed, 0)), bots: map[string]*simBot{}, counts: map[string]int{}}
	s.reported = seed%2 == 0
	s.worldCfg = world.Config{
		Seed:   seed,
		Roster: roster.Config{MaxSlots: simSlots, MaxEntities: simEntities},
		Spawn: spawn.Config{
			Policy:       spawn.PolicyFunc(func(spawn.Request) spawn.Point { return *s.point() }),
			RespawnDelay: simPick(s, time.Second, 3*time.Second), ManualRespawn: s.chance(0.3),
		},
		Combat:     combat.Config{FriendlyFire: s.chance(0.3), MaxDamageAge: simPick(s, 0, 0, 2*time.Second)},
		Carry:      carry.Config{GrabTime: time.Second, PutTime: time.Second / 2, LongestCarry: []time.Duration{3 * time.Second, 0}[seed/2%2]},
		CorpseTime: simPick(s, 0, 2*time.Second, 10*time.Second), MaxCorpses: simCorpses, FightTime: time.Second,
	}
	cfg := server.Config{
		// Most seeds tick slowly, as a tick is what costs.
		TickRate:   cmp.Or(map[uint64]int{3: 20, 12: 30}[seed%64], 10),
		ViewRadius: simRadius, Limits: link.Limits{Timeout: simTimeout}, Login: s.login,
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
	s.startHost()
	return s
}

// tick lets everyone act, runs a tick, and checks the world.
func (s *sim) tick() {
	for i := range s.seats {
		s.tendSeat(i)
	}
	s.host()
	s.Step()
	s.model.checkTick()
	s.stopIfFailed()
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

func (s *sim) note(what any) { s.journal = append(s.journal, simEntry{s.w.Uptime(), what}) }

// failf only notes the failure, as the world may be in the middle of a call.
func (s *sim) failf(format string, args ...any) {
	if s.failure != "" {
		return
	}
	var story strings.Builder
	for _, e := range s.journal[max(len(s.journal)-*simJournal, 0):] {
		fmt.Fprintf(&story, "%.400s\n", e)
	}
	s.failure = fmt.Sprintf("at %v: %s\n%s", s.w.Uptime(), fmt.Sprintf(format, args...), &story)
}

func (s *sim) stopIfFailed() {
	if s.failure != "" {
		s.stormy = false
		s.t.Fatalf("%sto replay: FRAY_SEED=%d go test ./fraytest -run TestSimulation -journal 500", s.failure, s.Seed())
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

func simPick[T any](s *sim, from ...T) T { return from[s.IntN(len(from))] }

// simWeighted is a choice that comes up in proportion to its weight.
type simWeighted[F any] struct {
	name   string
	weight int
	do     F
}

func simChoose[F any](s *sim, from []simWeighted[F]) simWeighted[F] {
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
