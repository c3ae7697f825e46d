package server_test

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/client"
	"github.com/fray/fray/combat"
	"github.com/fray/fray/fraytest"
	"github.com/fray/fray/server"
	"github.com/fray/fray/wire"
	"github.com/fray/fray/wire/link"
	"github.com/fray/fray/world"
)

const window = 30 * time.Second

var (
	tunnel  = fraytest.Network{Loss: 1}
	deaf    = fraytest.Network{Down: fraytest.Path{Loss: 1}}
	mute    = fraytest.Network{Up: fraytest.Path{Loss: 1}}
	perfect = fraytest.Network{}
)

// byCredential is a login whose credential is the account.
func byCredential(_ context.Context, l server.Login) (server.Account, error) {
	return server.Account{ID: string(l.Credential)}, nil
}

func resumable(t *testing.T) *fraytest.Harness {
	return harnessWith(t, server.Config{ResumeWindow: window, Login: byCredential})
}

func joined(h *fraytest.Harness, c *fraytest.Client) *fraytest.Client {
	h.RunUntil("the client has joined", func() bool { return c.Joined() && !c.Resuming() })
	return c
}

func isAway(h *fraytest.Harness, c *fraytest.Client) func() bool {
	return func() bool {
		who, _ := h.World.Character(c.ID())
		return who.Away
	}
}

// dropAndResume leaves a client on a network until both ends have given up, and
// then lets it come back.
func dropAndResume(h *fraytest.Harness, c *fraytest.Client, outage fraytest.Network) {
	c.SetNetwork(outage)
	h.RunUntil("the client resumes", c.Resuming)
	c.SetNetwork(perfect)
	joined(h, c)
}

func TestAClientComesOutOfATunnelWithItsPlayer(t *testing.T) {
	h := resumable(t)
	ann, bob := h.Spawn("Ann", fray.Vec3{}), h.Spawn("Bob", fray.Vec3{X: 5})
	id := ann.ID()
	h.Advance(time.Second)
	h.Reset()
	var peer server.Peer
	world.On(h.World, func(world.Away) { peer, _ = h.Server.Peer(id) })
	ann.SetNetwork(tunnel)
	h.Advance(35 * time.Second)
	seen, _ := bob.Character(id)
	stats := h.Server.Stats()
	wantEqual(t, "away to Bob, Peer and Ann", []bool{seen.Away, peer.Away, ann.Self().Away, ann.Resuming()}, []bool{true, true, true, true})
	wantEqual(t, "players, away, connections", []int{stats.Players, stats.Away, stats.Connections}, []int{2, 1, 1})
	noError(t, ann.Err())
	noError(t, ann.MoveTo(fray.Vec3{X: 500}))
	wantError(t, ann.Say("hello?"), client.ErrResuming)

	ann.SetNetwork(perfect)
	ann.ChangeAddress()
	h.Advance(time.Minute)
	seen, _ = bob.Character(id)
	wantEqual(t, "away now", []bool{seen.Away, ann.Self().Away, ann.Resuming(), h.Server.Stats().Away > 0}, make([]bool, 4))
	wantEqual(t, "Ann's place", ann.Self().Place.Pos, fray.Vec3{})
	wantEqual(t, "Vanish and Appear of Bob", []int{len(fraytest.Received[*wire.Vanish](ann)), len(fraytest.Received[*wire.Appear](ann))}, []int{1, 1})
	hello := fraytest.Received[*wire.ServerHello](ann)[0]
	wantEqual(t, "the hello", []any{hello.Player, hello.Resumed, hello.Secret}, []any{id, true, ""})
	h.ExpectTranscript("Ann went away (timeout)", "Ann came back")
}

func TestAfterTheWindowThePlayerLeavesAndTheClientGivesUp(t *testing.T) {
	h := resumable(t)
	ann, bob := h.Spawn("Ann", fray.Vec3{}), h.Spawn("Bob", fray.Vec3{})
	h.Reset()
	ann.SetNetwork(tunnel)
	bob.SetNetwork(tunnel)
	h.Advance(10*time.Second + window + time.Second)
	h.ExpectTranscript("Ann went away (timeout)", "Bob went away (timeout)", "Ann left (timeout)", "Bob left (timeout)")
	ann.SetNetwork(perfect)
	wantEnd(t, h, ann, wire.CodeExpired, "You were away for too long.")
	wantEnd(t, h, bob, wire.CodeTimeout, "")
	h.ExpectTranscript()
}

