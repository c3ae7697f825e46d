// Package link is one encrypted connection over datagrams: a handshake, an
// unreliable and a reliable lane, keepalives, budgets and congestion control.
// It carries opaque messages, each a [wire.Kind] and a body.
//
// It is a state machine with no I/O, clock or goroutine. The caller passes in
// the time and the datagrams that a [Transport] received, and sends the
// [Batch] that comes out. The same inputs and the same source of randomness
// give the same bytes. A server has one [Listener] per transport, and a client
// calls [Dial]. Each step of either does this, in order:
//
//  1. Pass each datagram to Receive, and handle [Conn.Messages] after each.
//  2. Queue reliable messages with [Conn.Send].
//  3. Call [Conn.Flush] on every connection that is not [Conn.Done], with
//     unreliable messages that fit [Conn.Room], and [Listener.Advance].
//  4. Send the batch and reset it.
//
// One goroutine at a time may use a listener and its connections, unless
// [Listener.Detach] has given one an owner of its own. The bytes are specified
// in docs/wire.md.
package link
