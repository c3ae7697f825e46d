// Package match runs one world for its players. It admits those whom a gate has
// logged in, opens their datagrams, hands their input to the world, and seals
// what a replica says that each is owed. It touches no socket.
//
// One goroutine calls a match, and so owns its world. A tick is [Match.Advance],
// any calls of Admit and Receive, and [Match.Finish].
package match

import (
	"io"
	"log/slog"
	"time"

	"github.com/fray/fray/server/internal/gate"
	"github.com/fray/fray/server/internal/meter"
	"github.com/fray/fray/server/internal/replica"
	"github.com/fray/fray/wire"
	"github.com/fray/fray/wire/link"
	"github.com/fray/fray/world"
)

// Config holds a match's settings, with the defaults filled in.
type Config struct {
	replica.Config
	ResumeWindow  time.Duration
	MaxPerAddress int
	Rand          io.Reader
	Logger        *slog.Logger
}

// Match is a world and its members.
type Match struct {
	Counts meter.Counts
	Tasks  Tasks

	cfg     Config
	world   *world.World
	replica *replica.Replica
	now     time.Time // on the gate's clock
	refused bool      // the world's counts of refusals have changed

	members members
	clients []*client // every connection that the match owns, closing ones included
	ended   []*client // those that a flush found over
	sender  gate.Sender

	// Memory that all clients use in turn.
	received, unreliable []link.Message
	unreliableBytes      int               // with their framing
	decoded              [256]wire.Message // by kind
}

// New returns a match with no members.
func New(w *world.World, cfg Config) *Match {
	m := &Match{cfg: cfg, world: w, replica: replica.New(w, cfg.Config)}
	m.sender = gate.NewSender(&m.Counts, w.ReportError)
	return m
}

// Start claims the world. Until then the match has changed nothing in it.
func (m *Match) Start() { world.On(m.world, func(world.Refused) { m.refused = true }) }

// Advance starts a tick. now is the time on the gate's clock, and passed how far
// that has moved. The world moves by as much, whatever its own clock reads.
// skipped is the time of a stall that neither clock shows.
func (m *Match) Advance(now time.Time, passed, skipped time.Duration) {
	m.now = now
	m.world.Input.Tick(passed)
	m.world.Input.Stalled(skipped)
}

// Finish ends a tick: it runs the tasks, and sends each client its share. An
// error means that a transport is broken.
func (m *Match) Finish() error {
	tasks := m.Tasks.take()
	defer release(tasks)
	m.run(tasks)
	m.world.Advance(0)
	m.deliver()
	m.replica.Update()
	return m.flush()
}

// deliver empties the world's outbox.
func (m *Match) deliver() {
	for effect := range m.world.Outbox() {
		m.apply(&effect)
	}
}

func (m *Match) apply(e *world.Effect) {
	switch n := e.Notice.(type) {
	case world.WeightNotice:
		m.replica.Reweigh(e.Subject, n)
		return
	case world.RespawnNotice:
		m.replica.Conceal(e.Subject) // the notice of its hiding may come later in this tick
	case world.CarryEnd:
		m.replica.Conceal(n.Carrier)
		m.replica.Conceal(n.Body)
	case world.DropNotice:
		m.dismiss(e.Subject, n)
		return
	case world.ResumeNotice:
		return // Admit has acted on it
	case world.GrantNotice, world.WarpNotice:
		if member := m.members.of(e.Subject); member != nil && member.client != nil {
			member.client.outage.pause()
		}
	}
	m.replica.Apply(e)
}

// RefusalsChanged reports whether the world has refused input since the last call.
func (m *Match) RefusalsChanged() bool {
	changed := m.refused
	m.refused = false
	return changed
}

// Close runs the functions that were posted, tells the clients, and raises the
// members' leave events.
func (m *Match) Close(reason wire.Disconnect) {
	w := m.world
	m.run(m.Tasks.close())
	w.Advance(0)
	m.deliver()
	for _, c := range m.clients {
		m.hangUp(c, reason)
	}
	_ = m.flush() // a broken transport has nobody left to tell
	for i := range m.members.bySlot {
		if member := &m.members.bySlot[i]; member.present {
			_ = w.Input.Leave(member.player, world.LeaveShutdown) // an earlier handler may have kicked them
			m.deliver()
		}
	}
	// A tick handles only so many events, and the leaves must not be left over.
	for try := 0; try < 100 && w.Stats().Events > 0; try++ {
		w.Advance(time.Nanosecond)
		m.deliver()
	}
}
