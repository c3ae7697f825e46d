package hostile_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/server"
	"github.com/fray/fray/test/check"
	"github.com/fray/fray/wire"
	"github.com/fray/fray/wire/link"
)

func TestHostileStrangersShareOneBoundOnUnfinishedMessages(t *testing.T) {
	s := newScene(t, server.Config{})
	hoard := func() {
		for range 10 {
			p := s.dial()
			// The message's short last segment travels alone, and is held back.
			p.socket.pass = func(d link.Datagram) bool { return !d.Kinds.Has(wire.KindClientHello) || len(d.Data) > 1024 }
			check.NoError(t, p.Send(wire.KindClientHello, make([]byte, 62<<10+500)))
		}
	}
	s.play(time.Second, hoard)
	longest := s.greet(strings.Repeat("x", 8<<10))
	oversized := s.dial()
	oversized.send(&wire.ClientHello{Name: strings.Repeat("x", 20_000)})
	s.play(time.Second, hoard)
	s.play(time.Second, lull)

	check.Equal(t, "the longest honest hello is admitted", longest.id != (fray.ID{}), true)
	check.Equal(t, "the oversized name is told why", errors.Is(oversized.Err(), wire.CodeName), true)
	holding := 0
	for _, p := range s.peers {
		if p.Err() == nil && p != longest {
			holding++
		}
	}
	s.atLeast("strangers closed", s.disconnects(wire.CodeFull), 60)
	s.atMost("bytes held by the rest", holding*62<<10, 8<<20)
}
