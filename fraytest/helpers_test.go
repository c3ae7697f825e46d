package fraytest_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/fray/fray/fraytest"
	"github.com/fray/fray/world"
)

func serveWorld(t fraytest.T, rules world.Config, cfg fraytest.Config) *fraytest.Harness {
	t.Helper()
	w, err := world.New(rules)
	noError(t, err)
	return fraytest.New(t, w, cfg)
}

func noError(t fraytest.T, err error) {
	if err != nil {
		t.Helper()
		t.Fatalf("unexpected error: %v", err)
	}
}

func wantEqual[V any](t *testing.T, what string, got, want V) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func inBothWays(t *testing.T, test func(*testing.T, world.Way)) {
	for _, way := range []world.Way{world.Resolved, world.Reported} {
		t.Run(way.String(), func(t *testing.T) { test(t, way) })
	}
}
