package replica

import (
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/internal/cache"
	"github.com/fray/fray/wire"
)

// Line is a viewer's connection, as far as a replica needs it.
type Line interface {
	// Send queues a copy of a reliable message.
	Send(kind wire.Kind, body []byte)
	// SendUnreliable adds a message to this tick's datagrams.
	SendUnreliable(kind wire.Kind, body []byte)
	// Backlog returns the reliable bytes that the client has yet to acknowledge,
	// and Acknowledged how many reliable messages it has acknowledged.
	Backlog() int
	Acknowledged() uint64
	// Room returns the longest unreliable body that would share a datagram with
	// this tick's reliable messages, and Budget the longest that may go at all.
	Room() int
	Budget() int
	// Rate returns the bytes a second that both lanes together may send.
	Rate() int
	RTT() time.Duration
	// Allowance returns the bytes of unreliable messages that this tick can still send.
	Allowance() int
	// Fits reports whether the connection has room for a reliable body.
	Fits(size int) bool
	// Drop ends the connection of a client that is too slow.
	Drop(why string)
}

// Viewer is what one client sees, and is owed.
type Viewer struct {
	player       fray.ID
	capabilities wire.Capabilities

	mail    mail
	catalog []fray.Weapon // those yet to be sent

	slots     []uint32   // in view; the most important first, as of the last search
	vanished  []vanished // without lean snapshots
	turn      int        // where the next snapshot goes on with those that are not near
	wait      int        // ticks until the next search
	crowded   bool
	unweighed bool // the host is known to have given nobody a weight in this view
	clockSent time.Duration
	clock     clientClock
	lean      leanView
	objects   objectView
	zones     zoneView
}

// Lean reports whether the client gets lean snapshots.
func (v *Viewer) Lean() bool { return v.capabilities&wire.CanLean != 0 }

// InView returns how many characters the client sees.
func (v *Viewer) InView() int { return len(v.slots) }

// Prefetch asks the processor for the memory that Serve will need.
func (v *Viewer) Prefetch() {
	if v.Lean() {
		cache.FetchSlice(v.lean.sights)
	} else {
		cache.FetchSlice(v.slots)
	}
	v.mail.prefetch()
}

// prefetchMail readies the memory that owing each of some viewers a message needs.
func prefetchMail(viewers []*Viewer) {
	for _, v := range viewers {
		cache.Fetch(&v.mail.owed)
	}
	for _, v := range viewers {
		v.mail.prefetch()
	}
}
