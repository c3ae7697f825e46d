package client_test

import (
	"testing"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/fraytest"
	"github.com/fray/fray/wire"
	"github.com/fray/fray/world"
)

func TestAMessageThatThereIsNoRoomForIsRefusedAndTheConnectionGoesOn(t *testing.T) {
	for size, fit := range map[int]int{64 << 10: 7, 1025: 506, 1024: 509, 125: 4002} {
		h := serve(t, fraytest.Config{})
		ann, arrived := h.Spawn("Ann", fray.Vec3{}), 0
		world.On(h.World, func(world.Message) { arrived++ })
		send := func() error { return ann.Send(&wire.Custom{Data: make([]byte, size)}) }
		for range fit {
			noError(t, send())
		}
		wantError(t, send(), fray.ErrBacklog)
		h.Advance(time.Second)
		noError(t, send())
		h.RunUntil("all have arrived", func() bool { return arrived == fit+1 })
		noError(t, ann.Err())
	}
}

func TestNoMoreThan16384MessagesWaitInAClient(t *testing.T) {
	ann := serve(t, fraytest.Config{}).Spawn("Ann", fray.Vec3{})
	for range 16_384 {
		noError(t, ann.Send(&wire.Custom{}))
	}
	wantError(t, ann.Say("Hello?"), fray.ErrBacklog)
	noError(t, ann.Err())
}
