// Package sim plays seeded games on a faulty network, under a host that
// interferes, and holds them to a model of the rules after every tick. A second
// simulation, with no network, decides every shot, claim and report exactly.
//
//	go test ./test/sim -seeds 2000
package sim
