package world

// callbacks is a list of game code. Adding and removing take constant time on
// average, and do not affect a loop that is running.
type callbacks[F any] struct {
	all      []*callback[F]
	dead     int    // how many of all are removed
	removals uint64 // so far
}

type callback[F any] struct {
	fn      F
	removal uint64 // which removal took it out; 0 while it is in
}

func (c *callbacks[F]) add(fn F) (remove func()) {
	added := &callback[F]{fn: fn}
	c.all = append(c.all, added)
	return func() {
		if added.removal != 0 {
			return
		}
		c.removals++
		added.removal = c.removals
		if c.dead++; 2*c.dead > len(c.all) {
			c.compact()
		}
	}
}

// compact copies, because a running loop may still be reading the old slice.
func (c *callbacks[F]) compact() {
	live := make([]*callback[F], 0, len(c.all)-c.dead)
	for _, cb := range c.all {
		if cb.removal == 0 {
			live = append(live, cb)
		}
	}
	c.all, c.dead = live, 0
}

func (c *callbacks[F]) empty() bool { return len(c.all) == c.dead }

// list yields, like a slice, the functions that were in when the loop began.
func (c *callbacks[F]) list(yield func(int, *F) bool) {
	removals := c.removals
	for i, cb := range c.all {
		if (cb.removal == 0 || cb.removal > removals) && !yield(i, &cb.fn) {
			return
		}
	}
}
