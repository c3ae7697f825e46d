package replica

import "github.com/fray/fray/world"

// Apply owes an effect to its audience, and to nobody twice.
func (r *Replica) Apply(e *world.Effect) {
	if _, gone := e.Notice.(world.GoneNotice); gone {
		r.remove(e.Subject)
		return
	}
	if status, ok := e.Notice.(world.StatusNotice); ok && status.KnockedOut {
		r.tellKnockOut(e.Subject, status.Crawl)
	}
	if r.bodies.swollen() {
		r.relieve()
	}
	switch n := e.Notice.(type) {
	case world.GroupNotice:
		r.applyToGroup(&n)
		return
	case world.StatusNotice:
		r.changeSeat(n.ID, n.Seat.Vehicle)
	case world.SeatEnd:
		r.changeSeat(n.Who, n.Vehicle)
	}
	source := r.translate(e)
	whole, ok := r.encode(source)
	if !ok {
		return
	}
	n := &notice{source, whole}
	var audience []*Viewer
	switch e.Audience {
	case world.ToEveryone:
		audience = r.viewers
	case world.ToViewers, world.ToSubjectAndViewers:
		audience = r.viewersOf(e.Subject)
		prefetchMail(audience)
	}
	r.bodies.copies += 1 + len(audience)
	subject, also := r.viewerOf(e.Subject), r.viewerOf(e.Also)
	if also != nil {
		r.owe(also, n)
	}
	if subject != nil && subject != also && (e.Audience == world.ToSubject || e.Audience == world.ToSubjectAndViewers) {
		r.owe(subject, n)
	}
	for _, v := range audience {
		if v != nil && v != also {
			r.owe(v, n)
		}
	}
}
