// Package fighting tests hits, kills and respawns through the server and real
// clients, on bad networks and in both ways of dealing damage.
package fighting
