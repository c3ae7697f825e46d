package hostile_test

import (
	"fmt"
	"slices"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/spawn"
	"github.com/fray/fray/test/check"
	"github.com/fray/fray/wire"
	"github.com/fray/fray/wire/link"
)

// peer has a connection's keys, and no manners.
type peer struct {
	*link.Conn
	scene      *scene
	socket     *socket
	deaf       bool // it reads nothing, and so acknowledges nothing
	unreliable []link.Message
	id         fray.ID
	grant      wire.SpawnPlayer
}

// dial starts a peer that never holds itself back, and lets no time pass.
func (s *scene) dial() *peer {
	conn, err := link.Dial(s.Now(), s.Addr(), link.DialConfig{
		Rand: s.random, Limits: link.Limits{Timeout: time.Hour, OutputRate: 64 << 20, InputRate: 1_000_000},
	})
	check.NoError(s.t, err)
	p := &peer{Conn: conn, scene: s, socket: s.socket()}
	s.peers = append(s.peers, p)
	return p
}

// greet dials a peer that asks to play.
func (s *scene) greet(credential string) *peer {
	p := s.dial()
	name := fmt.Sprint("Cheat", s.random.Uint64()>>24)
	p.send(&wire.ClientHello{Name: name, Credential: []byte(credential), Capabilities: wire.CanCarry})
	return p
}

// spawnPeers plays until that many new peers are alive.
func (s *scene) spawnPeers(count int) (peers []*peer) {
	s.t.Helper()
	for range count {
		peers = append(peers, s.greet(""))
	}
	unborn := func(p *peer) bool {
		me, _ := s.World.Character(p.id)
		return me.Phase != spawn.Alive
	}
	for deadline := s.Now().Add(5 * time.Second); slices.ContainsFunc(peers, unborn); s.tick(lull) {
		if s.Now().After(deadline) {
			s.t.Fatalf("the peers did not spawn: %+v", s.Server.Stats())
		}
		for _, p := range peers {
			p.blurt(1, &wire.RequestSpawn{}, &wire.Frame{Warp: p.grant.Warp})
		}
	}
	return peers
}

func (p *peer) encode(m wire.Message) []byte {
	body, err := wire.Append(nil, m)
	check.NoError(p.scene.t, err)
	return body
}

// send queues a reliable message, if the connection still stands.
func (p *peer) send(m wire.Message) { _ = p.Send(m.Kind(), p.encode(m)) }

// blurt queues messages again and again by the unreliable lane, which has no window.
func (p *peer) blurt(times int, messages ...wire.Message) {
	var round []link.Message
	for _, m := range messages {
		round = append(round, link.Message{Kind: m.Kind(), Body: p.encode(m)})
	}
	for range times {
		p.unreliable = append(p.unreliable, round...)
	}
}

func (p *peer) step() {
	now := p.scene.Now()
	for _, data := range p.socket.read() {
		if p.deaf || p.Receive(now, link.Datagram{Data: data}) != nil {
			continue
		}
		for _, m := range p.Messages() {
			var hello wire.ServerHello
			switch {
			case m.Kind == wire.KindServerHello && wire.Decode(m.Body, &hello) == nil:
				p.id = hello.Player
			case m.Kind == wire.KindSpawnPlayer:
				check.NoError(p.scene.t, wire.Decode(m.Body, &p.grant))
			}
		}
	}
	var batch link.Batch
	check.NoError(p.scene.t, p.Flush(now, &batch, p.unreliable...))
	p.unreliable = nil
	_ = p.socket.Send(batch.Datagrams())
}
