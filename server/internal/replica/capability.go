package replica

import (
	"github.com/fray/fray"
	"github.com/fray/fray/wire"
)

// spoken is the capabilities that a server answers to in its hello.
const spoken = wire.CanReadCatalog | wire.CanRevive | wire.CanLean | wire.CanJoinParts | wire.CanResume | wire.CanCrawl | wire.CanFall |
	wire.CanSeeObjects | wire.CanSeeZones

// reduce returns what is left of m for a client with some capabilities: m itself,
// a copy without the fields that it does not know, or nil.
func reduce(m wire.Message, has wire.Capabilities) wire.Message {
	switch m := m.(type) {
	case *wire.Downed:
		if has&wire.CanRevive == 0 {
			return nil
		}
	case *wire.Status:
		if has&wire.CanResume == 0 && m.Away {
			older := *m
			older.Away = false
			return &older
		}
	case *wire.Appear:
		if has&wire.CanResume == 0 && m.Status.Away {
			older := *m
			older.Status.Away = false
			return &older
		}
	case *wire.Death:
		if has&wire.CanRevive == 0 && !m.Finisher.IsZero() {
			older := *m
			older.Finisher = fray.ID{}
			return &older
		}
	}
	return m
}

// notice is a message for many viewers. It is encoded once for all who get it whole.
type notice struct {
	source wire.Message
	whole  message
}

func (r *Replica) owe(v *Viewer, n *notice) {
	if v.capabilities == spoken || reduce(n.source, v.capabilities) == n.source {
		v.mail.add(n.whole)
	} else {
		r.tell(v, n.source)
	}
}
