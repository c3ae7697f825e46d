package combat

import (
	"errors"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/internal/setting"
)

// DownedRules makes a lethal hit lay its victim out in place of killing them.
// They die when they bleed out or are finished, unless someone revives them.
type DownedRules struct {
	// BleedOut is how long they last. Default 0: nobody is downed.
	BleedOut time.Duration
	// Health is what they have once down, and so what it takes to finish them.
	// Default Config.FullHealth.
	Health float32
	// Crawl is how fast they may move, in metres a second. Package world holds
	// them to it; a host that uses this package alone does so itself. Default 0.
	Crawl float32

	// ReviveTime is how long a reviver must stay close. Default 5 s.
	ReviveTime time.Duration
	// ReviveReach is how close, before Config.Slack. Default 1 m.
	ReviveReach float32
	// ReviveHealth is what they get up with. Default a quarter of Config.FullHealth.
	ReviveHealth float32
	// NoAsking refuses [System.AskRevive], so that only the host starts a revive.
	NoAsking bool
}

func (r *DownedRules) fill(cfg *Config) error {
	asked := *r != DownedRules{}
	err := setting.First("combat",
		setting.Fill("Downed.BleedOut", &r.BleedOut, 0),
		setting.FillUpTo("Downed.Health", &r.Health, cfg.FullHealth, cfg.MaxHealth),
		setting.Fill("Downed.Crawl", &r.Crawl, 0),
		setting.Fill("Downed.ReviveTime", &r.ReviveTime, 5*time.Second),
		setting.Fill("Downed.ReviveReach", &r.ReviveReach, 1),
		setting.FillUpTo("Downed.ReviveHealth", &r.ReviveHealth, cfg.FullHealth/4, cfg.MaxHealth),
	)
	if err == nil && asked && r.BleedOut == 0 {
		return errors.New("combat: Config.Downed.BleedOut is 0, so the rest of Config.Downed would have no effect")
	}
	return err
}

// Downed describes someone whom a lethal hit has laid out.
type Downed struct {
	Victim fray.ID
	// Attacker, Weapon and Part are decided as a death's killer is.
	Attacker fray.ID
	Weapon   fray.Weapon
	Part     fray.BodyPart
	// Left is the time until they bleed out. At 0 they still wait for a revive
	// that is under way.
	Left time.Duration
	// Reviver is who is reviving them, or nobody, and ReviveLeft what that still takes.
	Reviver    fray.ID
	ReviveLeft time.Duration
}

// downing is the part of a life that is about being downed.
type downing struct {
	down      bool
	downedBy  verdict
	bleedsOut time.Time
	revive    revive   // of this character, by another
	patient   *fighter // whom this character is reviving
	// A client that reports its own damage says that it has died until it hears
	// otherwise, so such words are ignored for a moment after a revive too.
	deafUntil time.Time
}

// Downed describes a character who is downed. It answers for someone who is
// leaving, too.
func (s *System) Downed(now time.Time, id fray.ID) (Downed, bool) {
	f := s.fighters.Get(id)
	if f == nil || !f.down {
		return Downed{}, false
	}
	s.refresh(f)
	return s.describeDowned(now, f), true
}

func (s *System) describeDowned(now time.Time, f *fighter) Downed {
	by := &f.downedBy
	d := Downed{Victim: f.id, Attacker: s.credited(f, by.author), Weapon: by.weapon, Part: by.part, Left: max(f.bleedsOut.Sub(now), 0)}
	if r := &f.revive; r.by != nil {
		d.Reviver, d.ReviveLeft = r.by.id, max(r.done.Sub(now), 0)
	}
	return d
}

func (s *System) canGoDown(f *fighter) bool {
	return s.cfg.Downed.BleedOut > 0 && !f.down && !f.DiesOutright
}

// goDown lays out someone whose health is gone. pose is as for die.
func (s *System) goDown(now time.Time, f *fighter, pose fray.Weapon) {
	s.endRevive(f, ReviveRestrained)
	f.downedBy = s.decide(now, f, pose)
	f.down, f.bleedsOut, f.health = true, now.Add(s.cfg.Downed.BleedOut), s.cfg.Downed.Health
	f.stabbed, f.wrecked = record{}, record{} // they have done their part
	e := s.events.Extend()
	e.Kind, e.Downed = EventDowned, s.describeDowned(now, f)
}

// bleed moves on the revive of someone downed, and lets them bleed out.
func (s *System) bleed(now time.Time, f *fighter) {
	if f.revive.by != nil {
		s.continueRevive(now, f)
	}
	if f.down && f.revive.by == nil && !now.Before(f.bleedsOut) {
		s.die(now, f, fray.NoWeapon)
	}
}

// takeDeathWord acts on a death report. Where characters go down, it only says
// that the client's own count of health has reached 0.
func (s *System) takeDeathWord(now time.Time, f *fighter, pose fray.Weapon) {
	switch {
	case f.fallen() || (f.down && f.doomed(now)):
		s.die(now, f, pose)
	case f.down || now.Before(f.deafUntil):
	case s.canGoDown(f):
		s.goDown(now, f, pose)
	default:
		s.die(now, f, pose)
	}
}
