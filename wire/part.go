package wire

// Part is the next piece of a long, reliable [Custom] message, whose own Data
// then holds only the end. Other kinds may come between the pieces. It needs
// [CanJoinParts].
type Part struct {
	Data []byte
}

// Kind returns [KindPart].
func (*Part) Kind() Kind { return KindPart }

func (m *Part) fields(c codec) codec {
	c.rest(&m.Data)
	return c
}
