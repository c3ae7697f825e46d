package roster

import (
	"errors"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/fray/fray"
	"github.com/fray/fray/internal/limit"
	"github.com/fray/fray/internal/refuse"
	"github.com/fray/fray/internal/text"
)

// The reasons for which a name is refused.
const (
	ErrBadName   fray.Reason = "bad name"
	ErrNameTaken fray.Reason = "name taken"
)

const (
	maxPlayerName = 24 // characters, under the default rule
	maxName       = 64 // characters, under any rule
)

// Name is a name that passed a [NameRule].
type Name struct {
	// Text is what others see: valid UTF-8, at most 64 characters.
	Text string
	// Key is what no two players may share. An empty key never clashes.
	Key string
}

// NameRule judges the name that a player asks for. The text of its error is
// shown to the player, up to 1,024 characters.
type NameRule func(asked string) (Name, error)

// DefaultNameRule trims a name and accepts 1 to 24 characters of valid UTF-8
// in any script, none of them a control or invisible character. Names that
// differ only in case clash.
func DefaultNameRule(asked string) (Name, error) {
	name := strings.TrimSpace(asked)
	if err := checkText(name, maxPlayerName); err != nil {
		return Name{}, err
	}
	if i := strings.IndexFunc(name, invisible); i >= 0 {
		r, _ := utf8.DecodeRuneInString(name[i:])
		return Name{}, refuse.Because(ErrBadName, "A name cannot hold the control or invisible character %U.", r)
	}
	// A variation selector at either end can shield spaces from the first trim.
	key := strings.TrimSpace(strings.Map(fold, name))
	if key == "" {
		return Name{}, refuse.Because(ErrBadName, "A name cannot be empty.")
	}
	return Name{Text: name, Key: key}, nil
}

func invisible(r rune) bool {
	const brailleBlank = '\u2800' // a symbol by its category, but it draws nothing
	return r == brailleBlank || unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp, unicode.Other_Default_Ignorable_Code_Point)
}

// fold maps the characters that a reader would take for one another's case or
// spacing to one of them.
func fold(r rune) rune {
	switch {
	case unicode.Is(unicode.Variation_Selector, r):
		return -1
	case unicode.IsSpace(r):
		return ' '
	}
	least := r
	for c := unicode.SimpleFold(r); c != r; c = unicode.SimpleFold(c) {
		least = min(least, c)
	}
	return least
}

func checkText(name string, most int) error { return text.Check(ErrBadName, "name", name, most) }

func (r *Roster) judgeName(asked string) (Name, error) {
	name, err := r.cfg.NameRule(asked)
	if err != nil {
		return Name{}, shown(err)
	}
	if err := checkText(name.Text, maxName); err != nil {
		return Name{}, err
	}
	if _, taken := r.byKey[name.Key]; taken {
		return Name{}, refuse.Because(ErrNameTaken, "The name %s is taken.", name.Text)
	}
	return name, nil
}

// shown makes a rule's error a refusal that is short enough to send to the player.
func shown(err error) error {
	refusal, ok := errors.AsType[*fray.Refusal](err)
	sentence := text.Cut(strings.ToValidUTF8(err.Error(), "\ufffd"), limit.Line)
	switch {
	case !ok:
		return refuse.Because(ErrBadName, "%s", sentence)
	case sentence != err.Error():
		return refuse.Because(refusal.Reason, "%s", sentence)
	}
	return err
}

func entityName(asked string) (string, error) {
	if err := checkText(asked, maxName); err != nil {
		return "", err
	}
	return text.Clean(asked), nil
}
