// Package resuming tests coming back over real sockets, and from a new process.
package resuming
