package luaapi

import (
	lua "github.com/Shopify/go-lua"

	"github.com/fray/fray"
	"github.com/fray/fray/internal/refuse"
	"github.com/fray/fray/world"
)

// chatScope is who hears a player's own lines.
type chatScope struct {
	name   string // "team", "world" or "near"
	radius float32
}

func (s *script) groupFunctions() library {
	return library{
		"SendGroupMessage": func(c *Call) Result {
			to, line := c.group(1), world.Line{Color: c.color(2), Text: c.Text(3), From: c.characterOrNobody(4)}
			return c.order(func() error { return s.w.Chat.SendTo(to, line) })
		},
		"SetEntityStateFor": func(c *Call) Result {
			to, of, key, value := c.group(1), c.stateHolder(2), c.Text(3), c.stateValue(4)
			return c.order(func() error { return s.setStateFor(&to, of, key, value) })
		},
		"SetGlobalStateFor": func(c *Call) Result {
			to, key, value := c.group(1), c.Text(2), c.stateValue(3)
			return c.order(func() error { return s.setStateFor(&to, fray.ID{}, key, value) })
		},
		"SetPlayerChatScope": func(c *Call) Result {
			id, scope := c.Player(1), chatScope{c.Text(2), c.optional(3).or(0)}
			return c.order(func() error { return s.setChatScope(id, scope) })
		},
	}
}

// group reads a table that describes a group.
func (c *Call) group(n int) (g world.Group) {
	sorts := 0
	// read passes a field that is given to build, as if it were an argument.
	read := func(name string, want lua.Type, build func(field int) world.Group) {
		if c.pushField(n, name, want) {
			g, sorts = build(c.State.Top()), sorts+1
		}
		c.State.Pop(1)
	}
	read("player", lua.TypeNumber, func(field int) world.Group { return world.Only(c.Player(field)) })
	read("team", lua.TypeNumber, func(field int) world.Group { return world.OnTeam(c.team(field)) })
	read("team_of", lua.TypeNumber, func(field int) world.Group { return world.TeamOf(c.Character(field)) })
	if c.fieldIsTrue(n, "all") {
		g, sorts = world.Everyone(), sorts+1
	}
	virtual, radius := c.numberField(n, "world"), c.numberField(n, "radius")
	switch pos, _, interior := c.pointFields(n); {
	case pos != nil && radius.given:
		g, sorts = world.Near(c.scoped(fray.Place{Pos: *pos}, interior, virtual), radius.or(0)), sorts+1
	case pos != nil || radius.given:
		c.refuse("A group of those near needs x, y, z and radius together.")
	case virtual.given:
		g, sorts = world.InWorld(c.scoped(fray.Place{}, number{}, virtual).World), sorts+1
	}
	if sorts != 1 {
		c.refuse("A group has one of all, player, team, team_of, world, or a position and a radius.")
	}
	return g
}

func (s *script) setChatScope(id fray.ID, scope chatScope) error {
	if !s.isPlayer(id) {
		return refuse.Unknown(id)
	}
	if err := refuse.UnlessAmount("radius", scope.radius); err != nil {
		return err
	}
	switch scope.name {
	case "all":
		delete(s.chatScopes, id)
	case "team", "world", "near":
		if s.chatScopes[id] = scope; s.removeChatRoute == nil {
			s.removeChatRoute = s.w.Chat.Route(s.routeChat)
		}
	default:
		return refuse.Because(fray.ErrBadValue, "A chat scope is all, team, world or near, not %.64q.", scope.name)
	}
	return nil
}

func (s *script) routeChat(said world.Said) world.Group {
	me, _ := s.w.Character(said.Player)
	switch scope := s.chatScopes[said.Player]; scope.name {
	case "team":
		return world.TeamOf(me.ID)
	case "world":
		return world.InWorld(me.Place.World)
	case "near":
		return world.Near(me.Place, scope.radius)
	}
	return world.Everyone()
}
