package wire

import (
	"time"

	"github.com/fray/fray"
)

// Downed says that a character is downed, or is no longer, and who is reviving
// them. Each replaces the one before. It needs [CanRevive].
type Downed struct {
	ID   fray.ID
	Down bool // if not, the rest is zero but for Ended
	// Attacker, Weapon and Part say what downed them.
	Attacker fray.ID
	Weapon   fray.Weapon
	Part     fray.BodyPart
	// BleedsOut is the server's time of their death, if nobody is reviving them then.
	BleedsOut time.Duration
	Reviver   fray.ID       // or nobody
	GetsUp    time.Duration // the server's time at which the reviver will be done
	Ended     string        // set if a revive has just ended: "done", "hit" and so on
}

// Kind returns [KindDowned].
func (*Downed) Kind() Kind { return KindDowned }

func (m *Downed) fields(c codec) codec {
	c.id(&m.ID)
	c.flags(&m.Down)
	c.id(&m.Attacker)
	number(&c, &m.Weapon)
	number(&c, &m.Part)
	c.millis(&m.BleedsOut)
	c.id(&m.Reviver)
	c.millis(&m.GetsUp)
	c.text(&m.Ended)
	return c
}

// Revive is the player's wish to revive someone. It needs [CanRevive].
type Revive struct {
	Life   fray.Life
	Victim fray.ID // nobody: stop reviving
}

// Kind returns [KindRevive].
func (*Revive) Kind() Kind { return KindRevive }

func (m *Revive) fields(c codec) codec {
	number(&c, &m.Life)
	c.id(&m.Victim)
	return c
}
