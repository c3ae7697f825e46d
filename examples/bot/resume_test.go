package bot_test

import (
	"slices"
	"testing"
	"time"

	"github.com/fray/fray/client"
	"github.com/fray/fray/combat"
	"github.com/fray/fray/examples/bot"
	"github.com/fray/fray/fraytest"
	"github.com/fray/fray/server"
	"github.com/fray/fray/wire"
	"github.com/fray/fray/world"
)

func TestABotKillsOneWhoIsAwayAndPlaysOnAfterResuming(t *testing.T) {
	g := newGame(t, fraytest.Config{Server: server.Config{Damage: world.Reported, ResumeWindow: time.Hour}}, combat.Rifle)
	bob := g.Join("Bob")
	g.WaitAlive(bob)
	bob.Vanish()
	g.Advance(11 * time.Second)

	ann := g.Dial(client.Config{Name: "Ann"})
	brain := bot.New(ann.Client, bot.Config{Bounds: yard})
	ann.OnEvent = func(m wire.Message) { must(t, brain.Hear(m)) }
	ann.OnStep = func(now time.Time) { must(t, brain.Think(now)) }
	g.WaitAlive(ann)
	ann.SetNetwork(fraytest.Network{Loss: 1})
	g.Advance(15 * time.Second)
	ann.SetNetwork(fraytest.Network{})
	g.RunUntil("Ann has killed Bob", func() bool {
		return slices.ContainsFunc(fraytest.Events[world.Death](g.Harness), func(d world.Death) bool { return d.Killer == ann.ID() })
	})
}
