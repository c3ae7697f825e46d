package hostile_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"runtime"
	"testing"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/client"
	"github.com/fray/fray/combat"
	"github.com/fray/fray/fraytest"
	"github.com/fray/fray/server"
	"github.com/fray/fray/spawn"
	"github.com/fray/fray/test/check"
	"github.com/fray/fray/wire"
	"github.com/fray/fray/wire/link"
	"github.com/fray/fray/world"
)

const (
	crowd    = 50 // honest players
	tickRate = 10 // slow, so that timeouts pass in few ticks
)

// lull is an attack that does nothing.
func lull() {}

// socket is an address that counts its bytes, and can be listened in on.
type socket struct {
	*fraytest.Endpoint
	sent, got int
	// pass sees each outgoing datagram first, and may hold it back.
	pass func(link.Datagram) bool
}

func (s *socket) Send(batch []link.Datagram) error {
	for i, d := range batch {
		if s.pass == nil || s.pass(d) {
			s.sent += len(d.Data)
			_ = s.Transport().Send(batch[i : i+1]) // the in-memory network does not break
		}
	}
	return nil
}

func (s *socket) Receive() ([]link.Datagram, error) {
	batch, err := s.Transport().Receive()
	for _, d := range batch {
		s.got += len(d.Data)
	}
	return batch, err
}

func (s *socket) write(data []byte) { _ = s.Send([]link.Datagram{{Data: data}}) }

func (s *socket) read() (all [][]byte) {
	for batch, _ := s.Receive(); len(batch) > 0; batch, _ = s.Receive() {
		for _, d := range batch {
			all = append(all, d.Data)
		}
	}
	return all
}

// bystander is an honest client.
type bystander struct {
	*client.Client
	socket *socket
}

// scene is a server on which honest players walk and fight while a test
// misbehaves. Every tick checks that none of them is dropped, refused or corrected.
type scene struct {
	*fraytest.Harness
	t      *testing.T
	random *rand.ChaCha8
	honest []bystander
	peers  []*peer // stepped each tick

	ticks, claims, hits int
	most                server.Stats // the peaks of Connections, Handshakes and Logins
	mostQueued          int          // events left over from a tick
}

func newScene(t *testing.T, cfg server.Config) *scene {
	t.Helper()
	cfg.TickRate = tickRate
	h := check.Serve(t, world.Config{}, fraytest.Config{Server: cfg, NoRecord: true})
	var seed [32]byte
	binary.LittleEndian.PutUint64(seed[:], h.Seed())
	s := &scene{Harness: h, t: t, random: rand.NewChaCha8(seed)}
	w := h.World
	// Either may be for someone who has left within the tick.
	world.On(w, func(e world.Connect) { _ = w.Spawns.Spawn(e.Player, spawn.Order{}) })
	world.On(w, func(e world.Spawn) { _ = w.Combat.Give(e.Who, combat.Rifle, 1_000_000) })
	w.Combat.Filter(func(world.Hit) world.Verdict { return world.Block() })
	world.On(w, func(e world.Hit) {
		if e.Attacker.Slot < crowd {
			s.hits++
		}
	})
	s.admit(crowd, lull)
	return s
}

func (s *scene) socket() *socket { return &socket{Endpoint: s.NewEndpoint()} }

// admit dials honest clients and plays until they are alive, which must take
// no more than 3 s. It calls attack in each tick.
func (s *scene) admit(count int, attack func()) {
	s.t.Helper()
	for range count {
		socket := s.socket()
		c, err := client.New(s.Now(), socket, s.Addr(), client.Config{Name: fmt.Sprint("Honest", len(s.honest)), Rand: s.random})
		check.NoError(s.t, err)
		s.honest = append(s.honest, bystander{c, socket})
	}
	deadline := s.Now().Add(3 * time.Second)
	for _, c := range s.honest {
		for len(c.Inventory()) == 0 {
			if s.Now().After(deadline) {
				s.t.Fatalf("an honest newcomer did not get in: %+v", s.Server.Stats())
			}
			s.tick(attack)
		}
	}
}

// tick lets the attackers send first, so that they win every race.
func (s *scene) tick(attack func()) {
	s.t.Helper()
	s.Step()
	attack()
	for _, p := range s.peers {
		p.step()
	}
	s.ticks++
	for i, c := range s.honest {
		if c.Self().Alive() {
			check.NoError(s.t, c.Move(wire.Pose{Pos: fray.Vec3{X: float32(i%8) / 2, Y: float32(s.ticks%2) / 2}}))
		}
		if err := c.Step(s.Now()); err != nil {
			s.t.Fatalf("honest client %d was dropped at %v: %v", i, s.World.Uptime(), err)
		}
		for m := range c.Events() {
			if kind := m.Kind(); kind == wire.KindRefused || kind == wire.KindTeleport {
				s.t.Fatalf("honest client %d was told %v %+v", i, kind, m)
			}
		}
	}
	now, held := s.Server.Stats(), s.World.Stats()
	s.most.Connections = max(s.most.Connections, now.Connections)
	s.most.Handshakes = max(s.most.Handshakes, now.Handshakes)
	s.most.Logins = max(s.most.Logins, now.Logins)
	s.mostQueued = max(s.mostQueued, held.Events)
}

