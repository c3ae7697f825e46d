package main

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"

	"github.com/fray/fray"
	"github.com/fray/fray/world"
)

const help = `the server's commands; a player is a name or an id
players           list who is here
admin <player>    make him an admin until he leaves
unadmin <player>
kick <player>
say <text>        tell everyone
reload            load the mode again
wait <duration>   hold back the lines that follow
stop
With a slash, a command goes to the mode first.`

// command runs one of the server's own commands.
func (c *console) command(name, args string) error {
	switch name {
	case "help":
		c.log.Info(help)
	case "players":
		c.listPlayers()
	case "admin", "unadmin":
		return c.toPlayer(args, name, func(id fray.ID) error { return c.mode.SetAdmin(id, name == "admin") })
	case "kick":
		return c.toPlayer(args, name, func(id fray.ID) error { return c.w.Kick(id, "Kicked by an admin.") })
	case "say":
		if args == "" {
			return errors.New("give the text")
		}
		return c.w.Chat.Broadcast(world.Line{Text: args})
	case "reload":
		c.reload()
	case "wait":
		d, err := parseDuration(args)
		if err != nil {
			return err
		}
		c.resume = c.w.Uptime() + min(d, forever-c.w.Uptime())
	case "stop":
		c.lines = nil
		c.stop()
	default:
		return errors.New("unknown command; try help")
	}
	return nil
}

func (c *console) listPlayers() {
	c.log.Info("players", "count", c.w.Stats().Players, "mode", c.mode.Text())
	for p := range c.w.Players() {
		c.log.Info("player", "id", p.ID.Slot, "name", p.Name, "phase", p.Phase, "health", p.Health, "admin", c.mode.IsAdmin(p.ID), "away", p.Away)
	}
}

// toPlayer does something to the player that who names, and logs it. As in a
// mode's GetPlayerId, an id counts before a name.
func (c *console) toPlayer(who, what string, do func(fray.ID) error) error {
	id := c.w.Named(who)
	if slot, err := strconv.Atoi(who); err == nil && 0 <= slot && slot < c.w.MaxSlots() {
		id = cmp.Or(c.w.InSlot(uint32(slot)), id)
	}
	if id.IsZero() {
		return fmt.Errorf("there is no player %q", who)
	}
	if err := do(id); err != nil {
		return err
	}
	c.log.Info(what, "id", id.Slot, "name", c.w.Name(id))
	return nil
}
