// Package text keeps what users type from being anything but text.
package text

import (
	"strings"
	"unicode"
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
