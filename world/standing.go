package world

import (
	"github.com/fray/fray"
	"github.com/fray/fray/spawn"
)

// tellStanding brings a client that knows nothing up to date on the world and its
// own player, be they new or coming back. Whatever a notice makes a client keep
// must be told here too. Only what a client would not assume is sent.
func (w *World) tellStanding(e *entry) {
	w.tell(e, w.State.baseline)
	for key, value := range w.State.AllGlobal() {
		if w.State.Shows(e.id, fray.ID{}, key) {
			w.tell(e, StateNotice{Key: key, Value: value})
		}
	}
	status, _ := w.spawn.Status(e.id)
	w.tell(e, PaceNotice{status.Pace})

	// A grant and a recall empty the hands, so they come before the items.
	switch {
	case e.phase != spawn.PreSpawn:
		w.tell(e, GrantNotice{spawn.Grant{Life: e.life, Warp: status.Warp, Look: e.look, Place: w.placeOf(e), Respawn: true}})
	case e.life > 0:
		w.tell(e, RecallNotice{Life: e.life})
	}
	if e.told = (VitalsNotice{}); e.phase != spawn.PreSpawn {
		w.tellVitals(e)
	}
	for _, item := range w.combat.Inventory(e.id) {
		w.tell(e, ItemNotice{Item: item, Held: true})
	}
	for key, value := range w.State.All(e.id) {
		if w.State.Shows(e.id, e.id, key) {
			w.tell(e, StateNotice{Of: e.id, Key: key, Value: value})
		}
	}
	if now, ok := w.Spectators.Get(e.id); ok {
		w.tell(e, SpectateNotice{Spectator: now})
	}
	if d, down := w.combat.Downed(w.now, e.id); down {
		w.tell(e, DownedNotice{Down: true, Downed: d, At: w.Uptime()})
	}
}