func TestBothEndsLearnWhichMessagesWereLost(t *testing.T) {
	for name, outage := range map[string]fraytest.Network{"both ways": tunnel, "down": deaf, "up": mute} {
		t.Run(name, func(t *testing.T) {
			h := resumable(t)
			ann := h.Join("Ann")
			// Each end sends numbers, and after a resume those that were lost.
			var down, up []string
			send := func(data string) { noError(t, h.World.Send(world.Message{Player: ann.ID(), Data: []byte(data)})) }
			world.On(h.World, func(e world.Resume) {
				for _, data := range down[e.Received:] {
					send(data)
				}
			})
			ann.OnEvent = func(wire.Message) {
				for m := range ann.Undelivered() {
					noError(t, ann.Send(m))
				}
			}
			stop := h.World.Every(200*time.Millisecond, func() {
				n := strconv.Itoa(len(down))
				down = append(down, n)
				if send(n); ann.Send(&wire.Custom{Data: []byte(n)}) == nil {
					up = append(up, n)
				}
			})
			for range 2 {
				h.Advance(time.Second)
				dropAndResume(h, ann, outage)
			}
			stop()
			h.Advance(time.Second)

			var gotDown, gotUp []string
			for _, m := range fraytest.Received[*wire.Custom](ann) {
				gotDown = append(gotDown, string(m.Data))
			}
			for _, m := range fraytest.Events[world.Message](h) {
				gotUp = append(gotUp, string(m.Data))
			}
			wantEqual(t, "to the client", gotDown, down)
			wantEqual(t, "to the server", gotUp, up)
			wantEqual(t, "enough", len(up) > 100, true)
		})
	}
}

func TestWhoStaysDependsOnHowTheConnectionEnds(t *testing.T) {
	ends := map[string]func(*fraytest.Harness, *fraytest.Client){
		"quit":  func(_ *fraytest.Harness, c *fraytest.Client) { _ = c.Close() },
		"crash": func(_ *fraytest.Harness, c *fraytest.Client) { c.Vanish() },
		"kick":  func(h *fraytest.Harness, c *fraytest.Client) { _ = h.World.Kick(c.ID(), "") },
		"flood": func(_ *fraytest.Harness, c *fraytest.Client) {
			c.OnStep = func(time.Time) {
				for range 250 {
					_ = c.Send(&wire.Raw{As: wire.KindFrame})
				}
			}
		},
	}
	const linger = 20 * time.Second
	for _, c := range []struct {
		end          string
		knockedOut   bool
		window, want time.Duration
	}{
		{"quit", false, window, 0}, {"quit", true, window, linger}, {"quit", true, 0, linger},
		{"crash", false, window, window}, {"crash", true, window, window}, {"crash", true, 0, linger}, {"crash", false, 0, 0},
		{"flood", false, window, 0}, {"flood", true, window, linger}, {"kick", true, window, 0},
	} {
		h := fraytest.New(t, worldWith(t, world.Config{LingerTime: linger}), fraytest.Config{Server: server.Config{ResumeWindow: c.window, Limits: link.Limits{InputRate: 60}}})
		ann := h.Spawn("Ann", fray.Vec3{})
		if c.knockedOut {
			noError(t, h.World.Carries.KnockOut(ann.ID(), 0))
		}
		var stays time.Duration
		world.On(h.World, func(e world.Away) { stays = e.Stays })
		ends[c.end](h, ann)
		h.RunUntil("Ann has left", func() bool { return h.Server.Stats().Players == 0 })
		wantEqual(t, fmt.Sprintf("the stay of %+v", c), stays, c.want)
	}
}

func TestAClientThatIsDroppedAsTooSlowComesBack(t *testing.T) {
	h := resumable(t)
	patient := joined(h, h.Dial(client.Config{Name: "Bob", Limits: link.Limits{Timeout: time.Minute}}))
	patient.SetNetwork(deaf)
	noError(t, h.World.Chat.Broadcast(world.Line{Text: "unheard"}))
	h.RunUntil("Bob is away", isAway(h, patient))
	patient.SetNetwork(perfect)
	h.Advance(5 * time.Second)
	if got := h.Transcript(); !slices.Contains(got, "Bob went away (dropped)") || got[len(got)-1] != "Bob came back" {
		t.Errorf("the transcript is %q", got)
	}
}

