package link

// replaySpan is how many of the latest datagrams are told apart. It also keeps
// 16-bit segment numbers unambiguous: this many datagrams hold too few
// segments to go round once.
const replaySpan = 256

// replayWindow remembers which sequence numbers have been accepted.
type replayWindow struct {
	next uint64                  // one more than the highest
	seen [replaySpan / 64]uint64 // a ring, indexed by sequence number
}

func (w *replayWindow) fresh(sequence uint32) bool {
	n := uint64(sequence)
	return n >= w.next || w.next-n <= replaySpan && w.seen[n%replaySpan/64]&(1<<(n%64)) == 0
}

// accept records a fresh number. If it is the highest so far, skipped is how
// many were passed over, up to the span.
func (w *replayWindow) accept(sequence uint32) (newest bool, skipped uint64) {
	n := uint64(sequence)
	if n >= w.next {
		newest, skipped = true, min(n-w.next, replaySpan)
		for i := n - skipped; i < n; i++ {
			w.seen[i%replaySpan/64] &^= 1 << (i % 64)
		}
		w.next = n + 1
	}
	w.seen[n%replaySpan/64] |= 1 << (n % 64)
	return newest, skipped
}
