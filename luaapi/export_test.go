package luaapi

import (
	"maps"
	"slices"
)

// EventNames lists the built-in events and callbacks of all styles.
func EventNames() []string {
	names := slices.Concat(callbacks, laterCallbacks, slices.Collect(maps.Keys(objectEvents)), slices.Collect(maps.Keys(idEvents)))
	slices.Sort(names)
	return names
}
