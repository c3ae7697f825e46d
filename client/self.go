package client

import (
	"maps"
	"slices"

	"github.com/fray/fray"
	"github.com/fray/fray/wire"
)

// Self is the player, as the server has described him.
type Self struct {
	Character
	// Spawned is false in PreSpawn, and true from a grant on, dead or alive.
	Spawned bool
	// Health and Armour take account of the reports that are still on their way.
	Health, Armour float32
	// SpeedLimit is what the server holds him to, in metres a second. While he
	// carries, Status.Speed is the pace to keep.
	SpeedLimit float32
	// Crawl is the pace at which they may move while knocked out, or 0.
	Crawl float32
}

// Alive reports whether he has spawned and not died.
func (s Self) Alive() bool { return s.Spawned && !s.Dead }

type self struct {
	Self
	ready      bool          // to send frames in this life
	fell       bool          // since the last warp, so frames go on though they are dead
	knockOut   wire.KnockOut // the latest, which may be over
	warp       uint32
	paceSerial uint32
	extra      [fray.MaxExtra]byte
	ammo       map[fray.Weapon]uint32
	state      map[string]string

	vitals    wire.Vitals
	reports   uint32              // made so far
	unsettled []wire.DamageReport // applied here, and not yet in vitals
}

// Self returns the player.
func (c *Client) Self() Self {
	s := c.self.Self
	s.Extra = slices.Clone(s.Extra)
	return s
}

// Inventory returns the rounds that the player has for each weapon that he holds.
func (c *Client) Inventory() map[fray.Weapon]uint32 { return maps.Clone(c.self.ammo) }

func (s *self) pose() wire.Pose {
	return wire.Pose{Pos: s.Place.Pos, Heading: s.Place.Heading, Weapon: s.Weapon, Extra: s.Extra}
}

// grant starts a life, and reports whether it was news.
func (s *self) grant(g *wire.SpawnPlayer, ready bool) bool {
	if g.Life <= s.Life {
		return false
	}
	s.Spawned, s.Dead, s.ready = true, false, ready
	s.Life, s.Look, s.unsettled = g.Life, g.Look, nil
	s.teleport(g.Warp, g.Place)
	s.settle()
	return true
}

// teleport ignores a warp that a later one has overtaken, as a lost first grant can be.
func (s *self) teleport(warp uint32, to fray.Place) {
	if int32(warp-s.warp) > 0 {
		s.warp, s.Place, s.fell = warp, to, false
	}
}

func (s *self) setItem(m *wire.Item) {
	if s.ammo == nil {
		s.ammo = map[fray.Weapon]uint32{}
	}
	if s.ammo[m.Weapon] = m.Ammo; !m.Held {
		delete(s.ammo, m.Weapon)
	}
}

// settle works out health and armour from the server's figures and the reports
// that it has not yet judged.
func (s *self) settle() {
	s.unsettled = slices.DeleteFunc(s.unsettled, func(r wire.DamageReport) bool {
		return r.Life == s.vitals.Life && r.Seq <= s.vitals.Settled
	})
	s.Health, s.Armour = s.vitals.Health, s.vitals.Armour
	for _, r := range s.unsettled {
		s.Health, s.Armour = max(s.Health-r.Health, 0), max(s.Armour-r.Armour, 0)
	}
}

// followCarrier keeps a carried player where his carrier is.
func (c *Client) followCarrier() {
	if carrier, ok := c.Character(c.self.CarriedBy); ok {
		c.self.Place = carrier.Place
	}
}
