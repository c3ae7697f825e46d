package world_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/fray/fray"
	"github.com/fray/fray/world"
)

// teams has Ann and Bob on team 1, Cat on none in another world, and Dan in PreSpawn.
func teams(t *testing.T) (g *game, ann, bob, cat, dan fray.ID) {
	g, ann, bob = duel(t, world.Config{})
	cat, dan = g.player("Cat", 0), g.join(world.Newcomer{Name: "Dan"})
	g.ok(g.SetTeam(ann, 1), g.SetTeam(bob, 1), g.SetVirtualWorld(cat, 7))
	g.forget()
	return g, ann, bob, cat, dan
}

func (g *game) list(ids []fray.ID) string {
	var names []string
	for _, id := range ids {
		names = append(names, g.names[id])
	}
	return strings.Join(names, " ")
}

// toGroups describes what was sent to groups since the last call.
func (g *game) toGroups() string {
	var sent []string
	for _, group := range notices[world.GroupNotice](g) {
		for _, n := range group.Notices {
			switch n := n.(type) {
			case world.StateNotice:
				sent = append(sent, fmt.Sprintf("%s: %s=%s", g.list(group.To), n.Key, n.Value))
			case world.ChatNotice:
				sent = append(sent, g.list(group.To)+": "+n.Text)
			case world.Message:
				sent = append(sent, g.list(group.To)+": "+string(n.Data))
			}
		}
	}
	g.forget()
	return strings.Join(sent, "; ")
}

func TestWhoIsInAGroup(t *testing.T) {
	g, ann, bob, cat, dan := teams(t)
	for group, want := range map[world.Group]string{
		{}: "", world.Everyone(): "Ann Bob Cat Dan", world.Only(dan): "Dan", world.Only(g.npc("dog", 0)): "",
		world.OnTeam(1): "Ann Bob", world.OnTeam(fray.NoTeam): "", world.TeamOf(bob): "Ann Bob", world.TeamOf(cat): "Cat",
		world.InWorld(0): "Ann Bob Dan", world.InWorld(7): "Cat", world.Near(at(0), 1): "Ann", world.Near(at(0), 2): "Ann Bob",
	} {
		equal(g, fmt.Sprintf("%+v", group), g.list(g.Members(group)), want)
	}
	g.ok(g.Combat.Kill(ann), g.Spectators.Follow(ann, cat), g.Spectators.Follow(dan, bob))
	equal(g, "spectators are near what they watch", g.list(g.Members(world.Near(at(0), 2))), "Bob Dan")
	equal(g, "and in its world", g.list(g.Members(world.InWorld(7))), "Ann Cat")
}

func TestAGroupIsSentToWholeOrNotAtAll(t *testing.T) {
	g, ann, bob, cat, _ := teams(t)
	team, hi := world.OnTeam(1), world.Message{Data: []byte("hi")}
	g.ok(g.Input.SetBacklog(cat, world.Backlog{Limit: 1}), g.Input.SetBacklog(ann, world.Backlog{Limit: 70}))
	g.ok(g.SendTo(team, hi), g.Chat.SendTo(team, world.Line{Text: "go"}))
	equal(g, "sent", g.toGroups(), "Ann Bob: hi; Ann Bob: go")

	g.ok(g.Input.SetBacklog(bob, world.Backlog{Limit: 1}))
	g.refused(g.SendTo(team, hi), fray.ErrBacklog)
	g.refused(g.Chat.SendTo(team, world.Line{Text: "go"}), fray.ErrBacklog)
	g.refused(g.SendTo(world.Only(nobody), hi), fray.ErrUnknown)
	g.refused(g.SendTo(world.Near(at(0), float32(math.NaN())), hi), fray.ErrBadValue)
	g.refused(g.Chat.SendTo(world.Near(at(1e9), 1), world.Line{}), fray.ErrBadPlace)
	g.ok(g.SendTo(world.Only(ann), hi)) // the refusals took none of her room
	equal(g, "sent", g.toGroups(), "Ann: hi")
}

