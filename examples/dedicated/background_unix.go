//go:build unix

package main

import (
	"os/signal"
	"syscall"
)

// A shell suspends a background job that reads the terminal. With the signal
// ignored the read fails instead, and the server goes on without a console.
func init() { signal.Ignore(syscall.SIGTTIN) }
