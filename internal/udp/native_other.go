//go:build !linux

package udp

var newNative newDriver = newPortable
