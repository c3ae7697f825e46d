// Package streaming tests what clients see of others, and what that costs: lean
// snapshots, priorities, and narrow links.
package streaming
