package world

import (
	"cmp"
	"slices"

	"github.com/fray/fray"
	"github.com/fray/fray/internal/refuse"
	"github.com/fray/fray/spawn"
)

// Group says which players get a message, a line of chat or a key of state. The
// zero value is nobody. Groups can be compared.
type Group struct {
	sort   groupSort
	id     fray.ID
	team   fray.Team
	centre fray.Place
	radius float32
}

type groupSort uint8

const (
	groupNobody groupSort = iota
	groupEveryone
	groupOnly
	groupOnTeam
	groupTeamOf
	groupInWorld
	groupNear
)

// Everyone is all players, those in PreSpawn included.
func Everyone() Group { return Group{sort: groupEveryone} }

// Only is one player.
func Only(player fray.ID) Group { return Group{sort: groupOnly, id: player} }

// OnTeam is the players of a team. For [fray.NoTeam] that is nobody.
func OnTeam(team fray.Team) Group { return Group{sort: groupOnTeam, team: team} }

// TeamOf is a character and their teammates, whichever team they are on at the time.
func TeamOf(id fray.ID) Group { return Group{sort: groupTeamOf, id: id} }

// InWorld is the players in a virtual world, those in PreSpawn included. A
// spectator is in the one that they watch.
func InWorld(world uint32) Group { return Group{sort: groupInWorld, centre: fray.Place{World: world}} }

// Near is the spawned players within a radius of a place, in its interior and
// virtual world, and the spectators whose view is centred there.
func Near(centre fray.Place, radius float32) Group {
	return Group{sort: groupNear, centre: centre, radius: radius}
}

// GroupNotice holds notices for the players whom it lists, in the order of their
// slots. A [StateNotice] in it that is about a character or an object is only
// for those of them who are that character, or have it in view.
type GroupNotice struct {
	To      []fray.ID
	Notices []Notice
}

func (GroupNotice) notice() {}

// Members lists who is in a group now, in the order of their slots.
func (w *World) Members(g Group) []fray.ID { return idsOf(w.members(g)) }

// SendTo sends a copy of m to each player of a group, or to none if [World.Send]
// would refuse it for any. It ignores m.Player.
func (w *World) SendTo(to Group, m Message) error {
	if err := cmp.Or(w.checkGroup(to), m.check(), w.checkRoom()); err != nil {
		return err
	}
	members := w.members(to)
	err := m.reserve(slices.Values(members))
	if err == nil {
		w.tellGroup(members, m.clone())
	}
	return err
}

// SendTo sends a line to each player of a group, or to none if [Chat.Send] would
// refuse it for any.
func (c *Chat) SendTo(to Group, line Line) error {
	if err := c.w.checkGroup(to); err != nil {
		return err
	}
	return c.sendTo(c.w.members(to), line)
}

func (c *Chat) sendTo(members []*entry, line Line) error {
	notice, err := c.notice(line)
	if err != nil {
		return err
	}
	if err = notice.reserve(slices.Values(members)); err == nil {
		c.w.tellGroup(members, notice)
	}
	return err
}

// Route has fn say who hears each line that a player says, beside the speaker. It
// sees the line before any filter does. With several, a listener must be in the
// group of each. It may call anything; one that panics answers nobody.
func (c *Chat) Route(fn func(Said) Group) (remove func()) { return c.routers.add(fn) }

// route asks the routers about a line.
func (c *Chat) route(said Said) (groups []Group) {
	for _, router := range c.routers.list {
		var g Group
		c.w.bus.guard("a chat router", func() { g = (*router)(said) })
		if err := c.w.checkGroup(g); err != nil {
			c.w.ReportError(err)
			g = Group{}
		}
		groups = append(groups, g)
	}
	return groups
}

// pass sends a player's line to them, and to those who are in all the groups.
func (c *Chat) pass(speaker *entry, text string, groups []Group) error {
	line := Line{Text: text, From: speaker.id}
	if len(groups) == 0 {
		return c.Broadcast(line)
	}
	return c.sendTo(c.w.playersWho(func(e *entry) bool {
		return e == speaker || !slices.ContainsFunc(groups, func(g Group) bool { return !c.w.includes(g, e) })
	}), line)
}

func (w *World) checkGroup(g Group) error {
	switch g.sort {
	case groupOnly, groupTeamOf:
		if w.entry(g.id) == nil {
			return w.noCharacter(g.id)
		}
	case groupNear:
		_, err := w.cfg.Bounds.Check(g.centre)
		return cmp.Or(err, refuse.UnlessAmount("radius", g.radius))
	}
	return nil
}

// includes reports whether a player is in a group.
func (w *World) includes(g Group, e *entry) bool {
	switch g.sort {
	case groupEveryone:
		return true
	case groupOnly:
		return e.id == g.id
	case groupOnTeam, groupTeamOf:
		return e.id == g.id || w.teamIn(g).Allied(w.teamOf(e.id))
	case groupInWorld:
		return w.viewpoint(e).World == g.centre.World
	case groupNear:
		return (e.phase != spawn.PreSpawn || w.Spectators.all.Get(e.id) != nil) && isWithin(w.viewpoint(e), g.centre, g.radius)
	}
	return false
}

// teamIn returns the team whose players a group has now, or none.
func (w *World) teamIn(g Group) fray.Team {
	if g.sort == groupTeamOf {
		return w.teamOf(g.id)
	}
	return g.team
}

func (w *World) teamOf(id fray.ID) fray.Team {
	c, _ := w.roster.Character(id)
	return c.Team
}

func (w *World) members(g Group) []*entry {
	switch g.sort {
	case groupOnly:
		if e := w.entry(g.id); e != nil && e.kind == fray.Player && !e.leaving {
			return []*entry{e}
		}
		return nil
	case groupNear:
		if w.Spectators.all.Len() == 0 { // the index has everyone where their view is
			return w.playersNear(g.centre, g.radius)
		}
	}
	return w.playersWho(func(e *entry) bool { return w.includes(g, e) })
}

func (w *World) playersWho(match func(*entry) bool) (list []*entry) {
	for e := range w.players {
		if match(e) {
			list = append(list, e)
		}
	}
	return list
}

func (w *World) tellGroup(members []*entry, notices ...Notice) {
	if len(members) > 0 && len(notices) > 0 {
		w.post(Effect{Audience: ToGroup, Notice: GroupNotice{To: idsOf(members), Notices: notices}})
	}
}

func idsOf(entries []*entry) []fray.ID {
	ids := make([]fray.ID, len(entries))
	for i, e := range entries {
		ids[i] = e.id
	}
	return ids
}
