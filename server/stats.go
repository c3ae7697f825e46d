package server

import (
	"maps"
	"net/netip"
	"slices"
	"sync"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/wire"
)

// tickWindow is how many of the latest ticks the quantiles cover.
const tickWindow = 1024

// Stats describes a server as of its last tick. Counts run from its start.
type Stats struct {
	Players int
	// Connections counts players, and those who are joining or closing.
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
	Backlog int     // reliable bytes that he has not acknowledged
	InView  int
}

// Peer describes the connection of a player, if he has one.
func (s *Server) Peer(id fray.ID) (Peer, bool) {
	sess := s.relay.players.of(id)
	if sess == nil {
		return Peer{}, false
	}
	c := sess.conn
	return Peer{Addr: c.Addr(), RTT: c.RTT(), Loss: c.Stats().Loss(), Backlog: c.Backlog(), InView: len(sess.view.slots)}, true
}

// Stats returns the figures of the last tick.
func (s *Server) Stats() Stats {
	m := &s.meter
	m.mu.Lock()
	stats := m.published
	stats.Drops, stats.Refusals, stats.Disconnects = maps.Clone(stats.Drops), maps.Clone(stats.Refusals), maps.Clone(stats.Disconnects)
	ticks := slices.Clone(m.ticks[:min(stats.Ticks, tickWindow)])
	m.mu.Unlock()
	if n := len(ticks); n > 0 {
		slices.Sort(ticks)
		stats.TickP50, stats.TickP99, stats.TickMax = ticks[n/2], ticks[n*99/100], ticks[n-1]
	}
	return stats
}

// meter counts on the tick, and hands the counts to other goroutines at its end.
type meter struct {
	traffic            Traffic
	drops, disconnects map[string]uint64
	refused            bool // the world's counts have changed

	mu        sync.Mutex
	published Stats
	ticks     [tickWindow]time.Duration
}

func (m *meter) drop(reason string) { count(&m.drops, reason, 1) }

func (m *meter) disconnect(code wire.DisconnectCode) { count(&m.disconnects, code.Error(), 1) }

func count(counts *map[string]uint64, reason string, n uint64) {
	if *counts == nil {
		*counts = map[string]uint64{}
	}
	(*counts)[reason] += n
}

func (s *Server) publish(took time.Duration) {
	s.publishCounts()
	m := &s.meter
	m.mu.Lock()
	defer m.mu.Unlock()
	p := &m.published
	m.ticks[p.Ticks%tickWindow], p.TickLast = took, took
	if took > s.cfg.tick() {
		p.LateTicks++
	}
	if p.Ticks++; p.Ticks%uint64(s.cfg.TickRate) == 0 {
		p.Loss = s.loss()
	}
}

func (s *Server) publishCounts() {
	m := &s.meter
	m.mu.Lock()
	defer m.mu.Unlock()
	p := &m.published
	p.Players, p.Logins, p.Traffic = s.relay.players.count, s.logins.running, m.traffic
	p.Connections, p.Handshakes = 0, 0
	for _, port := range s.ports {
		p.Connections += port.listener.Len()
		p.Handshakes += port.listener.HalfOpen()
	}
	moveCounts(&p.Drops, m.drops)
	moveCounts(&p.Disconnects, m.disconnects)
	if m.refused {
		p.Refusals, m.refused = s.world.Input.Refusals(), false
	}
}

func moveCounts(to *map[string]uint64, from map[string]uint64) {
	for reason, n := range from {
		count(to, reason, n)
	}
	clear(from)
}

func (s *Server) loss() float64 {
	var lost, received uint64
	for _, sess := range s.relay.players.bySlot {
		if sess != nil {
			stats := sess.conn.Stats()
			lost, received = lost+stats.DatagramsLost, received+stats.DatagramsReceived
		}
	}
	return float64(lost) / float64(max(lost+received, 1))
}
