// Package hostile tests that honest players are unharmed while strangers,
// listeners and cheats misbehave on the in-memory network.
package hostile
