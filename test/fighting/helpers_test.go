package fighting_test

import (
	"testing"

	"github.com/fray/fray/world"
)

func inBothWays(t *testing.T, test func(*testing.T, world.Way)) {
	for _, way := range []world.Way{world.Resolved, world.Reported} {
		t.Run(way.String(), func(t *testing.T) { test(t, way) })
	}
}
