package combat_test

import (
	"testing"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/combat"
)

// slots is a host that finds its characters by index, as a server does.
type slots [1000]combat.Fighter

func (s *slots) Fighter(id fray.ID) (combat.Fighter, bool) {
	if int(id.Slot) >= len(s) {
		return combat.Fighter{}, false
	}
	return s[id.Slot], true
}

// duel has Ann shoot at Bob, who is running, among 1,000 characters. Her pistol
// is so weak that he outlasts any run.
type duel struct {
	*combat.System
	tb           testing.TB
	now          time.Time
	hits, deaths int
}

const scratch = 1e-9

func newDuel(tb testing.TB) *duel {
	who := new(slots)
	who[bob.Slot].Place.Pos.X = 20
	s, err := combat.New(who, combat.Config{Weapons: []combat.Weapon{
		{ID: combat.Pistol, Class: combat.ClassFirearm, Damage: scratch, Range: 50, Interval: time.Nanosecond},
	}})
	d := &duel{System: s, tb: tb, now: time.Now()}
	d.ok(err)
	for n := range who {
		d.ok(s.Give(fray.IDOf(int64(n)), combat.Pistol, 1e9))
	}
	for n := range 20 {
		d.now = d.now.Add(50 * ms)
		s.Track(d.now, bob, fray.Vec3{X: float32(n + 1)})
	}
	return d
}

func (d *duel) ok(err error) {
	if err != nil {
		d.tb.Fatal(err)
	}
}

func (d *duel) drain() {
	for e := range d.Events() {
		switch e.Kind {
		case combat.EventHit:
			d.hits++
		case combat.EventDeath:
			d.deaths++
		}
	}
}

func (d *duel) resolvedHit() {
	d.now = d.now.Add(time.Nanosecond)
	blow, err := d.WeighClaim(d.now, combat.Claim{Attacker: ann, Victim: bob, Weapon: combat.Pistol, Delay: 150 * ms})
	d.ok(err)
	d.ok(d.Commit(d.now, blow))
	d.drain()
}

func (d *duel) reportedHit() {
	d.now = d.now.Add(time.Nanosecond)
	d.ok(d.Shoot(d.now, combat.Shot{Attacker: ann, Weapon: combat.Pistol}))
	d.ok(d.Report(d.now, combat.Report{Victim: bob, Attacker: ann, Weapon: combat.Pistol, Health: scratch}))
	d.drain()
}

func TestAcceptedHitAllocatesNothing(t *testing.T) {
	for name, hit := range map[string]func(*duel){"resolved": (*duel).resolvedHit, "reported": (*duel).reportedHit} {
		t.Run(name, func(t *testing.T) {
			d := newDuel(t)
			same(t, testing.AllocsPerRun(1000, func() { hit(d) }), 0)
			same(t, d.hits, 1001)
		})
	}
}

// BenchmarkResolvedHit is a rewound claim, its commit, and draining its event.
func BenchmarkResolvedHit(b *testing.B) {
	d := newDuel(b)
	for b.Loop() {
		d.resolvedHit()
	}
	same(b, d.hits, b.N)
}

// BenchmarkReportedHit is a shot, its report, and draining its event.
func BenchmarkReportedHit(b *testing.B) {
	d := newDuel(b)
	for b.Loop() {
		d.reportedHit()
	}
	same(b, d.hits, b.N)
}

// BenchmarkDeath is a lethal blow committed, its hit and death drained, and the revival.
func BenchmarkDeath(b *testing.B) {
	d := newDuel(b)
	for b.Loop() {
		blow, err := d.WeighDamage(combat.Damage{Victim: bob, Attacker: ann, Weapon: combat.Pistol, Amount: 100})
		d.ok(err)
		d.ok(d.Commit(d.now, blow))
		d.drain()
		d.ok(d.Respawned(bob))
	}
	same(b, d.deaths, b.N)
}

func TestAcceptedHitOfEverySortAllocatesNothing(t *testing.T) {
	for name, w := range map[string]combat.Weapon{
		"pellets":    {Pellets: 8, Falloff: combat.Falloff{End: 200}, Parts: combat.Parts{fray.Head: 2}, Pierce: 0.5},
		"cleave":     {Victims: 3, Draw: ms},
		"projectile": {Speed: 100},
		"thrown":     {Class: combat.ClassExplosive, Radius: 80, Flight: 500 * ms},
	} {
		t.Run(name, func(t *testing.T) {
			w.Damage = scratch
			a := armed(t, w, combat.Config{Evidence: true, BlameTime: time.Second, Downed: squadRules})
			a.move(bob, 70)
			hits := 0
			use := func() {
				a.pass(time.Second)
				if a.shoot(ann, gun) != nil {
					return
				}
				a.pass(700 * ms)
				if b, err := a.claim(gun); err == nil && a.Commit(a.now, b) == nil {
					for range a.Events() {
						hits++
					}
				}
			}
			for range 10 {
				use() // the lists grow to their working size
			}
			same(t, testing.AllocsPerRun(500, use), 0)
			same(t, hits, 511)
		})
	}
}
