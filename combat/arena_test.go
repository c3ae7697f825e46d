package combat_test

import (
	"errors"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/fray/fray"
	"github.com/fray/fray/combat"
)

const ms = time.Millisecond

var (
	ann, bob, cat, dan = fray.IDOf(0), fray.IDOf(1), fray.IDOf(2), fray.IDOf(3)
	stranger           = fray.IDOf(99)
	nobody             fray.ID

	nan       = float32(math.NaN())
	notFinite = []float32{nan, float32(math.Inf(1)), float32(math.Inf(-1))}
)

// host is a table of characters.
type host map[fray.ID]*combat.Fighter

func (h host) Fighter(id fray.ID) (combat.Fighter, bool) {
	if f := h[id]; f != nil {
		return *f, true
	}
	return combat.Fighter{}, false
}

// arena is a system with a clock, and four characters at the origin.
type arena struct {
	*combat.System
	t   testing.TB
	who host
	now time.Time
}

func newArena(t testing.TB, cfg combat.Config) *arena {
	t.Helper()
	a := &arena{t: t, who: host{ann: {}, bob: {}, cat: {}, dan: {}}, now: time.Unix(1e9, 0)}
	var err error
	a.System, err = combat.New(a.who, cfg)
	a.ok(err)
	return a
}

func usual(t testing.TB) *arena { return newArena(t, combat.Config{}) }

func same[T any](t testing.TB, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("(-want +got):\n%s", diff)
	}
}

func (a *arena) ok(err error) {
	a.t.Helper()
	if err != nil {
		a.t.Fatalf("refused: %v", err)
	}
}

func (a *arena) refused(err error, want fray.Reason) fray.Refusal {
	a.t.Helper()
	r, ok := errors.AsType[*fray.Refusal](err)
	if !ok || r.Reason != want || r.Sentence == "" {
		a.t.Fatalf("got %#v, want a refusal for %q with a sentence", err, want)
	}
	return *r
}

// errOf drops the blow of a check.
func errOf(_ combat.Blow, err error) error { return err }

func (a *arena) pass(d time.Duration) {
	a.now = a.now.Add(d)
	a.Advance(a.now)
}

func (a *arena) move(id fray.ID, x float32) {
	a.who[id].Place.Pos = fray.Vec3{X: x}
	a.Track(a.now, id, fray.Vec3{X: x})
}

func (a *arena) join(n int) fray.ID {
	id := fray.IDOf(int64(1000 + n))
	a.who[id] = &combat.Fighter{}
	return id
}

// replace hands id to a newcomer.
func (a *arena) replace(id fray.ID) {
	a.Forget(id)
	a.who[id] = &combat.Fighter{}
}

func (a *arena) respawn(id fray.ID) {
	a.t.Helper()
	a.ok(a.Respawned(id))
	a.who[id].Life++
}

func (a *arena) give(id fray.ID, w fray.Weapon) {
	a.t.Helper()
	a.ok(a.Give(id, w, 1000))
}

func (a *arena) shoot(id fray.ID, w fray.Weapon) error {
	return a.Shoot(a.now, combat.Shot{Attacker: id, Life: a.who[id].Life, Weapon: w})
}

// fire gives a weapon and uses it.
func (a *arena) fire(id fray.ID, w fray.Weapon) {
	a.t.Helper()
	a.give(id, w)
	a.ok(a.shoot(id, w))
}

// report has Bob report a hit to the torso.
func (a *arena) report(by fray.ID, w fray.Weapon, health float32) error {
	return a.Report(a.now, combat.Report{Victim: bob, Life: a.who[bob].Life, Attacker: by, Weapon: w, Part: fray.Torso, Health: health})
}

// unfounded has Bob report a hit that waits in vain, and returns its refusal.
func (a *arena) unfounded(by fray.ID, w fray.Weapon) error {
	a.t.Helper()
	a.events()
	a.ok(a.report(by, w, 10))
	a.pass(500 * ms)
	return a.only(combat.EventRefused).Err
}

// claim has Ann claim a hit on Bob's torso.
func (a *arena) claim(w fray.Weapon) (combat.Blow, error) {
	return a.WeighClaim(a.now, combat.Claim{Attacker: ann, Life: a.who[ann].Life, Victim: bob, Weapon: w, Part: fray.Torso})
}

func (a *arena) commit(b combat.Blow, err error) {
	a.t.Helper()
	a.ok(err)
	a.ok(a.Commit(a.now, b))
}

// hurt deals Bob a pistol hit to the head.
func (a *arena) hurt(by fray.ID, amount float32) {
	a.t.Helper()
	a.commit(a.WeighDamage(combat.Damage{Victim: bob, Attacker: by, Weapon: combat.Pistol, Part: fray.Head, Amount: amount}))
}

func (a *arena) reportDeath() error {
	return a.ReportDeath(a.now, combat.DeathReport{Victim: bob, Life: a.who[bob].Life, Weapon: combat.Bow})
}

// dies has Bob report his death, bow in hand.
func (a *arena) dies() combat.Death {
	a.t.Helper()
	a.ok(a.reportDeath())
	return a.death()
}

func (a *arena) events() []combat.Event { return slices.Collect(a.Events()) }

// expect drains the events, which must be of these kinds.
func (a *arena) expect(want ...combat.EventKind) []combat.Event {
	a.t.Helper()
	events := a.events()
	var got []combat.EventKind
	for _, e := range events {
		got = append(got, e.Kind)
	}
	same(a.t, got, want)
	return events
}

func (a *arena) only(kind combat.EventKind) combat.Event {
	a.t.Helper()
	return a.expect(kind)[0]
}

func (a *arena) hit() combat.Hit {
	a.t.Helper()
	return a.only(combat.EventHit).Hit
}

// death drains the events, which must end in their only death.
func (a *arena) death() combat.Death {
	a.t.Helper()
	events := a.events()
	i := slices.IndexFunc(events, func(e combat.Event) bool { return e.Kind == combat.EventDeath })
	if i < 0 || i != len(events)-1 {
		a.t.Fatalf("want one death, last; got %+v", events)
	}
	return events[i].Death
}

func (a *arena) status(id fray.ID) combat.Status {
	s, _ := a.Status(id)
	return s
}

// state is all that can be read about a character.
type state struct {
	Status    combat.Status
	Items     []combat.Item
	Last      combat.Hit
	Attackers []combat.Assist
}

func (a *arena) states() (all []state) {
	for _, id := range []fray.ID{ann, bob, cat, dan} {
		last, _ := a.LastDamage(id)
		all = append(all, state{a.status(id), a.Inventory(id), last, a.Attackers(a.now, id)})
	}
	return all
}

// harmless checks that a call is refused, changes nobody and raises nothing.
func (a *arena) harmless(want fray.Reason, call func() error) {
	a.t.Helper()
	a.events()
	before := a.states()
	a.refused(call(), want)
	same(a.t, a.states(), before)
	a.expect()
}
