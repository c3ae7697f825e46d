package spawn

import (
	"cmp"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/internal/refuse"
)

// Warp counts the times that the server has put a player somewhere: grants,
// teleports and corrections. A frame says which warp it follows.
type Warp uint32

// Pace is a speed limit, as the client is told it.
type Pace struct {
	Speed  float32 // metres a second across
	Serial uint32  // counts the changes; a frame says which it has heard of
}

// Frame is a living player's report of where he is.
type Frame struct {
	Player  fray.ID
	Warp    Warp
	Pace    uint32 // the Serial of the last Pace that the client heard
	Pos     fray.Vec3
	Heading float32
}

// motion is a player's movement budget. It is kept in seconds, so a change of
// speed needs no conversion.
type motion struct {
	at               time.Time // when the budget was last topped up
	across, vertical float32
	speed            float32   // in force, which may be above Pace.Speed until heardBy
	heardBy          time.Time // zero when speed is Pace.Speed
	held             bool
}

// Frame judges a frame and returns the place for the host to store.
//
// The first frame after a grant spawns the player and leaves him at the point.
// A frame from before the latest warp is refused as [fray.ErrStale]. One that
// overdraws his budget is refused as [fray.ErrTooFast], and he is corrected.
func (s *System) Frame(now time.Time, f Frame) (fray.Place, error) {
	p, err := s.change(f.Player)
	if err != nil {
		return fray.Place{}, err
	}
	if p.Phase == PreSpawn || p.Phase == Dead {
		return fray.Place{}, p.checkAlive()
	}
	if f.Warp != p.Warp {
		return fray.Place{}, refuse.Because(fray.ErrStale, "The frame was sent before the last spawn or teleport.")
	}
	from := s.facts(p).Place
	to := from
	to.Pos, to.Heading = f.Pos, f.Heading
	to, err = s.cfg.Bounds.Check(to)
	switch {
	case err != nil && p.Phase == Granted:
		return fray.Place{}, err // a correction would outdate the grant
	case err != nil:
	case p.Phase == Granted:
		s.arrive(now, p)
		return from, nil
	case p.motion.held:
		to.Pos, err = from.Pos, checkStill(from.Pos, to.Pos)
	default:
		p.notePace(now, f.Pace == p.Pace.Serial)
		err = s.draw(now, &p.motion, to.Pos.Sub(from.Pos))
	}
	if err != nil {
		s.warp(p, from)
		return fray.Place{}, err
	}
	return to, nil
}

func (s *System) arrive(now time.Time, p *player) {
	p.enter(Alive, now, 0)
	full := float32(s.cfg.MoveBurst.Seconds())
	p.motion.at, p.motion.across, p.motion.vertical = now, full, full
	s.events.Push(Event{Kind: EventSpawned, Player: p.id, Grant: p.grant})
}

func checkStill(at, claimed fray.Vec3) error {
	const drift = 0.5 // what a client's physics may add to standing still
	if d := at.Dist(claimed); d > drift {
		return refuse.Over(ErrHeld, d, drift, "You cannot move now.")
	}
	return nil
}

// notePace puts a lower limit in force once it is heard of or overdue.
func (p *player) notePace(now time.Time, heard bool) {
	if m := &p.motion; !m.heardBy.IsZero() && (heard || !now.Before(m.heardBy)) {
		m.speed, m.heardBy = p.Pace.Speed, time.Time{}
	}
}

// draw pays for a step out of the budget, or refuses it.
func (s *System) draw(now time.Time, m *motion, step fray.Vec3) error {
	full := float32(s.cfg.MoveBurst.Seconds())
	if gained := float32(now.Sub(m.at)) / float32(time.Second); gained > 0 {
		m.at, m.across, m.vertical = now, min(m.across+gained, full), min(m.vertical+gained, full)
	}
	// A slowed player still takes stairs and slopes as the ground has them.
	rise, riseSpeed := step.Z, max(m.speed, s.cfg.Speed)
	if rise < 0 {
		rise, riseSpeed = -rise, max(riseSpeed, s.cfg.FallSpeed)
	}
	run := fray.Vec3{X: step.X, Y: step.Y}.Len()
	if most := m.across * m.speed; run > most {
		return refuse.Over(fray.ErrTooFast, run, most, "You moved too fast (%.1f m; %.1f m at most).", run, most)
	}
	if most := m.vertical * riseSpeed; rise > most {
		return refuse.Over(fray.ErrTooFast, rise, most, "You rose or fell too fast (%.1f m; %.1f m at most).", rise, most)
	}
	m.across = max(m.across-run/m.speed, 0)
	m.vertical = max(m.vertical-rise/riseSpeed, 0)
	return nil
}

// Teleport puts a spawned player somewhere else. Frames that his client sent
// before it knew cannot pull him back.
func (s *System) Teleport(id fray.ID, to fray.Place) error {
	p, err := s.spawned(id)
	if err != nil {
		return err
	}
	if to, err = s.cfg.Bounds.Check(to); err != nil {
		return err
	}
	s.warp(p, to)
	return nil
}

func (s *System) warp(p *player, to fray.Place) {
	p.Warp++
	if p.Phase == Granted {
		// A client that lost the grant must not be handed an outdated one.
		p.grant.Warp, p.grant.Place = p.Warp, to
	}
	s.events.Push(Event{Kind: EventWarped, Player: p.id, Place: to, Warp: p.Warp})
}

// SetSpeed sets a player's speed limit in metres a second; 0 restores
// Config.Speed. A higher limit counts at once. A lower one counts from the
// first frame that confirms it, or after Config.PaceDeadline.
func (s *System) SetSpeed(now time.Time, id fray.ID, speed float32) error {
	p, err := s.change(id)
	if err = cmp.Or(err, refuse.UnlessAmount("speed", speed)); err != nil {
		return err
	}
	if speed = cmp.Or(speed, s.cfg.Speed); speed == p.Pace.Speed {
		return nil
	}
	// An earlier deadline that passed with no frame must not apply to this change.
	p.notePace(now, false)
	p.Pace = Pace{Speed: speed, Serial: p.Pace.Serial + 1}
	switch m := &p.motion; {
	case speed >= m.speed:
		m.speed, m.heardBy = speed, time.Time{}
	case m.heardBy.IsZero(): // further changes do not put the deadline off
		m.heardBy = now.Add(s.cfg.PaceDeadline)
	}
	s.events.Push(Event{Kind: EventPaced, Player: id, Pace: p.Pace})
	return nil
}

// SetHeld holds a player where he is, or lets him go. A held player can turn.
// The hold outlasts deaths, respawns and teleports.
func (s *System) SetHeld(id fray.ID, held bool) error {
	p, err := s.change(id)
	if err != nil || p.motion.held == held {
		return err
	}
	p.motion.held = held
	if held && p.Phase == Alive {
		// His client is a little ahead of the server, and must come back.
		s.warp(p, s.facts(p).Place)
	}
	return nil
}
