package replica

import (
	"time"

	"github.com/fray/fray/wire"
)

// clientClock relates a client's clock to the server's, to tell when its frames
// were made. Without that, the jitter of one player's line would show in their
// pace on every other screen.
type clientClock struct {
	// ahead is the client's clock less the server's, as the quickest of its latest
	// datagrams showed it. It wraps with the stamps, every 65,536 ms.
	ahead uint32 // in 65,536ths of a millisecond
	set   bool
}

// lateness returns how much longer than the quickest a datagram took. stamp is
// the client's clock as it sent that, in milliseconds.
func (k *clientClock) lateness(now time.Duration, stamp uint16, most time.Duration) time.Duration {
	const millisecond = 1 << 16
	ahead := uint32(stamp-uint16(now.Milliseconds())) * millisecond
	late := time.Duration(int32(k.ahead-ahead)) * time.Millisecond / millisecond
	if !k.set || late < 0 {
		late = 0
	}
	late, k.set = min(late, most), true
	// Giving way a little each time follows a slow clock, or a route that got longer.
	k.ahead = ahead + uint32((late-late/32)*millisecond/time.Millisecond)
	return late
}

// Moved notes that the world has just taken a frame of a viewer's. stamp is the
// client's clock as it sent that.
func (r *Replica) Moved(v *Viewer, stamp uint16) {
	late := v.clock.lateness(r.world.Uptime(), stamp, wire.MaxAge*r.ageUnit)
	if slot := int(v.player.Slot); slot < len(r.lateness) {
		r.lateness[slot] = late
	}
}
