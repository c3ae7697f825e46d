package wire

import (
	"errors"
	"fmt"
	"testing"
)

// growing is a message as later versions might shape one: with two appended
// groups, the first of which has groups of its own.
type growing struct {
	First, Inner, InnerLater, Last uint32
	Text                           string
}

func (*growing) Kind() Kind { return 0 }

func (m *growing) fields(c codec) codec {
	number(&c, &m.First)
	c.appended()
	c.nested(func(c codec) codec {
		c.appended()
		number(&c, &m.Inner)
		c.text(&m.Text)
		c.appended()
		number(&c, &m.InnerLater)
		return c
	})
	c.appended()
	number(&c, &m.Last)
	return c
}

func TestAppendedFieldsAreSentOnlyAsFarAsTheyAreSetAndNeverLinger(t *testing.T) {
	for want, m := range map[string]growing{
		"00":                   {},
		"01 02 02 00":          {First: 1, Inner: 2},
		"01 03 00 00 03":       {First: 1, InnerLater: 3},
		"01 00 04":             {First: 1, Last: 4},
		"01 04 02 01 61 03 04": {First: 1, Inner: 2, Text: "a", InnerLater: 3, Last: 4},
	} {
		body, err := Append([]byte{0xff}, &m)
		if got := fmt.Sprintf("% x", body[1:]); err != nil || got != want {
			t.Errorf("%+v encodes as %s, %v; want %s", m, got, err, want)
		}
		reused := growing{9, 9, 9, 9, "old"}
		if err := Decode(body[1:], &reused); err != nil || reused != m {
			t.Errorf("%+v decodes into a used value as %+v, %v", m, reused, err)
		}
	}
}

func TestANestedListSkipsWhatALaterVersionAdded(t *testing.T) {
	var m growing
	if err := Decode([]byte{1, 5, 2, 0, 3, 0xff, 0xff, 4}, &m); err != nil || m != (growing{1, 2, 3, 4, ""}) {
		t.Errorf("%+v, %v", m, err)
	}
}

func TestHalfAGroupIsRefused(t *testing.T) {
	if err := Decode([]byte{1, 1, 2}, new(growing)); !errors.Is(err, ErrTruncated) {
		t.Error(err)
	}
	if _, err := Append(nil, &growing{Text: string(make([]byte, 126))}); !errors.Is(err, ErrRange) {
		t.Error(err)
	}
}
