package server

import (
	"maps"
	"net/netip"
	"slices"
	"sync"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/server/internal/meter"
)

// tickWindow is how many of the latest ticks the quantiles cover.
const tickWindow = 1024

// Stats describes a server as of its last tick. Counts run from its start.
type Stats struct {
	// Players counts those who are away too.
	Players, Away int
	// Connections counts the players who have one, and those who are joining or closing.
	Connections int
	// Handshakes counts those that are half done, Logins the running calls of Config.Login.
	Handshakes, Logins int

	Ticks uint64
	// LateTicks counts the ticks that took longer than their interval.
	LateTicks uint64
	// The real time that a tick takes: the last one, and over the last 1,024.
	TickLast, TickP50, TickP99, TickMax time.Duration

	Traffic
	// Loss is the share of the present players' datagrams that has not arrived,
	// from 0 to 1. It is measured once a second.
	Loss float64

	// Drops counts the datagrams and messages that were discarded, by reason.
	Drops map[string]uint64
	// Refusals counts the input that the world refused, by reason.
	Refusals map[fray.Reason]uint64
	// Disconnects counts the connections that ended, by reason.
	Disconnects map[string]uint64
}

// Traffic counts datagrams and their bytes, without the headers of UDP and IP.
type Traffic struct {
	DatagramsIn, BytesIn   uint64
	DatagramsOut, BytesOut uint64
}

// Peer describes one player's connection.
type Peer struct {
	Addr    netip.AddrPort
	RTT     time.Duration
	Loss    float64 // the share of his datagrams that has not arrived
	Backlog int     // reliable bytes that wait for the player, or for their acknowledgement
	InView  int
	// Away is set while they have no connection. The rest describes their last.
	Away bool
	// LossOut is the share of lean snapshots that has not reached the client. It is
	// 0 for a client without them. Of an outage only the last 32 at most are counted.
	LossOut float64
	// Rate is the bytes a second that the connection may now send. It falls while
	// the client's link is congested.
	Rate int
	// Silence is how long it has been since the client was last heard.
	Silence time.Duration
}

// Peer describes the connection of a player whom this server has admitted. It
// answers from their [world.Connect] handlers to their [world.Leave] handlers, in
// the latter with the connection as it ended.
func (s *Server) Peer(id fray.ID) (Peer, bool) {
	peer, ok := s.match.Peer(id)
	return Peer(peer), ok
}

// Stats returns the figures of the last tick.
func (s *Server) Stats() Stats {
	b := &s.board
	b.mu.Lock()
	stats := b.stats
	stats.Traffic, stats.Refusals = Traffic(b.counts.Traffic), maps.Clone(stats.Refusals)
	stats.Drops, stats.Disconnects = maps.Clone(b.counts.Drops), maps.Clone(b.counts.Disconnects)
	ticks := slices.Clone(b.ticks[:min(stats.Ticks, tickWindow)])
	b.mu.Unlock()
	if n := len(ticks); n > 0 {
		slices.Sort(ticks)
		stats.TickP50, stats.TickP99, stats.TickMax = ticks[n/2], ticks[n*99/100], ticks[n-1]
	}
	return stats
}

// board is where the tick leaves its figures for other goroutines.
type board struct {
	mu     sync.Mutex
	stats  Stats
	counts meter.Counts
	ticks  [tickWindow]time.Duration
}

func (s *Server) publish(took time.Duration) {
	s.publishCounts()
	b := &s.board
	b.mu.Lock()
	defer b.mu.Unlock()
	stats := &b.stats
	b.ticks[stats.Ticks%tickWindow], stats.TickLast = took, took
	if took > s.cfg.tick() {
		stats.LateTicks++
	}
	if stats.Ticks++; stats.Ticks%uint64(s.cfg.TickRate) == 0 {
		stats.Loss = s.match.Loss()
	}
}

func (s *Server) publishCounts() {
	b, load := &s.board, s.gate.Load()
	b.mu.Lock()
	defer b.mu.Unlock()
	stats := &b.stats
	stats.Players, stats.Connections, stats.Handshakes, stats.Logins = s.match.Players(), load.Connections, load.Handshakes, load.Logins
	stats.Away = s.match.Away()
	s.gate.Counts.MoveTo(&b.counts)
	s.match.Counts.MoveTo(&b.counts)
	if s.match.RefusalsChanged() {
		stats.Refusals = s.world.Input.Refusals()
	}
}
