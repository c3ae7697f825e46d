package wire

import (
	"github.com/fray/fray"
)

// Say is a line of chat from the player, or a command if it starts with a slash.
type Say struct {
	Text string
}

// Kind returns [KindSay].
func (*Say) Kind() Kind { return KindSay }

func (m *Say) fields(c codec) codec {
	c.text(&m.Text)
	return c
}

// Chat is a line for the player to read.
type Chat struct {
	From  fray.ID // nobody: the server
	Name  string  // the sender's, who may be out of view
	Color fray.Color
	Text  string
}

// Kind returns [KindChat].
func (*Chat) Kind() Kind { return KindChat }

func (m *Chat) fields(c codec) codec {
	c.id(&m.From)
	c.text(&m.Name)
	number(&c, &m.Color)
	c.text(&m.Text)
	return c
}
