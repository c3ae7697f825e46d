package link

// Fits reports whether [Conn.Send] has room for a body of some size, and so would
// not end the connection.
func (c *Conn) Fits(size int) bool {
	whole, rest := size/maxSegmentBody, size%maxSegmentBody
	segments, bytes := whole, whole*frameSize(segmentHeader+maxSegmentBody)
	if rest > 0 || whole == 0 {
		segments, bytes = segments+1, bytes+frameSize(segmentHeader+rest)
	}
	return c.Backlog()+bytes <= c.policy.maxBacklog && c.outgoing.segments.len()+segments <= maxQueuedSegments
}
