package luaapi

import (
	"io/fs"

	"github.com/fray/fray/luaapi/internal/vm"
)

// source is one version of a mode. It remembers the files that its start read,
// so that it can be started again after they have changed.
type source struct {
	fs.FS
	main     *vm.Chunk // nil if the host loads the code itself
	starting bool
	read     map[string][]byte
}

func compileSource(fsys fs.FS, file string) (src *source, err error) {
	src = &source{FS: fsys, read: map[string][]byte{}}
	if file != "" {
		src.main, err = vm.Compile(fsys, file)
	}
	return src, published(err)
}

// ReadFile makes a source an [fs.ReadFileFS].
func (s *source) ReadFile(name string) ([]byte, error) {
	if s.FS == nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	if data, ok := s.read[name]; ok && s.starting {
		return data, nil
	}
	data, err := fs.ReadFile(s.FS, name)
	if err == nil && s.starting {
		s.read[name] = data
	}
	return data, err
}
