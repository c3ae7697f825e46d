// Package offtick lets a harness learn that a login waits for the tick. A harness
// runs logins and ticks in turn, so without this each would wait for the other.
package offtick

import "context"

// Pause suspends the calling login, and lets ticks run, until ready returns true.
type Pause func(ready func() bool)

type key struct{}

// With returns a context for a login that must call pause before it blocks.
func With(ctx context.Context, pause Pause) context.Context {
	return context.WithValue(ctx, key{}, pause)
}

// Await calls the Pause of ctx, if it has one.
func Await(ctx context.Context, ready func() bool) {
	if pause, ok := ctx.Value(key{}).(Pause); ok {
		pause(ready)
	}
}
