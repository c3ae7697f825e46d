package table

// Reach returns list, with zeros added if it is too short to have index i. It
// is for a slice that is indexed by slot.
func Reach[T any](list []T, i int) []T {
	if short := i + 1 - len(list); short > 0 {
		return append(list, make([]T, short)...)
	}
	return list
}
