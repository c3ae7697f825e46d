package world

import (
	"slices"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/carry"
	"github.com/fray/fray/spawn"
)

// fight is a player's latest fight. It is kept until a frame comes after its end,
// because a lost connection takes as long to notice as a fight takes to lapse.
type fight struct {
	ends time.Duration // uptime; 0 for no fight
	life fray.Life
}

// noteFight records that a player is in a fight for a time.
func (w *World) noteFight(id fray.ID, lasts time.Duration) {
	if e := w.entry(id); e != nil {
		if e.fight.life != e.life {
			e.fight = fight{life: e.life}
		}
		e.fight.ends = max(e.fight.ends, w.Uptime()+lasts)
	}
}

// forgetPastFight is for a player whose client has just been heard.
func (w *World) forgetPastFight(e *entry) {
	if e.fight.ends != 0 && e.fight.ends <= w.Uptime() {
		e.fight = fight{}
	}
}

// lingerTime is how long a player must stay, if leaving now would be an escape.
func (w *World) lingerTime(e *entry) time.Duration {
	fought := e.fight.ends != 0 && e.fight.life == e.life && e.phase == spawn.Alive
	if fought || w.carry.Status(e.id).Down() || w.combat.Afflicted(e.id) || slices.Contains(w.carry.Activities(w.now, e.id), carry.Fighting) {
		return w.cfg.LingerTime
	}
	return 0
}
