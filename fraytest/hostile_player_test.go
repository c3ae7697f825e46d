package fraytest_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/carry"
	"github.com/fray/fray/combat"
	"github.com/fray/fray/server"
	"github.com/fray/fray/wire"
	"github.com/fray/fray/wire/link"
	"github.com/fray/fray/world"
)

// These attackers have joined as players.

// hostileRate is about as many messages in a tick as the default input budget lets through.
const hostileRate = 3000 / hostileTickRate

func hostileCount[E world.Event](s *hostileScene) *int {
	count := new(int)
	world.On(s.World, func(E) { *count++ })
	return count
}

func TestHostileFragmentsThatNeverCompleteHoldBoundedMemory(t *testing.T) {
	s := newHostileScene(t, server.Config{})
	const attackers = 20
	messages := hostileCount[world.Message](s)
	s.spawnPeers(attackers)
	s.play(time.Second, hostileLull)
	before := hostileHeap()
	for _, p := range s.peers {
		// Each message's short last segment travels alone, and is held back.
		p.socket.pass = func(d link.Datagram) bool { return !d.Kinds.Has(wire.KindCustom) || len(d.Data) > 1024 }
		for range 7 {
			p.send(&wire.Custom{Data: make([]byte, 63<<10+500)})
		}
	}
	s.endure(3*time.Second, hostileLull)
	s.silence() // their own queues are not the server's memory
	s.tick(hostileLull)
	each := (hostileHeap() - before) / attackers
	s.atLeast("bytes held for each", each, 64<<10)
	s.atMost("bytes held for each", each, 192<<10)
	wantEqual(t, "messages", *messages, 0)
	s.recover()
	s.atMost("bytes held for each afterwards", (hostileHeap()-before)/attackers, 48<<10)
}

func TestHostileClientsThatNeverAcknowledgeAreDroppedAsSlow(t *testing.T) {
	s := newHostileScene(t, server.Config{})
	peers := s.spawnPeers(4)
	for _, p := range peers {
		p.deaf = true
	}
	backlog := 0
	s.endure(16*time.Second, func() {
		// Half of them also ask for all the answers that they can get.
		for _, p := range peers[:2] {
			p.blurt(hostileRate, &wire.Say{})
			peer, _ := s.Server.Peer(p.id)
			backlog = max(backlog, peer.Backlog)
		}
	})
	s.atLeast("the longest backlog", backlog, 256<<10)
	s.atMost("the longest backlog", backlog, 512<<10)
	wantEqual(t, "dropped as slow", s.disconnects(wire.CodeSlow), len(peers))
	s.recover()
}

// hostileLine is the longest line of chat, in bytes.
var hostileLine = &wire.Say{Text: strings.Repeat("😀", 256)}

func TestHostileChatFloodIsHeldToItsRate(t *testing.T) {
	s := newHostileScene(t, server.Config{})
	said, p := hostileCount[world.Said](s), s.spawnPeers(1)[0]
	start := s.Now()
	s.endure(3*time.Second, func() { p.blurt(30, hostileLine) })
	s.atLeast("lines", *said, 8)
	s.atMost("lines", *said, 8+int(s.Now().Sub(start)/(500*time.Millisecond)))
}

func TestHostileChatFromManyPlayersOverflowsNobody(t *testing.T) {
	s := newHostileScene(t, server.Config{})
	said, peers := hostileCount[world.Said](s), s.spawnPeers(80)
	s.endure(time.Second, func() {
		for _, p := range peers {
			p.blurt(8, hostileLine)
		}
	})
	s.atLeast("lines", *said, 8)
}

func TestHostileBurstsOfMessagesDelayNoHonestEvent(t *testing.T) {
	for name, m := range map[string]wire.Message{
		"refused": &wire.Say{},
		"custom":  &wire.Custom{},
		"falls":   &wire.DamageReport{Life: 1, Weapon: combat.Fall, Health: 1e-30},
	} {
		t.Run(name, func(t *testing.T) {
			s := newHostileScene(t, server.Config{})
			events := hostileCount[world.Event](s)
			for _, p := range s.spawnPeers(3) {
				p.blurt(10_000, m) // nearly all that the input budget lets through at once
			}
			s.endure(time.Second, hostileLull)
			s.atLeast("events", *events, 25_000)
		})
	}
}

