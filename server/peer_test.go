package server_test

import (
	"net/netip"
	"testing"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/fraytest"
	"github.com/fray/fray/server"
	"github.com/fray/fray/world"
)

func TestAPlayersAddressCanBeReadFromConnectToLeave(t *testing.T) {
	for reason, leave := range map[world.LeaveReason]func(*fraytest.Harness, *fraytest.Client){
		world.LeaveQuit:     func(_ *fraytest.Harness, c *fraytest.Client) { noError(t, c.Close()) },
		world.LeaveTimeout:  func(_ *fraytest.Harness, c *fraytest.Client) { c.Vanish() },
		world.LeaveKicked:   func(h *fraytest.Harness, c *fraytest.Client) { noError(t, h.World.Kick(c.ID(), "")) },
		world.LeaveReplaced: func(h *fraytest.Harness, _ *fraytest.Client) { logIn(h, "Ann", "0s") },
		world.LeaveShutdown: func(h *fraytest.Harness, _ *fraytest.Client) { h.Server.Shutdown() },
	} {
		t.Run(string(reason), func(t *testing.T) {
			h, _ := slowLogins(t, server.Config{})
			addrOf := func(id fray.ID) netip.AddrPort {
				peer, ok := h.Server.Peer(id)
				wantEqual(t, "found, with an address", ok && peer.Addr.IsValid(), true)
				return peer.Addr
			}
			joinedFrom, left := map[netip.AddrPort]fray.ID{}, []world.LeaveReason(nil)
			world.On(h.World, func(e world.Connect) { joinedFrom[addrOf(e.Player)] = e.Player })
			world.On(h.World, func(e world.Leave) {
				wantEqual(t, "who joined from the leaver's address", joinedFrom[addrOf(e.Player)], e.Player)
				left = append(left, e.Reason)
			})
			ann := logIn(h, "Ann", "0s")
			h.RunUntil("Ann has joined", ann.Joined)
			leave(h, ann)
			h.Advance(15 * time.Second)
			wantEqual(t, "leaves", left, []world.LeaveReason{reason})
			_, ok := h.Server.Peer(ann.ID())
			wantEqual(t, "found afterwards", ok, false)
		})
	}
}

func TestAPlayerWhomTheHostAddsHasNoPeer(t *testing.T) {
	h := harnessWith(t, server.Config{})
	var bot fray.ID
	world.On(h.World, func(e world.Connect) {
		if e.Name == "Ann" {
			bot, _ = h.World.Input.Join(world.Newcomer{Name: "Bot"})
		}
		_, ok := h.Server.Peer(e.Player)
		wantEqual(t, e.Name+" has a peer", ok, e.Name == "Ann")
	})
	h.Join("Ann")
	noError(t, h.World.Kick(bot, ""))
	h.Step()
	wantEqual(t, "players", h.Server.Stats().Players, 1)
}