func TestOneWhoQuitsKnockedOutComesBackKnockedOut(t *testing.T) {
	h := fraytest.New(t, worldWith(t, world.Config{LingerTime: window}), fraytest.Config{})
	ann := h.Spawn("Ann", fray.Vec3{})
	noError(t, h.World.Carries.KnockOut(ann.ID(), 0))
	noError(t, ann.Close())
	wantEnd(t, h, h.Dial(client.Config{Name: "Ann"}), wire.CodeName, "The name Ann is taken.")
	wantEqual(t, "knocked out", h.Restart(ann).Self().KnockedOut, true)
}

func TestClosingOrNoResumeEndsTheTrying(t *testing.T) {
	h := resumable(t)
	ann, bob := h.Join("Ann"), joined(h, h.Dial(client.Config{Name: "Bob", NoResume: true}))
	ann.SetNetwork(tunnel)
	bob.SetNetwork(tunnel)
	h.Advance(11 * time.Second)
	wantError(t, bob.Err(), wire.CodeTimeout)
	noError(t, ann.Close())
	wantError(t, ann.Err(), wire.CodeQuit)
	ann.SetNetwork(perfect)
	h.Advance(10 * time.Second)
	fraytest.Expect[world.Resume](h)
	h.Restart(bob)
}

func TestDrainLetsOnlyThoseWhoAreAwayIn(t *testing.T) {
	h := resumable(t)
	ann, bob, cleo := h.Join("Ann"), joined(h, logIn(h, "Bob", "b")), h.Join("Cleo")
	for _, c := range []*fraytest.Client{ann, bob, cleo} {
		c.Vanish()
	}
	h.Advance(11 * time.Second)
	empty := h.Server.Drain()
	wantEnd(t, h, logIn(h, "Dev", "d"), wire.CodeShutdown, "The server takes no new players.")
	noError(t, h.Restart(ann).Close())
	noError(t, joined(h, logIn(h, "Bob", "b")).Close())
	h.Advance(time.Second)
	select {
	case <-empty:
		t.Fatal("the server is empty while Cleo is away")
	default:
	}
	h.Advance(window)
	<-empty
	wantEqual(t, "resumes", len(fraytest.Events[world.Resume](h)), 2)
}

func TestAShutdownSeesOffThoseWhoAreAway(t *testing.T) {
	h := resumable(t)
	ann := h.Join("Ann")
	ann.Vanish()
	h.RunUntil("Ann is away", isAway(h, ann))
	h.Reset()
	h.Server.Shutdown()
	h.ExpectTranscript("Ann left (shutdown)")
	wantEqual(t, "away", h.Server.Stats().Away, 0)
}

func TestAPlayerWhoIsAwayHoldsUpNoBroadcast(t *testing.T) {
	h := resumable(t)
	ann := h.Join("Ann")
	ann.Vanish()
	big := world.Message{Data: make([]byte, wire.MaxMessage)}
	h.RunUntil("Ann's backlog is full", func() bool { return h.World.Broadcast(big) != nil })
	h.RunUntil("Ann is away", isAway(h, ann))
	for range 100 {
		noError(t, h.World.Broadcast(big))
	}
	wantEqual(t, "messages kept for her", len(fraytest.Received[*wire.Custom](h.Restart(ann))), 0)
}

func TestAReportThatIsSentAgainDoesNotMakeDuplicatesOfTheNext(t *testing.T) {
	h := harnessWith(t, server.Config{ResumeWindow: window, Damage: world.Reported})
	ann := h.Spawn("Ann", fray.Vec3{})
	fall := func() {
		noError(t, ann.Report(client.Damage{Weapon: combat.Fall, Amount: 5}))
		h.Advance(time.Second)
	}
	fall()
	ann.SetNetwork(tunnel)
	fall()
	dropAndResume(h, ann, tunnel)
	for m := range ann.Undelivered() {
		noError(t, ann.Send(m))
	}
	fall()
	wantEqual(t, "health after three falls", ann.Self().Health, 85)
}
