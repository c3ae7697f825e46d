package link

// SkipToLastSequence puts c a few datagrams short of its last sequence number,
// which takes months of play to reach.
func SkipToLastSequence(c *Conn, left uint32) { c.sequence = lastSequence - left }
