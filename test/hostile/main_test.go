package hostile_test

import (
	"runtime/debug"
	"testing"
)

func TestMain(m *testing.M) {
	// The heap is so small that a third of the time would go into collecting it.
	debug.SetGCPercent(600)
	m.Run()
}