func TestHostileFloodBeyondTheBudgetIsDropped(t *testing.T) {
	s := newHostileScene(t, server.Config{})
	p := s.spawnPeers(1)[0]
	s.endure(2*time.Second, func() { p.blurt(300, &wire.Custom{Data: make([]byte, 1000)}) })
	wantEqual(t, "dropped for flooding", s.disconnects(wire.CodeFlooding), 1)
	s.recover()
}

func TestHostileShotsReachOthersOnlyAtTheWeaponsRate(t *testing.T) {
	s := newHostileScene(t, server.Config{})
	p, shots := s.spawnPeers(1)[0], 0
	world.On(s.World, func(e world.Shot) {
		if e.Attacker == p.id {
			shots++
		}
	})
	start := s.Now()
	s.endure(3*time.Second, func() { p.blurt(hostileRate, &wire.Shoot{Life: p.grant.Life, Weapon: combat.Rifle}) })
	s.atLeast("shots", shots, 15)
	s.atMost("shots", shots, 3+int(s.Now().Sub(start)/(200*time.Millisecond)))
}

func TestHostileMessagesThatTheHostRelaysAtAPaceHarmNobody(t *testing.T) {
	s := newHostileScene(t, server.Config{})
	w, relayed := s.World, 0
	next := map[fray.ID]time.Time{}
	world.On(w, func(m world.Message) {
		if len(m.Data) <= 200 && !w.Now().Before(next[m.Player]) {
			next[m.Player] = w.Now().Add(100 * time.Millisecond)
			noError(t, w.Broadcast(m))
			relayed++
		}
	})
	peers := s.spawnPeers(5)
	s.endure(2*time.Second, func() {
		for _, p := range peers {
			p.blurt(100, &wire.Custom{Data: make([]byte, 200)})
		}
	})
	s.atLeast("relayed", relayed, 100)
}

func TestHostileGrabbingAndLettingGoOverflowsNoOnlooker(t *testing.T) {
	s := newHostileScene(t, server.Config{})
	w := s.World
	body, err := w.NPCs.Create(world.NPC{Name: "Guard"})
	noError(t, err)
	noError(t, w.Carries.KnockOut(body, 0))
	noError(t, w.Carries.SetGrabRules(carry.GrabRules{Enabled: true}))
	carries, p := hostileCount[world.CarryStart](s), s.spawnPeers(1)[0]
	s.endure(2*time.Second, func() {
		p.blurt(2*hostileRate/3, &wire.Grab{Life: p.grant.Life, Body: body}, &wire.PutDown{Life: p.grant.Life, Failed: true})
	})
	s.atLeast("carries", *carries, 1)
	s.atMost("carries", *carries, 50)
}

func TestHostileChurnOfJoinsLeavesNothingBehind(t *testing.T) {
	s := newHostileScene(t, server.Config{})
	spawns := hostileCount[world.Spawn](s)
	s.endure(3*time.Second, func() {
		s.peers = slices.DeleteFunc(s.peers, func(p *hostilePeer) bool { return p.Done() })
		for _, p := range s.peers {
			if me, _ := s.World.Character(p.id); me.InWorld() && len(s.World.Combat.Inventory(p.id)) > 0 {
				p.Close(s.Now(), wire.Disconnect{Code: wire.CodeQuit})
			}
			p.blurt(1, &wire.RequestSpawn{}, &wire.Frame{Warp: p.grant.Warp})
		}
		for range 6 {
			s.greet("")
		}
	})
	s.atLeast("spawns", *spawns, 150)
	s.atMost("connections", s.most.Connections, hostileCrowd+60)
	s.recover()
}

func TestHostileAddressChangesAimNoStreamAtAnyone(t *testing.T) {
	s := newHostileScene(t, server.Config{})
	p := s.spawnPeers(1)[0]
	home, _ := s.Server.Peer(p.id)
	var victims []*hostileSocket
	// He has the keys, and sends with others' addresses, whose answers he cannot see.
	p.socket.pass = func(d link.Datagram) bool {
		if s.ticks%4 == 0 || victims == nil {
			victims = append(victims, s.socket())
		}
		victims[len(victims)-1].write(d.Data)
		return false
	}
	s.endure(3*time.Second, func() { p.blurt(1, &wire.Custom{}) })
	s.unamplified(victims...)
	s.atLeast("bytes of challenges", victims[1].got, 1)
	now, _ := s.Server.Peer(p.id)
	wantEqual(t, "his address", now.Addr.String(), home.Addr.String())
}
