package luaapi

import (
	lua "github.com/Shopify/go-lua"

	"github.com/fray/fray"
)

// object is what a character's userdata holds.
type object struct{ id fray.ID }

// Keys in the Lua registry.
const (
	objectsKey   = "fray.objects"
	metatableKey = "fray.character"
)

// objects finds the one userdata of each character, in an array in the registry.
type objects struct {
	index map[fray.ID]int
	free  []int
}

func (s *script) pushObject(l *lua.State, id fray.ID) {
	l.Field(lua.RegistryIndex, objectsKey)
	if i, ok := s.objects.index[id]; ok {
		l.RawGetInt(-1, i)
	} else {
		l.PushUserData(object{id})
		lua.SetMetaTableNamed(l, metatableKey)
		l.PushValue(-1)
		l.RawSetInt(-3, s.objects.add(id))
	}
	l.Remove(-2)
}

func (o *objects) add(id fray.ID) int {
	i := len(o.index) + 1
	if last := len(o.free) - 1; last >= 0 {
		i, o.free = o.free[last], o.free[:last]
	}
	o.index[id] = i
	return i
}

// forget lets the next character take the place of one who is gone.
func (o *objects) forget(id fray.ID) {
	if i, ok := o.index[id]; ok {
		delete(o.index, id)
		o.free = append(o.free, i)
	}
}
