// Package limit holds the bounds that a server enforces and a client names in
// its errors.
package limit

// In characters.
const (
	Said = 256  // a player's line of chat
	Line = 1024 // a line or a sentence of the host's, who may quote a player
)

// In bytes.
const (
	Name       = 1 << 10 // in a hello, before the name rule sees it
	Credential = 8 << 10
	Reliable   = 64 << 10 // the data of one of the host's own messages
	Unreliable = 1000
	Backlog    = 512 << 10 // what a connection may hold unacknowledged, by default
	Overhead   = 32        // what a waiting message counts for beyond its length
)

// Drop is how far a body may fall by its client's word, in metres, by default.
const Drop = 100
