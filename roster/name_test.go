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
