package roster_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/fray/fray"
	"github.com/fray/fray/roster"
)

func TestNamesInAnyScriptAreKeptTrimmed(t *testing.T) {
	r := newRoster(t, roster.Config{})
	for _, name := range []string{"A", "Ann Lee", "Jürgen", "Иван", "أحمد", "हिन्दी", "❤\ufe0f", strings.Repeat("語", 24)} {
		c, _ := r.Character(add(t, r, fray.Player, " \u3000"+name+"\n"))
		same(t, c.Name, name)
	}
}

func TestEmptyLongAndInvisibleNamesAreRefused(t *testing.T) {
	r := newRoster(t, roster.Config{})
	for _, name := range []string{
		"", "  ", strings.Repeat("a", 25), "a\xff", "a\x00", "a\nb", "\x1b[2J", "a\u200b", "\u202eab", "a\u2028b", "\u3164", "\u2800", "\ufe0f",
	} {
		refused(t, r, roster.Character{Name: name}, roster.ErrBadName)
	}
}

func TestNamesThatReadAlikeClash(t *testing.T) {
	for _, pair := range [][2]string{
		{"Ann", "aNN"}, {"ΟΔΟΣ", "οδος"}, {"a b", "a\u00a0b"}, {"Ann", "Ann\ufe0f"}, {"Ann", "Ann \ufe0f"}, {"Ann", "\ufe0f Ann"},
	} {
		r := newRoster(t, roster.Config{})
		first := add(t, r, fray.Player, pair[0])
		refused(t, r, roster.Character{Name: pair[1]}, roster.ErrNameTaken)
		same(t, r.Named(pair[1]), first)
	}
}

func TestLeavingFreesTheName(t *testing.T) {
	r := newRoster(t, roster.Config{})
	expect(t, r.Remove(add(t, r, fray.Player, "Ann")), nil)
	same(t, r.Named("Ann"), fray.ID{})
	same(t, r.Named(""), fray.ID{})
	same(t, add(t, r, fray.Player, "ann"), r.Named("Ann"))
}

func TestHostReplacesTheNameRule(t *testing.T) {
	r := newRoster(t, roster.Config{NameRule: func(asked string) (roster.Name, error) {
		if asked == "admin" {
			return roster.Name{}, errors.New("reserved")
		}
		return roster.Name{Text: "[x]" + asked}, nil
	}})
	add(t, r, fray.Player, "Ann")
	twin, _ := r.Character(add(t, r, fray.Player, "Ann"))
	same(t, twin.Name, "[x]Ann")
	_, err := r.Add(roster.Character{Name: "admin"})
	expect(t, err, roster.ErrBadName)
	same(t, err.Error(), "reserved")
	refused(t, r, roster.Character{Name: strings.Repeat("a", 62)}, roster.ErrBadName)
}

func TestNPCNamesAreCleanedAndNeverClash(t *testing.T) {
	r := newRoster(t, roster.Config{})
	ann := add(t, r, fray.Player, "Ann")
	npc, _ := r.Character(add(t, r, fray.NPC, "A\x1bnn"))
	same(t, npc.Name, "Ann")
	expect(t, r.Remove(npc.ID), nil)
	same(t, r.Named("Ann"), ann)
	refused(t, r, roster.Character{Kind: fray.NPC, Name: strings.Repeat("a", 65)}, roster.ErrBadName)
}

func TestJoinersAndMarksThatASpellingNeedsAreKept(t *testing.T) {
	r := newRoster(t, roster.Config{})
	for language, name := range map[string]string{
		"Persian":   "علی\u200cرضا",
		"Hindi":     "क्\u200dष",
		"Sinhala":   "ශ්\u200dරී",
		"Malayalam": "അവന്\u200d",
		"Bengali":   "র\u200d্যাব",
		"Mongolian": "ᠬᠠᠷ\u180eᠠ",
		"Hebrew":    "ש\u05b8\u05bc\u05bd\u05c1\u0591ם",
		"Thai":      "น้ำผึ้ง",
		"family":    "👨\u200d👩\u200d👧",
		"doctor":    "👩🏽\u200d⚕\ufe0f",
		"rainbow":   "🏳\ufe0f\u200d🌈",
		"keycap":    "1\ufe0f\u20e3",
		"Wales":     "🏴\U000e0067\U000e0062\U000e0077\U000e006c\U000e0073\U000e007f",
	} {
		t.Run(language, func(t *testing.T) {
			c, _ := r.Character(add(t, r, fray.Player, name))
			same(t, c.Name, name)
		})
	}
}

func TestJoinersWithNothingToJoinAndStacksOfMarksAreRefused(t *testing.T) {
	r := newRoster(t, roster.Config{})
	for _, name := range []string{
		"A\u200cnn", "A\u200dnn", "\u200cعلی", "علی\u200c", "علی\u200c رضا", "علی\u200c\u200cرضا", "👨\u200c👩", "👨\u200d", "👨\u200da",
		"a\U000e0067\U000e007f", "🏴\U000e0067", "🏴" + strings.Repeat("\U000e0067", 8) + "\U000e007f", "a\u034f", "\U0001d159", "a\ufffc",
		"\u0301", "\u0301a", "\ufe0f \u0301", "a" + strings.Repeat("\u0301", 6), "a" + strings.Repeat("\u0301\ufe0f", 6),
	} {
		refused(t, r, roster.Character{Name: name}, roster.ErrBadName)
	}
}

func TestAJoinerASpaceOrADoubledMarkMakesNoNewName(t *testing.T) {
	for _, pair := range [][2]string{
		{"داراب", "دا\u200cراب"}, {"Ann Lee", "Ann   Lee"}, {"🐱🌈", "🐱\u200d🌈"}, {"e\u0301", "e\u0301\u0301"}, {"🏴", "🏴\U000e0067\U000e007f"},
	} {
		r := newRoster(t, roster.Config{})
		add(t, r, fray.Player, pair[0])
		refused(t, r, roster.Character{Name: pair[1]}, roster.ErrNameTaken)
	}
}
