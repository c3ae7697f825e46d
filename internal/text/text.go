// Package text keeps what users type from being anything but text.
package text

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/fray/fray"
	"github.com/fray/fray/internal/refuse"
)

// Clean makes s one line of valid UTF-8 that cannot steer a terminal or turn
// the text around it: line breaks and tabs become spaces, other control and
// direction characters go.
func Clean(s string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\t' || r == '\n' || r == '\r' || unicode.In(r, unicode.Zl, unicode.Zp):
			return ' '
		case unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r):
			return -1
		}
		return r
	}, s)
}

// Cut returns the first n characters of s.
func Cut(s string, n int) string {
	for i := range s {
		if n == 0 {
			return s[:i]
		}
		n--
	}
	return s
}

// Check refuses s, which the sentence calls what, unless it is valid UTF-8 of up
// to most characters.
func Check(reason fray.Reason, what, s string, most int) error {
	if !utf8.ValidString(s) {
		return refuse.Because(reason, "The %s is not valid UTF-8.", what)
	}
	if n := utf8.RuneCountInString(s); n > most {
		return refuse.Over(reason, n, most, "The %s has %d characters (%d at most).", what, n, most)
	}
	return nil
}
