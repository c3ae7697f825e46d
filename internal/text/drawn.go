package text

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// MaxMarks is how many combining marks can sit on one character. Pointed Hebrew
// and Tibetan need five; taller stacks only draw over the lines around them.
const MaxMarks = 5

const (
	nonJoiner      = '\u200c'
	joiner         = '\u200d'
	vowelSeparator = '\u180e' // Mongolian's own non-joiner
	blackFlag      = '\U0001f3f4'
	firstTag       = '\U000e0020'
	cancelTag      = '\U000e007f'
)

// shapedScripts are those in whose spelling a joiner changes the letters' shapes.
var shapedScripts = []*unicode.RangeTable{
	unicode.Arabic, unicode.Syriac, unicode.Nko, unicode.Mongolian, unicode.Adlam, unicode.Mandaic,
	unicode.Devanagari, unicode.Bengali, unicode.Gurmukhi, unicode.Gujarati, unicode.Oriya, unicode.Tamil,
	unicode.Telugu, unicode.Kannada, unicode.Malayalam, unicode.Sinhala, unicode.Tibetan, unicode.Myanmar, unicode.Khmer,
}

// Drawn returns s, which is valid UTF-8, trimmed and with only what draws
// something or shapes its neighbours. Blanks that pose as symbols become spaces.
//
// It also returns the first character that it took out, or -1. Stray variation
// selectors do not count, as keyboards add them unasked.
func Drawn(s string) (drawn string, removed rune) {
	var out strings.Builder
	var base, last rune // the last kept that is no mark, and the last of any sort
	marks, removed := 0, rune(-1)
	for rest := strings.TrimSpace(s); rest != ""; {
		r, size := utf8.DecodeRuneInString(rest)
		rest = rest[size:]
		keep := true
		switch {
		case unicode.Is(unicode.Variation_Selector, r):
			if base == 0 || last != base || unicode.IsSpace(base) {
				continue
			}
		case r == joiner || r == nonJoiner || r == vowelSeparator:
			next, _ := utf8.DecodeRuneInString(rest)
			keep = !Invisible(last) || unicode.Is(unicode.Variation_Selector, last)
			keep = keep && joins(base, last, r, next)
		case Invisible(r):
			if keep = false; isBlank(r) && base != 0 {
				out.WriteByte(' ')
				base, last = ' ', ' '
			}
		case unicode.In(r, unicode.Mn, unicode.Me):
			marks++
			keep = base != 0 && marks <= MaxMarks
		case unicode.IsMark(r): // takes room of its own, in the same cluster
		case base == 0 && unicode.IsSpace(r):
			continue
		default:
			base, marks = r, 0
		}
		if !keep {
			if removed < 0 {
				removed = r
			}
			continue
		}
		out.WriteRune(r)
		if last = r; r == blackFlag {
			tags := flagTags(rest)
			out.WriteString(tags)
			rest = rest[len(tags):]
		}
	}
	return strings.TrimSpace(out.String()), removed
}

// Invisible reports whether r draws nothing by itself and is no ordinary space.
func Invisible(r rune) bool {
	if r < utf8.RuneSelf {
		return unicode.IsControl(r)
	}
	return isBlank(r) || !unicode.Is(unicode.Prepended_Concatenation_Mark, r) &&
		unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp, unicode.Other_Default_Ignorable_Code_Point, unicode.Variation_Selector)
}

// isBlank reports whether r is a letter or a symbol that draws as an empty cell:
// the blank Braille pattern, two Hangul fillers, the null notehead, and the
// stand-in for an object.
func isBlank(r rune) bool {
	return r == '\u2800' || r == '\u3164' || r == '\uffa0' || r == '\U0001d159' || r == '\ufffc'
}

// joins reports whether the joiner r has work to do between its neighbours.
func joins(base, last, r, next rune) bool {
	if isEmoji(base) {
		return r == joiner && isEmoji(next)
	}
	if !unicode.IsLetter(base) || !unicode.In(base, shapedScripts...) {
		return false
	}
	// In India's scripts a word can end in a mark and a joiner.
	return unicode.In(next, shapedScripts...) || unicode.IsMark(last) && unicode.In(last, shapedScripts...)
}

// isEmoji is generous: it takes whole blocks, so that new emoji pass too.
func isEmoji(r rune) bool {
	return !isBlank(r) && (r >= 0x1f000 && r <= 0x1faff || r >= 0x2190 && r <= 0x2bff)
}

// flagTags returns the tags at the start of s that make a black flag that of a
// region, such as Wales, or "" if there are none.
func flagTags(s string) string {
	const longest, tagSize = 7, 4
	for i, r := range s {
		switch {
		case r == cancelTag && i > 0:
			return s[:i+tagSize]
		case r < firstTag || r >= cancelTag || i == longest*tagSize:
			return ""
		}
	}
	return ""
}

// Bare returns s without its invisible characters, even those that shape others.
func Bare(s string) string {
	return strings.Map(func(r rune) rune {
		if Invisible(r) {
			return -1
		}
		return r
	}, s)
}

// Key is the same for texts that differ only in case, in spacing, in invisible
// characters, or in a mark that is drawn twice on one spot.
func Key(s string) string {
	var last rune
	return strings.Map(func(r rune) rune {
		if r == last && unicode.Is(unicode.Mn, r) {
			return -1
		}
		last = r
		least := r
		for c := unicode.SimpleFold(r); c != r; c = unicode.SimpleFold(c) {
			least = min(least, c)
		}
		return least
	}, strings.Join(strings.Fields(Bare(s)), " "))
}
