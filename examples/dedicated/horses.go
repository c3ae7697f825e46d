package main

import (
	"github.com/fray/fray/carry"
	"github.com/fray/fray/luaapi"
	"github.com/fray/fray/world"
)

// horses shows how a host extends the Lua API. Fray has no horses: it only
// needs to hear that someone is riding, and its rules do the rest. Mounting
// ends a carry as "mounted", and a rider cannot be knocked out or carried.
func horses(w *world.World) map[string]luaapi.Function {
	return map[string]luaapi.Function{
		"MountPlayer": func(c *luaapi.Call) luaapi.Result {
			rider := c.Player(1)
			if who, _ := w.Character(rider); who.KnockedOut {
				return c.Done(w.Carries.MayAct(rider)) // the refusal, with its sentence
			}
			return c.Done(w.Carries.Begin(rider, carry.Riding, 0))
		},
		"ThrowPlayerFromHorse": func(c *luaapi.Call) luaapi.Result {
			return c.Done(w.Carries.End(c.Player(1), carry.Riding))
		},
	}
}
