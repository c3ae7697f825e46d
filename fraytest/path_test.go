package fraytest_test

import (
	"slices"
	"testing"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/fraytest"
	"github.com/fray/fray/server"
	"github.com/fray/fray/test/check"
	"github.com/fray/fray/wire"
	"github.com/fray/fray/wire/link"
	"github.com/fray/fray/world"
)

// uplink is a bare endpoint whose datagrams the server counts, at 10 ticks a second.
type uplink struct {
	*fraytest.Endpoint
	t *testing.T
	h *fraytest.Harness
}

func newUplink(t *testing.T, n fraytest.Network) uplink {
	h := check.Serve(t, world.Config{}, fraytest.Config{Network: n, Server: server.Config{TickRate: 10}})
	return uplink{h.NewEndpoint(), t, h}
}

func (u uplink) send(count, size int) {
	check.NoError(u.t, u.Transport().Send(slices.Repeat([]link.Datagram{{Data: make([]byte, size)}}, count)))
}

// arrivals runs ticks, and returns how many datagrams the server read in each.
func (u uplink) arrivals(ticks int) (counts []uint64) {
	for range ticks {
		before := u.h.Server.Stats().DatagramsIn
		u.h.Step()
		counts = append(counts, u.h.Server.Stats().DatagramsIn-before)
	}
	return counts
}

// kilobyte is the size of a datagram that takes 1,000 bytes with its headers.
const kilobyte = 1000 - 28

// perTick is the bandwidth that carries a number of bytes in each of an uplink's ticks.
func perTick(bytes int) int { return bytes * 8 * 10 }

func TestASeedDrawsTheSameFaultsAsInEveryRelease(t *testing.T) {
	t.Setenv("FRAY_SEED", "")
	u := newUplink(t, fraytest.Network{Loss: 0.2, Duplicate: 0.3, Reorder: 0.4, Delay: 50 * time.Millisecond, Jitter: 400 * time.Millisecond})
	u.send(1000, 10)
	check.Equal(t, "arrivals", u.arrivals(7), []uint64{79, 262, 262, 259, 167, 15, 0})
}

func TestAPathCarriesItsBandwidthAndDropsWhatItsQueueCannotHold(t *testing.T) {
	for name, c := range map[string]struct {
		network fraytest.Network
		sent    int
		want    []uint64
	}{
		"all fits":             {fraytest.Network{Up: fraytest.Path{Bandwidth: perTick(2000)}}, 5, []uint64{2, 2, 1, 0}},
		"the tail is dropped":  {fraytest.Network{Up: fraytest.Path{Bandwidth: perTick(2000), Queue: 3999}}, 5, []uint64{2, 1, 0}},
		"the default queue":    {fraytest.Network{Up: fraytest.Path{Bandwidth: perTick(50_000)}}, 100, []uint64{50, 15, 0}},
		"one spans some ticks": {fraytest.Network{Up: fraytest.Path{Bandwidth: perTick(400)}}, 2, []uint64{0, 0, 1, 0, 1, 0}},
		"the delay follows":    {fraytest.Network{Delay: 150 * time.Millisecond, Up: fraytest.Path{Bandwidth: perTick(2000)}}, 4, []uint64{0, 1, 2, 1}},
		"the other way is not": {fraytest.Network{Down: fraytest.Path{Bandwidth: 1, Loss: 1, MaxDatagram: 1}}, 5, []uint64{5, 0}},
	} {
		u := newUplink(t, c.network)
		u.send(c.sent, kilobyte)
		check.Equal(t, name, u.arrivals(len(c.want)), c.want)
	}
}

func TestAnIdlePathSavesNoBandwidthUpAndItsQueueHasRoomAgain(t *testing.T) {
	u := newUplink(t, fraytest.Network{Up: fraytest.Path{Bandwidth: perTick(2000), Queue: 3000}})
	for range 2 {
		u.send(5, kilobyte)
		check.Equal(t, "arrivals", u.arrivals(5), []uint64{2, 1, 0, 0, 0})
	}
}