func TestPlayersChatIsKeptToItsRoutes(t *testing.T) {
	g, ann, _, cat, _ := teams(t)
	g.Chat.Filter(func(s world.Said) (string, bool) { return strings.TrimPrefix(s.Text, "!"), true })
	g.Chat.Route(func(s world.Said) world.Group {
		if s.Text[0] == '!' {
			return world.OnTeam(1)
		}
		return world.InWorld(0)
	})
	g.ok(g.Input.Say(ann, "!left"), g.Input.Say(ann, "hello"), g.Input.Say(cat, "!spy"))
	equal(g, "heard", g.toGroups(), "Ann Bob: left; Ann Bob Dan: hello; Ann Bob Cat: spy")

	remove := g.Chat.Route(func(world.Said) world.Group { return world.Near(at(0), 2) })
	g.ok(g.Input.Say(ann, "both"))
	remove()
	g.Chat.Route(func(world.Said) world.Group { panic("oops") })
	g.ok(g.Input.Say(ann, "alone"))
	g.takeReports(1)
	equal(g, "heard", g.toGroups(), "Ann Bob: both; Ann: alone")
}

func TestAPrivateKeyFollowsItsGroup(t *testing.T) {
	g, ann, bob, cat, _ := teams(t)
	mine := g.car(0, world.Vehicle{})
	step := func(err error, want string) {
		t.Helper()
		g.ok(err)
		g.Advance(0)
		equal(g, "told", g.toGroups(), want)
	}
	step(g.State.SetFor(world.TeamOf(ann), mine, "armed", "yes"), "Ann Bob: armed=yes")
	step(g.State.SetGlobalFor(world.OnTeam(2), "plan", "north"), "")
	step(g.SetTeam(cat, 2), "Cat: plan=north")
	step(g.SetTeam(ann, 2), "Bob: armed=; Cat: armed=yes; Ann: plan=north")
	step(g.SetTeam(cat, 1), "Cat: armed=; Cat: plan=")
	step(g.SetTeam(bob, 2), "Bob: armed=yes; Bob: plan=north")
	step(g.State.SetGlobal("plan", ""), "Ann Bob: plan=")
	step(g.State.SetGlobal("plan", "south"), "Ann Bob: plan=south")
	step(g.State.SetGlobalFor(world.Only(bob), "plan", "east"), "Ann: plan=; Bob: plan=east")
	step(g.State.SetGlobalFor(world.Everyone(), "plan", ""), "Bob: plan=")
	step(g.Kick(ann, ""), "Bob: armed=")
	equal(g, "Bob is shown the mine's key", g.State.Shows(bob, mine, "armed"), false)
	g.ok(g.Objects.Destroy(mine))
	equal(g, "the groups are forgotten", [2]world.Group{g.State.Group(mine, "armed"), g.State.Group(nobody, "plan")}, [2]world.Group{world.Everyone(), world.Everyone()})
}

func TestPrivateKeysAreChecked(t *testing.T) {
	g, ann, _, _, _ := teams(t)
	g.refused(g.State.SetFor(world.InWorld(0), ann, "key", "x"), fray.ErrBadValue)
	g.refused(g.State.SetFor(world.Only(ann), nobody, "key", "x"), fray.ErrUnknown)
	g.refused(g.State.SetFor(world.TeamOf(nobody), ann, "key", "x"), fray.ErrUnknown)
	g.refused(g.State.SetGlobalFor(world.Only(ann), "carry", "x"), world.ErrReserved)
	for i := range 64 {
		g.ok(g.State.SetFor(world.Only(ann), ann, fmt.Sprint(i), "x"), g.State.Set(ann, fmt.Sprint(i), ""))
	}
	g.refused(g.State.SetFor(world.Only(ann), ann, "more", "x"), fray.ErrFull)
	g.ok(g.State.SetFor(world.Only(ann), ann, "0", ""), g.State.SetFor(world.Only(ann), ann, "more", "x"), g.State.Set(ann, "more", ""))
}
