package wire

import (
	"time"

	"github.com/fray/fray"
)

// MaxWeaponName is the longest name in a [Weapon], in bytes. A server cuts longer ones.
const MaxWeaponName = 255

// Catalog says how many [Weapon] messages will follow. It needs [CanReadCatalog].
type Catalog struct {
	Weapons uint32
}

// Kind returns [KindCatalog].
func (*Catalog) Kind() Kind { return KindCatalog }

func (m *Catalog) fields(c codec) codec {
	number(&c, &m.Weapons)
	return c
}

// Weapon is an entry of the server's catalog. Package combat describes its
// fields. Times are rounded up to a millisecond. It needs [CanReadCatalog].
type Weapon struct {
	ID       fray.Weapon
	Name     string
	Class    uint8 // a combat.Class
	Type     fray.HitType
	Damage   float32
	MaxLoss  float32
	Range    float32
	Interval time.Duration
	Draw     time.Duration

	Radius   float32
	Lifetime time.Duration
	Speed    float32
	Flight   time.Duration

	Pellets, Victims                       uint16 // at least 1
	Pierce                                 float32
	FalloffStart, FalloffEnd, FalloffLeast float32                // all 0: no falloff
	Parts                                  [fray.Head + 1]float32 // the multiplier of each
}

// Kind returns [KindWeapon].
func (*Weapon) Kind() Kind { return KindWeapon }

func (m *Weapon) fields(c codec) codec {
	number(&c, &m.ID)
	if c.text(&m.Name); len(m.Name) > MaxWeaponName {
		c.fail(ErrRange)
	}
	number(&c, &m.Class)
	number(&c, &m.Type)
	c.float(&m.Damage)
	c.float(&m.MaxLoss)
	c.float(&m.Range)
	c.millis(&m.Interval)
	c.millis(&m.Draw)
	c.float(&m.Radius)
	c.millis(&m.Lifetime)
	c.float(&m.Speed)
	c.millis(&m.Flight)
	number(&c, &m.Pellets)
	number(&c, &m.Victims)
	c.float(&m.Pierce)
	c.float(&m.FalloffStart)
	c.float(&m.FalloffEnd)
	c.float(&m.FalloffLeast)
	c.multipliers(m.Parts[:])
	return c
}

// multipliers moves a number with a bit for each that is not 1, and then those.
func (c *codec) multipliers(list []float32) {
	var bits uint16
	for i, v := range list {
		if v != 1 {
			bits |= 1 << i
		}
	}
	number(c, &bits)
	for i := range list {
		if bits&(1<<i) != 0 {
			c.float(&list[i])
		} else if c.decoding {
			list[i] = 1
		}
	}
}
