package client

import (
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/wire"
)

// KnockOutLeft returns how long the player's knock-out still lasts. It reports
// false if they are awake or out until woken, and with a server from before
// [wire.CanCrawl]. For someone who is bleeding out, see [Client.Downed].
func (c *Client) KnockOutLeft() (time.Duration, bool) {
	s := &c.self
	if !s.KnockedOut || s.knockOut.WakesAt == 0 {
		return 0, false
	}
	return max(s.knockOut.WakesAt-c.ServerTime(), 0), true
}

func (s *self) settleCrawl() {
	if s.Crawl = 0; s.KnockedOut {
		s.Crawl = s.knockOut.Crawl
	}
}

// fall brings the player's body down to a position, if that is straight below.
func (c *Client) fall(to fray.Vec3) {
	const drift = 0.5 // metres; the server's allowance
	s := &c.self
	way := to.Sub(s.Place.Pos)
	if c.hello.Capabilities&wire.CanFall != 0 && way.Z < 0 && (fray.Vec3{X: way.X, Y: way.Y}).Len() <= drift {
		s.Place.Pos.Z, s.fell = to.Z, true
	}
}