func TestWhatIsQueuedLeavesAtTheNewBandwidth(t *testing.T) {
	u := newUplink(t, fraytest.Network{Up: fraytest.Path{Bandwidth: perTick(1500)}})
	u.send(20, kilobyte)
	check.Equal(t, "at first", u.arrivals(1), []uint64{1})
	u.SetNetwork(fraytest.Network{Up: fraytest.Path{Bandwidth: perTick(2500)}})
	check.Equal(t, "widened", u.arrivals(2), []uint64{3, 2})
	u.SetNetwork(fraytest.Network{})
	u.send(1, kilobyte)
	check.Equal(t, "unlimited", u.arrivals(2), []uint64{15, 0})
}

func TestANarrowDownlinkRunsAWholeQueueBehind(t *testing.T) {
	h := check.Serve(t, world.Config{}, fraytest.Config{})
	ann, bob := h.Join("Ann"), h.Join("Bob")
	ann.SetNetwork(fraytest.Network{Down: fraytest.Path{Bandwidth: 256_000, Queue: 32 << 10}})
	lastAt := map[*fraytest.Client]time.Duration{}
	for _, c := range []*fraytest.Client{ann, bob} {
		start := h.Now()
		c.OnEvent = func(m wire.Message) {
			if _, ok := m.(*wire.Custom); ok {
				lastAt[c] = h.Now().Sub(start)
			}
		}
	}
	for range 28 { // a little under a second's worth
		check.NoError(t, h.World.Broadcast(world.Message{Data: make([]byte, 1000), Unreliable: true}))
	}
	h.Advance(2 * time.Second)
	if lastAt[ann] < 900*time.Millisecond || lastAt[ann] > 1100*time.Millisecond || lastAt[bob] > 500*time.Millisecond {
		t.Errorf("Ann had the last message after %v and Bob after %v, want a second for Ann alone", lastAt[ann], lastAt[bob])
	}
}

func TestAPathLosesDatagramsThatAreTooLong(t *testing.T) {
	u := newUplink(t, fraytest.Network{Up: fraytest.Path{MaxDatagram: 500}})
	u.send(3, 500)
	u.send(4, 501)
	check.Equal(t, "arrivals", u.arrivals(2), []uint64{3, 0})
}

func TestLossCanBeInOneDirection(t *testing.T) {
	dead := fraytest.Path{Loss: 1}
	for _, n := range []fraytest.Network{{Up: dead}, {Down: dead}} {
		h := check.Serve(t, world.Config{}, fraytest.Config{})
		ann := h.Spawn("Ann", fray.Vec3{})
		ann.SetNetwork(n)
		check.NoError(t, ann.Send(&wire.Custom{}))
		check.NoError(t, h.World.Broadcast(world.Message{}))
		h.Advance(time.Second)
		check.Equal(t, "the server heard", len(fraytest.Events[world.Message](h)) == 1, n.Up != dead)
		check.Equal(t, "Ann heard", len(fraytest.Received[*wire.Custom](ann)) == 1, n.Down != dead)
	}
}

func TestOneClientsJitterCanBeFinerThanATick(t *testing.T) {
	h := check.Serve(t, world.Config{}, fraytest.Config{})
	runner, watcher := h.Spawn("Ann", fray.Vec3{}), h.Spawn("Bob", fray.Vec3{})
	runner.SetNetwork(fraytest.Network{Delay: 18 * time.Millisecond, Jitter: 30 * time.Millisecond})
	const ticks = 1000
	silent := map[*fraytest.Client]int{} // ticks in which the server heard nothing
	for range ticks {
		h.Reset()
		check.NoError(t, runner.Send(&wire.Custom{Unreliable: true}))
		check.NoError(t, watcher.Send(&wire.Custom{Unreliable: true}))
		h.Step()
		for _, c := range []*fraytest.Client{runner, watcher} {
			if !slices.ContainsFunc(fraytest.Events[world.Message](h), func(m world.Message) bool { return m.Player == c.ID() }) {
				silent[c]++
			}
		}
	}
	// A tick is silent when its datagram is late and the one before was not.
	if n := silent[runner]; n < ticks/5 || n > ticks*3/10 || silent[watcher] != 1 {
		t.Errorf("silent ticks: %d of the runner and %d of the watcher, want a quarter and the first", n, silent[watcher])
	}
}
