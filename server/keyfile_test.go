package server_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/fray/fray/server"
)

func TestAKeyFileIsCreatedOnceAndNeverReplaced(t *testing.T) {
	path := filepath.Join(t.TempDir(), "server.key")
	made, err := server.LoadKey(path)
	noError(t, err)
	loaded, err := server.LoadKey(path)
	noError(t, err)
	if made.IsZero() || loaded.Public() != made.Public() {
		t.Errorf("made the %v, and loaded the %v", made, loaded)
	}

	noError(t, os.WriteFile(path, []byte("damaged"), 0o600))
	if key, err := server.LoadKey(path); err == nil || !key.IsZero() {
		t.Errorf("a damaged file gave %v, %v", key, err)
	}
	kept, err := os.ReadFile(path)
	noError(t, err)
	wantEqual(t, "the file", string(kept), "damaged")
}

func TestAKeyThatCannotBeSavedComesWithItsError(t *testing.T) {
	key, err := server.LoadKey(filepath.Join(t.TempDir(), "missing", "server.key"))
	wantError(t, err, server.ErrKeyNotSaved)
	wantEqual(t, "no key", key.IsZero(), false)
}
