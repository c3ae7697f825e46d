package peek

import (
	"reflect"
	"strings"
	"testing"
)

func TestGoLuaHasTheExpectedLayout(t *testing.T) {
	if err := Check(); err != nil {
		t.Fatal(err)
	}
}

func TestAnotherLayoutIsRefused(t *testing.T) {
	for name, look := range map[string]func(){
		"renamed":  func() { find[int](stateType, "renamed") },
		"top":      func() { find[int32](stateType, "top") },
		"stack":    func() { find[[]string](stateType, "stack") },
		"orphan":   func() { find[int](field[int]{}.target(), "orphan") },
		"embedded": func() { find[int](reflect.TypeFor[int](), "embedded") },
	} {
		look()
		if err := Check(); err == nil || !strings.Contains(err.Error(), "field "+name) {
			t.Errorf("%s: got %v", name, err)
		}
		errLayout = nil
	}
}
