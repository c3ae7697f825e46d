package world

import (
	"github.com/fray/fray"
	"github.com/fray/fray/carry"
	"github.com/fray/fray/internal/refuse"
	"github.com/fray/fray/spawn"
)

// LifeInput is the input that a client sent during one life. Each method is that
// of [Input], unless the player has since been granted another life. Then it is
// refused with [fray.ErrStale], and neither counted, raised nor told: crossing a
// respawn on the way is nobody's fault.
type LifeInput struct {
	in   *Input
	life fray.Life
}

// During takes input whose message names the life that its client had: 0 at
// first, and then that of the last [GrantNotice] or [RecallNotice]. Shots,
// claims and reports need no such call, as their life is one of their fields.
func (in *Input) During(life fray.Life) LifeInput { return LifeInput{in, life} }

// RequestSpawn is [Input.RequestSpawn].
func (l LifeInput) RequestSpawn(id fray.ID) error {
	if e := l.in.w.entry(id); e != nil && !e.asksDuring(l.life) {
		return staleLife()
	}
	return l.in.RequestSpawn(id)
}

// asksDuring reports whether a request to spawn belongs to the player's latest
// stay in PreSpawn. It is repeated until the grant arrives, and so names the
// life before the one that the grant began.
func (e *entry) asksDuring(life fray.Life) bool {
	if e.phase == spawn.PreSpawn {
		return life == e.life
	}
	return life == e.askedDuring
}

// Grab is [Input.Grab].
func (l LifeInput) Grab(id, body fray.ID) error {
	if l.over(id) {
		return staleLife()
	}
	return l.in.Grab(id, body)
}

// PutDown is [Input.PutDown].
func (l LifeInput) PutDown(id fray.ID, rest *carry.Rest) error {
	if l.over(id) {
		return staleLife()
	}
	return l.in.PutDown(id, rest)
}

// FailGrab is [Input.FailGrab].
func (l LifeInput) FailGrab(id fray.ID) error {
	if l.over(id) {
		return staleLife()
	}
	return l.in.FailGrab(id)
}

// over leaves an unknown ID for the call itself to refuse.
func (l LifeInput) over(id fray.ID) bool {
	e := l.in.w.entry(id)
	return e != nil && e.life != l.life
}

func staleLife() error { return refuse.Because(fray.ErrStale, "That was sent in another life.") }
