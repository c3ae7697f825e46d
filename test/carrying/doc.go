// Package carrying tests knock-outs and carrying through the server and real
// clients. Its table ends a carry by every cause, in every phase.
package carrying
