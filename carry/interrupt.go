package carry

import "github.com/fray/fray"

// Hit tells the system of a blow that a character survived. It ends the carry
// of a carrier, unless Config.KeepWhenHit is set. Do not call it for damage over time.
func (s *System) Hit(id fray.ID) {
	if c := s.characters.Get(id); c != nil && c.carry != nil && c.carry.Carrier == id && !s.cfg.KeepWhenHit {
		s.end(c.carry, EndHit)
	}
}

// Died tells the system of a death. It ends his carry, his knock-out and his
// activities, in that order.
func (s *System) Died(id fray.ID) {
	c := s.characters.Get(id)
	if c == nil {
		return
	}
	if r := c.carry; r != nil {
		s.end(r, r.reasonFor(id, EndCarrierDied, EndBodyDied))
	}
	s.release(c, WakeDied)
}

// Teleported tells the system that the host is about to teleport a character, or
// change his interior or world. It ends his carry. A body that is moved rests
// at to; one whose carrier is moved stays behind.
func (s *System) Teleported(id fray.ID, to fray.Place) {
	if c := s.characters.Get(id); c != nil {
		s.displace(c, EndMoved, to)
	}
}

// Respawned is Teleported for a character who is about to start a new life at to, or
// be taken out of the world to wait for one. It also ends his knock-out and
// his activities.
func (s *System) Respawned(id fray.ID, to fray.Place) {
	if c := s.characters.Get(id); c != nil {
		s.displace(c, EndRespawned, to)
		s.release(c, WakeRespawned)
	}
}

// Forget ends the carry and the knock-out of a character who is leaving or
// being destroyed, and drops all that is kept about him.
func (s *System) Forget(id fray.ID) {
	c := s.characters.Get(id)
	if c == nil {
		return
	}
	if r := c.carry; r != nil {
		why := r.reasonFor(id, EndCarrierLeft, EndBodyLeft)
		if (id == r.Carrier && r.CarrierKind != fray.Player) || (id == r.Body && r.BodyKind != fray.Player) {
			why = EndDestroyed
		}
		s.end(r, why)
	}
	s.release(c, WakeLeft)
	s.characters.Delete(id)
}

func (s *System) displace(c *character, why EndReason, to fray.Place) {
	r := c.carry
	if r == nil {
		return
	}
	if to, err := s.cfg.Bounds.Check(to); err == nil && r.Body == c.id {
		s.endAt(r, why, to)
		return
	}
	s.end(r, why)
}

func (s *System) release(c *character, why WakeReason) {
	s.wake(c, why)
	c.activities = nil
}

func (r *running) reasonFor(id fray.ID, ifCarrier, ifBody EndReason) EndReason {
	if id == r.Carrier {
		return ifCarrier
	}
	return ifBody
}