// play calls attack in each tick for a while. Meanwhile an honest player
// lands a hit in every tick, and each gets every snapshot.
func (s *scene) play(d time.Duration, attack func()) {
	s.t.Helper()
	ticks := int(d / s.Server.TickInterval())
	before := make([]uint64, len(s.honest))
	for i, c := range s.honest {
		before[i] = c.Stats().Snapshots
	}
	for range ticks {
		shooter, target := s.honest[s.ticks%crowd], s.honest[(s.ticks+1)%crowd].Self()
		check.NoError(s.t, shooter.Shoot(combat.Rifle, target.Place.Pos))
		check.NoError(s.t, shooter.Claim(target.ID, combat.Rifle, fray.Head))
		s.claims++
		s.tick(attack)
		// The newest claim is still on its way.
		if s.hits < s.claims-1 {
			s.t.Fatalf("at %v, %d of %d honest hits have counted", s.World.Uptime(), s.hits, s.claims)
		}
	}
	for i, c := range s.honest {
		if got := int(c.Stats().Snapshots - before[i]); got < ticks {
			s.t.Fatalf("honest client %d got %d snapshots in %d ticks", i, got, ticks)
		}
	}
}

// endure is play, after which the attack goes on until an honest newcomer is in.
func (s *scene) endure(d time.Duration, attack func()) {
	s.t.Helper()
	s.play(d, attack)
	s.admit(1, attack)
	s.atMost("events left over from a tick", s.mostQueued, 0)
}

// silence makes the peers vanish.
func (s *scene) silence() {
	for _, p := range s.peers {
		p.socket.Unplug()
	}
	s.peers = nil
}

// recover silences the attackers, and checks that the server lets go of them.
func (s *scene) recover() {
	s.t.Helper()
	s.silence()
	for deadline := s.Now().Add(14 * time.Second); s.Now().Before(deadline); s.tick(lull) {
		if now := s.Server.Stats(); now.Connections == len(s.honest) && now.Handshakes+now.Logins == 0 {
			break
		}
	}
	now, held, honest := s.Server.Stats(), s.World.Stats(), len(s.honest)
	check.Equal(s.t, "connections, handshakes, logins and players",
		[]int{now.Connections, now.Handshakes, now.Logins, held.Players}, []int{honest, 0, 0, honest})
	s.atMost("records", max(held.SpawnRecords, held.CombatRecords, held.CarryRecords), honest+held.NPCs)
}

func (s *scene) atMost(what string, got, most int) {
	s.t.Helper()
	if got > most {
		s.t.Errorf("%s: %d, want %d at most", what, got, most)
	}
}

func (s *scene) atLeast(what string, got, least int) {
	s.t.Helper()
	if got < least {
		s.t.Errorf("%s: %d, want %d at least", what, got, least)
	}
}

func (s *scene) drops(reason link.Drop) int {
	return int(s.Server.Stats().Drops[reason.Error()])
}

func (s *scene) disconnects(code wire.DisconnectCode) int {
	return int(s.Server.Stats().Disconnects[code.Error()])
}

// unamplified checks that no socket got more than it sent.
func (s *scene) unamplified(sockets ...*socket) {
	s.t.Helper()
	for _, socket := range sockets {
		if socket.read(); socket.got > socket.sent {
			s.t.Fatalf("an unproven address sent %d bytes and got %d", socket.sent, socket.got)
		}
	}
}

// liveHeap returns the live bytes of the process. No test here is parallel,
// so nothing else runs.
func liveHeap() int {
	runtime.GC()
	var m runtime.MemStats
	runtime.ReadMemStats(&m)
	return int(m.HeapAlloc)
}

// hello returns a hello with a new key and no cookie, as docs/wire.md lays it out.
func (s *scene) hello() []byte {
	data := make([]byte, 128)
	copy(data, "\x01FRAY\x01")
	_, _ = s.random.Read(data[6:38])
	return data
}

// overhear passes a copy of all that the honest clients send to hear, just
// before it leaves.
func (s *scene) overhear(hear func(from *socket, data []byte)) {
	for _, c := range s.honest {
		c.socket.pass = func(d link.Datagram) bool {
			hear(c.socket, bytes.Clone(d.Data))
			return true
		}
	}
}
