package server_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/server"
	"github.com/fray/fray/wire/link"
	"github.com/fray/fray/world"
)

// smallSocket takes only so many datagrams in a tick, as a full send buffer does.
type smallSocket struct {
	link.Transport
	room, refused int
}

func (s *smallSocket) Send(batch []link.Datagram) error {
	taken := min(len(batch), s.room)
	s.room, s.refused = s.room-taken, s.refused+len(batch)-taken
	for i := range batch[taken:] {
		batch[taken+i].Unsent = true
	}
	return s.Transport.Send(batch[:taken])
}

func TestWhatAFullSocketRefusesIsCountedAndSharedByAll(t *testing.T) {
	const players, ticks, room = 40, 200, 30
	socket := &smallSocket{room: 1 << 30}
	s := newServerThrough(t, players, 1, true, func(inner link.Transport) link.Transport { socket.Transport = inner; return socket })
	var before [players]uint64
	for i, p := range s.players {
		before[i] = p.Stats().Snapshots
	}
	for range ticks {
		socket.room = room
		s.stepServer(t)
		s.stepClients(t)
	}
	wantEqual(t, "drops", s.Stats().Drops["unsent"], uint64(socket.refused))
	for i, p := range s.players {
		if got, fair := int(p.Stats().Snapshots-before[i]), ticks*room/players; got < fair*9/10 {
			t.Errorf("a player got %d snapshots, where %d is fair", got, fair)
		}
	}
}

func TestATickWithNoEndOfEffectsHasBoundedMemoryAndDropsNobody(t *testing.T) {
	h := harnessWith(t, server.Config{})
	ann, last := h.Spawn("Ann", fray.Vec3{}), ""
	for task := range 60 { // 30 MB in all
		noError(t, h.Server.Post(func(w *world.World) {
			for i := range 1000 {
				last = fmt.Sprint(strings.Repeat("x", 500), task, i)
				noError(t, w.State.SetGlobal("news", last))
			}
		}))
	}
	heap := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	before := heap()
	noError(t, h.Server.Post(func(*world.World) {
		if grown := heap() - before; grown > 16<<20 {
			t.Errorf("the heap grew by %d MB", grown>>20)
		}
	}))
	h.Advance(time.Second)
	noError(t, ann.Err())
	wantEqual(t, "the value", ann.GlobalState()["news"], last)
}
