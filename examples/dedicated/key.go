package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/fray/fray/wire/link"
)

// errKeyNotSaved comes with a key that is good for this run only.
var errKeyNotSaved = errors.New("cannot create the key file")

// loadKey reads the server's key, or makes one if the file does not exist. It
// never replaces a file, since clients may have pinned what is in it.
func loadKey(path string) (link.Key, error) {
	var key link.Key
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return createKey(path)
	}
	if err != nil {
		return key, fmt.Errorf("cannot read the key file: %w", err)
	}
	if err := key.UnmarshalText(data); err != nil {
		return key, fmt.Errorf("%s: %w; restore the file, or remove it to get a new key", path, err)
	}
	return key, nil
}

func createKey(path string) (link.Key, error) {
	key, err := link.GenerateKey(nil)
	if err != nil {
		return key, err
	}
	data, err := key.MarshalText()
	if err != nil {
		return key, err
	}
	if err := writeNew(path, data); err != nil {
		return key, fmt.Errorf("%w: %w", errKeyNotSaved, err)
	}
	return key, nil
}

// writeNew writes a file that only its owner can read, whole or not at all.
func writeNew(path string, data []byte) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	if err = errors.Join(err, f.Sync(), f.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}
