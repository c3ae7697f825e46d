package replica

import (
	"time"

	"github.com/fray/fray/internal/limit"
	"github.com/fray/fray/world"
)

const (
	// shotLife is how long the shot of another is worth showing.
	shotLife = time.Second

	// A client with no room for the host's data makes every broadcast fail. It may
	// do so only while it takes floorRate bytes a second, measured over stallTime.
	// An honest link with a short queue takes little more until its rate has been found.
	floorRate = 2 << 10
	stallTime = 15 * time.Second

	// maxChangedKeys is how many keys of state may wait, beyond all those of a
	// full view. Only a game that keeps making up new keys can get there.
	maxChangedKeys = 32 << 10
	keysEach       = 65
)

// stall measures what a client takes while its queue is full.
type stall struct {
	full  bool
	since time.Duration
	taken int // as of since
}

// Waiting returns how many bytes wait for room in the client's connection.
func (v *Viewer) Waiting() (bytes int) {
	if q := v.mail.queue; q != nil {
		for i := range q.lanes {
			bytes += q.lanes[i].weight
		}
		bytes -= q.parted
	}
	return bytes
}

// deliver is the first Settle of a tick, with all that keeps the queue in bounds.
func (r *Replica) deliver(v *Viewer) {
	ml := &v.mail
	if ml.share != nil {
		r.sendHeld(ml)
	}
	if ml.queue != nil {
		for l := &ml.queue.lanes[shots]; l.Len() > 0 && r.post.clock-l.First().since >= shotLife; {
			l.pop()
		}
		ml.dropEmptyQueue()
	}
	r.Settle(v)
	if ml.queue != nil {
		r.dropIfTooSlow(ml)
	}
	if ml.unreported {
		r.report(v)
	}
}

// hostLimit is the most that may wait of the host's messages, and of chat.
func (c *Config) hostLimit() int { return 2 * c.MaxBacklog }

// report tells the world how much waits, so that it refuses what would not fit.
func (r *Replica) report(v *Viewer) {
	backlog := world.Backlog{Limit: r.cfg.hostLimit()}
	if q := v.mail.queue; q != nil {
		backlog.Messages, backlog.Chat = q.lanes[messages].weight, q.lanes[lines].weight
	}
	v.mail.unreported = backlog.Messages+backlog.Chat > 0
	_ = r.world.Input.SetBacklog(v.player, backlog) // the player may have left
}

func (r *Replica) dropIfTooSlow(ml *mail) {
	q := ml.queue
	if r.dropIfOverfull(ml) {
		return
	}
	const largest = limit.Reliable + limit.Overhead
	now := stall{
		full:  max(q.lanes[messages].weight, q.lanes[lines].weight)+largest > r.cfg.hostLimit(),
		since: r.post.clock, taken: q.passed - ml.line.Backlog(),
	}
	switch {
	case !now.full || !q.stall.full:
		q.stall = now
	case now.since-q.stall.since < stallTime:
	case now.taken-q.stall.taken < floorRate*int(stallTime/time.Second):
		ml.line.Drop("messages were taken too slowly")
	default:
		q.stall = now
	}
}
