package replica

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/wire"
	"github.com/fray/fray/world"
)

const tripTicks = 4

// delayLine is a connection on which each message is acknowledged tripTicks later.
type delayLine struct {
	Line
	tick         int
	flying       []flight
	acknowledged uint64
	vanishes     int // acknowledged
}

type flight struct {
	kind      wire.Kind
	size, due int
}

func (l *delayLine) Send(kind wire.Kind, body []byte) {
	l.flying = append(l.flying, flight{kind, len(body), l.tick + tripTicks})
}

func (l *delayLine) Backlog() (bytes int) {
	for _, f := range l.flying {
		bytes += f.size
	}
	return bytes
}

func (l *delayLine) Acknowledged() uint64 { return l.acknowledged }
func (l *delayLine) Rate() int            { return 0 }
func (l *delayLine) RTT() time.Duration   { return 0 }

func (l *delayLine) step() {
	for l.tick++; len(l.flying) > 0 && l.flying[0].due <= l.tick; l.flying = l.flying[1:] {
		if l.acknowledged++; l.flying[0].kind == wire.KindVanish {
			l.vanishes++
		}
	}
}

// Snapshots build on this, and show a fault in it only when losses fall just so.
func TestNewsCountsAsHeardOnlyOnceAcknowledgedAndThenWithinTwoRoundTrips(t *testing.T) {
	w, err := world.New(world.Config{})
	if err != nil {
		t.Fatal(err)
	}
	r, line, random := New(w, Config{TickRate: 30, ViewRadius: 1}), new(delayLine), rand.New(rand.NewPCG(1, 0))
	v := &Viewer{capabilities: spoken, mail: mail{line: line}}
	var receipts []receipt // of each Vanish
	var arrived []int      // how many had been acknowledged, by tick
	for tick := range 2000 {
		if random.IntN(25) == 0 {
			r.tell(v, &wire.Custom{Data: make([]byte, random.IntN(30_000))})
		}
		if random.IntN(3) == 0 {
			r.tell(v, &wire.Vanish{ID: fray.ID{Gen: 1}})
			receipts = append(receipts, v.mail.receipt())
		}
		r.Settle(v)
		heard, count := v.mail.heard(), 0
		for count < len(receipts) && receipts[count] <= heard {
			count++
		}
		arrived = append(arrived, line.vanishes)
		if least := arrived[max(tick-2*tripTicks, 0)]; count > line.vanishes || count < least {
			t.Fatalf("in tick %d, %d count as heard, want %d to %d", tick, count, least, line.vanishes)
		}
		r.EndTick()
		line.step()
	}
}
