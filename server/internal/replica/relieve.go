package replica

import (
	"bytes"

	"github.com/fray/fray/wire"
)

// relieve moves what the viewers are owed into their queues, where a later value
// replaces an earlier one, so that the memory of a tick has a bound.
func (r *Replica) relieve() {
	for _, v := range r.viewers {
		if v == nil {
			continue
		}
		ml, unreliable := &v.mail, []message(nil)
		for _, m := range ml.owed {
			if m.reliable {
				ml.settled++
				r.enqueue(v, m)
			} else {
				m.body = bytes.Clone(m.body)
				unreliable = append(unreliable, m)
			}
		}
		if ml.owed, ml.unreported = unreliable, true; ml.queue != nil && r.dropIfOverfull(ml) {
			ml.queue = nil
		}
	}
	r.bodies.reset()
	r.post.letters = nil
}

// dropIfOverfull ends the connection of a client with more news or changed state
// than may wait, and reports whether it did.
func (r *Replica) dropIfOverfull(ml *mail) bool {
	q := ml.queue
	overfull := q.lanes[news].weight > r.cfg.MaxBacklog-wire.MaxMessage || q.lanes[states].Len() > maxChangedKeys+keysEach*r.cfg.MaxInView
	if overfull {
		ml.line.Drop("too many messages were waiting")
	}
	return overfull
}
