// Package sim plays seeded games on a faulty network, under a host that
// interferes, and holds them to a model of the rules after every tick.
//
//	go test ./test/sim -seeds 2000
package sim
