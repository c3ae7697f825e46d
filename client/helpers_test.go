package client_test

import (
	"errors"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/fray/fray"
	"github.com/fray/fray/fraytest"
	"github.com/fray/fray/world"
)

func serve(t *testing.T, cfg fraytest.Config) *fraytest.Harness {
	t.Helper()
	w, err := world.New(world.Config{})
	noError(t, err)
	return fraytest.New(t, w, cfg)
}

// pair has Ann at the origin and Bob a metre east, and nothing recorded yet.
func pair(t *testing.T, cfg fraytest.Config) (h *fraytest.Harness, ann, bob *fraytest.Client) {
	t.Helper()
	h = serve(t, cfg)
	ann, bob = h.Spawn("Ann", fray.Vec3{}), h.Spawn("Bob", fray.Vec3{X: 1})
	h.RunUntil("Ann sees Bob", func() bool { _, ok := ann.Character(bob.ID()); return ok })
	h.Reset()
	return h, ann, bob
}

func onServer(h *fraytest.Harness, c *fraytest.Client) world.Character {
	me, _ := h.World.Character(c.ID())
	return me
}

func noError(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Errorf("the error is %v, want %v", got, want)
	}
}

func wantEqual[V any](t *testing.T, what string, got, want V) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}
