package wire_test

import (
	"github.com/fray/fray/wire"
)

// addition is a kind that came after the first release, or an older one with
// appended fields.
type addition struct {
	name    string
	message wire.Message
}

func additions() []addition {
	return []addition{
		{"ServerHello with capabilities", &wire.ServerHello{Name: "Ann", TickRate: 30, Capabilities: 6}},
	}
}
