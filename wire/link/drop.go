package link

import "strconv"

// Drop says why a datagram was discarded. Every error from [Listener.Receive]
// and [Conn.Receive] is a Drop, and none is a reason to stop receiving.
type Drop uint8

// The reasons to discard a datagram. Later versions may add more.
const (
	DropMalformed    Drop = iota + 1 // not laid out as the protocol says
	DropOversized                    // longer than [wire.MaxDatagram]
	DropReplayed                     // seen before, or too old to tell
	DropForged                       // failed authentication
	DropUnknownToken                 // belongs to no connection, or to one that is over
	DropBadCookie                    // a hello whose cookie is wrong or old; answered with a new one
	DropRateLimited                  // a hello that must wait its turn for a key exchange
	DropThrottled                    // over the connection's input budget
	DropVersion                      // a hello in another version; answered with a refusal
	DropFull                         // the listener has all the connections that it may
	DropNoRandomness                 // the listener's source of randomness failed
)

var dropNames = [...]string{
	DropMalformed: "malformed", DropOversized: "oversized", DropReplayed: "replayed",
	DropForged: "forged", DropUnknownToken: "unknown token", DropBadCookie: "bad cookie",
	DropRateLimited: "rate limited", DropThrottled: "throttled", DropVersion: "wrong version",
	DropFull: "listener full", DropNoRandomness: "no randomness",
}

// Error names the reason in a word or two, fit for the label of a counter.
func (d Drop) Error() string {
	if d == 0 || int(d) >= len(dropNames) {
		return "drop " + strconv.Itoa(int(d))
	}
	return dropNames[d]
}
