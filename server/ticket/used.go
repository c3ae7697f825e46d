package ticket

import (
	"sync"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/internal/refuse"
)

// usedTickets remembers each used ticket for as long as it would be good.
type usedTickets struct {
	mu      sync.Mutex
	most    int
	until   map[string]time.Time // by ID
	sweptAt time.Time
	// forgotten is the latest end of a ticket that was swept. Those that end by then
	// stay expired even if the clock is set back, as they may have been used.
	forgotten time.Time
}

// spend uses up a ticket that is good until the given time.
func (u *usedTickets) spend(now time.Time, id string, until time.Time) error {
	u.mu.Lock()
	defer u.mu.Unlock()
	if now.Sub(u.sweptAt).Abs() >= time.Second {
		u.sweep(now)
	}
	switch _, used := u.until[id]; {
	case !until.After(now) || !until.After(u.forgotten):
		return refuse.Because(ErrExpired, "The ticket has expired.")
	case used:
		return refuse.Because(ErrUsed, "The ticket has been used.")
	case len(u.until) >= u.most:
		return refuse.Over(fray.ErrFull, u.most+1, u.most, "Too many players have logged in lately. Try again in a moment.")
	}
	u.until[id] = until
	return nil
}

func (u *usedTickets) sweep(now time.Time) {
	u.sweptAt = now
	for id, until := range u.until {
		if until.After(now) {
			continue
		}
		delete(u.until, id)
		if until.After(u.forgotten) {
			u.forgotten = until
		}
	}
}
