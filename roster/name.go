package roster

import (
	"errors"
	"strings"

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

// DefaultNameRule trims a name and accepts 1 to 24 characters of valid UTF-8 in
// any script. Each must draw something or shape its neighbours, as the joiners
// in a Persian word or an emoji do, and up to 5 marks can sit on one. Names that
// differ only in case, spacing or such joiners clash.
//
// It does not normalise, so to it an é in one character and in two are different.
// Package world's default does.
func DefaultNameRule(asked string) (Name, error) {
	if err := checkText(strings.TrimSpace(asked), maxPlayerName); err != nil {
		return Name{}, err
	}
	name, removed := text.Drawn(asked)
	switch {
	case removed >= 0 && text.Invisible(removed):
		return Name{}, refuse.Because(ErrBadName, "A name cannot hold the control or invisible character %U.", removed)
	case removed >= 0:
		return Name{}, refuse.Because(ErrBadName, "A name cannot start with a combining mark, or stack more than %d.", text.MaxMarks)
	case name == "":
		return Name{}, refuse.Because(ErrBadName, "A name cannot be empty.")
	}
	return Name{Text: name, Key: text.Key(name)}, nil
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
