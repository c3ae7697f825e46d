package luaapi

import (
	"errors"
	"fmt"

	"github.com/fray/fray/luaapi/internal/vm"
)

// ErrClosed is the error of a call on a closed [Mode].
var ErrClosed = errors.New("luaapi: the mode is closed")

// ErrBudget is what an [*Error] wraps if the script ran for longer than Config.Budget allows.
var ErrBudget = vm.ErrBudget

// Error is an error in a script, at compile time or at run time.
type Error struct {
	// File and Line say where. They are zero if no Lua code was running.
	File string
	Line int
	// Message says what, without the place.
	Message string
	// Traceback has a line for each call under way. A syntax error has none.
	Traceback string

	cause error
}

// Error returns "file:line: message", and below it the traceback.
func (e *Error) Error() string {
	text := e.Message
	if e.File != "" {
		text = fmt.Sprintf("%s:%d: %s", e.File, e.Line, text)
	}
	if e.Traceback != "" {
		text += "\n" + e.Traceback
	}
	return text
}

// Unwrap returns [ErrBudget] if that is the cause.
func (e *Error) Unwrap() error { return e.cause }

// published turns the runtime's errors into this package's.
func published(err error) error {
	if e, ok := errors.AsType[*vm.Error](err); ok {
		return &Error{File: e.File, Line: e.Line, Message: e.Message, Traceback: e.Traceback, cause: e.Unwrap()}
	}
	return err
}
