// Package fray holds the words that all of Fray's packages share: who
// ([ID], [Team]), where ([Place]), with what ([Weapon]) and why not ([Refusal]).
//
// Fray is a library for authoritative multiplayer servers. There are three
// ways in:
//
//   - A host with its own player table and protocol imports only the rules
//     that it needs: [github.com/fray/fray/spawn],
//     [github.com/fray/fray/combat] or [github.com/fray/fray/carry].
//   - A host with its own protocol imports [github.com/fray/fray/world],
//     which ties those rules together.
//   - A host that imports [github.com/fray/fray/server] has a networked
//     game, and tests it with [github.com/fray/fray/fraytest].
//
// Distances are in metres and angles in degrees. Z is up.
package fray
