package world_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/fray/fray/roster"
	"github.com/fray/fray/world"
)

func TestNamesThatDrawTheSameAreOneName(t *testing.T) {
	for _, pair := range [][2]string{
		{"Zo\u00e9", "Zoe\u0301"}, {"ZOE\u0301", "zo\u00e9"}, {"Zo\u00e9", "Zoe\ufe0f\u0301"}, {"Zo\u00e9", "Zo\u00e9\u0301"},
		{"\ud55c", "\u1112\u1161\u11ab"}, {"Vie\u0323\u0302t", "Vie\u0302\u0323t"}, {"\u01f0", "J\u030c"},
		{"Ann", "Ａｎｎ"}, {"Ann", "𝐀𝐧𝐧"}, {"fin", "\ufb01n"},
	} {
		g := newGame(t, world.Config{})
		first := g.join(world.Newcomer{Name: pair[0]})
		_, err := g.Input.Join(world.Newcomer{Name: pair[1]})
		g.refused(err, roster.ErrNameTaken)
		equal(g, "named "+pair[1], g.Named(pair[1]), first)
	}
}

func TestANameIsCountedAndKeptComposedAndItsAccentsMatter(t *testing.T) {
	g := newGame(t, world.Config{})
	for asked, want := range map[string]string{
		strings.Repeat("e\u0301", 24): strings.Repeat("\u00e9", 24), "Zoe": "Zoe", "Zoe\u0301": "Zo\u00e9", "علی\u200cرضا": "علی\u200cرضا",
	} {
		equal(g, "name", g.Name(g.join(world.Newcomer{Name: asked})), want)
	}
	_, err := g.Input.Join(world.Newcomer{Name: "Zoe\xff"})
	g.refused(err, roster.ErrBadName)
}

func TestALineThatDrawsNothingIsEmpty(t *testing.T) {
	g, ann, _ := duel(t, world.Config{})
	for _, line := range []string{
		"\u200b", "\u3164", "\u2800 \u2800", "\u200d\ufe0f", "\u00ad\u2060\ufeff", "\U000e0041", "\u115f\u1160", "\u0301", "\u200b \u0301", "\u034f",
	} {
		g.refused(g.Input.Say(ann, line), world.ErrBadText)
	}
}

func TestFiltersAndPlayersGetWhatALineDraws(t *testing.T) {
	const kept = ""
	for said, want := range map[string]string{
		"d\u200ba\u00adr\u200dn":            "darn",
		"a\u2800b\u3164c":                   "a b c",
		"hi\U000e0068\U000e0069":            "hi",
		"❤\ufe0f\ufe01\U000e0100":           "❤\ufe0f",
		"x" + strings.Repeat("\u0336", 200): "x" + strings.Repeat("\u0336", 5),
		strings.Repeat("e\u0301", 256):      strings.Repeat("\u00e9", 256),
		"می\u200cروم":                       kept,
		"👨\u200d👩\u200d👧 ❤\ufe0f\u200d🔥":    kept,
		"( \u0361° \u035cʖ \u0361°)":        kept,
	} {
		if want == kept {
			want = said
		}
		g, ann, _ := duel(t, world.Config{})
		g.Chat.Filter(func(s world.Said) (string, bool) {
			equal(g, "the filter's text", s.Text, want)
			return s.Text, true
		})
		g.ok(g.Input.Say(ann, said))
		g.want("Ann said " + want)
	}
}

func TestWhatDrawsAsACommandIsThatCommand(t *testing.T) {
	for _, line := range []string{"/cafe\u0301 x", "\u200b/CAF\u00c9 x", "/c\ufe0fa\u200df\u00e9\u2800x", "/ｃａｆ\u00e9 x"} {
		g, ann, _ := duel(t, world.Config{})
		var got world.Command
		_, err := g.Chat.Handle("caf\u00e9", func(c world.Command) { got = c })
		g.ok(err, g.Input.Say(ann, line))
		equal(g, "command", got, world.Command{Player: ann, Name: "caf\u00e9", Args: "x"})
		_, err = g.Chat.Handle("CAFE\u0301", func(world.Command) {})
		g.refused(err, world.ErrReserved)
	}
}

func FuzzAnAcceptedNameIsItsOwnNormalForm(f *testing.F) {
	for _, seed := range []string{"Zoe\ufe0f\u0301", "علی\u200cرضا", "🏳\ufe0f\u200d🌈", " a \ufe0f", "\u00b4"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, asked string) {
		name, err := world.DefaultNameRule(asked)
		if err != nil {
			return
		}
		again, err := world.DefaultNameRule(name.Text)
		if err != nil || again != name || name.Key == "" || !utf8.ValidString(name.Text) {
			t.Errorf("%+q gives %+q, and that gives %+q, %v", asked, name, again, err)
		}
	})
}
