package space

// Indexes is what a world keeps up to date, and shares with whatever streams it.
type Indexes struct {
	Characters Index // those that can be seen, by slot
	Objects    Index // by slot, less FirstObject
	// FirstObject is the lowest slot that an object can have.
	FirstObject uint32
}

// Holder is embedded by a world. It lets [Of] reach the world's indexes, and adds
// nothing to the world's public API.
type Holder struct{ indexes Indexes }

func (h *Holder) held() *Indexes { return &h.indexes }

// Of returns the indexes of something that embeds a [Holder].
func Of(owner interface{ held() *Indexes }) *Indexes { return owner.held() }
