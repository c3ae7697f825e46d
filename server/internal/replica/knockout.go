package replica

import (
	"github.com/fray/fray"
	"github.com/fray/fray/wire"
)

// tellKnockOut owes a player the terms of their knock-out. Nobody else learns when they wake.
func (r *Replica) tellKnockOut(player fray.ID, crawl float32) {
	v := r.viewerOf(player)
	if v == nil || v.capabilities&wire.CanCrawl == 0 {
		return
	}
	m := &wire.KnockOut{Crawl: crawl}
	if left, timed := r.world.Carries.TimeLeft(player); timed {
		m.WakesAt = r.world.Uptime() + left
	}
	r.tell(v, m)
}
