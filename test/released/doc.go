// Package released tests that the first release, taken from the repository's
// history, plays with today's code: its clients on today's server, and today's
// clients on its server.
package released
