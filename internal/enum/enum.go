// Package enum names the values of small enumerations.
package enum

import "strconv"

// Name returns names[v], or v as a number if it has no name.
func Name[T ~uint8](v T, names ...string) string {
	if int(v) < len(names) {
		return names[v]
	}
	return strconv.Itoa(int(v))
}
