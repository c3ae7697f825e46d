package world

import (
	"github.com/fray/fray"
	"github.com/fray/fray/carry"
	"github.com/fray/fray/internal/refuse"
	"github.com/fray/fray/spawn"
)

// This file holds how vehicles move, and how fast their drivers may.

// reseat starts e afresh from where they are: on foot, or in a seat.
func (w *World) reseat(e *entry) {
	if w.changeGait(e); e.kind == fray.Player {
		w.pin(e)
	}
}

// changeGait puts e's new speed in force at once, or whoever got out could run on
// at the vehicle's.
func (w *World) changeGait(e *entry) {
	seat := w.seatOf(e)
	w.NPCs.halt(e)
	if e.driving = seat.Driving; e.driving {
		w.haltVehicle(seat.Vehicle)
	}
	if e.kind == fray.Player {
		limit := w.limitOf(e, w.carry.Status(e.id))
		limit.AtOnce = true
		w.must(w.spawn.SetLimit(w.now, e.id, limit))
	}
	w.restrain(e)
}

// limitOf returns how a player may move.
func (w *World) limitOf(e *entry, status carry.Status) spawn.Limit {
	if speed := w.drivingSpeed(e); speed > 0 {
		return spawn.Limit{Speed: speed}
	}
	if burdened := status.SpeedLimit(); burdened > 0 {
		return spawn.Limit{Speed: min(e.speed, burdened), Grounded: true, AtOnce: status.KnockedOut}
	}
	return spawn.Limit{Speed: e.speed}
}

// drivingSpeed returns the speed of the vehicle that e drives, or 0.
func (w *World) drivingSpeed(e *entry) float32 {
	if !e.driving {
		return 0
	}
	v, _ := w.seats.Vehicle(w.seatOf(e).Vehicle)
	return v.Speed
}

// stuck reports whether e is frozen, or drives a mount that is.
func (w *World) stuck(e *entry) bool {
	if e.frozen || !e.driving {
		return e.frozen
	}
	mount := w.entry(w.seatOf(e).Vehicle)
	return mount != nil && mount.frozen
}

// overruled reports whether e drives an object that the host is moving, and so is
// a passenger until that is over.
func (w *World) overruled(e *entry) bool { return e.driving && w.objects.Moving(w.seatOf(e).Vehicle) }

// moveVehicle glides a vehicle and all who sit in it.
func (w *World) moveVehicle(vehicle fray.ID, to fray.Place) {
	if object := w.objects.Get(vehicle); object != nil {
		w.must(w.objects.Move(w.now, object, to, 0))
	} else {
		w.glide(w.entry(vehicle), to)
	}
	for id := range w.seats.Occupants(vehicle) {
		w.glide(w.entry(id), to)
	}
}

// haltVehicle ends what the host has set a vehicle to do.
func (w *World) haltVehicle(vehicle fray.ID) {
	if object := w.objects.Get(vehicle); object != nil {
		w.must(w.objects.Move(w.now, object, object.Place, 0))
	} else {
		w.NPCs.halt(w.entry(vehicle))
	}
}

// takeAlong brings an occupant to where the host has moved the object that they sit
// in. The caller settles.
func (w *World) takeAlong(e *entry) {
	if to := w.whereIs(w.seatOf(e).Vehicle); to != w.placeOf(e) {
		if w.glide(e, to); e.driving && e.kind == fray.Player {
			w.pin(e)
		}
	}
}

// checkMayWalk refuses an NPC whose place is another's to change.
func (w *World) checkMayWalk(e *entry) error {
	switch {
	case w.seatOf(e).Taken() && !e.driving:
		return refuse.Because(ErrSeated, "The NPC is a passenger.")
	case !w.seats.Driver(e.id).IsZero():
		return refuse.Because(ErrRidden, "The NPC has a driver.")
	}
	return nil
}
