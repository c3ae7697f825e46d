package fraytest_test

import (
	"slices"
	"testing"

	"github.com/fray/fray/fraytest"
)

func TestRunReturnsEveryFailureAndEndsAtAFatalOne(t *testing.T) {
	var steps []string
	err := fraytest.Run(func(t fraytest.T) {
		t.Cleanup(func() { steps = append(steps, "older cleanup") })
		t.Cleanup(func() { steps = append(steps, "newer cleanup"); t.Fatalf("third") })
		t.Errorf("first")
		steps = append(steps, "after an error")
		if t.Failed() {
			t.Fatalf("second")
		}
		steps = append(steps, "after a fatal one")
	})
	if err == nil || err.Error() != "first\nsecond\nthird" {
		t.Errorf("got %v", err)
	}
	if want := []string{"after an error", "newer cleanup", "older cleanup"}; !slices.Equal(steps, want) {
		t.Errorf("got %q, want %q", steps, want)
	}
	if err := fraytest.Run(func(t fraytest.T) { t.Logf("no failure") }); err != nil {
		t.Error(err)
	}
}

func TestRunCleansUpAndPassesOnAPanic(t *testing.T) {
	cleaned := false
	defer func() {
		if cause := recover(); cause != "bug" || !cleaned {
			t.Errorf("panicked with %v; cleaned up: %v", cause, cleaned)
		}
	}()
	_ = fraytest.Run(func(t fraytest.T) {
		t.Cleanup(func() { cleaned = true })
		panic("bug")
	})
}
