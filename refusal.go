package fray

// Reason is the cause of a [Refusal], for [errors.Is] and for counting. Those
// that several packages share are here; each package adds its own.
type Reason string

// Error returns the reason's name.
func (r Reason) Error() string { return string(r) }

// The shared reasons.
const (
	ErrUnknown    Reason = "no such character" // nobody has that ID, or has it no longer
	ErrBadPlace   Reason = "bad place"         // not finite, or outside the world
	ErrBadValue   Reason = "bad value"         // an argument is out of its range
	ErrNotInWorld Reason = "not in the world"  // has not spawned
	ErrDead       Reason = "dead"              // only the living can do or suffer that
	ErrSelf       Reason = "oneself"           // the two parties are the same
	ErrElsewhere  Reason = "elsewhere"         // in another interior or virtual world
	ErrTooFar     Reason = "too far"           // Got and Limit are metres
	ErrTooFast    Reason = "too fast"          // over a rate or a speed
	ErrStale      Reason = "stale"             // sent before the latest spawn or teleport
	ErrFull       Reason = "full"              // a table is at its limit
	ErrBacklog    Reason = "backlog"           // a queue is at its limit until it has drained
)

// Refusal is the error of a call that the rules do not allow. A refused call
// changes nothing.
type Refusal struct {
	Reason   Reason
	Sentence string // fit to show to a player
	// Got and Limit are the figure that was found and the bound that it broke.
	// Both are zero when the reason has no figures.
	Got, Limit float64
}

// Error returns the sentence, or the reason if there is none.
func (r *Refusal) Error() string {
	if r.Sentence == "" {
		return string(r.Reason)
	}
	return r.Sentence
}

// Unwrap returns the reason.
func (r *Refusal) Unwrap() error { return r.Reason }
