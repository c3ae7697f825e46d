package server_test

import (
	"errors"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/fray/fray/client"
	"github.com/fray/fray/fraytest"
	"github.com/fray/fray/server"
	"github.com/fray/fray/wire"
	"github.com/fray/fray/world"
)

func worldWith(t *testing.T, rules world.Config) *world.World {
	t.Helper()
	w, err := world.New(rules)
	noError(t, err)
	return w
}

func harnessWith(t *testing.T, cfg server.Config) *fraytest.Harness {
	t.Helper()
	return fraytest.New(t, worldWith(t, world.Config{}), fraytest.Config{Server: cfg})
}

func noError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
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

// wantEnd runs until a client's connection ends, and checks what he was told.
func wantEnd(t *testing.T, h *fraytest.Harness, c *fraytest.Client, code wire.DisconnectCode, text string) {
	t.Helper()
	h.RunUntil("the connection ends", func() bool { return c.Err() != nil })
	got, _ := errors.AsType[*wire.Disconnect](c.Err())
	wantEqual(t, "the reason", got, &wire.Disconnect{Code: code, Text: text})
}

func logIn(h *fraytest.Harness, name, credential string) *fraytest.Client {
	return h.Dial(client.Config{Name: name, Credential: []byte(credential), Pin: h.Server.PublicKey()})
}
