package client

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/wire"
)

// ErrUnsupported is returned by a call that the server is too old to know.
var ErrUnsupported = errors.New("client: the server does not support that")

// fights is what the server has said about weapons and the downed.
type fights struct {
	catalog *wire.Catalog // nil until it has come
	weapons map[fray.Weapon]wire.Weapon
	downed  map[fray.ID]wire.Downed // of the player, and those in view
}

// Weapon returns an entry of the server's catalog.
func (c *Client) Weapon(id fray.Weapon) (wire.Weapon, bool) {
	w, ok := c.fights.weapons[id]
	return w, ok
}

// Weapons returns the server's catalog in the order of its IDs, and whether all
// of it has come. It starts to come on joining, 32 weapons a tick. A server from
// before [wire.CanReadCatalog] sends none.
func (c *Client) Weapons() (catalog []wire.Weapon, whole bool) {
	f := &c.fights
	catalog = slices.SortedFunc(maps.Values(f.weapons), func(a, b wire.Weapon) int { return cmp.Compare(a.ID, b.ID) })
	return catalog, f.catalog != nil && uint32(len(catalog)) >= f.catalog.Weapons
}

// Downed describes someone who is downed.
type Downed struct {
	Attacker fray.ID
	Left     time.Duration // until they bleed out
	// Reviver is who is reviving them, or nobody, and ReviveLeft what that still takes.
	Reviver    fray.ID
	ReviveLeft time.Duration
}

// Downed describes the player or a character in view, if they are downed.
func (c *Client) Downed(id fray.ID) (Downed, bool) {
	m, down := c.fights.downed[id]
	now := c.ServerTime()
	return Downed{Attacker: m.Attacker, Left: max(m.BleedsOut-now, 0), Reviver: m.Reviver, ReviveLeft: max(m.GetsUp-now, 0)}, down
}

// Revive asks to revive a downed teammate, which takes staying close for a time.
// A *[wire.Downed] tells of its start and of its end.
func (c *Client) Revive(victim fray.ID) error {
	return c.sendIf(wire.CanRevive, &wire.Revive{Life: c.self.Life, Victim: victim})
}

// StopRevive lets go of whoever the player is reviving.
func (c *Client) StopRevive() error { return c.Revive(fray.ID{}) }

func (f *fights) addWeapon(w *wire.Weapon) {
	if f.weapons == nil {
		f.weapons = map[fray.Weapon]wire.Weapon{}
	}
	f.weapons[w.ID] = *w
}

func (c *Client) setDowned(m *wire.Downed) {
	f := &c.fights
	if !m.Down || (m.ID != c.self.ID && c.view.find(m.ID) == nil) {
		delete(f.downed, m.ID)
		return
	}
	if f.downed == nil {
		f.downed = map[fray.ID]wire.Downed{}
	}
	f.downed[m.ID] = *m
}
