package match

import (
	"errors"
	"net/netip"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/internal/table"
	"github.com/fray/fray/server/internal/gate"
	"github.com/fray/fray/wire"
	"github.com/fray/fray/world"
)

// member is a player whom the match has admitted. It outlives their connection.
type member struct {
	player  fray.ID
	present bool    // the world has yet to say that they have left
	client  *client // nil while they have no connection
	last    Peer    // the connection as it ended
}

type members struct {
	bySlot  []member // each stays until its slot is taken again
	present int
}

// of returns the member that id is or was, or nil.
func (ms *members) of(id fray.ID) *member {
	if int(id.Slot) < len(ms.bySlot) && ms.bySlot[id.Slot].player == id && !id.IsZero() {
		return &ms.bySlot[id.Slot]
	}
	return nil
}

// Players returns how many members have not left.
func (m *Match) Players() int { return m.members.present }

// Admit makes a player of a client, if the world will have them.
func (m *Match) Admit(a gate.Arrival) {
	w, c := m.world, &client{match: m, line: a.Line, conn: a.Line.Conn}
	a.Line.Owner, m.clients = c, append(m.clients, c)
	id, err := w.Input.Admit(world.Newcomer{
		Name: a.Account.Name, Account: a.Account.ID, Data: a.Account.Data, NoCarry: a.Capabilities&wire.CanCarry == 0,
	})
	if err != nil {
		m.hangUp(c, wire.Disconnect{Code: joinCode(err), Text: err.Error()})
		return
	}
	m.cfg.Logger.Debug("player joined", "player", id, "name", w.Name(id), "addr", c.conn.Addr())
	// The outbox may hold effects from before the player joined, among them the
	// drop of the slot's last holder. Theirs begin with the first about them.
	for effect := range w.Outbox() {
		if c.player.IsZero() && effect.Subject == id {
			m.seat(c, id, a.Capabilities)
		}
		m.apply(&effect)
	}
	w.Advance(0) // the handlers of Connect
	m.deliver()
	m.hear(c, a.Behind)
}

func (m *Match) seat(c *client, id fray.ID, capabilities wire.Capabilities) {
	ms := &m.members
	ms.bySlot = table.Reach(ms.bySlot, int(id.Slot))
	ms.bySlot[id.Slot] = member{player: id, present: true, client: c}
	ms.present++
	c.player = id
	m.replica.Add(&c.viewer, id, capabilities, c)
}

func joinCode(err error) wire.DisconnectCode {
	if errors.Is(err, fray.ErrFull) || errors.Is(err, fray.ErrBacklog) {
		return wire.CodeFull
	}
	return wire.CodeName
}

// dismiss lets go of a member who has left the world.
func (m *Match) dismiss(id fray.ID, drop world.DropNotice) {
	member := m.members.of(id)
	if member == nil || !member.present {
		return // the host added this player itself
	}
	member.present = false
	m.members.present--
	if member.client != nil {
		m.hangUp(member.client, wire.Disconnect{Code: disconnectCode(drop.Reason), Text: drop.Text})
	}
}

func disconnectCode(reason world.LeaveReason) wire.DisconnectCode {
	switch reason {
	case world.LeaveTimeout:
		return wire.CodeTimeout
	case world.LeaveReplaced:
		return wire.CodeReplaced
	case world.LeaveShutdown:
		return wire.CodeShutdown
	}
	return wire.CodeKicked
}

// Peer is package server's type of that name.
type Peer struct {
	Addr    netip.AddrPort
	RTT     time.Duration
	Loss    float64
	Backlog int
	InView  int
	LossOut float64
	Rate    int
	Silence time.Duration
}

// Peer describes a member's connection, or their last one, for as long as the
// world can describe the player.
func (m *Match) Peer(id fray.ID) (Peer, bool) {
	switch member := m.members.of(id); {
	case member == nil || m.world.InSlot(id.Slot) != id:
		return Peer{}, false
	case member.client == nil:
		return member.last, true
	default:
		return member.client.peer(), true
	}
}

// Loss returns the share of the connected members' datagrams that has not arrived.
func (m *Match) Loss() float64 {
	var lost, received uint64
	for _, c := range m.clients {
		if !c.player.IsZero() {
			stats := c.conn.Stats()
			lost, received = lost+stats.DatagramsLost, received+stats.DatagramsReceived
		}
	}
	return float64(lost) / float64(max(lost+received, 1))
}
