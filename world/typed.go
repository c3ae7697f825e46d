package world

import (
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/fray/fray/internal/text"
	"github.com/fray/fray/roster"
)

// DefaultNameRule is [roster.DefaultNameRule] with Unicode normalisation. A name
// is counted and kept in its composed form (NFC), and clashes with those that
// differ only in composition, width or style, such as "Ａｎｎ" and "Ann". Letters of
// two scripts that merely look alike stay different.
func DefaultNameRule(asked string) (roster.Name, error) {
	name, err := roster.DefaultNameRule(composed(asked))
	if err != nil {
		return name, err
	}
	// What was taken out may have kept a letter and its mark apart.
	return roster.Name{Text: composed(name.Text), Key: likeness(name.Text)}, nil
}

// composed returns s in NFC. It leaves alone what is too long for any name or
// line, whatever its form.
func composed(s string) string {
	const longest = 4 << 10 // bytes
	if len(s) > longest {
		return s
	}
	return norm.NFC.String(s)
}

// likeness is the same for texts that a reader takes for the same.
func likeness(s string) string { return text.Key(norm.NFKD.String(text.Bare(s))) }

// legible returns what a line draws.
func legible(line string) string {
	line, _ = text.Drawn(text.Clean(line))
	return composed(line)
}

// commandName is the form in which game code sees a command's name.
func commandName(typed string) string {
	return strings.ToLower(norm.NFKC.String(text.Bare(typed)))
}
